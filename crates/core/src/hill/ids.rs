//! The numbers that identify warriors and places. Each is its own type, so that one cannot be taken for another.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A member's place on a hill in order of arrival. The oldest member has the first seat.
///
/// Seats move up when a member leaves, so a seat is good only for the [`Hill`](super::Hill) that gave it, as it was then.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Seat(pub(super) usize);

impl Seat {
    /// Its place in [`Hill::members`](super::Hill::members), from 0.
    pub fn index(self) -> usize {
        self.0
    }
}

/// A member's place by score. The best has rank 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Rank(pub usize);

impl fmt::Display for Rank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Numbers warriors in order of arrival, from 1. Unlike a [`Seat`], it never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WarriorNumber(pub i64);

/// An author who has claimed a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AuthorId(pub i64);

/// Someone whom a challenger has to fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Opponent {
    /// The warrior at this place in [`Rules::benchmark`](super::Rules::benchmark), from 0.
    Benchmark(usize),
    /// A member, or the challenger itself.
    Warrior(WarriorNumber),
}
