//! What each line of a source is, and where it stands. Whatever reads Redcode by the line asks here, as the assembler
//! does, so that no two readers can disagree.

use super::keyword::{Keyword, Pseudo};
use super::source::{Source, after_word, is_blank, is_word_part};

/// A line that has not been assembled is taken for prose if more words than this stand before its keyword.
pub(super) const MAX_LABELS_IN_LINE: usize = 2;

/// Where a line stands in its source.
///
/// [`Source::lines`] goes by `;redcode` lines alone. To find `Skipped` and `AfterEnd`, and the heading of the next
/// warrior, takes [`Assembly::lines`](super::Assembly::lines), since macros and the hill's settings have a say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    /// Above the first `;redcode` line.
    Above,
    /// In the first warrior, which is the one that is assembled.
    Warrior,
    /// In a FOR of no turns.
    Skipped,
    /// Below the first warrior's END, and in no other warrior.
    AfterEnd,
    /// In a second warrior, or a later one.
    NextWarrior,
}

/// What a line is, by its own text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind<'a> {
    /// A `;redcode` line, with what follows that word.
    Marker(&'a str),
    /// A line that is all comment, with what follows its `;`.
    Comment(&'a str),
    /// Any other line, with what stands before its comment. That may be nothing.
    Code(&'a str),
}

/// One line of a [`Source`].
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Counts from 1.
    pub number: usize,
    /// Where its first byte is in [`Source::text`].
    pub offset: usize,
    /// The line, without its line end.
    pub text: &'a str,
    /// Where it stands in the source.
    pub section: Section,
    /// The code above ends in a `\`, so this line is more of it.
    pub is_continuation: bool,
}

impl<'a> Line<'a> {
    /// pMARS stops reading a line at a NUL.
    pub(super) fn readable(&self) -> &'a str {
        self.text.split('\0').next().unwrap_or_default()
    }

    /// What the line is. A comment that continues a line of code counts as code, as in pMARS.
    pub fn kind(&self) -> LineKind<'a> {
        let text = self.readable();
        let comment = text.trim_start_matches(is_blank).strip_prefix(';');
        if let Some(rest) = comment.and_then(|comment| after_word(comment, "redcode")) {
            return LineKind::Marker(rest);
        }
        match comment {
            Some(comment) if !self.is_continuation => LineKind::Comment(comment),
            _ => LineKind::Code(before_comment(text)),
        }
    }

    /// Whether it is a `;redcode` line.
    pub fn is_marker(&self) -> bool {
        matches!(self.kind(), LineKind::Marker(_))
    }

    /// What stands before its comment. That is empty unless it is a line of code.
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

    /// Whether it has nothing but white space.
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

    /// Its code, split at blanks and at the colon that may end a label.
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
        let Some(opcode) = pieces
            .iter()
            .take(MAX_LABELS_IN_LINE + 1)
            .position(is_opcode)
        else {
            return false;
        };
        let operands = &pieces[opcode + 1..];
        !operands.is_empty() && could_be_operands(operands)
    }
}

/// The text up to its first `;`.
pub(super) fn before_comment(text: &str) -> &str {
    text.split(';').next().unwrap_or_default()
}

/// The keyword that a piece of a line starts with, as `mov.i` and `dat#0` do.
pub fn leading_keyword(piece: &str) -> Option<Keyword> {
    piece
        .split(|c| !is_word_part(c))
        .next()
        .and_then(Keyword::of)
}

/// Whether these [pieces](Line::pieces) of a line could be operands, which never have two words side by side.
pub fn could_be_operands(pieces: &[&str]) -> bool {
    !pieces.windows(2).any(|pair| {
        pair[0].ends_with(char::is_alphabetic) && pair[1].starts_with(char::is_alphabetic)
    })
}

/// The iterator that [`Source::lines`] gives.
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
    /// Every line, in order. A text that ends in a line end has an empty last line.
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

    /// A source of just these lines, numbered anew.
    pub fn of_lines<'a>(lines: impl IntoIterator<Item = Line<'a>>) -> Source {
        let texts: Vec<&str> = lines.into_iter().map(|line| line.text).collect();
        Source::new(&texts.join("\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn looks_like_instruction(text: &str) -> bool {
        Source::new(text)
            .lines()
            .all(|line| line.looks_like_instruction())
    }

    #[test]
    fn prose_with_an_opcode_in_it_is_no_instruction() {
        assert!(looks_like_instruction("top mov.i 0, 1"));
        assert!(!looks_like_instruction("please add my warrior"));
    }

    #[test]
    fn redcode_lines_divide_a_source_into_sections() {
        let source = Source::new("Hello\n;redcode\ndat 0\n;redcode");
        let sections: Vec<Section> = source.lines().map(|line| line.section).collect();
        assert_eq!(
            sections,
            [
                Section::Above,
                Section::Warrior,
                Section::Warrior,
                Section::NextWarrior
            ]
        );
    }

    #[test]
    fn a_comment_that_continues_code_is_no_remark() {
        let source = Source::new("dat 0 \\\n;name Imp");
        assert_eq!(source.lines().find_map(|line| line.remark("name")), None);
    }
}
