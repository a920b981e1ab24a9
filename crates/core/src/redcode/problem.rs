//! The faults that the assembler's stages find, before their lines and columns are worked out.

use super::diagnostic::{Diagnostic, Diagnostics, Place, Severity};
use super::source::Source;
use super::token::Span;

/// More than this many errors, or warnings, only bury the first.
const MAX_PER_SEVERITY: usize = 20;
const MAX_MESSAGE_CHARS: usize = 300;

/// A diagnostic whose place has not been worked out yet.
#[derive(Debug)]
pub struct Problem {
    severity: Severity,
    pub span: Option<Span>,
    pub message: String,
    pub help: String,
}

impl Problem {
    /// An error at one place.
    pub fn at(span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            span: Some(span),
            ..Self::general(message, help)
        }
    }

    /// An error about the source as a whole.
    pub fn general(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            span: None,
            message: message.into(),
            help: help.into(),
        }
    }

    pub fn into_warning(self) -> Self {
        Self {
            severity: Severity::Warning,
            ..self
        }
    }

    fn start(&self) -> Option<u32> {
        self.span.map(|span| span.start)
    }

    fn repeats(&self, earlier: &Self) -> bool {
        match earlier.start() {
            Some(start) => self.start() == Some(start),
            None => self.message == earlier.message,
        }
    }
}

/// The problems of one assembly.
#[derive(Default)]
pub struct Problems(Vec<Problem>);

impl Problems {
    /// Keeps one error and one warning for a place, however often a loop comes by.
    pub fn add(&mut self, problem: Problem) {
        let is_full = self.of_severity(problem.severity).count() >= MAX_PER_SEVERITY;
        let is_repeat = self
            .of_severity(problem.severity)
            .any(|earlier| problem.repeats(earlier));
        if !is_full && !is_repeat {
            self.0.push(problem);
        }
    }

    pub fn has_errors(&self) -> bool {
        self.of_severity(Severity::Error).next().is_some()
    }

    fn of_severity(&self, severity: Severity) -> impl Iterator<Item = &Problem> {
        self.0
            .iter()
            .filter(move |problem| problem.severity == severity)
    }

    /// Sorts the problems by their places. `outermost_use` leads from the body of an EQU to where it was used.
    pub fn into_diagnostics(
        mut self,
        source: &Source,
        outermost_use: impl Fn(Span) -> Option<Span>,
    ) -> Diagnostics {
        self.0
            .sort_by_key(|problem| problem.start().unwrap_or(u32::MAX));
        let mut diagnostics = Vec::new();
        for problem in self.0 {
            let used_at = problem.span.and_then(&outermost_use);
            diagnostics.push(Diagnostic {
                severity: problem.severity,
                message: shortened(&problem.message),
                help: shortened(&problem.help),
                place: problem.span.map(|span| place_of(span, source)),
                used_at: used_at.map(|span| place_of(span, source)),
            });
        }
        Diagnostics(diagnostics)
    }
}

fn shortened(text: &str) -> String {
    text.chars().take(MAX_MESSAGE_CHARS).collect()
}

/// A span that runs over a continued line is cut at the end of its first line.
fn place_of(span: Span, source: &Source) -> Place {
    let before = &source.text()[..span.start as usize];
    let line_start = before.rfind('\n').map_or(0, |at| at + 1);
    let spanned = &source.text()[span.bytes()];
    Place {
        line: before.matches('\n').count() + 1,
        column: before[line_start..].chars().count() + 1,
        length: spanned.chars().take_while(|&c| c != '\n').count(),
    }
}
