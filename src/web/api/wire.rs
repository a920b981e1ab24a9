//! The JSON forms that several routes share. Those of a hill and its verdicts are in `corehill_report::json`.

use corehill_core::redcode;
use corehill_report::json;
use serde::Serialize;
use utoipa::ToSchema;

use crate::service;

#[derive(Serialize, ToSchema)]
#[schema(value_type = String, format = DateTime)]
pub struct Time(jiff::Timestamp);

impl From<service::Time> for Time {
    fn from(time: service::Time) -> Self {
        Self(time.timestamp())
    }
}

/// A challenger's results against this warrior; or in a melee, this warrior's own.
#[derive(Serialize, ToSchema)]
#[schema(as = Outcome)]
pub struct OpponentResult {
    warrior: json::Warrior,
    #[serde(flatten)]
    record: json::Record,
    score: u64,
}

impl From<&service::OpponentResult> for OpponentResult {
    fn from(result: &service::OpponentResult) -> Self {
        Self {
            warrior: (&result.warrior).into(),
            record: result.record.into(),
            score: result.score,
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
    /// If the place is in the body of an EQU: the use of it that went wrong.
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

/// Characters of the source. Lines and columns count from 1.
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
