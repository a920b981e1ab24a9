//! When two authors' names are one name, and which warriors a `;kill` names.

use unicode_normalization::UnicodeNormalization;
use unicode_security::skeleton;

/// Whether two names differ only in case, spacing, punctuation, or letters that look alike as they are shown.
///
/// This does not carry over: `lan` is both `Lan` and `Ian`, and those are two names.
pub fn is_same_author(a: &str, b: &str) -> bool {
    is_spelt_alike(a, b) || name_shape(a) == name_shape(b)
}

/// Whether two names have one [`name_key`], and nowhere an I in one against an L in the other that looks different.
pub fn is_spelt_alike(a: &str, b: &str) -> bool {
    let look_different = |pair| {
        matches!(
            pair,
            ('i', 'l' | 'L') | ('l' | 'L', 'i') | ('I', 'L') | ('L', 'I')
        )
    };
    name_key(a) == name_key(b)
        && !upright_letters(a)
            .zip(upright_letters(b))
            .any(look_different)
}

/// What is left of a name without its case, spacing, punctuation and invisible marks, with letters that look alike
/// made the same, and with every I an L. It is stored, so a change needs a migration.
pub fn name_key(name: &str) -> String {
    // Some letters look Latin only in lower case, as Greek `ν` does, and others only as capitals, as Cyrillic `В`.
    let latin = |letter: char| {
        let small: String = skeleton(&letter.to_string()).collect();
        let capital: String = skeleton(&letter.to_uppercase().to_string()).collect();
        if small.is_ascii() {
            small
        } else {
            capital.to_lowercase()
        }
    };
    let lower = name
        .nfkc()
        .collect::<String>()
        .to_uppercase()
        .to_lowercase();
    let letters: String = skeleton(&lower.chars().map(latin).collect::<String>())
        .filter(|c| c.is_alphanumeric())
        .collect();
    let key = letters.to_lowercase().replace('i', "l");
    if key.is_empty() {
        lower.split_whitespace().collect()
    } else {
        key
    }
}

/// A name's letters as they look, in the case that they are shown in. Greek `Ν` is `N` here, and `v` in a key.
/// It is stored too.
pub fn name_shape(name: &str) -> String {
    let plain: String = name.nfkc().collect();
    let letters: String = skeleton(&plain).filter(|c| c.is_alphanumeric()).collect();
    if letters.is_empty() { plain } else { letters }
}

/// The characters of a name that are an `l` in its key, without their accents.
fn upright_letters(name: &str) -> impl Iterator<Item = char> {
    name.nfkd()
        .filter(|letter| name_key(&letter.to_string()).contains('l'))
}

/// Whether a warrior's name starts with `start`, in any case, and not so that `start` ends inside a number:
/// `v1` is the start of `v1 beta`, and not of `v10` or `v1.5`.
pub fn name_starts_with(name: &str, start: &str) -> bool {
    let name = name.to_lowercase();
    let Some(rest) = name.strip_prefix(&start.to_lowercase()) else {
        return false;
    };
    let number_goes_on = rest
        .strip_prefix('.')
        .unwrap_or(rest)
        .starts_with(char::is_numeric);
    !(start.ends_with(char::is_numeric) && number_goes_on)
}
