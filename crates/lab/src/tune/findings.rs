//! What a search has found, in the form that is stored for later reports.

use corehill_core::redcode::{Warrior, Word};
use itertools::{Itertools, izip};
use serde::{Deserialize, Serialize};

use super::marks::Constant;

/// Whether a finished position may be the result of the search.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display)]
pub enum Acceptance {
    /// It may be.
    #[strum(to_string = "accepted")]
    Accepted,
    /// It dies with no opponent, and the original does not.
    #[strum(to_string = "kills itself")]
    KillsItself,
    /// It scores less than the floor against some opponent.
    #[strum(to_string = "under the floor")]
    UnderFloor,
}

/// A position that has played all its trials.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FinishedPosition {
    /// In the order of the constants.
    pub values: Vec<i32>,
    /// The score in its last trial, whose placements had no part in choosing it.
    pub score: f64,
    /// Whether it was accepted.
    pub acceptance: Acceptance,
    /// How many positions had been scored when it was finished.
    #[serde(rename = "positions")]
    pub found_at: usize,
}

impl FinishedPosition {
    /// The highest scorer. Of equals, it is the first.
    pub fn best<'a>(positions: impl IntoIterator<Item = &'a Self>) -> Option<&'a Self> {
        positions
            .into_iter()
            .min_by(|a, b| b.score.total_cmp(&a.score))
    }

    /// Whether it may be the result of the search.
    pub fn is_accepted(&self) -> bool {
        self.acceptance == Acceptance::Accepted
    }
}

/// Why a search stopped. It is displayed as a clause that can follow "because".
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display)]
pub enum StopReason {
    /// Every position had yielded all its neighbours.
    #[strum(to_string = "no position was left")]
    Exhausted,
    /// It had scored as many positions as it may.
    #[serde(rename = "Positions")]
    #[strum(to_string = "it reached the cap on positions")]
    MaxPositions,
    /// It had accepted as many positions as it may.
    #[serde(rename = "Accepted")]
    #[strum(to_string = "it reached the cap on accepted positions")]
    MaxAccepted,
    /// The caller made no more steps, or gave one up.
    #[strum(to_string = "its time or its steps were up")]
    Interrupted,
    /// The user stopped it.
    #[strum(to_string = "it was told to stop")]
    Cancelled,
}

/// Tells one warrior's runs from another's. A change of numbers or comments leaves it the same.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct WarriorIdentity {
    name: String,
    words: Vec<Word>,
}

impl WarriorIdentity {
    fn of(warrior: &Warrior) -> Self {
        let instructions = &warrior.code.instructions;
        Self {
            name: warrior.name.clone(),
            words: instructions
                .iter()
                .map(|instruction| instruction.word)
                .collect(),
        }
    }
}

/// The best accepted position beside the original, on placements that had no part in choosing it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Comparison {
    pub values: Vec<i32>,
    pub gain: f64,
    /// How far the gain may be from the true one, 19 times in 20.
    pub margin: f64,
}

impl Comparison {
    fn is_significant(&self) -> bool {
        self.gain > self.margin
    }
}

/// What a search has found. It can be stored, so that a report can list earlier runs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Findings {
    /// A stored run may lack it.
    warrior: Option<WarriorIdentity>,
    /// The names of the constants, in the order of each position's values.
    #[serde(rename = "names")]
    pub constant_names: Vec<String>,
    /// The finished positions, oldest first. The first is the original's.
    #[serde(rename = "finishes")]
    pub finished: Vec<FinishedPosition>,
    /// How many positions were scored, finished or not.
    #[serde(rename = "positions")]
    pub position_count: usize,
    /// How many rounds were played in all.
    pub rounds: u64,
    /// Why the search stopped.
    #[serde(rename = "stop")]
    pub stop_reason: StopReason,
    pub(super) comparison: Option<Comparison>,
}

impl Findings {
    pub(super) fn new(original: &Warrior, constants: &[Constant]) -> Self {
        Self {
            warrior: Some(WarriorIdentity::of(original)),
            constant_names: constants
                .iter()
                .map(|constant| constant.name.clone())
                .collect(),
            finished: Vec::new(),
            position_count: 0,
            rounds: 0,
            stop_reason: StopReason::Interrupted,
            comparison: None,
        }
    }

    /// Whether both runs tuned warriors with the same name and the same instructions, apart from their numbers.
    pub fn is_of_same_warrior(&self, other: &Self) -> bool {
        self.warrior == other.warrior
    }

    /// The position with the source's own values.
    pub fn original(&self) -> &FinishedPosition {
        &self.finished[0]
    }

    /// The accepted positions, oldest first.
    pub fn accepted(&self) -> impl Iterator<Item = &FinishedPosition> {
        self.finished
            .iter()
            .filter(|position| position.is_accepted())
    }

    /// The accepted position with the highest score.
    pub fn best_accepted(&self) -> Option<&FinishedPosition> {
        FinishedPosition::best(self.accepted())
    }

    /// The values to use. They are the original's, unless the best accepted position gained more than the margin
    /// of error, or the original was refused.
    pub fn chosen_values(&self) -> &[i32] {
        let original = self.original();
        match &self.comparison {
            Some(comparison) if comparison.is_significant() || !original.is_accepted() => {
                &comparison.values
            }
            _ => &original.values,
        }
    }

    /// The result in one line, such as "hop 188 → 244, +22.0 ± 1.3".
    pub fn summary(&self) -> String {
        let Some(comparison) = &self.comparison else {
            return match self.best_accepted() {
                Some(_) => "Nothing accepted beat the original, so it stands.".to_owned(),
                None => "No position passed acceptance, so the original stands.".to_owned(),
            };
        };
        let original = self.original();
        let change = self.describe_change(comparison);
        if comparison.is_significant() {
            change
        } else if original.is_accepted() {
            format!("The original stands. The best found is no sure gain: {change}")
        } else {
            format!(
                "{change}: no sure gain, but the original is {}",
                original.acceptance
            )
        }
    }

    fn describe_change(&self, comparison: &Comparison) -> String {
        let Comparison {
            values,
            gain,
            margin,
        } = comparison;
        let changes = izip!(&self.constant_names, &self.original().values, values)
            .filter(|(_, old, new)| old != new)
            .map(|(name, old, new)| format!("{name} {old} → {new}"))
            .join(", ");
        format!("{changes}, {gain:+.1} ± {margin:.1}")
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_original_under_the_floor_gives_way_even_with_no_gain() {
        let stored = json!({
            "names": ["hop"],
            "positions": 2,
            "rounds": 1,
            "stop": "Exhausted",
            "finishes": [
                {"values": [4], "score": 200, "acceptance": "UnderFloor", "positions": 1},
                {"values": [9], "score": 190, "acceptance": "Accepted", "positions": 2},
            ],
            "comparison": {"values": [9], "gain": -10, "margin": 2},
        });
        let findings: Findings = serde_json::from_value(stored).unwrap();
        assert_eq!(findings.chosen_values(), [9]);
        assert_eq!(
            findings.summary(),
            "hop 4 → 9, -10.0 ± 2.0: no sure gain, but the original is under the floor"
        );
    }

    #[test]
    fn the_caps_keep_their_stored_names() {
        let reasons = json!([StopReason::MaxPositions, StopReason::MaxAccepted]);
        assert_eq!(reasons, json!(["Positions", "Accepted"]));
    }
}
