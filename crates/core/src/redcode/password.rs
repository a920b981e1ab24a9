//! Passwords in a source: finding them however they are misspelt, and cutting them out.

use super::keyword::Keyword;
use super::lines::{Line, before_comment};
use super::source::{Source, after_prefix, has_lost_bytes, is_blank};

/// What people write for `password`, beside that word with one slip. Each may have `new` before it.
const SPELLINGS: [&str; 3] = ["passwd", "passphrase", "pwd"];
/// These are ordinary words too, as in "first pass", so they count only as a command with one word after it.
const SHORT_SPELLINGS: [&str; 2] = ["pass", "pw"];
/// What people put between the word and the password.
const SEPARATORS: [char; 4] = [' ', '\t', ':', '='];
/// What people type in place of the `;`.
const WRONG_COMMENT_SIGNS: [char; 6] = [' ', '\t', ':', '#', '/', '\''];
/// After a short spelling, a word of no more bytes than this is taken for prose.
const MAX_PROSE_WORD_BYTES: usize = 3;

/// A password. It has no `Display`, and its `Debug` hides it, so it cannot reach a log by accident.
#[derive(Clone, PartialEq, Eq, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct Password(String);

impl Password {
    /// Drops the blanks around the text, since a comment cannot keep them. Gives `None` if nothing else is left.
    pub fn new(text: &str) -> Option<Self> {
        let text = Source::new(text).text().trim().to_owned();
        if text.is_empty() {
            None
        } else {
            Some(Self(text))
        }
    }

    /// The password itself, to hash or to compare.
    pub fn expose(&self) -> &str {
        &self.0
    }

    /// Whether it came as bytes that are not UTF-8. All such bytes read the same, so it would match other passwords.
    pub fn is_garbled(&self) -> bool {
        has_lost_bytes(&self.0)
    }
}

/// A text that cannot be a [`Password`], since it has nothing but blanks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a secret may not be empty")]
pub struct EmptyPassword;

impl TryFrom<String> for Password {
    type Error = EmptyPassword;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Self::new(&text).ok_or(EmptyPassword)
    }
}

impl std::fmt::Debug for Password {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Password")
    }
}

/// What a line that holds a password says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PasswordLine {
    /// `;password`, which proves the author's name.
    Password(Password),
    /// `;newpasswd`, which asks to change the password.
    NewPassword(Password),
    /// It seems to be meant as one of the others, and is not written as either.
    Misspelt,
}

impl<'a> Line<'a> {
    /// The password on this line, if it has one or seems to.
    pub fn password_line(&self) -> Option<PasswordLine> {
        secret_start(self.text)?;
        Some(self.well_spelt_secret().unwrap_or(PasswordLine::Misspelt))
    }

    fn well_spelt_secret(&self) -> Option<PasswordLine> {
        let (word, value) = self.command()?;
        let password = Password::new(value)?;
        match word.as_str() {
            "password" => Some(PasswordLine::Password(password)),
            "newpasswd" => Some(PasswordLine::NewPassword(password)),
            _ => None,
        }
    }

    /// The same line, cut short where a password starts.
    pub fn without_password(self) -> Line<'a> {
        let Some(start) = secret_start(self.text) else {
            return self;
        };
        // The `;` stays after a `\`, which would otherwise join the next line to this one.
        let end = if self.text[..start].ends_with('\\') {
            start + 1
        } else {
            start
        };
        Line {
            text: &self.text[..end],
            ..self
        }
    }
}

impl Source {
    /// The same lines, each cut short where a password starts: after code and in quoted mail too.
    pub fn without_passwords(&self) -> Source {
        Source::of_lines(self.lines().map(Line::without_password))
    }
}

/// The offset from which a line may hold a password.
fn secret_start(line: &str) -> Option<usize> {
    if lacks_its_semicolon(line) || is_short_or_unspaced(line) {
        return Some(0);
    }
    let mut semicolons = line.match_indices(';').map(|(at, _)| at);
    semicolons.find(|&at| {
        let (word, _) = split_first_word(&line[at + 1..]);
        is_spelling(word)
    })
}

