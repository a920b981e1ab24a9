//! A warrior, as a hill knows it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::ids::{AuthorId, WarriorNumber};
use super::names::{is_same_author, name_starts_with};
use crate::redcode::{Code, Warrior};

/// What a table or a sentence needs in order to mention a warrior.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WarriorRef {
    /// Tells it from other warriors with the same name.
    pub id: Uuid,
    /// From its `;name` line.
    pub name: String,
    /// From its `;author` line.
    pub author: String,
}

/// A warrior that has been sent to a hill.
#[derive(Clone, Debug, PartialEq)]
pub struct Entrant {
    /// Its place in the order of arrival.
    pub number: WarriorNumber,
    /// Its id, name and author.
    pub warrior: WarriorRef,
    /// `None` if no password vouches for its author's name.
    pub owner: Option<AuthorId>,
    /// What it fights with.
    pub code: Code,
    /// Decides the placements of all its fights against older warriors.
    pub seed: u32,
}

impl Entrant {
    /// An entrant that belongs to nobody, for a hill that has no server. Its id is made from its number.
    pub fn new(number: WarriorNumber, warrior: Warrior, seed: u32) -> Self {
        Self {
            number,
            warrior: WarriorRef {
                id: Uuid::from_u128(number.0 as u128),
                name: warrior.name,
                author: warrior.author,
            },
            owner: None,
            code: warrior.code,
            seed,
        }
    }

    /// Whether it belongs to `owner`, and its name starts with one of the `prefixes` of their `;kill` lines.
    pub fn is_killed_by(&self, owner: Option<AuthorId>, prefixes: &[String]) -> bool {
        if owner.is_none() || self.owner != owner {
            return false;
        }
        prefixes
            .iter()
            .any(|prefix| name_starts_with(&self.warrior.name, prefix))
    }

    pub(super) fn has_same_author_as(&self, other: &Self) -> bool {
        match (self.owner, other.owner) {
            (None, None) => is_same_author(&self.warrior.author, &other.warrior.author),
            (own, others) => own == others,
        }
    }
}

/// An entrant that is on a hill.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// It is shared, so that a copy of a hill costs little.
    pub entrant: Arc<Entrant>,
    /// How many successful challenges it has survived.
    pub age: u64,
}
