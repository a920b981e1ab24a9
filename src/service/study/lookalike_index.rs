//! The behaviour of every warrior that has challenged one hill, and searches among those.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use corehill_core::hill::{AuthorId, Hill, Seat, WarriorRef};
use corehill_core::redcode::Code;
use corehill_lab::lookalikes::{Behaviour, Index, vote};
use uuid::Uuid;

use crate::store::PastChallenger;

pub struct Lookalike {
    pub warrior: WarriorRef,
    /// From 0 to 1.
    pub likeness: f64,
    /// Its score for each 100 rounds on the hill, or in its own challenge if it is not a member. `None` if it met
    /// nobody there.
    pub score: Option<f64>,
}

/// What a warrior does when it is run alone, and which others do the same.
pub struct Estimate {
    pub dies_at_once: bool,
    /// `None` unless labelled warriors are alike enough to tell.
    pub strategy: Option<String>,
    /// The real score of this warrior, or of one with the same code. It is never a guess.
    pub score: Option<f64>,
    /// The member that behaves most like it.
    pub nearest: Option<WarriorRef>,
    pub matches: Vec<Lookalike>,
}

/// A warrior to find lookalikes of.
pub(super) struct Search {
    pub code: Code,
    pub behaviour: Behaviour,
    /// Its id if it is stored, so that it is not found as its own lookalike.
    pub itself: Option<Uuid>,
    /// Whose secret warriors may be found.
    pub viewer: Option<AuthorId>,
}

struct IndexedWarrior {
    warrior: WarriorRef,
    owner: Option<AuthorId>,
    challenge_score: Option<f64>,
    code_hash: u64,
}

#[derive(Default)]
pub(super) struct LookalikeIndex {
    /// How many of the hill's turns have been indexed.
    pub turns: u32,
    /// Warriors whose strategies are known. `None` until they have been indexed.
    pub labels: Option<Index<String>>,
    challengers: Index<IndexedWarrior>,
    is_public: HashMap<Uuid, bool>,
    hasher: RandomState,
}

impl LookalikeIndex {
    pub fn add(&mut self, challenger: PastChallenger, behaviour: &Behaviour) {
        let entrant = challenger.entrant;
        // If its author has published or hidden it meanwhile, that is newer than what was read from the store.
        self.is_public
            .entry(entrant.warrior.id)
            .or_insert(challenger.is_public);
        let indexed = IndexedWarrior {
            code_hash: self.hasher.hash_one(&entrant.code),
            challenge_score: challenger.verdict.score_against_others(),
            warrior: entrant.warrior,
            owner: entrant.owner,
        };
        self.challengers.insert(indexed, behaviour);
    }

    pub fn set_public(&mut self, id: Uuid, is_public: bool) {
        self.is_public.insert(id, is_public);
    }

    /// `hill` is as it stands.
    pub fn estimate(&self, search: &Search, hill: &Hill) -> Estimate {
        let members = Members::of(hill);
        let mut matches = Vec::new();
        for found in self
            .challengers
            .search(&search.behaviour, |other| self.may_find(search, other))
        {
            matches.push(Lookalike {
                warrior: found.warrior.warrior.clone(),
                likeness: found.likeness,
                score: members.score_of(found.warrior),
            });
        }
        Estimate {
            dies_at_once: search.behaviour.dies_at_once,
            strategy: self.strategy(&search.behaviour),
            score: self.score_of_same_code(search, &members),
            nearest: self.nearest_member(search, &members),
            matches,
        }
    }

    fn may_find(&self, search: &Search, other: &IndexedWarrior) -> bool {
        let id = other.warrior.id;
        let is_viewers = search.viewer.is_some() && other.owner == search.viewer;
        Some(id) != search.itself && (self.is_public[&id] || is_viewers)
    }

    fn strategy(&self, behaviour: &Behaviour) -> Option<String> {
        let matches = self.labels.as_ref()?.search(behaviour, |_| true);
        let (label, _) = vote(&matches, |label| Some(label))?;
        Some(label.to_owned())
    }

    /// A member's score is preferred, since it is up to date.
    fn score_of_same_code(&self, search: &Search, members: &Members) -> Option<f64> {
        let code_hash = self.hasher.hash_one(&search.code);
        let all = self.challengers.warriors.iter();
        let same_code =
            all.filter(|other| other.code_hash == code_hash && self.may_find(search, other));
        members.score_of(same_code.max_by_key(|other| members.contains(other))?)
    }

    fn nearest_member(&self, search: &Search, members: &Members) -> Option<WarriorRef> {
        let matches = self.challengers.search(&search.behaviour, |other| {
            members.contains(other) && self.may_find(search, other)
        });
        Some(matches.first()?.warrior.warrior.clone())
    }
}

/// A hill's members, by id.
struct Members<'a> {
    hill: &'a Hill,
    seats: HashMap<Uuid, Seat>,
}

impl<'a> Members<'a> {
    fn of(hill: &'a Hill) -> Self {
        Self {
            hill,
            seats: hill
                .seats()
                .map(|seat| (hill.warrior(seat).id, seat))
                .collect(),
        }
    }

    fn contains(&self, indexed: &IndexedWarrior) -> bool {
        self.seats.contains_key(&indexed.warrior.id)
    }

    fn score_of(&self, indexed: &IndexedWarrior) -> Option<f64> {
        match self.seats.get(&indexed.warrior.id) {
            Some(&seat) => score_of_member(self.hill, seat),
            None => indexed.challenge_score,
        }
    }
}

/// For each 100 rounds. `None` while it has nobody to score against.
pub(super) fn score_of_member(hill: &Hill, seat: Seat) -> Option<f64> {
    (hill.members().len() > 1).then(|| hill.figures(seat).percent_score())
}
