//! Fights one challenge, on a copy of its hill.

use std::sync::Arc;

use corehill_core::hill::{
    ChallengeResults, Entrant, Hill, MeleeScore, Opponent, PairingRunner, Record, Urgency, Verdict,
    WarriorNumber, WarriorRef,
};
use corehill_core::mars::FightError;

use crate::service::hills::{HillSnapshot, ServedHill};
use crate::store::{OpponentResult, QueuedChallenge};

/// A challenge that has been fought, and is not yet stored.
pub(super) struct Judgement {
    pub results: ResultsToStore,
    pub verdict: Verdict,
    /// The hill after the challenge. `None` for a test, which changes nothing.
    pub snapshot: Option<HillSnapshot>,
}

pub(super) enum ResultsToStore {
    Duels(Vec<(Opponent, Record)>),
    Melee(Vec<(WarriorNumber, MeleeScore)>),
}

pub(super) fn judge(
    served: &ServedHill,
    runner: &dyn PairingRunner,
    before: &HillSnapshot,
    challenge: QueuedChallenge,
) -> Result<Judgement, FightError> {
    let entrant = Arc::new(challenge.entrant);
    let mut snapshot = before.clone();
    let killed = snapshot.hill.kill(entrant.owner, &challenge.kills);

    let urgency = if challenge.is_imported {
        Urgency::Bulk
    } else {
        Urgency::Live
    };
    let show_live = |place: usize, record: Record| {
        if let Some(opponent) = opponent_at(&snapshot.hill, &entrant, place) {
            served.add_live_result(OpponentResult::of_duel(opponent, record));
        }
    };
    let results = snapshot
        .hill
        .play_challenge(&entrant, runner, urgency, &show_live)?;
    let results_to_store = with_opponents(&snapshot.hill, &entrant, &results);

    let mut verdict = snapshot.hill.judge_challenge(entrant, results);
    verdict.departures = [killed, verdict.departures].concat();
    snapshot.counters.turn += 1;
    if verdict.entered() {
        snapshot.counters.age += 1;
    }
    Ok(Judgement {
        results: results_to_store,
        verdict,
        snapshot: (!challenge.is_test).then_some(snapshot),
    })
}

/// The warrior at a place among [`Hill::opponents`]. Those of the benchmark have no names, and are not shown.
fn opponent_at<'a>(
    hill: &'a Hill,
    challenger: &'a Entrant,
    place: usize,
) -> Option<&'a WarriorRef> {
    let place_among_members = place.checked_sub(hill.rules().benchmark.len())?;
    match hill.members().get(place_among_members) {
        Some(member) => Some(&member.entrant.warrior),
        None => Some(&challenger.warrior),
    }
}

fn with_opponents(hill: &Hill, challenger: &Entrant, results: &ChallengeResults) -> ResultsToStore {
    match results {
        ChallengeResults::Duels(records) => {
            let opponents = hill
                .opponents(challenger)
                .into_iter()
                .map(|(opponent, _)| opponent);
            ResultsToStore::Duels(opponents.zip(records.iter().copied()).collect())
        }
        ChallengeResults::Melee(scores) => {
            let members = hill.members().iter().map(|member| member.entrant.number);
            ResultsToStore::Melee(
                members
                    .chain([challenger.number])
                    .zip(scores.iter().copied())
                    .collect(),
            )
        }
    }
}
