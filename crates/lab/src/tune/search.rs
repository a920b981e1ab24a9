//! The best-first search.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use anyhow::ensure;
use corehill_core::hill::{LocalRunner, ShouldContinue};
use corehill_core::redcode::Code;
use fastrand::Rng;

use super::comparison::ComparisonResults;
use super::findings::{Acceptance, Comparison, Findings, FinishedPosition, StopReason};
use super::position::Position;
use super::problem::Problem;
use crate::trial::Trial;
use crate::trial_result::TrialResult;

/// The total rounds of the trials that rank the positions. All positions play these on the same placements.
const RANKING_ROUNDS: [u32; 3] = [128, 800, 3200];
/// The total rounds of the trial that finishes a position. Each position plays it on new placements.
const ACCEPTANCE_ROUNDS: u32 = 12_800;
const TRIALS_TO_FINISH: usize = RANKING_ROUNDS.len() + 1;

/// When a search stops, what it accepts, and its seed.
#[derive(Clone, Copy, Debug)]
pub struct Parameters {
    /// The search stops once it has scored this many positions.
    pub max_positions: NonZeroUsize,
    /// The search stops once it has accepted this many positions.
    pub max_accepted: NonZeroUsize,
    /// A position is refused if it scores less than this against any one opponent.
    pub floor: f64,
    /// Seeds the placements, and the order in which values are tried.
    pub seed: u64,
}

/// A position with more to do. The highest priority comes up first, and of equals the oldest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct QueueEntry {
    priority_in_millionths: i64,
    index: Reverse<usize>,
}

/// A search in progress. Call [`Search::step`] for as long as it is wanted, and then
/// [`Search::compare_with_original`].
pub struct Search<'a> {
    problem: Problem<'a>,
    parameters: Parameters,
    should_continue: ShouldContinue<'a>,
    rng: Rng,
    ranking_trials: [Trial<'a>; RANKING_ROUNDS.len()],
    positions: Vec<Position>,
    queue: BinaryHeap<QueueEntry>,
    /// Values that assemble to the same code are one position.
    code_hashes: HashSet<u64>,
    original_kills_itself: bool,
    findings: Findings,
}

impl<'a> Search<'a> {
    /// Starts a search by finishing the original's position.
    ///
    /// # Errors
    /// [`Interrupted`](crate::Interrupted) once `should_continue` returns false, here or in a later step. Also if
    /// the source does not assemble, or if the problem has no constant or no opponent.
    pub fn new(
        problem: Problem<'a>,
        parameters: Parameters,
        should_continue: ShouldContinue<'a>,
    ) -> anyhow::Result<Self> {
        ensure!(
            !problem.constants.is_empty(),
            "there is no constant to tune"
        );
        ensure!(!problem.opponents.is_empty(), "there is no opponent");
        let original = problem.rules.assemble(problem.source)?.warrior;
        let mut rng = Rng::with_seed(parameters.seed);
        let ranking_trials = RANKING_ROUNDS.map(|rounds| problem.trial(rounds, &mut rng));
        let mut search = Self {
            problem,
            parameters,
            should_continue,
            rng,
            ranking_trials,
            positions: Vec::new(),
            queue: BinaryHeap::new(),
            code_hashes: HashSet::new(),
            original_kills_itself: problem.kills_itself(&original.code)?,
            findings: Findings::new(&original, problem.constants),
        };
        search.add_positions(vec![problem.original_values()])?;
        while search.findings.finished.is_empty() {
            search.advance_best_position()?;
        }
        Ok(search)
    }

    /// What has been found so far.
    pub fn findings(&self) -> &Findings {
        &self.findings
    }

    /// Every position that has been scored, oldest first.
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// Gives the best position its next trial, or scores its next neighbours if it is finished. It breaks, and does
    /// nothing else, once the search has reached a cap or has no position left.
    pub fn step(&mut self) -> anyhow::Result<ControlFlow<()>> {
        if let Some(reason) = self.reason_to_stop() {
            self.findings.stop_reason = reason;
            return Ok(ControlFlow::Break(()));
        }
        self.advance_best_position()?;
        Ok(ControlFlow::Continue(()))
    }

    /// Notes in the findings that the user stopped the search.
    pub fn mark_cancelled(&mut self) {
        self.findings.stop_reason = StopReason::Cancelled;
    }

    /// Plays the best accepted position and the original once more. The best of many scores owes something to
    /// luck, so only new placements show its real gain.
    ///
    /// `should_continue` can cut the comparison short, but some rounds are always played.
    pub fn compare_with_original(&mut self, should_continue: ShouldContinue) -> anyhow::Result<()> {
        let original_values = &self.findings.original().values;
        let values = match self.findings.best_accepted() {
            Some(best) if best.values != *original_values => best.values.clone(),
            _ => return Ok(()),
        };
        let results = ComparisonResults::play(
            &self.problem,
            &self.code_of(original_values),
            &self.code_of(&values),
            self.findings.rounds,
            &mut self.rng,
            should_continue,
        )?;
        self.findings.rounds += 2 * results.rounds_per_side;
        self.findings.comparison = Some(Comparison {
            values,
            gain: results.gain(),
            margin: results.margin(),
        });
        Ok(())
    }

