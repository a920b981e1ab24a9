//! What is wrong with a source, where, and what to do about it.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::{Deserialize, Serialize};

use super::lines::Line;
use super::source::Source;

/// Whether a fault stops the warrior.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// There is no warrior.
    Error,
    /// There is a warrior, but it may not be what its author meant.
    Warning,
}

/// Some characters on one line of a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// Counts from 1.
    pub line: usize,
    /// Counts characters, from 1.
    pub column: usize,
    /// In characters.
    pub length: usize,
}

impl Place {
    fn bytes(self, source: &Source) -> Range<usize> {
        let Some(line) = source.lines().nth(self.line - 1) else {
            return 0..0;
        };
        let first = self.column - 1;
        offset_of_character(&line, first)..offset_of_character(&line, first + self.length)
    }
}

/// An index past the line's last character gives the end of the line.
fn offset_of_character(line: &Line, index: usize) -> usize {
    let character = line.text.char_indices().nth(index);
    line.offset + character.map_or(line.text.len(), |(at, _)| at)
}

/// One error or warning. It displays on one line, as `line 2, column 3: Message. Help.`
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    /// Whether it is an error or a warning.
    pub severity: Severity,
    /// What is wrong, as a sentence with no full stop.
    pub message: String,
    /// What to do about it.
    pub help: String,
    /// Absent if the fault is in the source as a whole.
    #[serde(flatten)]
    pub place: Option<Place>,
    /// If the place is in the body of an EQU: the use of that EQU that went wrong.
    pub used_at: Option<Place>,
}

impl Diagnostic {
    fn general(severity: Severity, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            severity,
            message: message.into(),
            help: help.into(),
            place: None,
            used_at: None,
        }
    }

    /// A warning about a whole line.
    pub(super) fn warning(line: Line, message: impl Into<String>, help: impl Into<String>) -> Self {
        let place = Place {
            line: line.number,
            column: 1,
            length: line.without_password().text.chars().count(),
        };
        Self {
            place: Some(place),
            ..Self::general(Severity::Warning, message, help)
        }
    }

    /// An error about a whole line.
    pub(super) fn error(line: Line, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::warning(line, message, help).into_error()
    }

    pub(super) fn into_error(self) -> Self {
        Self {
            severity: Severity::Error,
            ..self
        }
    }

    fn render(&self, source: &Source) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let mut group = Group::with_title(level.primary_title(&self.message));
        if let Some(place) = self.place {
            let fault = AnnotationKind::Primary.span(place.bytes(source));
            let mut snippet = Snippet::source(source.text()).annotation(fault);
            if let Some(used_at) = self.used_at {
                let context = AnnotationKind::Context.span(used_at.bytes(source));
                snippet = snippet.annotation(context.label("used here"));
            }
            group = group.element(snippet);
        }
        group = group.element(Level::HELP.message(&self.help));
        Renderer::plain().render(&[group])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Place { line, column, .. }) = self.place {
            write!(f, "line {line}, column {column}: ")?;
        }
        write!(f, "{}. {}", self.message, self.help)
    }
}

/// The errors and warnings of one source. It displays as its first error; [`Diagnostics::render`] gives them all.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostics(pub Vec<Diagnostic>);

impl Diagnostics {
    /// One error, about the source as a whole.
    pub fn general(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self(vec![Diagnostic::general(Severity::Error, message, help)])
    }

    /// Adds a warning about the source as a whole.
    pub fn warn(&mut self, message: impl Into<String>, help: impl Into<String>) {
        let warning = Diagnostic::general(Severity::Warning, message, help);
        self.0.push(warning);
    }

    /// Whether any of them is an error.
    pub fn has_errors(&self) -> bool {
        self.errors().next().is_some()
    }

    /// The errors, without the warnings.
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.0
            .iter()
            .filter(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// Plain text that quotes the source, without its passwords, and underlines each fault.
    pub fn render(&self, source: &Source) -> String {
        let source = source.without_passwords();
        self.0
            .iter()
            .map(|diagnostic| diagnostic.render(&source) + "\n")
            .collect()
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.errors().next() {
            Some(error) => write!(f, "{error}"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Diagnostics {}
