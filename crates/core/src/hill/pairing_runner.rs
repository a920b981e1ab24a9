//! Who plays the pairings: this machine, or others.

use rayon::prelude::*;

use super::pairing::{Pairing, Terms};
use super::record::Record;
use crate::mars::FightError;

/// Is called as each pairing ends, with its index among the pairings asked for, and the challenger's record.
pub type OnRecord<'a> = &'a (dyn Fn(usize, Record) + Sync);

/// Is asked before a pairing starts. If it answers `false`, the rest of the work is given up.
pub type ShouldContinue<'a> = &'a (dyn Fn() -> bool + Sync);

/// Tells a [`PairingRunner`] that has a queue which work to put first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Urgency {
    /// A player is waiting.
    Live,
    /// Nobody is waiting for any one result, as in an import or a search.
    Bulk,
}

/// Plays pairings. [`LocalRunner`] plays them here, and another implementation can send them to other machines.
///
/// Every method blocks until it has its results, and may use the current rayon pool.
pub trait PairingRunner: Send + Sync {
    /// Gives the challenger's record for each pairing, in the order of the pairings.
    ///
    /// # Errors
    /// If the warriors or the seed of a pairing do not fit the terms.
    fn play(
        &self,
        terms: &Terms,
        pairings: &[Pairing],
        urgency: Urgency,
        on_record: OnRecord,
    ) -> Result<Vec<Record>, FightError>;

    /// [`PairingRunner::play`], for bulk work whose progress nobody watches.
    ///
    /// # Errors
    /// If the warriors or the seed of a pairing do not fit the terms.
    fn play_all(&self, terms: &Terms, pairings: &[Pairing]) -> Result<Vec<Record>, FightError> {
        self.play(terms, pairings, Urgency::Bulk, &|_, _| {})
    }

    /// [`PairingRunner::play_all`], but gives `None` if `should_continue` gave up the work. By default it is asked only once.
    ///
    /// # Errors
    /// If the warriors or the seed of a pairing do not fit the terms.
    fn play_while(
        &self,
        terms: &Terms,
        pairings: &[Pairing],
        should_continue: ShouldContinue,
    ) -> Result<Option<Vec<Record>>, FightError> {
        if !should_continue() {
            return Ok(None);
        }
        self.play_all(terms, pairings).map(Some)
    }
}

/// Plays pairings on the current rayon pool.
pub struct LocalRunner;

impl PairingRunner for LocalRunner {
    fn play(
        &self,
        terms: &Terms,
        pairings: &[Pairing],
        _: Urgency,
        on_record: OnRecord,
    ) -> Result<Vec<Record>, FightError> {
        one_task_each(pairings)
            .enumerate()
            .map(|(index, &pairing)| {
                let record = terms.play(pairing)?;
                on_record(index, record);
                Ok(record)
            })
            .collect()
    }

    fn play_while(
        &self,
        terms: &Terms,
        pairings: &[Pairing],
        should_continue: ShouldContinue,
    ) -> Result<Option<Vec<Record>>, FightError> {
        one_task_each(pairings)
            .map(|&pairing| {
                if !should_continue() {
                    return Ok(None);
                }
                terms.play(pairing).map(Some)
            })
            .collect()
    }
}

/// Pairings differ greatly in how long they take, so no thread should claim several at once.
fn one_task_each<'a>(
    pairings: &'a [Pairing<'a>],
) -> impl IndexedParallelIterator<Item = &'a Pairing<'a>> {
    pairings.par_iter().with_max_len(1)
}
