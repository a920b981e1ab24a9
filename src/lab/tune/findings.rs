//! What a search has found, as its report and its history keep it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display)]
pub enum Acceptance {
    #[strum(to_string = "accepted")]
    Accepted,
    #[strum(to_string = "kills itself")]
    KillsItself,
    #[strum(to_string = "under the floor")]
    UnderFloor,
}

/// A finished position.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finish {
    pub values: Vec<i32>,
    /// On fresh placements.
    pub score: f64,
    pub acceptance: Acceptance,
    /// The positions that there were by then.
    pub positions: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display)]
pub enum Stop {
    #[strum(to_string = "no position was left")]
    Exhausted,
    #[strum(to_string = "it reached the cap on positions")]
    Positions,
    #[strum(to_string = "it reached the cap on accepted positions")]
    Accepted,
    #[strum(to_string = "its time or its steps were up")]
    Interrupted,
}

/// What a search has found. The first finish is the original's.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Findings {
    pub names: Vec<String>,
    pub finishes: Vec<Finish>,
    pub positions: usize,
    pub rounds: u64,
    pub stop: Stop,
}

impl Findings {
    pub fn accepted(&self) -> impl Iterator<Item = &Finish> {
        self.finishes.iter().filter(|finish| finish.acceptance == Acceptance::Accepted)
    }

    /// The highest scorer of these; of equals, the first.
    pub fn best<'a>(finishes: impl Iterator<Item = &'a Finish>) -> Option<&'a Finish> {
        finishes.min_by(|a, b| b.score.total_cmp(&a.score))
    }
}
