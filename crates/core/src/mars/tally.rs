//! The results of rounds, added up.

/// A set of warriors that are alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Survivors {
    /// Bit `n` is set if warrior `n` is alive.
    bits: u64,
}

impl Survivors {
    pub(super) fn all(warriors: usize) -> Self {
        Self {
            bits: (1 << warriors) - 1,
        }
    }

    pub(super) fn without(self, warrior: usize) -> Self {
        Self {
            bits: self.bits & !(1 << warrior),
        }
    }

    /// Whether this warrior of the fight is alive.
    pub fn has(self, warrior: usize) -> bool {
        (self.bits >> warrior) & 1 == 1
    }

    /// How many warriors are alive.
    pub fn count(self) -> usize {
        self.bits.count_ones() as usize
    }
}

/// How a round ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ending {
    /// The warriors that were still alive.
    pub survivors: Survivors,
    /// In a duel, the turns that the loser's death left unplayed. It is 0 for a tie.
    pub turns_left: u64,
}

/// How often each warrior of a fight survived, and with how many others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tally {
    rounds: u32,
    /// For each warrior, what [`Tally::survived`] gives.
    survived: Vec<Vec<u32>>,
}

impl Tally {
    /// A tally of no rounds, for so many warriors.
    pub fn new(warriors: usize) -> Self {
        Self {
            rounds: 0,
            survived: vec![vec![0; warriors]; warriors],
        }
    }

    /// Adds `times` rounds that ended with these survivors.
    ///
    /// As in pMARS, a warrior that fights alone counts as a survivor even if it died.
    ///
    /// # Panics
    /// If there are more survivors than the tally has warriors.
    pub fn add_rounds(&mut self, mut survivors: Survivors, times: u32) {
        self.rounds += times;
        if self.survived.len() == 1 {
            survivors = Survivors::all(1);
        }
        for (warrior, survived) in self.survived.iter_mut().enumerate() {
            if survivors.has(warrior) {
                survived[survivors.count() - 1] += times;
            }
        }
    }

    /// The rounds that a warrior survived alone, then those that it survived as one of two, and so on.
    ///
    /// # Panics
    /// If the fight has no such warrior.
    pub fn survived(&self, warrior: usize) -> &[u32] {
        &self.survived[warrior]
    }

    /// The rounds that a warrior alone survived.
    ///
    /// # Panics
    /// If the fight has no such warrior.
    pub fn wins(&self, warrior: usize) -> u32 {
        self.survived[warrior][0]
    }

    /// The rounds that a warrior survived with others.
    ///
    /// # Panics
    /// If the fight has no such warrior.
    pub fn ties(&self, warrior: usize) -> u32 {
        self.survived[warrior][1..].iter().sum()
    }

    /// The rounds in which a warrior died.
    ///
    /// # Panics
    /// If the fight has no such warrior.
    pub fn losses(&self, warrior: usize) -> u32 {
        self.rounds - self.wins(warrior) - self.ties(warrior)
    }

    /// A warrior's points over all rounds. The sum wraps around if it overflows.
    ///
    /// `points` gives the worth of a round for each number of survivors, from 1, as
    /// [`ScoreFormula::points`](crate::redcode::ScoreFormula::points) does. For a duel it is usually `[3, 1]`.
    ///
    /// # Panics
    /// If the fight has no such warrior.
    pub fn score(&self, warrior: usize, points: &[i64]) -> i64 {
        self.survived[warrior]
            .iter()
            .zip(points)
            .map(|(&rounds, &points)| points.wrapping_mul(rounds.into()))
            .fold(0, i64::wrapping_add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounds_are_counted_by_the_number_of_survivors() {
        let mut tally = Tally::new(3);
        tally.add_rounds(Survivors::all(3), 1);
        tally.add_rounds(Survivors::all(3).without(2), 10);
        assert_eq!(tally.survived(0), [0, 10, 1]);
        assert_eq!(tally.ties(0), 11);
        assert_eq!(tally.losses(2), 10);
        assert_eq!(tally.score(0, &[8, 4, 2]), 42);
    }

    #[test]
    fn a_lone_warrior_wins_even_if_it_dies() {
        let mut tally = Tally::new(1);
        tally.add_rounds(Survivors::all(1).without(0), 1);
        assert_eq!(tally.wins(0), 1);
    }
}
