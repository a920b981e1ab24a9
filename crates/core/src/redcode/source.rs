//! A source file as clean text, however it was saved.

use std::io::{self, Read};

/// A hundred times the largest published warrior.
pub const MAX_SOURCE_BYTES: usize = 1 << 20;

/// Text whose lines end in LF and whose odd blanks are spaces. Lines and columns are those of the original.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Source(String);

impl Source {
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self::new(&encoding_rs::UTF_8.decode(bytes).0)
    }

    /// Reads a source to its end. Reading stops at the limit, whatever a file claims its size to be.
    ///
    /// # Errors
    /// If reading fails, or there is far more than [`MAX_SOURCE_BYTES`].
    pub fn read(reader: impl Read) -> io::Result<Self> {
        // UTF-16 takes two bytes for each that counts.
        const LIMIT: usize = 2 * MAX_SOURCE_BYTES;
        let mut bytes = Vec::with_capacity(16 << 10);
        reader.take(LIMIT as u64 + 1).read_to_end(&mut bytes)?;
        if bytes.len() > LIMIT {
            return Err(io::Error::other(format!(
                "it is too large: a source may have {MAX_SOURCE_BYTES} bytes"
            )));
        }
        Ok(Self::from_bytes(&bytes))
    }

    pub fn new(text: &str) -> Self {
        // Ctrl-Z closes a DOS file, and a transfer may pad it with more.
        let text = text.trim_start_matches('\u{feff}');
        let body = text.trim_end_matches(|c: char| c == '\x1a' || c.is_whitespace());
        let text = text[body.len()..]
            .find('\x1a')
            .map_or(text, |at| &text[..body.len() + at]);
        let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n");
        let clean = |c: char| match c {
            '\r' => '\n',
            '\u{feff}' | '\u{200b}' => ' ',
            _ if c.is_whitespace() && !c.is_ascii() => ' ',
            _ => c,
        };
        Self(text.chars().map(clean).collect())
    }

    pub fn text(&self) -> &str {
        &self.0
    }
}

/// Whether some of this text came as bytes that are not UTF-8.
pub fn has_lost_bytes(text: &str) -> bool {
    text.contains(char::REPLACEMENT_CHARACTER)
}

/// Replaces control characters, other than line ends and tabs, by a visible mark.
pub fn replace_control_characters(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() && !matches!(c, '\n' | '\t'),
        "\u{fffd}",
    )
}

pub(super) fn is_blank(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\x0b' | '\x0c')
}

pub fn is_word_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// What follows `prefix`, if `text` starts with that in any case.
pub(super) fn after_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// The same, for a whole word.
pub(super) fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    after_prefix(text, word).filter(|rest| !rest.starts_with(is_word_part))
}
