//! What the form says about a source.

use askama::Template;

use super::EstimatePart;
use crate::service::{Checked, Error, OpponentResult};
use crate::web::highlight::Highlighted;
use crate::web::tables;
use corehill_core::hill::Record;
use corehill_core::redcode::{Diagnostic, Diagnostics, Place, Source};
use corehill_report::TableHtml;

/// Of a line, to each side of a fault and within it.
const MAX_QUOTED_CHARS: usize = 200;

/// A diagnostic, beside the line that it is about.
struct Remark {
    diagnostic: Diagnostic,
    /// The line before, at and after the fault.
    line: Option<[String; 3]>,
}

#[derive(Default, Template)]
#[template(path = "parts/remarks.html")]
pub struct Remarks {
    remarks: Vec<Remark>,
}

impl Remarks {
    fn of(diagnostics: Diagnostics, source: &Source) -> Self {
        let remark = |diagnostic: Diagnostic| {
            let line = diagnostic.place.and_then(|place| quote(place, source));
            Remark { diagnostic, line }
        };
        Self {
            remarks: diagnostics.0.into_iter().map(remark).collect(),
        }
    }

    pub fn without_source(diagnostics: Diagnostics) -> Self {
        Self::of(diagnostics, &Source::default())
    }

    pub fn is_empty(&self) -> bool {
        self.remarks.is_empty()
    }
}

/// `None` if there is nothing to quote, as where a password stood.
fn quote(place: Place, source: &Source) -> Option<[String; 3]> {
    let line = source
        .lines()
        .nth(place.line - 1)
        .filter(|line| !line.is_blank())?;
    let piece = |start: usize, length: usize| {
        line.text
            .chars()
            .skip(start)
            .take(length.min(MAX_QUOTED_CHARS))
            .collect()
    };
    let fault = place.column - 1;
    let before = fault.saturating_sub(MAX_QUOTED_CHARS);
    Some([
        piece(before, fault - before),
        piece(fault, place.length),
        piece(fault + place.length, usize::MAX),
    ])
}

/// What the server makes of a source.
#[derive(Default)]
pub struct Feedback {
    pub refusal: Option<String>,
    pub remarks: Remarks,
    /// Of a source that assembles: a sentence, and the listing.
    pub listing: Option<(String, Highlighted)>,
    pub estimate: Option<EstimatePart>,
    pub results: Option<TableHtml>,
}

impl Feedback {
    pub fn of(checked: Checked, results: Option<Vec<OpponentResult>>, source: &Source) -> Self {
        let mut summary = checked.summary();
        if let Some(results) = &results {
            let score = results
                .iter()
                .map(|outcome| outcome.record)
                .sum::<Record>()
                .percent_score();
            summary += &format!(
                " Against {} public warriors it scores {score:.1} of 300.",
                results.len()
            );
        }
        let results =
            results.map(|results| TableHtml::new(tables::challenge_results(&results, false)));
        Self {
            refusal: None,
            estimate: Some(EstimatePart {
                estimate: checked.estimate,
                is_score_known: results.is_some(),
            }),
            remarks: Remarks::of(checked.warnings, source),
            listing: Some((summary, Highlighted::of(&checked.listing))),
            results,
        }
    }

    pub fn refused(error: &Error, source: &Source) -> Self {
        // The remark below it has the rest of that error's words.
        let refusal = if let Error::Directive(_) = error {
            "The source is refused.".into()
        } else {
            error.to_string()
        };
        Self {
            refusal: Some(refusal),
            remarks: Remarks::of(error.diagnostics(), source),
            ..Self::default()
        }
    }
}
