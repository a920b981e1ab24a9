//! Whose the comments between two warriors are. In these texts ` / ` is a line break, and `·` a blank line.

use corehill_core::redcode::{Directives, Entry, Section, Settings, Source, Target, assemble};

fn source(text: &str) -> Source {
    Source::new(&text.replace(" / ", "\n").replace('·', ""))
}

fn entry(source: &Source) -> Entry<'_> {
    let target = Target::duel(Settings::STANDARD, 1);
    let assembly = assemble(&source.without_passwords(), &target).unwrap();
    Entry::new(source, assembly)
}

/// Such as `Imp Ann hunter2 public kills`, with a `-` for a name, author or password that is missing.
fn summary(directives: &Directives) -> String {
    let password = directives.password.as_ref();
    let mut words = vec![
        directives.name.as_deref().unwrap_or("-"),
        directives.author.as_deref().unwrap_or("-"),
        password.map_or("-", |password| password.expose()),
    ];
    if directives.show_source == Some(true) {
        words.push("public");
    }
    if !directives.kills.is_empty() {
        words.push("kills");
    }
    words.join(" ")
}

/// Checks every reader, on the text as it is and without its END lines.
#[track_caller]
fn assert_warriors(text: &str, expected: &[&str]) {
    assert_readers_agree(text, expected);
    assert_readers_agree(&text.replace(" / end", ""), expected);
}

#[track_caller]
fn assert_readers_agree(text: &str, expected: &[&str]) {
    let whole = source(text);
    assert_eq!(summary(&entry(&whole).directives), expected[0], "{text}");
    assert_eq!(summary(&Directives::read(&whole)), expected[0], "{text}");
    let warriors = whole.warriors_with_headings();
    assert_eq!(warriors.len(), expected.len(), "{text}");
    for (warrior, &expected) in warriors.iter().zip(expected) {
        assert_eq!(summary(&entry(warrior).directives), expected, "{text}");
        assert_eq!(summary(&Directives::read(warrior)), expected, "{text}");
    }
}

#[test]
fn a_heading_goes_with_the_warrior_below_however_it_is_spaced() {
    for before in ["", "· / "] {
        for within in ["", "· / "] {
            for after in ["", "· / ", "· / · / ", "Next one / "] {
                let warrior = |name: &str| {
                    format!(
                        ";name {name} / {within};author By{name} / ;password pw-{name} / {after}\
                         ;redcode / jmp 0 / end / {before}"
                    )
                };
                let text = ["A", "B", "C"].map(warrior).concat();
                assert_warriors(&text, &["A ByA pw-A", "B ByB pw-B", "C ByC pw-C"]);
            }
        }
    }
}

#[test]
fn a_second_password_is_the_second_warriors() {
    for before in ["", "· / "] {
        for after in ["", "· / "] {
            let text = format!(
                ";password pw-lu / ;redcode / ;name L / ;author Lu / jmp 0 / end / \
                 {before};password pw-mo / {after};redcode / ;name M / ;author Mo / jmp 0"
            );
            assert_warriors(&text, &["L Lu pw-lu", "M Mo pw-mo"]);
        }
    }
}

#[test]
fn warriors_that_close_with_their_own_fields_keep_them() {
    for before in ["", "· / "] {
        for after in ["", "· / "] {
            let warrior = |name: &str| {
                format!(
                    ";redcode / jmp 0 / end / {before};name {name} / ;author By{name} / ;password pw-{name} / {after}"
                )
            };
            let text = ["A", "B", "C"].map(warrior).concat();
            assert_warriors(&text, &["A ByA pw-A", "B ByB pw-B", "C ByC pw-C"]);
        }
    }
}

#[test]
fn fields_that_touch_the_code_close_it_if_neither_warrior_has_others() {
    assert_warriors(
        ";redcode / jmp 0 / end / ;name A / ;author Ann / ;password pw-a / ;redcode / jmp 0",
        &["A Ann pw-a", "- - -"],
    );
}

#[test]
fn a_password_stays_with_the_only_author() {
    assert_warriors(
        ";redcode / ;author Ann / jmp 0 / end / · / ;password pw-a / ;redcode / jmp 0",
        &["- Ann pw-a", "- - -"],
    );
}

#[test]
fn a_closing_password_may_touch_the_next_heading() {
    assert_warriors(
        ";redcode / ;name A / ;author Ann / jmp 0 / end / ;password pw-a / \
         ;name B / ;author Bo / ;password pw-b / ;redcode / jmp 0",
        &["A Ann pw-a", "B Bo pw-b"],
    );
}

#[test]
fn a_show_or_a_kill_between_two_warriors_is_for_neither() {
    for command in [";show source", ";kill Old"] {
        for before in ["", "· / "] {
            for after in ["", "· / ", "Next one / "] {
                let text = format!(
                    ";redcode / ;name S / jmp 0 / end / {before}{command} / {after};redcode / ;name P / jmp 0"
                );
                assert_warriors(&text, &["S - -", "P - -"]);
            }
        }
    }
}

#[test]
fn a_doubtful_show_takes_no_closing_password_with_it() {
    assert_warriors(
        ";redcode / ;author Ann / jmp 0 / ;show source / ;password pw-a / ;redcode / jmp 0",
        &["- Ann pw-a", "- - -"],
    );
}

#[test]
fn commands_above_the_last_line_of_code_count() {
    for last in ["end", "dat#0", "bomb"] {
        let text = format!(
            ";redcode / bomb equ dat 0 / jmp 0 / · / ;show source / ;kill Old / {last} / ;redcode / jmp 0"
        );
        assert_readers_agree(&text, &["- - - public kills", "- - -"]);
    }
}

#[test]
fn a_closing_show_nosource_still_hides() {
    assert_warriors(
        ";redcode / ;show source / jmp 0 / end / · / ;show nosource / · / ;redcode / jmp 0",
        &["- - -", "- - -"],
    );
}

#[test]
fn notes_above_the_next_warrior_are_not_stored() {
    let text = source(";redcode / jmp 0 / end / · / ; private / · / ;redcode / jmp 0");
    assert_eq!(entry(&text).stored_text().text(), ";redcode\njmp 0\nend\n");
}

#[test]
fn a_warrior_with_no_redcode_line_does_not_take_the_heading_below_it() {
    let text =
        source(";name A / jmp 0 / · / ;name B / ;author Bo / ;show source / · / ;redcode / jmp 0");
    let marked = entry(&text);
    assert_eq!(summary(&marked.directives), "B Bo -");
    let unmarked = marked.other_warrior(Section::Above).unwrap();
    assert_eq!(summary(&entry(&unmarked).directives), "A - -");
}
