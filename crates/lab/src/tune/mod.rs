//! A best-first search for a source's constants.
//!
//! A position assigns some of the constants, and the others keep the source's values. The best position is scored on
//! more rounds each time that it comes up. One that is still the best after the last of those is finished: it is put to
//! acceptance, and from then on yields positions that assign one constant anew.

mod findings;
mod marks;

use std::collections::{BinaryHeap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

pub use findings::{Acceptance, Comparison, Findings, Finish, Identity, Stop};
pub use marks::{Constant, constants, rewrite};

use super::{Interrupted, Trial, TrialResult};
use corehill_core::hill::{LocalFighter, Rules, ShouldContinue};
use corehill_core::mars::{Fight, Placement};
use corehill_core::redcode::{Code, Source};

/// The rounds in all of each scoring of a position, and of acceptance.
const ROUNDS: [u32; 3] = [128, 800, 3200];
const ACCEPTANCE_ROUNDS: u32 = 12_800;
/// The last comparison is played in parts of so many rounds, so that it can end when the time does.
const COMPARISON_PART: u32 = 800;
/// The least and the most rounds that each side plays in it. Between these, it grows with the search.
const COMPARISON_ROUNDS: [u64; 2] = [6400, 64_000];
const CHILDREN: usize = 32;
/// The points that a position's priority loses each time that it yields children, so that the others get their turn.
const WEARINESS: f64 = 0.4;

#[derive(Clone, Copy)]
pub struct Limits {
    pub positions: usize,
    pub accepted: usize,
    /// The least score that is acceptable against any one opponent.
    pub floor: f64,
}

pub struct Position {
    /// A value for each constant.
    pub values: Vec<i32>,
    /// On the most rounds that it has played.
    pub score: f64,
    scorings: usize,
    /// How many of its neighbours it has offered, and where in their order it started.
    offered: u64,
    offset: u64,
}

pub struct Search<'a> {
    source: &'a Source,
    rules: &'a Rules,
    constants: &'a [Constant],
    opponents: &'a [Code],
    limits: Limits,
    should_continue: ShouldContinue<'a>,
    rng: fastrand::Rng,
    trials: [Trial<'a>; 3],
    pub positions: Vec<Position>,
    /// Each position with more to do, by its priority in millionths and then its age.
    open: BinaryHeap<(i64, std::cmp::Reverse<usize>)>,
    /// A hash of each position's code. Assignments that assemble alike are one position.
    seen: HashSet<u64>,
    original_kills_itself: bool,
    pub findings: Findings,
}

impl<'a> Search<'a> {
    /// Scores the original, and puts it to acceptance. Once `should_continue` says no, this and each step is [`Interrupted`].
    pub fn new(
        source: &'a Source,
        constants: &'a [Constant],
        rules: &'a Rules,
        opponents: &'a [Code],
        limits: Limits,
        seed: u64,
        should_continue: ShouldContinue<'a>,
    ) -> anyhow::Result<Self> {
        let mut rng = fastrand::Rng::with_seed(seed);
        let original = rules.assemble(source)?.warrior;
        let findings = Findings {
            warrior: Some(Identity::of(&original)),
            names: constants
                .iter()
                .map(|constant| constant.name.clone())
                .collect(),
            finishes: Vec::new(),
            positions: 0,
            rounds: 0,
            stop: Stop::Interrupted,
            comparison: None,
        };
        let mut search = Self {
            source,
            rules,
            constants,
            opponents,
            limits,
            should_continue,
            trials: ROUNDS.map(|rounds| Trial::of_rounds(rules, opponents, rounds, &mut rng)),
            rng,
            positions: Vec::new(),
            open: BinaryHeap::new(),
            seen: HashSet::new(),
            original_kills_itself: kills_itself(rules, &original.code)?,
            findings,
        };
        search.add(vec![
            constants.iter().map(|constant| constant.original).collect(),
        ])?;
        while search.findings.finishes.is_empty() {
            search.advance()?;
        }
        Ok(search)
    }

    /// Does the next thing for the best position. Tells whether the search goes on.
    pub fn step(&mut self) -> anyhow::Result<bool> {
        self.findings.stop = match () {
            _ if self.findings.accepted().count() >= self.limits.accepted => Stop::Accepted,
            _ if self.positions.len() >= self.limits.positions => Stop::Positions,
            _ if self.open.is_empty() => Stop::Exhausted,
            _ => return self.advance().map(|()| true),
        };
        Ok(false)
    }

    /// Ends the search by playing the best accepted position and the original once more. The best of many scores owes
    /// something to luck, so only new placements show its real gain. The first part is played whatever `should_continue` says.
    pub fn compare(&mut self, should_continue: ShouldContinue) -> anyhow::Result<()> {
        let original = self.findings.original().values.clone();
        let Some(best) =
            Findings::best(self.findings.accepted()).filter(|best| best.values != original)
        else {
            return Ok(());
        };
        let values = best.values.clone();
        let (Some(old), Some(new)) = (self.assemble(&original), self.assemble(&values)) else {
            return Ok(());
        };
        let wanted = (self.findings.rounds / 8).clamp(COMPARISON_ROUNDS[0], COMPARISON_ROUNDS[1]);
        let mut rows: Vec<Vec<TrialResult>> = Vec::new();
        let mut played = 0;
        while played < wanted {
            let trial =
                Trial::of_rounds(self.rules, self.opponents, COMPARISON_PART, &mut self.rng);
            match trial.play(&[&old, &new], &LocalFighter, &|| {
                played == 0 || should_continue()
            }) {
                Ok(part) if played == 0 => rows = part,
                Ok(part) => add_rows(&mut rows, &part),
                Err(error) if error.is::<Interrupted>() => break,
                Err(error) => return Err(error),
            }
            played += trial.rounds();
        }
        let gain = score(&rows[1]) - score(&rows[0]);
        let margin =
            TrialResult::margin_of_error(&rows[0]).hypot(TrialResult::margin_of_error(&rows[1]));
        self.findings.rounds += 2 * played;
        self.findings.comparison = Some(Comparison {
            values,
            gain,
            margin,
        });
        Ok(())
    }

    fn advance(&mut self) -> anyhow::Result<()> {
        let Some((_, std::cmp::Reverse(index))) = self.open.pop() else {
            return Ok(());
        };
        let scorings = self.positions[index].scorings;
        if scorings > ROUNDS.len() {
            let children = self.neighbours(index);
            self.add(children)?;
        } else if let Some(code) = self.assemble(&self.positions[index].values) {
            let fresh =
                || Trial::of_rounds(self.rules, self.opponents, ACCEPTANCE_ROUNDS, &mut self.rng);
            let trial = self.trials.get(scorings).cloned().unwrap_or_else(fresh);
            let row = self.play(&trial, std::slice::from_ref(&code))?.concat();
            (self.positions[index].score, self.positions[index].scorings) =
                (score(&row), scorings + 1);
            if scorings == ROUNDS.len() {
                self.finish(index, &code, &row)?;
            }
        }
        self.reopen(index);
        Ok(())
    }

    fn finish(&mut self, index: usize, code: &Code, row: &[TrialResult]) -> anyhow::Result<()> {
        let acceptance = if !self.original_kills_itself && kills_itself(self.rules, code)? {
            Acceptance::KillsItself
        } else if row
            .iter()
            .any(|outcome| outcome.score() < self.limits.floor)
        {
            Acceptance::UnderFloor
        } else {
            Acceptance::Accepted
        };
        let Position { values, score, .. } = &self.positions[index];
        self.findings.finishes.push(Finish {
            values: values.clone(),
            score: *score,
            acceptance,
            positions: self.positions.len(),
        });
        Ok(())
    }

    fn reopen(&mut self, index: usize) {
        let Position { score, offered, .. } = self.positions[index];
        if offered < self.neighbourhood() {
            let priority = score - WEARINESS * (offered / CHILDREN as u64) as f64;
            self.open
                .push(((priority * 1e6) as i64, std::cmp::Reverse(index)));
        }
    }

    /// The turns that it takes to offer every value of every constant, a constant at a time.
    fn neighbourhood(&self) -> u64 {
        self.constants
            .iter()
            .map(Constant::count)
            .max()
            .unwrap_or(0)
            * self.constants.len() as u64
    }

    /// The next few assignments that differ from a position's in one constant.
    fn neighbours(&mut self, index: usize) -> Vec<Vec<i32>> {
        // A prime above any count of values, so that its multiples reach every value once.
        const STRIDE: u128 = 11_400_714_819_323_198_549;
        let (count, position) = (self.constants.len() as u64, &mut self.positions[index]);
        let turns = position.offered..position.offered + CHILDREN as u64;
        position.offered = turns.end;
        let neighbour = |turn: u64| {
            let (which, mut values) = ((turn % count) as usize, position.values.clone());
            let constant = &self.constants[which];
            let place = (u128::from(position.offset) + u128::from(turn / count) * STRIDE)
                % u128::from(constant.count());
            values[which] = constant.value(place as u64);
            (turn / count < constant.count()).then_some(values)
        };
        turns.filter_map(neighbour).collect()
    }

    /// Scores those of these assignments that assemble to new code.
    fn add(&mut self, assignments: Vec<Vec<i32>>) -> anyhow::Result<()> {
        let (mut fresh, mut codes) = (Vec::new(), Vec::new());
        for values in assignments {
            if let Some(code) = self.assemble(&values)
                && self.positions.len() + fresh.len() < self.limits.positions
                && self
                    .seen
                    .insert(BuildHasherDefault::<DefaultHasher>::new().hash_one(&code))
            {
                fresh.push(values);
                codes.push(code);
            }
        }
        let rows = self.play(&self.trials[0].clone(), &codes)?;
        for (values, row) in fresh.into_iter().zip(&rows) {
            self.positions.push(Position {
                values,
                score: score(row),
                scorings: 1,
                offered: 0,
                offset: self.rng.u64(..),
            });
            self.reopen(self.positions.len() - 1);
        }
        self.findings.positions = self.positions.len();
        Ok(())
    }

    /// `None` if these values fail an `;assert`, or do not assemble for any other reason.
    fn assemble(&self, values: &[i32]) -> Option<Code> {
        let source = Source::from_bytes(&rewrite(
            self.source.text().as_bytes(),
            self.constants,
            values,
        ));
        Some(self.rules.assemble(&source).ok()?.warrior.code)
    }

    fn play(&mut self, trial: &Trial, codes: &[Code]) -> anyhow::Result<Vec<Vec<TrialResult>>> {
        let codes: Vec<&Code> = codes.iter().collect();
        let rows = trial.play(&codes, &LocalFighter, self.should_continue)?;
        self.findings.rounds += trial.rounds() * codes.len() as u64;
        Ok(rows)
    }
}

fn add_rows(totals: &mut [Vec<TrialResult>], rows: &[Vec<TrialResult>]) {
    for (total, outcome) in totals.iter_mut().flatten().zip(rows.iter().flatten()) {
        *total = *total + *outcome;
    }
}

fn score(row: &[TrialResult]) -> f64 {
    row.iter().sum::<TrialResult>().score()
}

fn kills_itself(rules: &Rules, code: &Code) -> anyhow::Result<bool> {
    Ok(
        Fight::new(*rules.settings(), vec![code], 1, Placement::CHECKSUM)?
            .arena()
            .finish(&mut ())
            .count()
            == 0,
    )
}
