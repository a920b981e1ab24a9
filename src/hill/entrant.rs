//! A warrior, as a hill knows it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_security::skeleton;
use uuid::Uuid;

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

    /// Whether it is this owner's, and its name starts with any of `starts`, in any case.
    pub fn is_killed_by(&self, owner: Option<Owner>, starts: &[String]) -> bool {
        let is_named = |start: &String| self.named.name.to_lowercase().starts_with(&start.to_lowercase());
        owner.is_some() && self.owner == owner && starts.iter().any(is_named)
    }

    pub(super) fn has_author_of(&self, other: &Self) -> bool {
        self.owner == other.owner
            && (self.owner.is_some() || name_key(&self.named.author) == name_key(&other.named.author))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub entrant: Arc<Entrant>,
    /// The successful challenges that it has survived.
    pub age: u64,
}

/// What is left of a name without its case, spacing, punctuation and invisible marks, and with letters that look
/// alike made the same. Names with one key are one name.
pub fn name_key(name: &str) -> String {
    // Some letters look Latin only in lower case, as Greek `ν` does, and others only as capitals, as Cyrillic `В`.
    let latin = |letter: char| {
        let [small, capital] =
            [letter.to_string(), letter.to_uppercase().collect()].map(|text| skeleton(&text).collect::<String>());
        if small.is_ascii() { small } else { capital.to_lowercase() }
    };
    let lower = name.nfkc().collect::<String>().to_uppercase().to_lowercase();
    let letters: String =
        skeleton(&lower.chars().map(latin).collect::<String>()).filter(|c| c.is_alphanumeric()).collect();
    // `I` looks like `l`.
    let key = letters.to_lowercase().replace('i', "l");
    if key.is_empty() { lower.split_whitespace().collect() } else { key }
}
