//! A value for each constant, and the order in which its neighbours are tried.

use super::marks::Constant;

/// How many neighbours a position yields each time that it comes up.
const BATCH_SIZE: u64 = 32;
/// A position's priority falls by this many points with each batch, so that other positions get their turn.
const PENALTY_PER_BATCH: f64 = 0.4;
/// A prime above any count of values, so that its multiples reach each value once, in a scattered order.
const STRIDE: u128 = 11_400_714_819_323_198_549;

/// A value for each constant, and how well the warrior does with those values.
#[derive(Clone, Debug)]
pub struct Position {
    /// In the order of the constants.
    pub values: Vec<i32>,
    /// The score in the longest trial that it has played.
    pub score: f64,
    pub(super) trials_played: usize,
    /// The constants take turns to be changed. This many turns have been used.
    turns_used: u64,
    /// A random start for the order in which values are tried.
    offset: u64,
}

impl Position {
    /// A position that has played its first trial.
    pub(super) fn new(values: Vec<i32>, score: f64, offset: u64) -> Self {
        Self {
            values,
            score,
            trials_played: 1,
            turns_used: 0,
            offset,
        }
    }

    pub(super) fn priority(&self) -> f64 {
        let batches = self.turns_used / BATCH_SIZE;
        self.score - PENALTY_PER_BATCH * batches as f64
    }

    pub(super) fn has_neighbours_left(&self, constants: &[Constant]) -> bool {
        let most_values = constants
            .iter()
            .map(Constant::value_count)
            .max()
            .unwrap_or(0);
        self.turns_used < most_values * constants.len() as u64
    }

    /// The next few lists of values that differ from this position's in at most one constant.
    pub(super) fn next_neighbours(&mut self, constants: &[Constant]) -> Vec<Vec<i32>> {
        let turns = self.turns_used..self.turns_used + BATCH_SIZE;
        self.turns_used = turns.end;
        turns
            .filter_map(|turn| self.neighbour(turn, constants))
            .collect()
    }

    /// `None` if the constant whose turn it is has had all its values.
    fn neighbour(&self, turn: u64, constants: &[Constant]) -> Option<Vec<i32>> {
        let changed = (turn % constants.len() as u64) as usize;
        let values_tried = turn / constants.len() as u64;
        let constant = &constants[changed];
        if values_tried >= constant.value_count() {
            return None;
        }
        let scattered = u128::from(self.offset) + u128::from(values_tried) * STRIDE;
        let index = scattered % u128::from(constant.value_count());
        let mut values = self.values.clone();
        values[changed] = constant.nth_value(index as u64);
        Some(values)
    }
}
