//! One fight of all against all.

use serde::{Deserialize, Serialize};

use super::pairing::Terms;
use super::record::Record;
use crate::mars::FightError;
use crate::redcode::{Code, ScoreFormula};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MeleeScore {
    pub total: Record,
    pub points: u64,
}

/// `formula` is one that `Rules::check` has passed.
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
    Ok((0..count)
        .map(|warrior| MeleeScore {
            total: Record::of(&tally, warrior),
            points: tally.score(warrior, &points) as u64,
        })
        .collect())
}
