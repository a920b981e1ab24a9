//! Colours for a source.

use askama::Template;

use corehill_core::redcode::{Keyword, Mode, Section, Source, is_word_part};

#[derive(Template)]
#[template(path = "parts/source.html")]
pub struct Highlighted {
    /// Runs of text, each with its class, which may be empty.
    runs: Vec<(&'static str, String)>,
}

impl Highlighted {
    pub fn of(source: &str) -> Self {
        let mut highlighted = Self { runs: Vec::new() };
        for line in Source::new(source.trim_end()).lines() {
            if line.number > 1 {
                highlighted.push("", "\n");
            }
            let code = if line.section == Section::Warrior {
                line.code()
            } else {
                ""
            };
            highlighted.push_code(code);
            highlighted.push("comment", &line.text[code.len()..]);
        }
        highlighted
    }

    fn push_code(&mut self, mut code: &str) {
        let is_in_word = |c: char| is_word_part(c) || c == '.';
        while let Some(first) = code.chars().next() {
            let length = if is_in_word(first) {
                code.find(|c| !is_in_word(c))
            } else {
                Some(first.len_utf8())
            };
            let (run, rest) = code.split_at(length.unwrap_or(code.len()));
            let word = run.split('.').next().unwrap_or_default();
            let class = match first {
                '0'..='9' => "number",
                _ if Mode::from_symbol(first).is_some() => "mode",
                _ if Keyword::of(word).is_some() => "opcode",
                _ => "",
            };
            self.push(class, run);
            code = rest;
        }
    }

    fn push(&mut self, class: &'static str, run: &str) {
        match self.runs.last_mut() {
            _ if run.is_empty() => {}
            Some((last, text)) if *last == class => text.push_str(run),
            _ => self.runs.push((class, run.to_owned())),
        }
    }
}
