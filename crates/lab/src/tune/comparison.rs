//! The last trial of a search, between its best position and the original.

use corehill_core::hill::{LocalRunner, ShouldContinue};
use corehill_core::redcode::Code;
use fastrand::Rng;

use super::problem::Problem;
use crate::trial::Interrupted;
use crate::trial_result::TrialResult;

/// The comparison is played in batches of this many rounds, so that it can end when the time is up.
const ROUNDS_PER_BATCH: u32 = 800;
/// The search's rounds are divided by this to give the rounds of each side, within the bounds below.
const SEARCH_ROUNDS_DIVISOR: u64 = 8;
const MIN_ROUNDS: u64 = 6400;
const MAX_ROUNDS: u64 = 64_000;

/// How the original and the tuned warrior did on the same placements, with a result for each group of opponents.
#[derive(Default)]
pub struct ComparisonResults {
    original: Vec<TrialResult>,
    tuned: Vec<TrialResult>,
    pub rounds_per_side: u64,
}

impl ComparisonResults {
    /// A longer search gets a longer comparison. The first batch is played whatever `should_continue` returns.
    pub fn play(
        problem: &Problem,
        original: &Code,
        tuned: &Code,
        search_rounds: u64,
        rng: &mut Rng,
        should_continue: ShouldContinue,
    ) -> anyhow::Result<Self> {
        let rounds_wanted = (search_rounds / SEARCH_ROUNDS_DIVISOR).clamp(MIN_ROUNDS, MAX_ROUNDS);
        let mut results = Self::default();
        while results.rounds_per_side < rounds_wanted {
            let is_first_batch = results.rounds_per_side == 0;
            let may_play = || is_first_batch || should_continue();
            let trial = problem.trial(ROUNDS_PER_BATCH, rng);
            let rows = match trial.play(&[original, tuned], &LocalRunner, &may_play) {
                Ok(rows) => rows,
                Err(error) if error.is::<Interrupted>() => break,
                Err(error) => return Err(error),
            };
            add_batch(&mut results.original, &rows[0]);
            add_batch(&mut results.tuned, &rows[1]);
            results.rounds_per_side += trial.rounds_per_warrior();
        }
        Ok(results)
    }

    pub fn gain(&self) -> f64 {
        TrialResult::total(&self.tuned).score() - TrialResult::total(&self.original).score()
    }

    /// How far the gain may be from the true one, 19 times in 20.
    pub fn margin(&self) -> f64 {
        let original_margin = TrialResult::margin_of_error(&self.original);
        let tuned_margin = TrialResult::margin_of_error(&self.tuned);
        original_margin.hypot(tuned_margin)
    }
}

fn add_batch(totals: &mut Vec<TrialResult>, batch: &[TrialResult]) {
    totals.resize(batch.len(), TrialResult::default());
    for (total, &result) in totals.iter_mut().zip(batch) {
        *total += result;
    }
}
