//! When two authors' names are one name, and which warriors a `;kill` names.

use unicode_normalization::UnicodeNormalization;
use unicode_security::skeleton;

/// Whether two names differ only in case, spacing, punctuation, or letters that look alike as they are shown.
///
/// This is not transitive: `lan` is the same author as `Lan` and as `Ian`, but `Lan` and `Ian` are two authors.
pub fn is_same_author(a: &str, b: &str) -> bool {
    has_same_name_key(a, b) || name_shape(a) == name_shape(b)
}

/// Whether two names have the same [`name_key`], and a reader could not tell them apart by an I against an L.
///
/// That holds for `Ian` and `lan`, and not for `Ian` and `Lan`. It is stricter than [`is_same_author`].
pub fn has_same_name_key(a: &str, b: &str) -> bool {
    if name_key(a) != name_key(b) {
        return false;
    }
    let mut letter_pairs = letters_like_l(a).zip(letters_like_l(b));
    !letter_pairs.any(|(a, b)| is_clearly_i_and_l(a, b) || is_clearly_i_and_l(b, a))
}

/// The characters of a name that become an `l` in its key, without their accents.
fn letters_like_l(name: &str) -> impl Iterator<Item = char> {
    name.nfkd()
        .filter(|letter| name_key(&letter.to_string()).contains('l'))
}

/// Of the four pairs of an I and an L, only capital `I` and small `l` can be mistaken for each other.
fn is_clearly_i_and_l(i: char, l: char) -> bool {
    matches!((i, l), ('i', 'l') | ('i', 'L') | ('I', 'L'))
}

/// A key under which to look up the names that may be the same as this one. `J. Smith` has the key of `jsmith`.
///
/// It drops case, spacing, punctuation and invisible marks, makes letters that look alike the same, and turns every I
/// into an L. Servers store it, so a change to it needs a migration.
pub fn name_key(name: &str) -> String {
    let normalised: String = name.nfkc().collect();
    // Going through capitals makes `ß` and `ss` the same.
    let lower = normalised.to_uppercase().to_lowercase();
    let latin: String = lower.chars().map(latin_lookalike).collect();
    let key = letter_shapes(&latin).to_lowercase().replace('i', "l");
    if key.is_empty() {
        // A name that is all punctuation keeps it.
        return lower.split_whitespace().collect();
    }
    key
}

/// The Latin letter that a small letter looks like, in either case.
///
/// Some letters look Latin only when small, as Greek `ν` does, and others only as capitals, as Cyrillic `В` does.
fn latin_lookalike(letter: char) -> String {
    let small: String = skeleton(&letter.to_string()).collect();
    if small.is_ascii() {
        return small;
    }
    let capital: String = skeleton(&letter.to_uppercase().to_string()).collect();
    capital.to_lowercase()
}

/// A name's letters as they look, in the case that they are shown in. Greek `Ν` is `N` here, but `v` in a [`name_key`].
///
/// Servers store it, so a change to it needs a migration.
pub fn name_shape(name: &str) -> String {
    let normalised: String = name.nfkc().collect();
    let shapes = letter_shapes(&normalised);
    if shapes.is_empty() {
        normalised
    } else {
        shapes
    }
}

/// The letters and digits of a text, each replaced by the one that Unicode picks for all that look like it.
fn letter_shapes(text: &str) -> String {
    skeleton(text).filter(|c| c.is_alphanumeric()).collect()
}

/// Whether a warrior's name starts with `prefix`, in any case.
///
/// The prefix may not end inside a number: `v1` is a prefix of `v1 beta`, but not of `v10` or `v1.5`.
pub fn name_starts_with(name: &str, prefix: &str) -> bool {
    let name = name.to_lowercase();
    let Some(rest) = name.strip_prefix(&prefix.to_lowercase()) else {
        return false;
    };
    let after_point = rest.strip_prefix('.').unwrap_or(rest);
    let splits_a_number =
        prefix.ends_with(char::is_numeric) && after_point.starts_with(char::is_numeric);
    !splits_a_number
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_ignores_case_spacing_and_punctuation() {
        assert_eq!(name_key("J. Smith"), name_key("jsmith"));
        assert_eq!(name_key("Strauß"), name_key("STRAUSS"));
    }

    #[test]
    fn a_key_sees_through_letters_that_look_latin_in_one_case() {
        assert_eq!(name_key("ν"), "v");
        assert_eq!(name_key("В"), "b");
    }

    #[test]
    fn a_name_of_punctuation_keeps_it_in_its_key() {
        assert_eq!(name_key("? !"), "?!");
    }

    #[test]
    fn a_shape_keeps_the_case_that_is_shown() {
        assert_eq!(name_shape("Ν"), "N");
    }

    #[test]
    fn an_i_and_an_l_are_one_letter_only_where_they_look_alike() {
        assert!(is_same_author("lan", "Lan"));
        assert!(is_same_author("lan", "Ian"));
        assert!(!is_same_author("Lan", "Ian"));
    }

    #[test]
    fn a_prefix_does_not_end_inside_a_number() {
        assert!(name_starts_with("V1 beta", "v1"));
        assert!(!name_starts_with("v10", "v1"));
        assert!(!name_starts_with("v1.5", "v1"));
    }
}
