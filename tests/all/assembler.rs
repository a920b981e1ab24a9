use corehill_core::redcode::{Diagnostic, Directives, Listing, Settings, Source, Target, assemble};

use crate::support::{code, random_code, tiny};

fn first_error(text: &str) -> Diagnostic {
    let diagnostics =
        assemble(&Source::new(text), &Target::duel(Settings::default(), 1)).unwrap_err();
    diagnostics.errors().next().unwrap().clone()
}

#[test]
fn errors_point_at_what_the_player_wrote() {
    for (text, line, column, message) in [
        ("dat 0\n  mvo 0, 1", 2, 3, "`mvo` is not an opcode"),
        ("top mvo bomb, 1", 1, 5, "`mvo` is not an opcode"),
        ("mov 0 1", 1, 1, "MOV needs two operands"),
        ("mov 0, \\\n  nowhere", 2, 3, "`nowhere` is not defined"),
        ("mov.z 0, 1", 1, 5, "This is not a modifier"),
        ("dat 1, (2+3", 1, 8, "This bracket is never closed"),
        ("dat 1,", 1, 6, "A value is missing after this"),
        ("dat 1, 2, 3", 1, 9, "Unexpected `,`"),
        ("ii for 3\n dat 6/(ii-3)\n rof", 2, 7, "Division by zero"),
        ("dat 1, \u{2212}1", 1, 8, "Unexpected character U+2212"),
        (
            "jmp end",
            1,
            5,
            "`end` is a reserved word, and has no value here",
        ),
        ("aa equ aa+1\ndat aa", 1, 8, "`aa` is defined by itself"),
        (
            "  ;assert CORESIZE == 800\ndat 0",
            1,
            4,
            "This assertion fails",
        ),
        (
            "for 101\ndat 0\nrof",
            2,
            1,
            "The warrior has 101 instructions, and the limit is 100",
        ),
    ] {
        let error = first_error(text);
        let place = error.place.unwrap();
        assert_eq!(
            (place.line, place.column, error.message.as_str()),
            (line, column, message),
            "{text}"
        );
        assert!(!error.help.is_empty());
    }
}

#[test]
fn an_error_in_a_macro_names_its_body_and_its_use() {
    let error = first_error("inner equ 1+lost\nouter equ dat 0\n equ dat inner\nnop 0\n  outer");
    let (place, used) = (error.place.unwrap(), error.used_at.unwrap());
    assert_eq!(
        [(place.line, place.column), (used.line, used.column)],
        [(1, 13), (5, 3)]
    );
}

#[test]
fn runaway_sources_are_refused() {
    let doubling: String = (1..60)
        .map(|n| format!("e{n} equ e{0}+e{0}\n", n - 1))
        .collect();
    let macros: String = (1..60)
        .map(|n| format!("m{n} equ m{0}\n equ m{0}\n", n - 1))
        .collect();
    for (text, message) in [
        (
            "for 65535\nfor 65535\nfor 65535\nrof\nrof\nrof".to_owned(),
            "expands to over",
        ),
        (format!("e0 equ 1\n{doubling}dat e59"), "expands to over"),
        (format!("dat e59\ne0 equ 1\n{doubling}"), "expands to over"),
        (
            format!("e0 equ 1\n{doubling}for 100\ndat 0\nrof\ndat e59"),
            "expands to over",
        ),
        (format!("m0 equ\n{macros}m59"), "expands to over"),
        (format!("dat {}1", "(".repeat(100_000)), "nested over"),
        (format!("dat {}1", "-".repeat(100_000)), "nested over"),
    ] {
        assert!(first_error(&text).message.contains(message), "{text:.40}");
    }
}

#[test]
fn a_file_gives_the_same_warrior_however_it_was_saved() {
    let clean = tiny("paper-blotter");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{clean}")
            .encode_utf16()
            .flat_map(bytes)
            .collect::<Vec<_>>()
    };
    let target = Target::duel(Settings::TINY, 1);
    let warrior = |bytes: &[u8]| {
        assemble(&Source::from_bytes(bytes), &target)
            .unwrap()
            .warrior
    };
    for saved in [
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        format!("\u{feff}{clean}").into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        clean.replace(' ', "\u{a0}").into_bytes(),
        clean
            .replace("end     start\n", "end     start\x1a")
            .into_bytes(),
        clean
            .replace("imps", &"imps, and so on ".repeat(200))
            .into_bytes(),
    ] {
        assert_eq!(warrior(&saved), warrior(clean.as_bytes()));
    }
}

#[test]
fn a_listing_assembles_to_the_same_code() {
    let (mut rng, settings) = (fastrand::Rng::with_seed(1), Settings::default());
    for _ in 0..50 {
        let mut original = random_code(&mut rng, settings);
        (original.pin, original.start) = (None, rng.u16(..100));
        assert_eq!(
            code(&Listing(&settings).code(&original, &[]), settings),
            original
        );
    }
}

#[test]
fn passwords_are_cut_out_and_lines_keep_their_numbers() {
    let source = Source::new(
        ";PASSWORD one\n ; password two\ndat 0 ;password three\n> ;newpasswd four\n;passwords differ",
    );
    assert_eq!(
        source.without_passwords().text(),
        "\n \ndat 0 \n> \n;passwords differ"
    );
}

#[test]
fn only_the_exact_command_shows_a_source() {
    let shows = |text| Directives::read(&Source::new(text)).show_source == Some(true);
    assert!(shows(";show source") && shows("  ;SHOW  Source "));
    assert!(
        !shows(";show nosource") && !shows("; show source") && !shows(";show source to nobody")
    );
    assert!(!shows(";redcode\ndat 0\n;redcode\n;show source"));
}

#[test]
fn a_message_quotes_only_the_start_of_a_long_word() {
    let label = "a".repeat(200_000);
    let source = Source::new(&format!("{label} dat 0\nfor 55000\n{label} dat 0\nrof"));
    let warnings = assemble(&source, &Target::duel(Settings::default(), 1))
        .unwrap()
        .warnings;
    assert_eq!(
        warnings.0[0].message,
        format!("`{label:.60}...` is already a label, so this line is dropped")
    );
}
