//! Works out the hill that the same entries would have left under other rules.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use corehill_core::hill::{
    ChallengeResults, Departure, Distance, Entrant, Hill, Opponent, PairingRunner, PushOffRule,
    Rank, Reason, Record, Rules, WarriorRef,
};
use corehill_core::mars::FightError;
use uuid::Uuid;

use crate::service::threads::FightPool;
use crate::store::{LoneKill, PlayedFor, Store, Turn};

const TURNS_AT_A_TIME: u32 = 500;

/// What a what-if changes. All other rules are as they were in each turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WhatIfRules {
    pub rule: PushOffRule,
    pub distance: Distance,
    pub slots: usize,
    /// The last turn to replay.
    pub turn: u32,
}

impl WhatIfRules {
    fn applied_to(self, rules: &Rules) -> Arc<Rules> {
        Arc::new(Rules {
            rule: self.rule,
            distance: self.distance,
            slots: Some(self.slots),
            ..rules.clone()
        })
    }
}

pub struct WhatIfResult {
    pub hill: Hill,
    /// The members of the real hill after the same turn.
    pub real_members: HashSet<Uuid>,
    /// Those of them that this hill lacks, best first.
    pub gone: Vec<PushedOffMember>,
    /// The rules of its earliest turns were not recorded.
    pub has_assumed_rules: bool,
}

/// A member of the real hill that would have gone.
pub struct PushedOffMember {
    pub warrior: WarriorRef,
    pub real_rank: Rank,
    /// The turn in which it would have gone.
    pub turn: u32,
    pub reason: Reason,
}

/// A replay under way.
struct Replay {
    /// Under the other rules.
    hill: Hill,
    real_members: HashSet<Uuid>,
    /// For each real member that `hill` has lost, the turn and the reason.
    departures: HashMap<Uuid, (u32, Reason)>,
}

impl Replay {
    fn note_departures(&mut self, turn: u32, departures: Vec<Departure>) {
        for departure in departures {
            if self.real_members.contains(&departure.warrior.id) {
                self.departures
                    .insert(departure.warrior.id, (turn, departure.reason));
            }
        }
    }

    /// What authors and the keeper chose to do on the real hill still happens.
    fn follow_real_departures(&mut self, turn: &Turn) {
        for departure in &turn.departures {
            let id = departure.warrior.id;
            self.real_members.remove(&id);
            self.departures.remove(&id);
            let was_chosen = matches!(
                departure.reason,
                Reason::Killed | Reason::Retired | Reason::Removed
            );
            if was_chosen && let Some(seat) = self.hill.find(id) {
                self.hill.remove(seat, departure.reason.clone());
            }
        }
    }

    /// Only for the members that the real hill lacks. The others went from it in a turn of their own.
    fn obey_lone_kill(&mut self, kill: &LoneKill) {
        let named = self.hill.named_by_kills(Some(kill.owner), &kill.prefixes);
        let named: Vec<Uuid> = named.map(|entrant| entrant.warrior.id).collect();
        for id in named {
            if !self.real_members.contains(&id)
                && let Some(seat) = self.hill.find(id)
            {
                self.hill.remove(seat, Reason::Killed);
            }
        }
    }

    fn finish(mut self, real_ranking: Vec<WarriorRef>, has_assumed_rules: bool) -> WhatIfResult {
        let mut gone = Vec::new();
        for (place, warrior) in real_ranking.into_iter().enumerate() {
            if let Some((turn, reason)) = self.departures.remove(&warrior.id) {
                gone.push(PushedOffMember {
                    warrior,
                    real_rank: Rank(place + 1),
                    turn,
                    reason,
                });
            }
        }
        WhatIfResult {
            hill: self.hill,
            real_members: self.real_members,
            gone,
            has_assumed_rules,
        }
    }
}

#[derive(Clone)]
pub(super) struct Replayer {
    pub store: Store,
    pub runner: Arc<dyn PairingRunner>,
    pub pool: FightPool,
}

