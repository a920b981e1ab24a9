//! The discriminant that a warrior would have on a hill of its opponents.

use std::sync::Arc;

use corehill_core::hill::{
    Entrant, Hill, PairingRunner, Record, Rules, Urgency, WarriorNumber, seed_from,
};
use corehill_core::redcode::{Code, Warrior};
use fastrand::Rng;

use crate::trial_result::TrialResult;

/// A hill of duels that holds all the opponents, and has room for one more warrior.
pub struct OpponentHill(Hill);

impl OpponentHill {
    /// Plays the opponents against each other.
    pub fn new(
        rules: &Rules,
        opponents: &[Code],
        rng: &mut Rng,
        runner: &dyn PairingRunner,
    ) -> anyhow::Result<Self> {
        let mut hill = Hill::new(Arc::new(Rules {
            slots: Some(opponents.len() + 1),
            melee: None,
            max_age: None,
            max_per_author: None,
            benchmark: Vec::new(),
            ..rules.clone()
        }));
        for (code, number) in opponents.iter().zip(1..) {
            let warrior = Warrior {
                name: String::new(),
                author: String::new(),
                code: code.clone(),
                breakpoints: Vec::new(),
            };
            let entrant = Entrant::new(WarriorNumber(number), warrior, seed_from(rng.u64(..)));
            let results = hill.play_challenge(&entrant, runner, Urgency::Bulk, &|_, _| {})?;
            hill.judge_challenge(Arc::new(entrant), results);
        }
        Ok(Self(hill))
    }

    /// `results` are against each opponent and then against the warrior itself, over any number of rounds. Few
    /// rounds make a warrior seem more unlike the others than it is, so an estimate errs on the high side.
    pub fn discriminant(&self, results: &[TrialResult]) -> f64 {
        let rounds = self.0.rules().terms.rounds_per_pairing();
        let records = results.iter().map(|result| scale(result.record, rounds));
        let duels = self.0.duels().expect("the hill was made without melees");
        duels.discriminant_of(records.collect())
    }
}

/// The same proportions of wins, losses and ties, in another number of rounds.
fn scale(record: Record, rounds: u32) -> Record {
    let scale = |count: u32| (u64::from(count) * u64::from(rounds) / record.rounds()) as u32;
    Record::new(scale(record.wins), scale(record.losses), scale(record.ties))
}
