//! One fight of all against all.

use serde::{Deserialize, Serialize};

use super::pairing::Terms;
use super::record::Record;
use crate::mars::FightError;
use crate::redcode::{Code, ScoreFormula};

/// How one warrior did in a melee.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MeleeScore {
    /// Its wins, losses and ties over all the rounds.
    pub total: Record,
    /// What the hill's formula gives for the rounds that it survived.
    pub points: u64,
}

/// Plays a melee on the current rayon pool, and gives each warrior's score. A warrior that is alone plays no rounds.
///
/// `formula` should have passed [`Rules::check`](super::Rules::check). If it cannot be worked out, nobody gets points.
///
/// # Errors
/// If the warriors, the settings and the seed do not fit each other.
pub fn play_melee(
    terms: &Terms,
    formula: &ScoreFormula,
    warriors: Vec<&Code>,
    seed: u32,
) -> Result<Vec<MeleeScore>, FightError> {
    let count = warriors.len();
    if count == 1 {
        return Ok(vec![MeleeScore::default()]);
    }
    let tally = terms.melee(warriors, seed)?.play();
    let points = formula.points(count).unwrap_or_default();
    let scores = (0..count).map(|warrior| MeleeScore {
        total: Record::of(&tally, warrior),
        points: tally.score(warrior, &points) as u64,
    });
    Ok(scores.collect())
}
