//! Who plays the pairings.

use rayon::prelude::*;

use super::cell::Cell;
use super::pairing::{Pairing, Terms};
use crate::mars::FightError;

/// Told of each pairing as it ends: its place among those asked for, and its cell.
pub type OnCell<'a> = &'a (dyn Fn(usize, Cell) + Sync);

/// Asked before a fight starts. `false` gives up the work that the fight is a part of.
pub type GoesOn<'a> = &'a (dyn Fn() -> bool + Sync);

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

    /// The same, or `None` if it was given up.
    fn play_while(
        &self,
        terms: &Terms,
        pairings: &[Pairing],
        goes_on: GoesOn,
    ) -> Result<Option<Vec<Cell>>, FightError> {
        goes_on().then(|| self.play_all(terms, pairings)).transpose()
    }
}

/// Plays on the current rayon pool.
pub struct Local;

impl Fighter for Local {
    fn play(&self, terms: &Terms, pairings: &[Pairing], _: Urgency, on_cell: OnCell) -> Result<Vec<Cell>, FightError> {
        let play = |(index, &pairing)| terms.play(pairing).inspect(|&cell| on_cell(index, cell));
        pairings.par_iter().with_max_len(1).enumerate().map(play).collect()
    }

    fn play_while(
        &self,
        terms: &Terms,
        pairings: &[Pairing],
        goes_on: GoesOn,
    ) -> Result<Option<Vec<Cell>>, FightError> {
        let play = |&pairing: &Pairing| goes_on().then(|| terms.play(pairing)).transpose();
        pairings.par_iter().with_max_len(1).map(play).collect()
    }
}
