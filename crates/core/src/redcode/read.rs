//! Stage 1: find the warrior in the text, and cut it into lines of tokens.

use std::rc::Rc;

use super::lines::{Line, LineKind, Section};
use super::problem::{Problem, Problems};
use super::source::{MAX_SOURCE_BYTES, Source, after_word, is_blank};
use super::token::{Names, Span, Token, lex};
use super::warrior::{author_or_default, name_or_default};

/// A line that means something to the assembler, with any lines that continue it.
#[derive(Clone)]
pub enum TokenLine {
    Code(Rc<[Token]>),
    Assert {
        condition: Rc<[Token]>,
        span: Span,
    },
    /// `;break` flags the next instruction.
    Break,
    /// `;trace` and `;trace off` flag all the instructions between them.
    Trace {
        is_on: bool,
    },
    /// `;debug` and `;debug off` say whether `;break` and `;trace` count.
    Debug {
        is_on: bool,
    },
}

impl TokenLine {
    pub fn tokens(&self) -> &[Token] {
        match self {
            Self::Code(tokens) => tokens,
            Self::Assert { condition, .. } => condition,
            Self::Break | Self::Trace { .. } | Self::Debug { .. } => &[],
        }
    }
}

/// The first warrior of a source, as tokens.
pub struct Program {
    pub name: String,
    pub author: String,
    pub lines: Vec<TokenLine>,
    /// For each of `lines`, the number of the line in the source on which it ends.
    pub line_numbers: Vec<usize>,
}

/// Gives `None` if the source is too large.
pub fn read(source: &Source, names: &mut Names, problems: &mut Problems) -> Option<Program> {
    if source.text().len() > MAX_SOURCE_BYTES {
        let message = format!("The source is over {MAX_SOURCE_BYTES} bytes");
        problems.add(Problem::general(message, "Send one warrior alone."));
        return None;
    }
    let mut name = "";
    let mut author = "";
    let mut lines = Vec::new();
    let mut line_numbers = Vec::new();
    let mut reader = LineReader {
        names,
        continued: Vec::new(),
    };
    for line in source.lines() {
        if line.section == Section::NextWarrior {
            break;
        }
        name = line.remark("name").unwrap_or(name);
        author = line.remark("author").unwrap_or(author);
        if line.section != Section::Above
            && let Some(token_line) = reader.read(line, source)
        {
            lines.push(token_line);
            line_numbers.push(line.number);
        }
    }
    Some(Program {
        name: name_or_default(name).to_owned(),
        author: author_or_default(author).to_owned(),
        lines,
        line_numbers,
    })
}

struct LineReader<'a> {
    names: &'a mut Names,
    /// The characters of the lines above that ended in a `\`, each with its offset in the source.
    continued: Vec<(usize, char)>,
}

impl LineReader<'_> {
    fn read(&mut self, line: Line, source: &Source) -> Option<TokenLine> {
        match line.kind() {
            LineKind::Marker(_) => None,
            LineKind::Comment(comment) => self.read_comment(line, comment),
            LineKind::Code(_) => self.read_code(line, source),
        }
    }

    fn read_code(&mut self, line: Line, source: &Source) -> Option<TokenLine> {
        self.continued
            .extend(code_characters(line.code(), line.offset));
        if line.is_continued() {
            // The `\` itself is no part of the code.
            self.continued.pop();
            let is_last_line = line.offset + line.text.len() == source.text().len();
            if !is_last_line {
                return None;
            }
        }
        let tokens = lex(self.continued.drain(..), self.names);
        if tokens.is_empty() {
            return None;
        }
        Some(TokenLine::Code(tokens.into()))
    }

    fn read_comment(&mut self, line: Line, comment: &str) -> Option<TokenLine> {
        if let Some(condition) = line.remark("assert") {
            let end = line.offset + line.readable().len();
            let start = end - comment.trim_start_matches(is_blank).len();
            let characters = code_characters(condition, end - condition.len());
            return Some(TokenLine::Assert {
                condition: lex(characters, self.names).into(),
                span: Span::new(start..end),
            });
        }
        if let Some(value) = line.remark("trace") {
            let is_on = !says_off(value);
            return Some(TokenLine::Trace { is_on });
        }
        if let Some(value) = line.remark("debug") {
            let is_on = !says_off(value);
            return Some(TokenLine::Debug { is_on });
        }
        line.remark("break").map(|_| TokenLine::Break)
    }
}

fn says_off(value: &str) -> bool {
    after_word(value, "off").is_some()
}

/// The characters up to any `;`, each with its offset in the source. `text` starts at `offset`.
fn code_characters(text: &str, offset: usize) -> impl Iterator<Item = (usize, char)> {
    text.char_indices()
        .take_while(|&(_, c)| c != ';')
        .map(move |(at, c)| (offset + at, c))
}
