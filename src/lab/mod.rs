//! Making and studying warriors, with no I/O. A search is driven a step at a time, so its caller keeps the clock.

pub mod compose;
pub mod evolve;
pub mod lookalikes;
pub mod tune;

use crate::hill::{Pairing, Schedule, Terms, draw_seed};
use crate::redcode::Code;

/// Opponents, each with a seed of its own, and the terms on which to meet them.
#[derive(Clone)]
struct Trial<'a> {
    terms: Terms,
    opponents: Vec<(&'a Code, u32)>,
}

impl<'a> Trial<'a> {
    fn new(terms: Terms, opponents: &'a [Code], rng: &mut fastrand::Rng) -> Self {
        Self { terms, opponents: opponents.iter().map(|code| (code, draw_seed(rng))).collect() }
    }

    /// Of about so many rounds in all. Each fight has an even number, so that both move first alike.
    fn of_rounds(terms: Terms, opponents: &'a [Code], rounds: u32, rng: &mut fastrand::Rng) -> Self {
        let rounds = 2 * rounds.div_ceil(2 * opponents.len() as u32);
        Self::new(Terms { schedule: Schedule::Seeded, rounds, fights: 1, ..terms }, opponents, rng)
    }

    fn pairings<'b>(&'b self, challenger: &'b Code) -> impl Iterator<Item = Pairing<'b>> {
        self.opponents.iter().map(move |&(opponent, seed)| Pairing { challenger, opponent, seed })
    }

    fn rounds(&self) -> u64 {
        u64::from(self.terms.rounds_per_cell()) * self.opponents.len() as u64
    }
}
