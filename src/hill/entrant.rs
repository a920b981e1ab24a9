//! A warrior, as a hill knows it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::names::{is_same_author, name_starts_with};
use super::pairing::draw_seed;
use crate::redcode::{Code, Warrior};

/// A warrior, as a table or a sentence mentions it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Named {
    pub id: Uuid,
    pub name: String,
    pub author: String,
}

/// An author who has claimed a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Owner(pub i64);

#[derive(Clone, Debug, PartialEq)]
pub struct Entrant {
    /// Rises in order of arrival, from 1.
    pub number: i64,
    pub named: Named,
    pub owner: Option<Owner>,
    pub code: Code,
    /// Places all its fights against older warriors.
    pub seed: u32,
}

impl Entrant {
    /// One for a hill with no server.
    pub fn local(number: i64, Warrior { name, author, code, .. }: Warrior, rng: &mut fastrand::Rng) -> Self {
        let named = Named { id: Uuid::from_u128(number as u128), name, author };
        Self { number, named, owner: None, code, seed: draw_seed(rng) }
    }

    /// Whether it is this owner's, and one of these `;kill` lines names it.
    pub fn is_killed_by(&self, owner: Option<Owner>, starts: &[String]) -> bool {
        let is_named = |start: &String| name_starts_with(&self.named.name, start);
        owner.is_some() && self.owner == owner && starts.iter().any(is_named)
    }

    pub(super) fn has_author_of(&self, other: &Self) -> bool {
        self.owner == other.owner && (self.owner.is_some() || is_same_author(&self.named.author, &other.named.author))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub entrant: Arc<Entrant>,
    /// The successful challenges that it has survived.
    pub age: u64,
}
