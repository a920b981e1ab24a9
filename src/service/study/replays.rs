//! Plays the rounds of a pairing again. They give code away, so the viewer must be able to read both sources.

use std::sync::Arc;

use corehill_core::hill::{Entrant, Pairing, PairingRound, Rules, Side, WarriorRef};
use corehill_core::mars::{self, FightError};
use uuid::Uuid;

use super::fights::StudyFights;
use crate::config::LimitsConfig;
use crate::service::accounts::Viewer;
use crate::service::error::{Error, Result};
use crate::service::hills::Hills;
use crate::service::limits::{HourlyLimit, Sender};
use crate::store::{Store, StoredWarrior};

/// Two warriors of one hill, as they meet there. Only `Replays::pairing` makes one.
#[derive(Clone)]
pub struct StoredPairing {
    rules: Arc<Rules>,
    /// The newer of the two, whose seed places the rounds.
    challenger: Arc<Entrant>,
    opponent: Arc<Entrant>,
}

/// Where a round of a pairing is found. Both numbers count from 0.
struct RoundPlace {
    fight: u32,
    round_in_fight: u32,
}

impl StoredPairing {
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn warrior(&self, side: Side) -> &WarriorRef {
        match side {
            Side::Challenger => &self.challenger.warrior,
            Side::Opponent => &self.opponent.warrior,
        }
    }

    /// The newer, and then the older.
    pub fn warriors(&self) -> [&WarriorRef; 2] {
        [self.warrior(Side::Challenger), self.warrior(Side::Opponent)]
    }

    /// The two in the order in which the recording of a round numbers them.
    pub fn warriors_in_round(&self, round: u32) -> Result<[&WarriorRef; 2]> {
        let first = self
            .rules
            .terms
            .first_in_fight(self.find_round(round)?.fight);
        Ok([self.warrior(first), self.warrior(first.other())])
    }

    /// Rounds are numbered from 1, through all the fights of the pairing.
    fn find_round(&self, round: u32) -> Result<RoundPlace> {
        let terms = &self.rules.terms;
        if !(1..=terms.rounds_per_pairing()).contains(&round) {
            return Err(Error::NotFound("round"));
        }
        let per_fight = terms.rounds_per_fight();
        Ok(RoundPlace {
            fight: (round - 1) / per_fight,
            round_in_fight: (round - 1) % per_fight,
        })
    }

    fn pairing(&self) -> Pairing<'_> {
        Pairing {
            challenger: &self.challenger.code,
            opponent: &self.opponent.code,
            seed: self.challenger.seed,
        }
    }

    fn record(&self, place: RoundPlace) -> std::result::Result<Vec<u8>, FightError> {
        let fights = self.rules.terms.fights(self.pairing())?;
        let fight = &fights[place.fight as usize].fight;
        let lengths = [fight.warriors()[0].len(), fight.warriors()[1].len()];
        Ok(mars::record_round(
            fight.arena_at(place.round_in_fight),
            lengths,
        ))
    }
}

pub struct Replays {
    store: Store,
    hills: Arc<Hills>,
    fights: StudyFights,
    per_hour: HourlyLimit,
}

impl Replays {
    pub(super) fn new(
        store: &Store,
        limits: &LimitsConfig,
        hills: &Arc<Hills>,
        fights: &StudyFights,
    ) -> Self {
        Self {
            store: store.clone(),
            hills: hills.clone(),
            fights: fights.clone(),
            per_hour: HourlyLimit::new("replays", limits.replays_per_hour),
        }
    }

    pub async fn pairing(
        &self,
        [a, b]: [Uuid; 2],
        viewer: Option<&Viewer>,
    ) -> Result<StoredPairing> {
        let a = self.watchable_warrior(a, viewer).await?;
        let b = self.watchable_warrior(b, viewer).await?;
        let Some(served) = self.hills.by_key(&a.hill) else {
            return Err(Error::Invalid("Their hill is no longer served.".into()));
        };
        if a.hill != b.hill || served.rules.is_melee() {
            return Err(Error::Invalid(
                "The two must be from the same one-on-one hill.".into(),
            ));
        }
        let (newer, older) = if a.entrant.number >= b.entrant.number {
            (a, b)
        } else {
            (b, a)
        };
        Ok(StoredPairing {
            rules: served.rules.clone(),
            challenger: Arc::new(newer.entrant),
            opponent: Arc::new(older.entrant),
        })
    }

    async fn watchable_warrior(&self, id: Uuid, viewer: Option<&Viewer>) -> Result<StoredWarrior> {
        let warrior = self
            .store
            .warrior(id)
            .await?
            .ok_or(Error::NotFound("warrior"))?;
        let name = &warrior.entrant.warrior.name;
        if !Viewer::may_read(viewer, &warrior) {
            return Err(Error::Forbidden(format!(
                "The source of {name} is secret, and its fights would give it away. If it is yours, sign in."
            )));
        }
        // Until it has a verdict, its seed is secret.
        if warrior.verdict.is_none() {
            return Err(Error::Invalid(format!("{name} has not fought yet.")));
        }
        Ok(warrior)
    }

    /// How each round began and ended, in order of play.
    pub async fn rounds(
        &self,
        pairing: &StoredPairing,
        sender: &Sender,
    ) -> Result<Vec<PairingRound>> {
        self.per_hour.spend(sender)?;
        let pairing = pairing.clone();
        self.fights
            .run(sender, move || {
                pairing.rules.terms.play_rounds(pairing.pairing())
            })
            .await
    }

    /// One round, in the format that `docs/api.md` gives. Rounds are numbered from 1.
    pub async fn recording(
        &self,
        pairing: &StoredPairing,
        round: u32,
        sender: &Sender,
    ) -> Result<Vec<u8>> {
        let place = pairing.find_round(round)?;
        self.per_hour.spend(sender)?;
        let pairing = pairing.clone();
        self.fights.run(sender, move || pairing.record(place)).await
    }
}
