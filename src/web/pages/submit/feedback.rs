//! What the form's page says about a source.

use corehill_core::hill::Record;
use corehill_core::redcode::Source;
use corehill_report::TableHtml;

use crate::service::{Checked, Error, OpponentResult};
use crate::web::highlight::Highlighted;
use crate::web::pages::estimate::EstimateParagraph;
use crate::web::pages::remarks::Remarks;
use crate::web::tables;

#[derive(Default)]
pub struct Feedback {
    pub refusal: Option<String>,
    /// A sentence or two on a source that assembles.
    pub summary: Option<String>,
    pub estimate: Option<EstimateParagraph>,
    pub remarks: Remarks,
    pub results: Option<TableHtml>,
    pub listing: Option<Highlighted>,
}

impl Feedback {
    /// `trial` has the results of "Try it", and is `None` after a mere check.
    pub fn of(checked: Checked, trial: Option<&[OpponentResult]>, source: &Source) -> Self {
        let mut summary = checked.summary();
        let mut results = None;
        if let Some(trial) = trial {
            summary = format!("{summary} {}", trial_summary(trial));
            let is_melee = false;
            results = Some(TableHtml::new(tables::challenge_results(trial, is_melee)));
        }
        let estimate = EstimateParagraph {
            estimate: checked.estimate,
            shows_score: trial.is_none(),
        };
        Self {
            refusal: None,
            summary: Some(summary),
            estimate: Some(estimate),
            remarks: Remarks::of(checked.warnings, source),
            results,
            listing: Some(Highlighted::of(&checked.listing)),
        }
    }

    pub fn refused(error: &Error, source: &Source) -> Self {
        let refusal = match error {
            // The rest of this error's message would repeat the remark below it.
            Error::Directive(_) => "The source is refused.".to_owned(),
            _ => error.to_string(),
        };
        Self {
            refusal: Some(refusal),
            remarks: Remarks::of(error.diagnostics(), source),
            ..Self::default()
        }
    }
}

fn trial_summary(results: &[OpponentResult]) -> String {
    let total: Record = results.iter().map(|result| result.record).sum();
    let opponents = results.len();
    let score = total.percent_score();
    format!("Against {opponents} public warriors it scores {score:.1} of 300.")
}