impl Replayer {
    /// `on_turn` is told the number of each turn that has been replayed.
    pub async fn replay(
        &self,
        key: &str,
        real_rules: &Rules,
        what_if: WhatIfRules,
        kills: &[LoneKill],
        on_turn: impl Fn(u32),
    ) -> anyhow::Result<WhatIfResult> {
        let hill = Hill::new(what_if.applied_to(real_rules));
        let mut replay = Replay {
            hill,
            real_members: HashSet::new(),
            departures: HashMap::new(),
        };
        let mut kills = kills.iter().peekable();
        let mut rule_set = None;
        let mut has_assumed_rules = false;
        for first in (1..=what_if.turn).step_by(TURNS_AT_A_TIME as usize) {
            let last = what_if.turn.min(first + TURNS_AT_A_TIME - 1);
            let numbers: Vec<u32> = (first..=last).collect();
            for turn in self.store.turns(key, &numbers).await? {
                if rule_set != Some(turn.rule_set) {
                    rule_set = Some(turn.rule_set);
                    let stored = self.store.rule_set(turn.rule_set).await?;
                    has_assumed_rules |= stored.is_assumed;
                    replay.hill.set_rules(what_if.applied_to(&stored.rules));
                }
                replay = self.replay_turn(replay, &turn).await?;
                while let Some(kill) = kills.next_if(|kill| kill.after_turn <= turn.turn) {
                    replay.obey_lone_kill(kill);
                }
                on_turn(turn.turn);
            }
        }
        Ok(replay.finish(
            self.store.ranking(key, what_if.turn).await?,
            has_assumed_rules,
        ))
    }

    async fn replay_turn(&self, mut replay: Replay, turn: &Turn) -> anyhow::Result<Replay> {
        let Some(number) = turn.challenger else {
            replay.follow_real_departures(turn);
            return Ok(replay);
        };
        let entrant = Arc::new(self.store.entrant(number).await?);
        replay.real_members.insert(entrant.warrior.id);
        replay.follow_real_departures(turn);
        let killed = replay
            .hill
            .kill(entrant.owner, &self.store.kills(number).await?);
        replay.note_departures(turn.turn, killed);

        let opponents: Vec<Opponent> = replay
            .hill
            .opponents(&entrant)
            .iter()
            .map(|&(opponent, _)| opponent)
            .collect();
        let stored = self.store.records(number, &opponents).await?;
        let runner = self.runner.clone();
        let judged = self
            .pool
            .run(move || judge_again(replay.hill, entrant, &stored, &*runner))
            .await??;
        if !judged.new_records.is_empty() {
            let mut transaction = self.store.begin().await?;
            transaction
                .add_records(number, &judged.new_records, PlayedFor::WhatIf)
                .await?;
            transaction.commit().await?;
        }
        replay.hill = judged.hill;
        replay.note_departures(turn.turn, judged.departures);
        Ok(replay)
    }
}

struct Judged {
    hill: Hill,
    departures: Vec<Departure>,
    /// Of the pairings that had never been played.
    new_records: Vec<(Opponent, Record)>,
}

/// `stored` has the challenger's record against each opponent that it has met. It fights the others now.
fn judge_again(
    mut hill: Hill,
    entrant: Arc<Entrant>,
    stored: &[Option<Record>],
    runner: &dyn PairingRunner,
) -> Result<Judged, FightError> {
    let mut new_opponents = Vec::new();
    let mut pairings = Vec::new();
    for ((opponent, pairing), record) in hill.opponents(&entrant).into_iter().zip(stored) {
        if record.is_none() {
            new_opponents.push(opponent);
            pairings.push(pairing);
        }
    }
    let played = runner.play_all(&hill.rules().terms, &pairings)?;
    let mut unused = played.iter().copied();
    let records = stored
        .iter()
        .filter_map(|record| record.or_else(|| unused.next()))
        .collect();
    let verdict = hill.judge_challenge(entrant, ChallengeResults::Duels(records));
    Ok(Judged {
        hill,
        departures: verdict.departures,
        new_records: new_opponents.into_iter().zip(played).collect(),
    })
}
