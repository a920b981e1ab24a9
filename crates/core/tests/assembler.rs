//! The assembler's messages, its limits, and the forms of text that it takes.

use corehill_core::redcode::{
    Code, Diagnostic, Directives, Instruction, Listing, Settings, Source, Target, Warrior, Word,
    assemble,
};

fn target() -> Target {
    Target::duel(Settings::STANDARD, 1)
}

fn warrior(source: &Source) -> Warrior {
    assemble(source, &target()).unwrap().warrior
}

fn first_error(text: &str) -> Diagnostic {
    let diagnostics = assemble(&Source::new(text), &target()).unwrap_err();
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
        assert_eq!(error.message, message, "{text}");
        assert_eq!(place.line, line, "{text}");
        assert_eq!(place.column, column, "{text}");
        assert_ne!(error.help, "", "{text}");
    }
}

#[test]
fn an_error_in_a_macro_names_its_body_and_its_use() {
    let error = first_error("inner equ 1+lost\nouter equ dat 0\n equ dat inner\nnop 0\n  outer");
    let place = error.place.unwrap();
    assert_eq!(place.line, 1);
    assert_eq!(place.column, 13);
    let used_at = error.used_at.unwrap();
    assert_eq!(used_at.line, 5);
    assert_eq!(used_at.column, 3);
}

#[test]
fn a_message_quotes_only_the_start_of_a_long_word() {
    let label = "a".repeat(200_000);
    let source = Source::new(&format!("{label} dat 0\nfor 55000\n{label} dat 0\nrof"));
    let warnings = assemble(&source, &target()).unwrap().warnings;
    assert_eq!(
        warnings.0[0].message,
        format!("`{label:.60}...` is already a label, so this line is dropped")
    );
}

#[test]
fn a_source_that_expands_too_far_is_refused() {
    let mut equs = String::new();
    let mut macros = String::new();
    for level in 1..60 {
        let below = level - 1;
        equs += &format!("e{level} equ e{below}+e{below}\n");
        macros += &format!("m{level} equ m{below}\n equ m{below}\n");
    }
    for text in [
        "for 65535\nfor 65535\nfor 65535\nrof\nrof\nrof".to_owned(),
        format!("e0 equ 1\n{equs}dat e59"),
        format!("dat e59\ne0 equ 1\n{equs}"),
        format!("e0 equ 1\n{equs}for 100\ndat 0\nrof\ndat e59"),
        format!("m0 equ\n{macros}m59"),
    ] {
        assert_eq!(
            first_error(&text).message,
            "The source expands to over 1000000 words and signs",
            "{text:.40}"
        );
    }
}

#[test]
fn an_expression_that_is_nested_too_deep_is_refused() {
    for sign in ["(", "-"] {
        let error = first_error(&format!("dat {}1", sign.repeat(100_000)));
        assert_eq!(error.message, "The expression is nested over 200 deep");
    }
}

fn utf_16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    let marked = format!("\u{feff}{text}");
    marked.encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn a_file_gives_the_same_warrior_however_it_was_saved() {
    let clean = "\
        ;redcode\n;name Dwarf\n;author A. K. Dewdney\n;strategy bombs\n\
        step equ 4\n\nbomb dat #0\nstart add #step, bomb\n mov bomb, @bomb\n jmp start\n end start\n";
    let expected = warrior(&Source::new(clean));
    for saved in [
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        format!("\u{feff}{clean}").into_bytes(),
        utf_16(clean, u16::to_le_bytes),
        utf_16(clean, u16::to_be_bytes),
        clean.replace(' ', "\u{a0}").into_bytes(),
        clean.replace("end start\n", "end start\x1a").into_bytes(),
        clean
            .replace("bombs", &"bombs, and so on ".repeat(200))
            .into_bytes(),
    ] {
        assert_eq!(warrior(&Source::from_bytes(&saved)), expected);
    }
}

/// Half of the numbers are near zero, where their sign changes.
fn random_number(rng: &mut fastrand::Rng, core_size: u16) -> u16 {
    if rng.bool() {
        rng.i32(-4..5).rem_euclid(core_size.into()) as u16
    } else {
        rng.u16(..core_size)
    }
}

fn random_code(rng: &mut fastrand::Rng, settings: &Settings) -> Code {
    let mut code = Code::default();
    while code.len() < settings.max_length as usize {
        if let Some(word) = Word::from_bits(rng.u16(..Word::LIMIT as u16)) {
            let a = random_number(rng, settings.core_size);
            let b = random_number(rng, settings.core_size);
            code.instructions.push(Instruction { word, a, b });
        }
    }
    code.start = rng.u16(..code.len() as u16);
    code
}

#[test]
fn a_listing_assembles_to_the_same_code() {
    let mut rng = fastrand::Rng::with_seed(1);
    let settings = target().settings;
    for _ in 0..50 {
        let original = random_code(&mut rng, &settings);
        let listing = Listing(&settings).code(&original, &[]);
        assert_eq!(warrior(&Source::new(&listing)).code, original);
    }
}

#[test]
fn directives_name_a_warrior_as_the_assembler_does() {
    for text in [
        ";name A\n;redcode\ndat 0",
        "; NAME A\ndat 0 \\\n;name B",
        ";redcode\n;name A\0B\ndat 0\n;redcode\n;name C",
    ] {
        let source = Source::new(text);
        assert_eq!(warrior(&source).name, "A");
        assert_eq!(Directives::read(&source).name.as_deref(), Some("A"));
    }
}
