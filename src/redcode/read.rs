//! Stage 1: find the warrior in the text, and cut it into lines of tokens.

use std::rc::Rc;

use super::diagnostic::{Problem, Report};
use super::source::{MAX_SOURCE_BYTES, Source, after_word, comment, is_blank, marker, remark};
use super::token::{Names, Span, Token, lex};

#[derive(Clone)]
pub enum Line {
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
    pub lines: Vec<Line>,
}

pub fn read(source: &Source, names: &mut Names, report: &mut Report) -> Option<Read> {
    if source.text().len() > MAX_SOURCE_BYTES {
        report.add(Problem::general(format!("The source is over {MAX_SOURCE_BYTES} bytes"), "Send one warrior alone."));
        return None;
    }
    let (mut name, mut author) = ("", "");
    let mut lines = Vec::new();
    let mut seen_marker = false;
    let mut joined: Vec<(usize, char)> = Vec::new();
    let mut source_lines = source.lines().peekable();
    while let Some((offset, line)) = source_lines.next() {
        let line = line.split('\0').next().unwrap_or_default();
        if marker(line).is_some() {
            if std::mem::replace(&mut seen_marker, true) {
                break;
            }
            lines.clear();
            joined.clear();
        } else if let Some(text) = comment(line).filter(|_| joined.is_empty()) {
            let text = text.trim_start_matches(is_blank);
            let value = |word| remark(line, word);
            let is_on = |value: &str| after_word(value, "off").is_none();
            name = value("name").unwrap_or(name);
            author = value("author").unwrap_or(author);
            if let Some(rest) = value("assert") {
                let end = offset + line.len();
                let span = Span { start: (end - text.len()) as u32, end: end as u32, via: None };
                lines.push(Line::Assert(lex(before_comment(rest, end - rest.len()), names).into(), span));
            }
            lines.extend(value("break").map(|_| Line::Break));
            lines.extend(value("trace").map(is_on).map(Line::Trace));
            lines.extend(value("debug").map(is_on).map(Line::Debug));
        } else {
            joined.extend(before_comment(line, offset));
            if line.ends_with('\\') && !line.contains(';') {
                joined.pop();
                if source_lines.peek().is_some() {
                    continue;
                }
            }
            let tokens = lex(joined.drain(..), names);
            if !tokens.is_empty() {
                lines.push(Line::Code(tokens.into()));
            }
        }
    }
    let or = |value: &str, default: &str| if value.is_empty() { default } else { value }.to_owned();
    Some(Read { name: or(name, "Unknown"), author: or(author, "Anonymous"), lines })
}

fn before_comment(text: &str, offset: usize) -> impl Iterator<Item = (usize, char)> {
    text.char_indices().take_while(|&(_, c)| c != ';').map(move |(at, c)| (offset + at, c))
}
