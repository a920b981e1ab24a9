//! Who plays the pairings.

use rayon::prelude::*;

use super::cell::Cell;
use super::pairing::{Pairing, Terms};
use crate::mars::FightError;

/// Told of each pairing as it ends: its place among those asked for, and its cell.
pub type OnCell<'a> = &'a (dyn Fn(usize, Cell) + Sync);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Urgency {
    /// A player is waiting.
    Live,
    Bulk,
}

pub trait Fighter: Send + Sync {
    /// The challenger's cell of each pairing. It blocks, and may use the current rayon pool.
    fn play(
        &self,
        terms: &Terms,
        pairings: &[Pairing],
        urgency: Urgency,
        on_cell: OnCell,
    ) -> Result<Vec<Cell>, FightError>;

    /// Bulk work that nobody watches.
    fn play_all(&self, terms: &Terms, pairings: &[Pairing]) -> Result<Vec<Cell>, FightError> {
        self.play(terms, pairings, Urgency::Bulk, &|_, _| {})
    }
}

/// Plays on the current rayon pool.
pub struct Local;

impl Fighter for Local {
    fn play(&self, terms: &Terms, pairings: &[Pairing], _: Urgency, on_cell: OnCell) -> Result<Vec<Cell>, FightError> {
        let play = |(index, &pairing)| terms.play(pairing).inspect(|&cell| on_cell(index, cell));
        pairings.par_iter().with_max_len(1).enumerate().map(play).collect()
    }
}
