//! A source file as clean text, however it was saved.

/// A hundred times the largest published warrior.
pub const MAX_SOURCE_BYTES: usize = 1 << 20;

/// Text whose lines end in LF and whose odd blanks are spaces. Lines and columns are those of the original.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Source(String);

impl Source {
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self::new(&encoding_rs::UTF_8.decode(bytes).0)
    }

    pub fn new(text: &str) -> Self {
        // Ctrl-Z closes a DOS file, and a transfer may pad it with more.
        let text = text.trim_start_matches('\u{feff}');
        let body = text.trim_end_matches(|c: char| c == '\x1a' || c.is_whitespace());
        let text = text[body.len()..].find('\x1a').map_or(text, |at| &text[..body.len() + at]);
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

    /// Each line with the offset of its first byte.
    pub(super) fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        self.0.split('\n').scan(0, |next, line| {
            let offset = *next;
            *next += line.len() + 1;
            Some((offset, line))
        })
    }

    /// Without the second `;redcode` line and all after it, which the assembler does not read.
    pub fn up_to_second_warrior(&self) -> Source {
        let second = self.lines().filter(|(_, line)| marker(line).is_some()).nth(1);
        Source(self.0[..second.map_or(self.0.len(), |(at, _)| at)].to_owned())
    }

    /// The warriors of a text that may hold several, each from its `;redcode` line to the next.
    /// A text with no such line is one warrior.
    pub fn warriors(&self) -> Vec<Source> {
        let mut starts: Vec<usize> =
            self.lines().filter(|(_, line)| marker(line).is_some()).map(|(at, _)| at).collect();
        if starts.is_empty() {
            starts.push(0);
        }
        starts.push(self.0.len());
        starts.windows(2).map(|range| Source(self.0[range[0]..range[1]].to_owned())).collect()
    }
}

/// Replaces control characters, other than line ends and tabs, by a visible mark.
pub fn defuse(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}")
}

pub(super) fn is_blank(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\x0b' | '\x0c')
}

pub fn is_word_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// What follows the `;` of a line that is all comment.
pub(super) fn comment(line: &str) -> Option<&str> {
    line.trim_start_matches(is_blank).strip_prefix(';')
}

/// What follows `word`, if `text` starts with that whole word in any case.
pub(super) fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(word.len())?;
    (head.eq_ignore_ascii_case(word) && !rest.starts_with(is_word_part)).then_some(rest)
}

/// The value of a comment that the assembler reads, such as `;name`. As in pMARS, blanks may follow the `;`.
pub(super) fn remark<'a>(line: &'a str, word: &str) -> Option<&'a str> {
    Some(after_word(comment(line)?.trim_start_matches(is_blank), word)?.trim_start_matches(is_blank))
}

/// What follows `;redcode` on a line that starts a warrior.
pub(super) fn marker(line: &str) -> Option<&str> {
    after_word(comment(line)?, "redcode")
}
