//! What the coordinator and the workers say to each other, as JSON.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use corehill_core::hill::{LocalRunner, Pairing, PairingRunner, Record, Terms, Urgency};
use corehill_core::mars::FightError;
use corehill_core::redcode::Code;

/// Rises whenever the result of any fight, or any message here, changes.
pub const ENGINE: u32 = 1;
pub const STREAM: &str = "COREHILL_FIGHTS";
/// How often a worker says that it is there.
pub const HEARTBEAT: Duration = Duration::from_millis(100);
/// A batch goes to another worker after this long with no sign of life.
pub const ACK_WAIT: Duration = Duration::from_secs(3);

/// Where heartbeats go. Only workers with our version of the engine are heard.
pub fn presence_subject() -> String {
    format!("corehill.workers.{ENGINE}")
}

/// The stream's description, by which a worker knows whether it may join.
pub fn engine_name() -> String {
    format!("corehill engine {ENGINE}")
}

/// The name of a queue's consumer.
pub fn queue_name(urgency: Urgency) -> &'static str {
    if urgency == Urgency::Live {
        "live"
    } else {
        "bulk"
    }
}

pub fn queue_subject(queue: &str) -> String {
    format!("corehill.fights.{queue}")
}

#[derive(Serialize, Deserialize)]
pub struct Batch {
    pub engine: u32,
    /// The subject that the answer goes to.
    pub reply: String,
    pub number: usize,
    pub terms: Terms,
    /// The challenger, the opponent and the seed of each.
    pub pairings: Vec<(Code, Code, u32)>,
}

impl Batch {
    pub fn play(&self) -> Result<Vec<Record>, FightError> {
        let pairings: Vec<Pairing> = self
            .pairings
            .iter()
            .map(|(challenger, opponent, seed)| Pairing {
                challenger,
                opponent,
                seed: *seed,
            })
            .collect();
        LocalRunner.play_all(&self.terms, &pairings)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Answer {
    pub number: usize,
    #[serde(rename = "cells")]
    pub records: Vec<Record>,
}