    fn reason_to_stop(&self) -> Option<StopReason> {
        if self.findings.accepted().count() >= self.parameters.max_accepted.get() {
            Some(StopReason::MaxAccepted)
        } else if self.positions.len() >= self.parameters.max_positions.get() {
            Some(StopReason::MaxPositions)
        } else if self.queue.is_empty() {
            Some(StopReason::Exhausted)
        } else {
            None
        }
    }

    fn advance_best_position(&mut self) -> anyhow::Result<()> {
        let Some(best) = self.queue.pop() else {
            return Ok(());
        };
        let Reverse(index) = best.index;
        let position = &mut self.positions[index];
        if position.trials_played < TRIALS_TO_FINISH {
            self.play_next_trial(index)?;
        } else {
            let neighbours = position.next_neighbours(self.problem.constants);
            self.add_positions(neighbours)?;
        }
        self.enqueue(index);
        Ok(())
    }

    fn play_next_trial(&mut self, index: usize) -> anyhow::Result<()> {
        let code = self.code_of(&self.positions[index].values);
        let trial = self.next_trial(self.positions[index].trials_played);
        let results = self.play(&trial, &[&code])?.concat();
        let position = &mut self.positions[index];
        position.score = TrialResult::total(&results).score();
        position.trials_played += 1;
        if position.trials_played == TRIALS_TO_FINISH {
            let finished = FinishedPosition {
                values: position.values.clone(),
                score: position.score,
                acceptance: self.acceptance(&code, &results)?,
                found_at: self.positions.len(),
            };
            self.findings.finished.push(finished);
        }
        Ok(())
    }

    fn next_trial(&mut self, trials_played: usize) -> Trial<'a> {
        match self.ranking_trials.get(trials_played) {
            Some(trial) => trial.clone(),
            None => self.problem.trial(ACCEPTANCE_ROUNDS, &mut self.rng),
        }
    }

    fn acceptance(&self, code: &Code, results: &[TrialResult]) -> anyhow::Result<Acceptance> {
        if !self.original_kills_itself && self.problem.kills_itself(code)? {
            return Ok(Acceptance::KillsItself);
        }
        if results
            .iter()
            .any(|result| result.score() < self.parameters.floor)
        {
            return Ok(Acceptance::UnderFloor);
        }
        Ok(Acceptance::Accepted)
    }

    /// Makes a position of each list of values that assembles to new code, and plays its first trial.
    fn add_positions(&mut self, candidates: Vec<Vec<i32>>) -> anyhow::Result<()> {
        let room = self.parameters.max_positions.get() - self.positions.len();
        let mut new_values = Vec::new();
        let mut new_codes = Vec::new();
        for values in candidates {
            if new_codes.len() == room {
                break;
            }
            if let Some(code) = self.problem.assemble(&values)
                && self.code_hashes.insert(hash(&code))
            {
                new_values.push(values);
                new_codes.push(code);
            }
        }
        let trial = self.next_trial(0);
        let rows = self.play(&trial, &Vec::from_iter(&new_codes))?;
        for (values, results) in new_values.into_iter().zip(rows) {
            let score = TrialResult::total(&results).score();
            self.positions
                .push(Position::new(values, score, self.rng.u64(..)));
            self.enqueue(self.positions.len() - 1);
        }
        self.findings.position_count = self.positions.len();
        Ok(())
    }

    /// Queues a position, unless it has nothing left to do.
    fn enqueue(&mut self, index: usize) {
        let position = &self.positions[index];
        if position.has_neighbours_left(self.problem.constants) {
            self.queue.push(QueueEntry {
                priority_in_millionths: (position.priority() * 1e6) as i64,
                index: Reverse(index),
            });
        }
    }

    /// Positions do not keep their code, since there may be tens of thousands of them.
    fn code_of(&self, values: &[i32]) -> Code {
        self.problem
            .assemble(values)
            .expect("a position's values have assembled before")
    }

    /// Plays a trial, and counts its rounds.
    fn play(&mut self, trial: &Trial, codes: &[&Code]) -> anyhow::Result<Vec<Vec<TrialResult>>> {
        let rows = trial.play(codes, &LocalRunner, self.should_continue)?;
        self.findings.rounds += trial.rounds_per_warrior() * codes.len() as u64;
        Ok(rows)
    }
}

/// The hasher has fixed keys, so that a run can be repeated exactly.
fn hash(code: &Code) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(code)
}
