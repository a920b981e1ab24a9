//! One warrior's results against another.

use serde::{Deserialize, Serialize};

use crate::mars::Tally;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub wins: u32,
    pub losses: u32,
    pub ties: u32,
}

impl Record {
    pub const fn new(wins: u32, losses: u32, ties: u32) -> Self {
        Self { wins, losses, ties }
    }

    pub fn of(tally: &Tally, warrior: usize) -> Self {
        Self::new(
            tally.wins(warrior),
            tally.losses(warrior),
            tally.ties(warrior),
        )
    }

    /// The same rounds, as the opponent saw them.
    pub fn mirrored(self) -> Self {
        Self::new(self.losses, self.wins, self.ties)
    }

    pub fn score(self) -> u64 {
        3 * u64::from(self.wins) + u64::from(self.ties)
    }

    pub fn rounds(self) -> u64 {
        u64::from(self.wins) + u64::from(self.losses) + u64::from(self.ties)
    }

    /// `count` for each hundred rounds.
    pub fn percent(self, count: impl Into<u64>) -> f64 {
        100.0 * count.into() as f64 / self.rounds().max(1) as f64
    }

    /// The score for each hundred rounds: from 0 to 300.
    pub fn percent_score(self) -> f64 {
        self.percent(self.score())
    }

    /// A self-fight, counted for both copies alike.
    pub(super) fn evened(self) -> Self {
        let decided = self.wins.midpoint(self.losses);
        Self::new(decided, decided, self.ties)
    }

    /// What two cells against one opponent add to the squares of distances 1 and 2.
    pub(super) fn gap(self, other: Self) -> [u64; 2] {
        let square = |a: u32, b: u32| u64::from(a.abs_diff(b)).pow(2);
        let decided = square(self.wins, other.wins) + square(self.losses, other.losses);
        [decided + square(self.ties, other.ties), decided]
    }
}

impl std::ops::Add for Record {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(
            self.wins + other.wins,
            self.losses + other.losses,
            self.ties + other.ties,
        )
    }
}

impl std::iter::Sum for Record {
    fn sum<I: Iterator<Item = Self>>(cells: I) -> Self {
        cells.fold(Self::default(), |sum, cell| sum + cell)
    }
}

impl From<Record> for [u32; 3] {
    fn from(cell: Record) -> Self {
        [cell.wins, cell.losses, cell.ties]
    }
}
