//! Why a request was refused, and the assembler's errors and warnings.

use corehill_core::redcode;
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
pub struct Refusal {
    error: String,
    /// What is wrong with the source, if that is why the request was refused.
    diagnostics: Diagnostics,
}

impl Refusal {
    pub fn new(message: &str, diagnostics: Option<&redcode::Diagnostics>) -> Self {
        Self {
            error: message.to_owned(),
            diagnostics: diagnostics.map(Diagnostics::from).unwrap_or_default(),
        }
    }
}

#[derive(Default, Serialize, ToSchema)]
pub struct Diagnostics(Vec<Diagnostic>);

impl From<&redcode::Diagnostics> for Diagnostics {
    fn from(diagnostics: &redcode::Diagnostics) -> Self {
        Self(diagnostics.0.iter().map(Diagnostic::from).collect())
    }
}

#[derive(Serialize, ToSchema)]
struct Diagnostic {
    severity: Severity,
    message: String,
    /// What to do about it.
    help: String,
    /// Absent, as `column` and `length` are, if the fault is in the source as a whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<usize>,
    /// Where the EQU was used, if the fault is in the body of an EQU.
    used_at: Option<Place>,
}

impl From<&redcode::Diagnostic> for Diagnostic {
    fn from(diagnostic: &redcode::Diagnostic) -> Self {
        Self {
            severity: match diagnostic.severity {
                redcode::Severity::Error => Severity::Error,
                redcode::Severity::Warning => Severity::Warning,
            },
            message: diagnostic.message.clone(),
            help: diagnostic.help.clone(),
            line: diagnostic.place.map(|place| place.line),
            column: diagnostic.place.map(|place| place.column),
            length: diagnostic.place.map(|place| place.length),
            used_at: diagnostic.used_at.map(Place::from),
        }
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Severity {
    Error,
    Warning,
}

/// A run of characters in the source. Lines and columns count from 1.
#[derive(Serialize, ToSchema)]
struct Place {
    line: usize,
    column: usize,
    length: usize,
}

impl From<redcode::Place> for Place {
    fn from(place: redcode::Place) -> Self {
        Self {
            line: place.line,
            column: place.column,
            length: place.length,
        }
    }
}
