//! A hill and its turns.

use corehill_core::hill::Distance;
use corehill_report::json::{Departure, HillView, Rule, Verdict};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::terms::Terms;
use super::time::Time;
use crate::service::{self, HillSnapshot, ServedHill};

#[derive(Serialize, ToSchema)]
pub struct HillInfo {
    key: String,
    aliases: Vec<String>,
    title: String,
    /// Null for an unlimited hill.
    slots: Option<usize>,
    rule: Rule,
    #[schema(value_type = u8)]
    distance: Distance,
    /// The score formula of a melee hill.
    melee: Option<String>,
    settings: Terms,
    /// How many challenges and withdrawals the hill has had.
    turn: u32,
    /// How many challengers have entered the hill.
    age: u32,
}

impl HillInfo {
    pub fn of(served: &ServedHill, snapshot: &HillSnapshot) -> Self {
        let rules = snapshot.hill.rules();
        Self {
            key: served.key.clone(),
            aliases: served.aliases.clone(),
            title: served.title.clone(),
            slots: rules.slots,
            rule: rules.rule.into(),
            distance: rules.distance,
            melee: rules.melee.as_ref().map(ToString::to_string),
            settings: Terms::from(&rules.terms),
            turn: snapshot.counters.turn,
            age: snapshot.counters.age,
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct WholeHill {
    #[serde(flatten)]
    pub info: HillInfo,
    #[serde(flatten)]
    pub view: HillView,
}

/// One change of a hill: a challenge or a withdrawal.
#[derive(Serialize, ToSchema)]
pub struct Turn {
    turn: u32,
    at: Time,
    challenge: Option<Uuid>,
    verdict: Option<Verdict>,
    departures: Vec<Departure>,
}

impl From<&service::Turn> for Turn {
    fn from(turn: &service::Turn) -> Self {
        Self {
            turn: turn.turn,
            at: turn.at.into(),
            challenge: turn.challenge,
            verdict: turn.verdict.as_ref().map(Verdict::from),
            departures: turn.departures.iter().map(Departure::from).collect(),
        }
    }
}
