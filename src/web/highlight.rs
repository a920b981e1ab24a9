//! Syntax colours for a source.

use askama::Template;
use corehill_core::redcode::{Keyword, Mode, Section, Source, is_word_part};

/// A source in colours. `Display` writes it as HTML.
#[derive(Template)]
#[template(path = "parts/source.html")]
pub struct Highlighted {
    spans: Vec<Span>,
}

/// Text of one colour.
struct Span {
    /// `None` for plain text.
    class: Option<&'static str>,
    text: String,
}

impl Highlighted {
    pub fn of(source: &str) -> Self {
        let mut highlighted = Self { spans: Vec::new() };
        for line in Source::new(source.trim_end()).lines() {
            if line.number > 1 {
                highlighted.push(None, "\n");
            }
            let code = if line.section == Section::Warrior {
                line.code()
            } else {
                ""
            };
            highlighted.push_code(code);
            highlighted.push(Some("comment"), &line.text[code.len()..]);
        }
        highlighted
    }

    fn push_code(&mut self, mut code: &str) {
        while let Some(token) = first_token(code) {
            self.push(class_of(token), token);
            code = &code[token.len()..];
        }
    }

    fn push(&mut self, class: Option<&'static str>, text: &str) {
        if text.is_empty() {
            return;
        }
        match self.spans.last_mut() {
            Some(last) if last.class == class => last.text.push_str(text),
            _ => self.spans.push(Span {
                class,
                text: text.to_owned(),
            }),
        }
    }
}

/// A word with its modifier, such as `mov.i`, or else one character.
fn first_token(code: &str) -> Option<&str> {
    let is_in_word = |letter: char| is_word_part(letter) || letter == '.';
    let first = code.chars().next()?;
    if is_in_word(first) {
        code.split(|letter| !is_in_word(letter)).next()
    } else {
        Some(&code[..first.len_utf8()])
    }
}

fn class_of(token: &str) -> Option<&'static str> {
    let first = token.chars().next()?;
    let without_modifier = token.split('.').next()?;
    if first.is_ascii_digit() {
        Some("number")
    } else if Mode::from_symbol(first).is_some() {
        Some("mode")
    } else if Keyword::of(without_modifier).is_some() {
        Some("opcode")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::Highlighted;

    #[test]
    fn each_part_of_an_instruction_has_its_class() {
        let highlighted = Highlighted::of("mov.i #1, x ; note");
        let spans: Vec<_> = highlighted
            .spans
            .iter()
            .map(|span| (span.class, span.text.as_str()))
            .collect();
        let expected = [
            (Some("opcode"), "mov.i"),
            (None, " "),
            (Some("mode"), "#"),
            (Some("number"), "1"),
            (None, ", x "),
            (Some("comment"), "; note"),
        ];
        assert_eq!(spans, expected);
    }
}
