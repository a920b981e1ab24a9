//! Stage 1: find the warrior in the text, and cut it into lines of tokens.

use std::rc::Rc;

use super::diagnostic::{Problem, Report};
use super::lines::{Line, LineKind, Section};
use super::source::{MAX_SOURCE_BYTES, Source, after_word, is_blank};
use super::token::{Names, Span, Token, lex};

/// The name and the author of a source that gives none.
pub const UNKNOWN: &str = "Unknown";
pub const ANONYMOUS: &str = "Anonymous";

/// A line that means something to the assembler, with any lines that continue it.
#[derive(Clone)]
pub enum TokenLine {
    Code(Rc<[Token]>),
    Assert(Rc<[Token]>, Span),
    /// `;break`: flags the next instruction.
    Break,
    /// `;trace` and `;trace off`: flag all the instructions between.
    Trace(bool),
    /// `;debug` and `;debug off`: whether the other two count.
    Debug(bool),
}

pub struct Read {
    pub name: String,
    pub author: String,
    pub lines: Vec<TokenLine>,
    /// For each of those, the number of the line in the source on which it ends.
    pub line_numbers: Vec<usize>,
}

pub fn read(source: &Source, names: &mut Names, report: &mut Report) -> Option<Read> {
    if source.text().len() > MAX_SOURCE_BYTES {
        report.add(Problem::general(
            format!("The source is over {MAX_SOURCE_BYTES} bytes"),
            "Send one warrior alone.",
        ));
        return None;
    }
    let mut name = "";
    let mut author = "";
    let mut lines = Vec::new();
    let mut line_numbers = Vec::new();
    let mut joined: Vec<(usize, char)> = Vec::new();
    let mut source_lines = source.lines().peekable();
    while let Some(line) = source_lines.next_if(|line| line.section != Section::NextWarrior) {
        name = line.remark("name").unwrap_or(name);
        author = line.remark("author").unwrap_or(author);
        let token_line = match line.kind() {
            _ if line.section == Section::Above => None,
            LineKind::Marker(_) => None,
            LineKind::Comment(comment) => read_comment(line, comment, names),
            LineKind::Code(code) => {
                joined.extend(before_comment(code, line.offset));
                if line.is_continued() {
                    joined.pop();
                    if source_lines.peek().is_some() {
                        continue;
                    }
                }
                let tokens = lex(joined.drain(..), names);
                (!tokens.is_empty()).then(|| TokenLine::Code(tokens.into()))
            }
        };
        if let Some(token_line) = token_line {
            lines.push(token_line);
            line_numbers.push(line.number);
        }
    }
    let or = |value: &str, default: &str| if value.is_empty() { default } else { value }.to_owned();
    Some(Read {
        name: or(name, UNKNOWN),
        author: or(author, ANONYMOUS),
        lines,
        line_numbers,
    })
}

fn read_comment(line: Line, comment: &str, names: &mut Names) -> Option<TokenLine> {
    let is_on = |value: &str| after_word(value, "off").is_none();
    if let Some(condition) = line.remark("assert") {
        let end = line.offset + line.readable().len();
        let start = end - comment.trim_start_matches(is_blank).len();
        let tokens = lex(before_comment(condition, end - condition.len()), names);
        return Some(TokenLine::Assert(
            tokens.into(),
            Span {
                start: start as u32,
                end: end as u32,
                via: None,
            },
        ));
    }
    if let Some(value) = line.remark("trace") {
        return Some(TokenLine::Trace(is_on(value)));
    }
    if let Some(value) = line.remark("debug") {
        return Some(TokenLine::Debug(is_on(value)));
    }
    line.remark("break").map(|_| TokenLine::Break)
}

fn before_comment(text: &str, offset: usize) -> impl Iterator<Item = (usize, char)> {
    text.char_indices()
        .take_while(|&(_, c)| c != ';')
        .map(move |(at, c)| (offset + at, c))
}
