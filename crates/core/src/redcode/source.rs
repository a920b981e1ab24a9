//! A source file as clean text, however it was saved.

use std::io::{self, Read};

/// The size of the largest source that assembles: a hundred times the largest published warrior.
pub const MAX_SOURCE_BYTES: usize = 1 << 20;
/// Ctrl-Z closes a DOS file.
const END_OF_FILE: char = '\x1a';
const BYTE_ORDER_MARK: char = '\u{feff}';
const ZERO_WIDTH_SPACE: char = '\u{200b}';

/// Text whose lines end in LF and whose odd blanks are spaces. Lines and columns are those of the original.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Source(String);

impl Source {
    /// Decodes UTF-8, or UTF-16 that starts with a byte order mark. Any other bytes become U+FFFD.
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
        const USUAL_BYTES: usize = 16 << 10;
        let mut bytes = Vec::with_capacity(USUAL_BYTES);
        reader.take(LIMIT as u64 + 1).read_to_end(&mut bytes)?;
        if bytes.len() > LIMIT {
            let message = format!("it is too large: a source may have {MAX_SOURCE_BYTES} bytes");
            return Err(io::Error::other(message));
        }
        Ok(Self::from_bytes(&bytes))
    }

    /// Cleans a text: any line ends will do, and byte order marks and a closing Ctrl-Z do no harm.
    pub fn new(text: &str) -> Self {
        let text = before_end_of_file(text.trim_start_matches(BYTE_ORDER_MARK));
        let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n");
        Self(text.chars().map(plain_character).collect())
    }

    /// The cleaned text.
    pub fn text(&self) -> &str {
        &self.0
    }
}

/// A Ctrl-Z ends the text only if nothing follows but blanks and more of them, with which a transfer may pad a file.
fn before_end_of_file(text: &str) -> &str {
    let body = text.trim_end_matches(|c: char| c == END_OF_FILE || c.is_whitespace());
    match text[body.len()..].find(END_OF_FILE) {
        Some(at) => &text[..body.len() + at],
        None => text,
    }
}

fn plain_character(c: char) -> char {
    match c {
        '\r' => '\n',
        BYTE_ORDER_MARK | ZERO_WIDTH_SPACE => ' ',
        _ if c.is_whitespace() && !c.is_ascii() => ' ',
        _ => c,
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

/// Whether a character may be part of a label or a keyword.
pub fn is_word_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// What follows `prefix`, if `text` starts with that in any case.
pub(super) fn after_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// Like [`after_prefix`], but for a whole word: `named` does not start with `name`.
pub(super) fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    after_prefix(text, word).filter(|rest| !rest.starts_with(is_word_part))
}
