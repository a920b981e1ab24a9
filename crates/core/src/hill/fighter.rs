//! Who plays the pairings.

use rayon::prelude::*;

use super::pairing::{Pairing, Terms};
use super::record::Record;
use crate::mars::FightError;

/// Told of each pairing as it ends: its place among those asked for, and its cell.
pub type OnRecord<'a> = &'a (dyn Fn(usize, Record) + Sync);

/// Asked before a fight starts. `false` gives up the work that the fight is a part of.
pub type ShouldContinue<'a> = &'a (dyn Fn() -> bool + Sync);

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
        on_record: OnRecord,
    ) -> Result<Vec<Record>, FightError>;

    /// Bulk work that nobody watches.
    fn play_all(&self, terms: &Terms, pairings: &[Pairing]) -> Result<Vec<Record>, FightError> {
        self.play(terms, pairings, Urgency::Bulk, &|_, _| {})
    }

    /// The same, or `None` if it was given up.
    fn play_while(
        &self,
        terms: &Terms,
        pairings: &[Pairing],
        should_continue: ShouldContinue,
    ) -> Result<Option<Vec<Record>>, FightError> {
        should_continue()
            .then(|| self.play_all(terms, pairings))
            .transpose()
    }
}

/// Plays on the current rayon pool.
pub struct LocalFighter;

impl Fighter for LocalFighter {
    fn play(
        &self,
        terms: &Terms,
        pairings: &[Pairing],
        _: Urgency,
        on_record: OnRecord,
    ) -> Result<Vec<Record>, FightError> {
        let play = |(index, &pairing)| terms.play(pairing).inspect(|&cell| on_record(index, cell));
        pairings
            .par_iter()
            .with_max_len(1)
            .enumerate()
            .map(play)
            .collect()
    }

    fn play_while(
        &self,
        terms: &Terms,
        pairings: &[Pairing],
        should_continue: ShouldContinue,
    ) -> Result<Option<Vec<Record>>, FightError> {
        let play = |&pairing: &Pairing| should_continue().then(|| terms.play(pairing)).transpose();
        pairings.par_iter().with_max_len(1).map(play).collect()
    }
}
