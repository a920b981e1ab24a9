//! What the form says about a source.

use super::{EstimatePart, SheetPart};
use crate::hill::Cell;
use crate::redcode::{Diagnostic, Diagnostics, Source};
use crate::service::{Checked, Error, Outcome};
use crate::web::highlight::Highlighted;
use crate::web::tables;

/// A diagnostic, beside the line that it is about.
pub struct Remark {
    pub diagnostic: Diagnostic,
    /// The line before, at and after the fault.
    pub line: [String; 3],
}

fn remarks(diagnostics: Diagnostics, source: &Source) -> Vec<Remark> {
    let remark = |diagnostic: Diagnostic| {
        let line = diagnostic.place.map(|place| {
            let mut characters = source.text().lines().nth(place.line - 1).unwrap_or_default().chars();
            [place.column - 1, place.length, usize::MAX].map(|count| characters.by_ref().take(count).collect())
        });
        Remark { diagnostic, line: line.unwrap_or_default() }
    };
    diagnostics.0.into_iter().map(remark).collect()
}

/// What the server makes of a source.
#[derive(Default)]
pub struct Feedback {
    pub refusal: Option<String>,
    pub remarks: Vec<Remark>,
    /// Of a source that assembles: a sentence, and the listing.
    pub listing: Option<(String, Highlighted)>,
    pub estimate: Option<EstimatePart>,
    pub results: Option<SheetPart>,
}

impl Feedback {
    pub fn of(checked: Checked, results: Option<Vec<Outcome>>, source: &Source) -> Self {
        let mut summary =
            format!("{} assembles for {}, with a length of {}.", checked.name, checked.hill, checked.code.len());
        if let Some(results) = &results {
            let score = results.iter().map(|outcome| outcome.cell).sum::<Cell>().percent_score();
            summary += &format!(" Against {} public warriors it scores {score:.1} of 300.", results.len());
        }
        let results = results.map(|results| SheetPart::new(tables::outcomes(&results, false)));
        Self {
            refusal: None,
            estimate: Some(EstimatePart { estimate: checked.estimate, is_score_known: results.is_some() }),
            remarks: remarks(checked.warnings, source),
            listing: Some((summary, Highlighted::of(&checked.listing))),
            results,
        }
    }

    pub fn refused(error: Error, source: &Source) -> Self {
        let refusal = Some(error.to_string());
        let remarks = if let Error::Assembly(diagnostics) = error { remarks(diagnostics, source) } else { Vec::new() };
        Self { refusal, remarks, ..Self::default() }
    }
}
