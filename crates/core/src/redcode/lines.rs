//! What each line of a source is, and where it stands. Whatever reads Redcode by the line asks here, as the assembler
//! does, so that no two readers can disagree.

use super::source::{Source, after_word, is_blank, is_word_part};
use super::token::{Keyword, Pseudo};

/// Where a line stands. [`Source::lines`] cannot tell `Skipped` and `AfterEnd` from `Warrior`: that takes
/// [`Assembly::lines`](super::Assembly::lines), since macros and the hill's settings have a say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    /// Above the first `;redcode` line.
    Above,
    Warrior,
    /// In a FOR of no turns.
    Skipped,
    AfterEnd,
    /// From where a second warrior starts.
    NextWarrior,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind<'a> {
    /// A `;redcode` line, with what follows that word.
    Marker(&'a str),
    /// A line that is all comment, with what follows its `;`.
    Comment(&'a str),
    /// Any other line, with what stands before its comment. That may be nothing.
    Code(&'a str),
}

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// From 1.
    pub number: usize,
    /// Of its first byte in the source.
    pub offset: usize,
    pub text: &'a str,
    pub section: Section,
    /// The code above ends in a `\`, so this line is more of it.
    pub is_continuation: bool,
}

impl<'a> Line<'a> {
    /// pMARS stops reading a line at a NUL.
    pub(super) fn readable(&self) -> &'a str {
        self.text.split('\0').next().unwrap_or_default()
    }

    pub fn kind(&self) -> LineKind<'a> {
        let text = self.readable();
        let comment = text.trim_start_matches(is_blank).strip_prefix(';');
        if let Some(rest) = comment.and_then(|comment| after_word(comment, "redcode")) {
            return LineKind::Marker(rest);
        }
        match comment {
            Some(comment) if !self.is_continuation => LineKind::Comment(comment),
            _ => LineKind::Code(text.split(';').next().unwrap_or_default()),
        }
    }

    pub fn is_marker(&self) -> bool {
        matches!(self.kind(), LineKind::Marker(_))
    }

    /// Empty unless it is a line of code.
    pub fn code(&self) -> &'a str {
        match self.kind() {
            LineKind::Code(code) => code,
            LineKind::Marker(_) | LineKind::Comment(_) => "",
        }
    }

    /// Whether it is all comment, as a `;redcode` line is too.
    pub fn is_comment(&self) -> bool {
        !matches!(self.kind(), LineKind::Code(_))
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// Whether its code ends in a `\`, and so goes on in the next line.
    pub(super) fn is_continued(&self) -> bool {
        self.code().ends_with('\\') && !self.readable().contains(';')
    }

    /// The value of a comment that the assembler reads, such as `;name`. As in pMARS, blanks may follow the `;`.
    pub fn remark(&self, word: &str) -> Option<&'a str> {
        let LineKind::Comment(comment) = self.kind() else {
            return None;
        };
        let value = after_word(comment.trim_start_matches(is_blank), word)?;
        Some(value.trim_start_matches(is_blank))
    }

    /// A command's word in lower case, and its value. The word stands directly after the `;`, so `; show source` is
    /// only a comment.
    pub fn command(&self) -> Option<(String, &'a str)> {
        let LineKind::Comment(comment) = self.kind() else {
            return None;
        };
        let (word, value) = comment.split_once(is_blank).unwrap_or((comment, ""));
        Some((word.to_ascii_lowercase(), value.trim()))
    }

    /// Its code, parted by blanks and by the colon that may end a label.
    pub fn pieces(&self) -> Vec<&'a str> {
        self.code()
            .split(|c: char| c.is_whitespace() || c == ':')
            .filter(|piece| !piece.is_empty())
            .collect()
    }

    /// Whether it looks like an END, with or without a label. It is for text that the assembler has not read.
    pub fn looks_like_end(&self) -> bool {
        self.pieces()
            .into_iter()
            .take(2)
            .any(|word| Keyword::of(word) == Some(Keyword::Pseudo(Pseudo::End)))
    }

    /// Whether it looks like `top mov.i 0, 1`, and not like `please add my warrior`. It is for text that the assembler
    /// has not read.
    pub fn looks_like_instruction(&self) -> bool {
        let pieces = self.pieces();
        let is_opcode = |piece: &&str| matches!(leading_keyword(piece), Some(Keyword::Opcode(_)));
        let Some(opcode) = pieces.iter().take(3).position(is_opcode) else {
            return false;
        };
        let operands = &pieces[opcode + 1..];
        !operands.is_empty() && could_be_operands(operands)
    }
}

/// The keyword that a piece of a line starts with, as `mov.i` and `dat#0` do.
pub fn leading_keyword(piece: &str) -> Option<Keyword> {
    piece
        .split(|c| !is_word_part(c))
        .next()
        .and_then(Keyword::of)
}

/// Whether these pieces of a line, parted by blanks, could be operands. Those never have two words side by side.
pub fn could_be_operands(pieces: &[&str]) -> bool {
    let are_two_words = |pair: &[&str]| {
        pair[0].ends_with(char::is_alphabetic) && pair[1].starts_with(char::is_alphabetic)
    };
    !pieces.windows(2).any(are_two_words)
}

/// The lines of a source.
#[derive(Clone)]
pub struct Lines<'a> {
    texts: std::str::Split<'a, char>,
    /// The next line, but for its text.
    next: Line<'a>,
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        let mut line = Line {
            text: self.texts.next()?,
            ..self.next
        };
        if line.is_marker() {
            line.section = if line.section == Section::Above {
                Section::Warrior
            } else {
                Section::NextWarrior
            };
        }
        // A `\` alone leaves nothing to be continued.
        let has_code = line.is_continuation || line.readable().len() > 1;
        self.next = Line {
            number: line.number + 1,
            offset: line.offset + line.text.len() + 1,
            is_continuation: has_code && line.is_continued(),
            ..line
        };
        Some(line)
    }
}

impl Source {
    pub fn lines(&self) -> Lines<'_> {
        let first = Line {
            number: 1,
            offset: 0,
            text: "",
            section: Section::Warrior,
            is_continuation: false,
        };
        let mut lines = Lines {
            texts: self.text().split('\n'),
            next: first,
        };
        if lines.clone().any(|line| line.is_marker()) {
            lines.next.section = Section::Above;
        }
        lines
    }

    /// A source of just these lines.
    pub fn of_lines<'a>(lines: impl IntoIterator<Item = Line<'a>>) -> Source {
        let texts: Vec<&str> = lines.into_iter().map(|line| line.text).collect();
        Source::new(&texts.join("\n"))
    }
}
