//! Which names count as one author's.

use corehill_core::hill::{is_same_author, name_key};

#[test]
fn names_that_look_alike_are_one_author() {
    for (name, other) in [
        ("Alice", "AIice"),
        ("Alice", "aIice"),
        ("Alice", "Al1ce"),
        ("Ian", "lan"),
        ("Ian", "IAN"),
        ("Lan", "lan"),
        ("Maria", "María"),
        ("Nick", "Νick"),
        ("Bob", "Вob"),
        ("Dave", "Daνe"),
        ("Mark", "Maгk"),
        ("Tom", "T0rn"),
        ("Вова", "вОВА"),
    ] {
        assert!(is_same_author(name, other), "{name} {other}");
        assert!(is_same_author(other, name), "{other} {name}");
    }
}

#[test]
fn names_that_look_different_are_two_authors() {
    for (name, other) in [
        ("Ian", "Lan"),
        ("Ivan", "Lvan"),
        ("ian", "lan"),
        ("Ali", "All"),
        ("Ann", "Anna"),
        ("?", "!"),
    ] {
        assert!(!is_same_author(name, other), "{name} {other}");
    }
}

/// Keys are stored in the database, so they may never change.
#[test]
fn the_key_of_a_name_is_stable() {
    assert_eq!(name_key("Corehill"), "corehlll");
}