/// Such as `password hunter2`, which would assemble as two labels, or `:password hunter2`. In `password equ 1` the word
/// is a label.
fn lacks_its_semicolon(line: &str) -> bool {
    let code = before_comment(line).trim_start_matches(WRONG_COMMENT_SIGNS);
    let (word, rest) = split_first_word(code);
    let is_likely_label = word.eq_ignore_ascii_case("pwd");
    if is_likely_label || !is_spelling(word) || !rest.starts_with(SEPARATORS) {
        return false;
    }
    let value = rest.trim_start_matches(SEPARATORS);
    !value.trim().is_empty() && !value.split_whitespace().any(is_keyword)
}

/// Such as `equ` or `mov.i`.
fn is_keyword(word: &str) -> bool {
    word.split('.').next().and_then(Keyword::of).is_some()
}

/// Such as `;pw hunter2`, or `;passwordhunter2` with its blank left out. `;pass two` and `; pass through` are prose.
fn is_short_or_unspaced(line: &str) -> bool {
    let Some(comment) = line.trim().strip_prefix(';') else {
        return false;
    };
    let Some(value) = short_or_unspaced_value(comment.trim_start()) else {
        return false;
    };
    let is_spaced_like_prose = comment.starts_with(char::is_whitespace);
    let is_plain_word = value.chars().all(char::is_alphabetic);
    let is_prose = value.len() <= MAX_PROSE_WORD_BYTES || (is_spaced_like_prose && is_plain_word);
    !is_prose && !value.contains(is_blank)
}

fn short_or_unspaced_value(command: &str) -> Option<&str> {
    match command.split_once(SEPARATORS) {
        Some((word, value)) if is_one_of(word, &SHORT_SPELLINGS) => {
            Some(value.trim_start_matches(SEPARATORS))
        }
        Some(_) => None,
        None => after_prefix(command, "password"),
    }
}

/// The letters that a text starts with, past any blanks and any `new`, and what follows them.
fn split_first_word(text: &str) -> (&str, &str) {
    let mut text = text.trim_start_matches(is_blank);
    if let Some(rest) = after_prefix(text, "new") {
        text = rest.trim_start_matches([' ', '-', '_']);
    }
    let end = text.find(|c: char| !c.is_ascii_alphabetic());
    text.split_at(end.unwrap_or(text.len()))
}

fn is_spelling(word: &str) -> bool {
    is_one_of(word, &SPELLINGS) || is_password_or_a_slip(word)
}

/// Such as `passowrd`. The plural is an ordinary word.
fn is_password_or_a_slip(word: &str) -> bool {
    word.len().abs_diff("password".len()) <= 1
        && !word.eq_ignore_ascii_case("passwords")
        && strsim::osa_distance(&word.to_ascii_lowercase(), "password") <= 1
}

fn is_one_of(word: &str, spellings: &[&str]) -> bool {
    spellings
        .iter()
        .any(|spelling| word.eq_ignore_ascii_case(spelling))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn secret_of(text: &str) -> Option<PasswordLine> {
        Source::new(text)
            .lines()
            .find_map(|line| line.password_line())
    }

    #[test]
    fn a_misspelt_password_is_noticed() {
        for line in [
            "password hunter2",
            ":password hunter2",
            ";pw hunter2",
            ";passwordhunter2",
            ";passowrd hunter2",
        ] {
            assert_eq!(secret_of(line), Some(PasswordLine::Misspelt), "{line}");
        }
    }

    #[test]
    fn labels_and_prose_are_no_passwords() {
        for line in [
            "password equ 1",
            "pwd top",
            ";pass two",
            "; pass through",
            ";passwords differ",
        ] {
            assert_eq!(secret_of(line), None, "{line}");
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
}
