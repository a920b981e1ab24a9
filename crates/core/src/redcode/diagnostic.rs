//! What is wrong with a source, where, and what to do about it.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::{Deserialize, Serialize};

use super::lines::Line;
use super::scope::Scope;
use super::source::Source;
use super::token::Span;

/// More than this many errors, or warnings, only bury the first.
const MAX_OF_A_KIND: usize = 20;
const MAX_MESSAGE_CHARS: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

/// Characters of the source. Lines and columns count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub line: usize,
    pub column: usize,
    pub length: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    /// What to do about it.
    pub help: String,
    /// Absent if the fault is in the source as a whole.
    #[serde(flatten)]
    pub place: Option<Place>,
    /// If the place is in the body of an EQU: the use of it that went wrong.
    pub used_at: Option<Place>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostics(pub Vec<Diagnostic>);

impl Diagnostics {
    /// One error, about the source as a whole.
    pub fn general(message: impl Into<String>, help: impl Into<String>) -> Self {
        let (message, help) = (message.into(), help.into());
        Self(vec![Diagnostic {
            severity: Severity::Error,
            message,
            help,
            place: None,
            used_at: None,
        }])
    }

    /// Adds a warning about the source as a whole.
    pub fn warn(&mut self, message: impl Into<String>, help: impl Into<String>) {
        let severity = Severity::Warning;
        self.0.push(Diagnostic {
            severity,
            message: message.into(),
            help: help.into(),
            place: None,
            used_at: None,
        });
    }

    pub fn has_errors(&self) -> bool {
        self.errors().next().is_some()
    }

    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.0
            .iter()
            .filter(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// Plain text that quotes the source, without its passwords, and underlines each fault.
    pub fn render(&self, source: &Source) -> String {
        let source = source.without_passwords();
        let groups: Vec<Group> = self
            .0
            .iter()
            .map(|diagnostic| diagnostic.group(&source))
            .collect();
        groups
            .chunks(1)
            .map(|group| Renderer::plain().render(group) + "\n")
            .collect()
    }
}

/// The first error, on one line.
impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.errors()
            .take(1)
            .try_for_each(|error| write!(f, "{error}"))
    }
}

impl std::error::Error for Diagnostics {}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Place { line, column, .. }) = self.place {
            write!(f, "line {line}, column {column}: ")?;
        }
        write!(f, "{}. {}", self.message, self.help)
    }
}

impl Diagnostic {
    /// About a whole line.
    pub(super) fn warning(line: Line, message: impl Into<String>, help: impl Into<String>) -> Self {
        let length = line.without_password().text.chars().count();
        let place = Some(Place {
            line: line.number,
            column: 1,
            length,
        });
        Self {
            severity: Severity::Warning,
            message: message.into(),
            help: help.into(),
            place,
            used_at: None,
        }
    }

    /// About a whole line.
    pub(super) fn error(line: Line, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::warning(line, message, help).into_error()
    }

    pub(super) fn into_error(self) -> Self {
        Self {
            severity: Severity::Error,
            ..self
        }
    }

    fn group<'a>(&'a self, source: &'a Source) -> Group<'a> {
        let level = if self.severity == Severity::Error {
            Level::ERROR
        } else {
            Level::WARNING
        };
        let mut group = Group::with_title(level.primary_title(&self.message));
        if let Some(place) = self.place {
            let used = self.used_at.map(|used| {
                AnnotationKind::Context
                    .span(used.bytes(source))
                    .label("used here")
            });
            let fault = AnnotationKind::Primary.span(place.bytes(source));
            group = group.element(
                Snippet::source(source.text())
                    .annotation(fault)
                    .annotations(used),
            );
        }
        group.element(Level::HELP.message(&self.help))
    }
}

impl Place {
    fn of(span: Span, source: &Source) -> Self {
        let before = &source.text()[..span.start as usize];
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        Self {
            line: before.matches('\n').count() + 1,
            column: before[line_start..].chars().count() + 1,
            length: source.text()[span.start as usize..span.end as usize]
                .chars()
                .take_while(|&c| c != '\n')
                .count(),
        }
    }

    fn bytes(self, source: &Source) -> std::ops::Range<usize> {
        let Some(Line { offset, text, .. }) = source.lines().nth(self.line - 1) else {
            return 0..0;
        };
        let at = |column| {
            offset
                + text
                    .char_indices()
                    .nth(column)
                    .map_or(text.len(), |(at, _)| at)
        };
        at(self.column - 1)..at(self.column - 1 + self.length)
    }
}

/// A diagnostic whose place has not been worked out yet.
#[derive(Debug)]
pub struct Problem {
    severity: Severity,
    pub span: Option<Span>,
    pub message: String,
    pub help: String,
}

impl Problem {
    pub fn at(span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            span: Some(span),
            ..Self::general(message, help)
        }
    }

    pub fn general(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            span: None,
            message: message.into(),
            help: help.into(),
        }
    }

    pub fn only_warn(self) -> Self {
        Self {
            severity: Severity::Warning,
            ..self
        }
    }
}

#[derive(Default)]
pub struct Report(Vec<Problem>);

impl Report {
    /// Keeps one problem of a severity for a place, however often a loop comes by.
    pub fn add(&mut self, problem: Problem) {
        let alike = || {
            self.0
                .iter()
                .filter(|known| known.severity == problem.severity)
        };
        let start = |problem: &Problem| problem.span.map(|span| span.start);
        let is_repeat = alike().any(|known| match start(known) {
            None => known.message == problem.message,
            at => at == start(&problem),
        });
        if !is_repeat && alike().count() < MAX_OF_A_KIND {
            self.0.push(problem);
        }
    }

    pub fn has_errors(&self) -> bool {
        self.0
            .iter()
            .any(|problem| problem.severity == Severity::Error)
    }

    pub fn finish(mut self, source: &Source, scope: &Scope) -> Diagnostics {
        self.0
            .sort_by_key(|problem| problem.span.map_or(u32::MAX, |span| span.start));
        let short = |text: String| text.chars().take(MAX_MESSAGE_CHARS).collect();
        let locate = |problem: Problem| Diagnostic {
            severity: problem.severity,
            message: short(problem.message),
            help: short(problem.help),
            place: problem.span.map(|span| Place::of(span, source)),
            used_at: problem
                .span
                .and_then(|span| scope.outermost_use(span))
                .map(|span| Place::of(span, source)),
        };
        Diagnostics(self.0.into_iter().map(locate).collect())
    }
}
