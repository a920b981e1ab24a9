//! Colours for a source.

use askama::Template;

use crate::redcode::{Keyword, is_word_part};

#[derive(Template)]
#[template(path = "parts/source.html")]
pub struct Highlighted {
    /// Runs of text, each with its class, which may be empty.
    runs: Vec<(&'static str, String)>,
}

impl Highlighted {
    pub fn of(source: &str) -> Self {
        let mut runs: Vec<(&str, String)> = Vec::new();
        let mut rest = source.trim_end();
        while let Some(first) = rest.chars().next() {
            let is_in_word = |c: char| is_word_part(c) || c == '.';
            let length = match first {
                ';' => rest.find('\n'),
                _ if is_in_word(first) => rest.find(|c| !is_in_word(c)),
                _ => Some(first.len_utf8()),
            };
            let (run, after) = rest.split_at(length.unwrap_or(rest.len()));
            let word = run.split('.').next().unwrap_or_default();
            let class = match first {
                ';' => "comment",
                '0'..='9' => "number",
                '#' | '$' | '@' | '<' | '>' | '*' | '{' | '}' => "mode",
                _ if Keyword::of(word).is_some() => "opcode",
                _ => "",
            };
            match runs.last_mut() {
                Some((last, text)) if *last == class => text.push_str(run),
                _ => runs.push((class, run.to_owned())),
            }
            rest = after;
        }
        Self { runs }
    }
}
