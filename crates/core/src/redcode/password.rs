//! Passwords in a source: finding them however they are misspelt, and cutting them out.

use super::lines::Line;
use super::source::{Source, after_prefix, has_lost_bytes, is_blank};
use super::token::Keyword;

/// What people write for `password`, beside that word with one slip. Each may have `new` before it.
const SPELLINGS: [&str; 3] = ["passwd", "passphrase", "pwd"];
/// These are ordinary words too, as in "first pass", so they count only as a command with one word after it.
const SHORT_SPELLINGS: [&str; 2] = ["pass", "pw"];

/// A password, which nothing prints.
#[derive(Clone, PartialEq, Eq, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct Password(String);

impl Password {
    /// Blanks around it do not count, since a comment cannot keep them. `None` if nothing else is left.
    pub fn new(text: &str) -> Option<Self> {
        let text = Source::new(text).text().trim().to_owned();
        (!text.is_empty()).then_some(Self(text))
    }

    pub fn expose(&self) -> &str {
        &self.0
    }

    /// Whether it came as bytes that are not UTF-8. Those all read the same, so it would match other passwords.
    pub fn is_garbled(&self) -> bool {
        has_lost_bytes(&self.0)
    }
}

impl TryFrom<String> for Password {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Self::new(&text).ok_or("a secret may not be empty")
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
    Password(Password),
    NewPassword(Password),
    /// It seems to be meant as one of the others, and is not written as either.
    Misspelt,
}

impl<'a> Line<'a> {
    pub fn secret(&self) -> Option<PasswordLine> {
        secret_start(self.text)?;
        let secret = self
            .command()
            .and_then(|(word, value)| match word.as_str() {
                "password" => Password::new(value).map(PasswordLine::Password),
                "newpasswd" => Password::new(value).map(PasswordLine::NewPassword),
                _ => None,
            });
        Some(secret.unwrap_or(PasswordLine::Misspelt))
    }

    /// Cut short where a password starts.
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

fn secret_start(line: &str) -> Option<usize> {
    if lacks_its_semicolon(line) || is_one_command_and_value(line) {
        return Some(0);
    }
    let mut semicolons = line.match_indices(';').map(|(at, _)| at);
    semicolons.find(|&at| is_spelling(first_word(&line[at + 1..]).0))
}

/// Such as `password hunter2`, which would assemble as two labels, or `:password hunter2`.
fn lacks_its_semicolon(line: &str) -> bool {
    let code = line.split(';').next().unwrap_or_default();
    let (word, value) = first_word(code.trim_start_matches([' ', '\t', ':', '#', '/', '\'']));
    // `pwd` could well be a label.
    if word.len() <= "pwd".len() || !is_spelling(word) || !value.starts_with([' ', '\t', ':', '='])
    {
        return false;
    }
    let words: Vec<&str> = value
        .trim_start_matches([' ', '\t', ':', '='])
        .split_whitespace()
        .collect();
    let is_keyword = |word: &&str| word.split('.').next().and_then(Keyword::of).is_some();
    !words.is_empty() && !words.iter().any(is_keyword)
}

/// Such as `;pw hunter2`, or `;passwordhunter2` with its blank left out.
fn is_one_command_and_value(line: &str) -> bool {
    const SEPARATORS: [char; 4] = [' ', '\t', ':', '='];
    let Some(comment) = line.trim().strip_prefix(';') else {
        return false;
    };
    let command = comment.trim_start();
    let value = match command.split_once(SEPARATORS) {
        Some((word, value)) => Some(value).filter(|_| {
            SHORT_SPELLINGS
                .iter()
                .any(|short| word.eq_ignore_ascii_case(short))
        }),
        None => after_prefix(command, "password"),
    };
    let Some(value) = value.map(|value| value.trim_start_matches(SEPARATORS)) else {
        return false;
    };
    // These are more likely `;pass two`, and `; pass through`.
    let is_prose = value.len() <= 3 || command != comment && value.chars().all(char::is_alphabetic);
    !is_prose && !value.contains(is_blank)
}

/// The letters that a text starts with, past any blanks and any `new`, and what follows them.
fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start_matches(is_blank);
    let text =
        after_prefix(text, "new").map_or(text, |rest| rest.trim_start_matches([' ', '-', '_']));
    text.split_at(
        text.find(|c: char| !c.is_ascii_alphabetic())
            .unwrap_or(text.len()),
    )
}

fn is_spelling(word: &str) -> bool {
    let is_one_slip_away = (7..=9).contains(&word.len())
        && !word.eq_ignore_ascii_case("passwords")
        && strsim::osa_distance(&word.to_ascii_lowercase(), "password") <= 1;
    is_one_slip_away
        || SPELLINGS
            .iter()
            .any(|spelling| word.eq_ignore_ascii_case(spelling))
}
