//! What a search has found, as its report and its history keep it.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use corehill_core::redcode::{Warrior, Word};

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
    #[strum(to_string = "it was told to stop")]
    Cancelled,
}

/// Tells one warrior's runs from another's. Other numbers or comments do not make it another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    name: String,
    words: Vec<Word>,
}

impl Identity {
    pub fn of(warrior: &Warrior) -> Self {
        Self {
            name: warrior.name.clone(),
            words: warrior
                .code
                .instructions
                .iter()
                .map(|cell| cell.word)
                .collect(),
        }
    }
}

/// The best accepted position beside the original, on placements that had no part in choosing it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Comparison {
    pub values: Vec<i32>,
    pub gain: f64,
    /// How far the gain may be from the true one, 19 times in 20.
    pub margin: f64,
}

impl Comparison {
    fn is_real(&self) -> bool {
        self.gain > self.margin
    }
}

/// What a search has found. The first finish is the original's.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Findings {
    /// Unknown in some histories.
    pub warrior: Option<Identity>,
    pub names: Vec<String>,
    pub finishes: Vec<Finish>,
    pub positions: usize,
    pub rounds: u64,
    pub stop: Stop,
    pub comparison: Option<Comparison>,
}

impl Findings {
    pub fn original(&self) -> &Finish {
        &self.finishes[0]
    }

    fn is_original_refused(&self) -> bool {
        self.original().acceptance != Acceptance::Accepted
    }

    /// The original's, unless others have gained more than the margin, or were accepted where it was not.
    pub fn chosen_values(&self) -> &[i32] {
        match &self.comparison {
            Some(comparison) if comparison.is_real() || self.is_original_refused() => {
                &comparison.values
            }
            _ => &self.original().values,
        }
    }

    /// The result in a line, such as "hop 188 → 244, +22.0 ± 1.3".
    pub fn result(&self) -> String {
        let Some(comparison) = &self.comparison else {
            return match self.accepted().next() {
                Some(_) => "Nothing accepted beat the original, so it stands.".to_owned(),
                None => "No position passed acceptance, so the original stands.".to_owned(),
            };
        };
        let changes = itertools::izip!(&self.names, &self.original().values, &comparison.values)
            .filter(|(_, old, new)| old != new)
            .map(|(name, old, new)| format!("{name} {old} → {new}"))
            .join(", ");
        let result = format!(
            "{changes}, {:+.1} ± {:.1}",
            comparison.gain, comparison.margin
        );
        if comparison.is_real() {
            result
        } else if self.is_original_refused() {
            format!(
                "{result}: no sure gain, but the original is {}",
                self.original().acceptance
            )
        } else {
            format!("The original stands. The best found is no sure gain: {result}")
        }
    }

    pub fn accepted(&self) -> impl Iterator<Item = &Finish> {
        self.finishes
            .iter()
            .filter(|finish| finish.acceptance == Acceptance::Accepted)
    }

    /// The highest scorer of these; of equals, the first.
    pub fn best<'a>(finishes: impl Iterator<Item = &'a Finish>) -> Option<&'a Finish> {
        finishes.min_by(|a, b| b.score.total_cmp(&a.score))
    }
}
