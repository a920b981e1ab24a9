//! The answers to checks, trials, lookalikes and replays.

use corehill_core::hill::PairingRound;
use corehill_report::json::Warrior;
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::challenges::OpponentResult;
use super::diagnostics::Diagnostics;
use crate::service::{self, Checked, StoredPairing};

#[derive(Serialize, ToSchema)]
pub struct CheckView {
    name: String,
    length: usize,
    listing: String,
    warnings: Diagnostics,
    lookalikes: Estimate,
    /// The members that its `;kill` lines would take off, if it came with its author's password.
    kills: Vec<Warrior>,
    /// The results of a trial. A check has none.
    results: Vec<OpponentResult>,
}

impl CheckView {
    pub fn of(checked: Checked, results: &[service::OpponentResult]) -> Self {
        Self {
            name: checked.name,
            length: checked.code.len(),
            listing: checked.listing,
            warnings: Diagnostics::from(&checked.warnings),
            lookalikes: Estimate::from(checked.estimate),
            kills: checked.kills.iter().map(Warrior::from).collect(),
            results: results.iter().map(OpponentResult::from).collect(),
        }
    }
}

/// What a warrior does when it is run alone, and which others do the same.
#[derive(Serialize, ToSchema)]
pub struct Estimate {
    dies_at_once: bool,
    /// Null unless it is close enough to warriors whose strategy is known.
    strategy: Option<String>,
    /// The real percent score of this warrior, or of one with the same code. It is never a guess.
    score: Option<f64>,
    /// The member that behaves most like it.
    nearest: Option<Warrior>,
    matches: Vec<Lookalike>,
}

impl From<service::Estimate> for Estimate {
    fn from(estimate: service::Estimate) -> Self {
        Self {
            dies_at_once: estimate.dies_at_once,
            strategy: estimate.strategy,
            score: estimate.score,
            nearest: estimate.nearest.as_ref().map(Warrior::from),
            matches: estimate.matches.iter().map(Lookalike::from).collect(),
        }
    }
}

#[derive(Serialize, ToSchema)]
struct Lookalike {
    warrior: Warrior,
    /// From 0 to 1.
    likeness: f64,
    /// Its percent score on the hill, or in its own challenge if it is not a member. Null if it met nobody there.
    score: Option<f64>,
}

impl From<&service::Lookalike> for Lookalike {
    fn from(lookalike: &service::Lookalike) -> Self {
        Self {
            warrior: Warrior::from(&lookalike.warrior),
            likeness: lookalike.likeness,
            score: lookalike.score,
        }
    }
}

/// A round of a pairing.
#[derive(Serialize, ToSchema)]
pub struct Round {
    /// From 1, through all the fights of the pairing.
    round: u32,
    /// How far the older warrior stood after the newer.
    position: u16,
    first_mover: Uuid,
    /// Null for a tie.
    winner: Option<Uuid>,
}

impl Round {
    pub fn of(number: u32, round: &PairingRound, pairing: &StoredPairing) -> Self {
        Self {
            round: number,
            position: round.position,
            first_mover: pairing.warrior(round.first_mover).id,
            winner: round.winner.map(|side| pairing.warrior(side).id),
        }
    }
}
