//! The assembler's errors and warnings in pMARS's layout, which scripts parse.

use corehill_core::redcode::{Diagnostic, Diagnostics, Severity, Source};

/// All the diagnostics, their counts and a blank line. With no diagnostics, it is empty.
pub fn render(diagnostics: &Diagnostics, source: &Source) -> String {
    let mut text = String::new();
    for diagnostic in &diagnostics.0 {
        text += &render_one(diagnostic, source);
    }
    text += &count_line(diagnostics, Severity::Error, "errors");
    text += &count_line(diagnostics, Severity::Warning, "warnings");
    if !text.is_empty() {
        text.push('\n');
    }
    text
}

fn render_one(diagnostic: &Diagnostic, source: &Source) -> String {
    let Diagnostic {
        severity,
        message,
        help,
        ..
    } = diagnostic;
    let Some(place) = diagnostic.place else {
        return format!("{severity}:\n        {message}. {help}\n");
    };
    let line = source
        .text()
        .lines()
        .nth(place.line - 1)
        .unwrap_or_default();
    let heading = format!("{severity} in line {}: '{line:.255}'", place.line);
    let mut position = format!("Column {}", place.column);
    if let Some(used_at) = diagnostic.used_at {
        position += &format!(", as used in line {}", used_at.line);
    }
    format!("{heading}\n        {position}: {message}. {help}\n")
}

fn count_line(diagnostics: &Diagnostics, severity: Severity, noun: &str) -> String {
    let count = diagnostics
        .0
        .iter()
        .filter(|diagnostic| diagnostic.severity == severity)
        .count();
    if count == 0 {
        return String::new();
    }
    format!("Number of {noun}: {count}\n")
}
