//! The results of rounds, added up.

/// The warriors alive at the end of a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Survivors(u64);

impl Survivors {
    pub(super) fn all(warriors: usize) -> Self {
        Self((1 << warriors) - 1)
    }

    pub(super) fn without(self, warrior: usize) -> Self {
        Self(self.0 & !(1 << warrior))
    }

    pub fn has(self, warrior: usize) -> bool {
        self.0 >> warrior & 1 == 1
    }

    pub fn count(self) -> usize {
        self.0.count_ones() as usize
    }
}

/// How a round ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ending {
    pub survivors: Survivors,
    /// Of a duel: the turns that a death left unplayed.
    pub turns_left: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tally {
    rounds: u32,
    /// For each warrior, the rounds that it survived with one survivor, with two, and so on.
    survived: Vec<Vec<u32>>,
}

impl Tally {
    pub fn new(warriors: usize) -> Self {
        Self {
            rounds: 0,
            survived: vec![vec![0; warriors]; warriors],
        }
    }

    pub fn record(&mut self, survivors: Survivors, times: u32) {
        self.rounds += times;
        // pMARS counts a lone warrior as a survivor even if it died.
        let survivors = if self.survived.len() == 1 {
            Survivors::all(1)
        } else {
            survivors
        };
        for (_, survived) in self
            .survived
            .iter_mut()
            .enumerate()
            .filter(|&(warrior, _)| survivors.has(warrior))
        {
            survived[survivors.count() - 1] += times;
        }
    }

    pub fn survived(&self, warrior: usize) -> &[u32] {
        &self.survived[warrior]
    }

    /// Rounds that it alone survived.
    pub fn wins(&self, warrior: usize) -> u32 {
        self.survived[warrior][0]
    }

    /// Rounds that it survived with others.
    pub fn ties(&self, warrior: usize) -> u32 {
        self.survived[warrior][1..].iter().sum()
    }

    pub fn losses(&self, warrior: usize) -> u32 {
        self.rounds - self.wins(warrior) - self.ties(warrior)
    }

    /// `points` gives the worth of a round for each number of survivors, from 1.
    pub fn score(&self, warrior: usize, points: &[i64]) -> i64 {
        let worth = |(&rounds, &points): (&u32, &i64)| points.wrapping_mul(rounds.into());
        self.survived[warrior]
            .iter()
            .zip(points)
            .map(worth)
            .fold(0, i64::wrapping_add)
    }
}
