//! Hills with made-up results, for tests.

use std::sync::Arc;

use corehill_core::hill::{
    ChallengeResults, Entrant, Hill, Preset, Record, Rules, WarriorNumber, WarriorRef,
};
use uuid::Uuid;

/// A warrior whose name is its number.
pub fn warrior(number: usize) -> WarriorRef {
    WarriorRef {
        id: Uuid::from_u128(number as u128),
        name: number.to_string(),
        author: "Test".to_owned(),
    }
}

/// Warriors of three kinds arrive in turn, and each kind beats the next, as paper, stone and scissors do.
pub fn hill_of_three_kinds(members: usize) -> Hill {
    let rules = Rules {
        slots: Some(members),
        ..Preset::named("diversity").unwrap().rules.clone()
    };
    let mut hill = Hill::new(Arc::new(rules));
    for newer in 0..members {
        let entrant = Entrant {
            number: WarriorNumber(newer as i64),
            warrior: warrior(newer),
            owner: None,
            code: Default::default(),
            seed: 0,
        };
        let records = (0..=newer).map(|older| record(newer, older)).collect();
        hill.judge_challenge(Arc::new(entrant), ChallengeResults::Duels(records));
    }
    hill
}

/// The noise makes each warrior a little unlike the others of its kind.
fn record(newer: usize, older: usize) -> Record {
    let noise = (newer + older) as u32 % 4;
    match (newer - older) % 3 {
        0 => Record::new(5, 5, 90),
        1 => Record::new(90 - noise, 10 + noise, 0),
        _ => Record::new(10 + noise, 90 - noise, 0),
    }
}
