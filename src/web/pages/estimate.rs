//! The paragraph on what a warrior does, and which others it resembles.

use askama::Template;

use crate::service::Estimate;

#[derive(Template)]
#[template(path = "parts/estimate.html")]
pub struct EstimateParagraph {
    pub estimate: Estimate,
    /// False if the page gives the warrior's score elsewhere.
    pub shows_score: bool,
}
