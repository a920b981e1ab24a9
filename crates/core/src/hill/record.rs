//! One warrior's results against another.

use std::iter::Sum;
use std::ops::{Add, AddAssign};

use serde::{Deserialize, Serialize};

use crate::mars::Tally;

/// A warrior's wins, losses and ties. Records can be added and summed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    /// The rounds that it alone survived.
    pub wins: u32,
    /// The rounds in which it died.
    pub losses: u32,
    /// The rounds that it survived with others.
    pub ties: u32,
}

impl Record {
    /// A record of so many wins, losses and ties.
    pub const fn new(wins: u32, losses: u32, ties: u32) -> Self {
        Self { wins, losses, ties }
    }

    /// The record of one warrior of a fight.
    ///
    /// # Panics
    /// If the fight has no such warrior.
    pub fn of(tally: &Tally, warrior: usize) -> Self {
        Self {
            wins: tally.wins(warrior),
            losses: tally.losses(warrior),
            ties: tally.ties(warrior),
        }
    }

    /// The same rounds, as the opponent saw them.
    pub fn mirrored(self) -> Self {
        Self::new(self.losses, self.wins, self.ties)
    }

    /// 3 points for each win, and 1 for each tie.
    pub fn score(self) -> u64 {
        3 * u64::from(self.wins) + u64::from(self.ties)
    }

    /// The number of rounds played.
    pub fn rounds(self) -> u64 {
        u64::from(self.wins) + u64::from(self.losses) + u64::from(self.ties)
    }

    /// Scales a count to 100 rounds. For example, `record.percent(record.wins)` is the percentage of wins.
    pub fn percent(self, count: impl Into<u64>) -> f64 {
        100.0 * count.into() as f64 / self.rounds().max(1) as f64
    }

    /// The score for each 100 rounds, which is from 0 to 300.
    pub fn percent_score(self) -> f64 {
        self.percent(self.score())
    }

    /// Shares the wins and losses of a self-fight equally, so that it does not matter which copy is counted.
    pub(super) fn evened(self) -> Self {
        let half = self.wins.midpoint(self.losses);
        Self::new(half, half, self.ties)
    }
}

impl Add for Record {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            wins: self.wins + other.wins,
            losses: self.losses + other.losses,
            ties: self.ties + other.ties,
        }
    }
}

impl AddAssign for Record {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sum for Record {
    fn sum<I: Iterator<Item = Self>>(records: I) -> Self {
        records.fold(Self::default(), Add::add)
    }
}

/// Gives `[wins, losses, ties]`.
impl From<Record> for [u32; 3] {
    fn from(record: Record) -> Self {
        [record.wins, record.losses, record.ties]
    }
}
