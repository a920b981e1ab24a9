//! Passwords in a source: finding them however they are misspelt, and cutting them out.

use super::lines::Line;
use super::source::{Source, has_lost_bytes, is_blank};
use super::token::Keyword;

/// What people write for `password`. Each may have `new` before it. `pass` is not one: a core clear has passes.
const SPELLINGS: [&str; 7] = ["password", "passwd", "passwort", "passphrase", "pasword", "passwrd", "pwd"];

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
pub enum Secret {
    Password(Password),
    NewPassword(Password),
    /// It seems to be meant as one of the others, and is not written as either.
    Misspelt,
}

impl<'a> Line<'a> {
    pub fn secret(&self) -> Option<Secret> {
        secret_start(self.text)?;
        let secret = self.command().and_then(|(word, value)| match word.as_str() {
            "password" => Password::new(value).map(Secret::Password),
            "newpasswd" => Password::new(value).map(Secret::NewPassword),
            _ => None,
        });
        Some(secret.unwrap_or(Secret::Misspelt))
    }

    /// Cut short where a password starts.
    pub fn without_password(self) -> Line<'a> {
        let Some(start) = secret_start(self.text) else { return self };
        // The `;` stays after a `\`, which would otherwise join the next line to this one.
        let end = if self.text[..start].ends_with('\\') { start + 1 } else { start };
        Line { text: &self.text[..end], ..self }
    }
}

impl Source {
    /// The same lines, each cut short where a password starts: after code and in quoted mail too.
    pub fn without_passwords(&self) -> Source {
        Source::of_lines(self.lines().map(Line::without_password))
    }
}

fn secret_start(line: &str) -> Option<usize> {
    if lacks_only_its_semicolon(line) {
        return Some(0);
    }
    let mut semicolons = line.match_indices(';').map(|(at, _)| at);
    semicolons.find(|&at| after_spelling(&line[at + 1..]).is_some())
}

/// Such as `password hunter2`, which would assemble as two labels.
fn lacks_only_its_semicolon(line: &str) -> bool {
    let Some(rest) = after_spelling(line) else { return false };
    let value = rest.split(';').next().unwrap_or_default();
    let has_separator = value.trim_start().starts_with([':', '=']);
    let words: Vec<&str> = value.trim_start_matches([' ', '\t', ':', '=']).split_whitespace().collect();
    let is_keyword = |word: &&str| word.split('.').next().and_then(Keyword::of).is_some();
    let has_value = if has_separator { !words.is_empty() } else { value.starts_with(is_blank) && words.len() == 1 };
    has_value && !words.iter().any(is_keyword)
}

/// What follows, if `text` starts with some spelling of `password` that is not the start of a longer word.
fn after_spelling(text: &str) -> Option<&str> {
    let text = text.trim_start_matches(is_blank);
    let text = after_prefix(text, "new").map_or(text, |rest| rest.trim_start_matches([' ', '-', '_']));
    let rest = SPELLINGS.iter().find_map(|spelling| after_prefix(text, spelling))?;
    (!rest.starts_with(|c: char| c.is_ascii_alphabetic())).then_some(rest)
}

fn after_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix).then_some(rest)
}
