//! How a warrior did in a trial.

use std::iter::Sum;
use std::ops::{Add, AddAssign};

use corehill_core::hill::Record;
use corehill_core::mars::Tally;

use crate::sample::Sample;

/// A score is the points in this many rounds.
const ROUNDS_IN_SCORE: f64 = 100.0;
const POINTS_FOR_WIN: f64 = 3.0;
const POINTS_FOR_TIE: f64 = 1.0;

/// How a warrior did against one group of opponents. Results can be summed over several groups.
#[derive(Clone, Copy, Debug, Default)]
pub struct TrialResult {
    /// The warrior's wins, losses and ties.
    pub record: Record,
    /// The score of each round.
    pub(crate) scores: Sample,
}

impl TrialResult {
    pub(crate) fn of_duel(record: Record) -> Self {
        let scores = rounds_worth(POINTS_FOR_WIN, record.wins)
            + rounds_worth(POINTS_FOR_TIE, record.ties)
            + rounds_worth(0.0, record.losses);
        Self { record, scores }
    }

    /// `points` are what a round is worth to a warrior that survives alone, as one of two, and so on.
    pub(crate) fn of_melee(tally: &Tally, warrior: usize, points: &[i64]) -> Self {
        let record = Record::of(tally, warrior);
        let mut scores = Sample::default();
        for (&points, &rounds) in points.iter().zip(tally.survived(warrior)) {
            scores += rounds_worth(points as f64, rounds);
        }
        scores += rounds_worth(0.0, record.losses);
        Self { record, scores }
    }

    /// The sum of a warrior's results against several groups.
    pub fn total(results: &[Self]) -> Self {
        results.iter().copied().sum()
    }

    /// The points in each 100 rounds. In a duel a win is worth 3 and a tie 1.
    pub fn score(&self) -> f64 {
        self.scores.mean()
    }

    /// How far the score of the [total](Self::total) may be from the true one, 19 times in 20.
    pub fn margin_of_error(results: &[Self]) -> f64 {
        let samples: Vec<Sample> = results.iter().map(|result| result.scores).collect();
        Sample::margin_of_error(&samples)
    }
}

fn rounds_worth(points: f64, rounds: u32) -> Sample {
    Sample::repeated(ROUNDS_IN_SCORE * points, rounds)
}

impl Add for TrialResult {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            record: self.record + other.record,
            scores: self.scores + other.scores,
        }
    }
}

impl AddAssign for TrialResult {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sum for TrialResult {
    fn sum<I: Iterator<Item = Self>>(results: I) -> Self {
        results.fold(Self::default(), Add::add)
    }
}
