//! The hill that the same entries would have left under other rules.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use quick_cache::sync::Cache;
use tokio::sync::{Semaphore, watch};
use tokio::task::spawn_blocking;
use uuid::Uuid;

use super::Service;
use super::error::{Error, Result};
use super::ring::Ring;
use super::sender::Sender;
use crate::hill::{Departure, Distance, Entrant, Hill, Named, Pairing, Reason, Results, Rule, Rules};
use crate::store::{LoneKill, Turn};

const MAX_SLOTS: usize = 100;
const REMEMBERED: usize = 64;
const TURNS_AT_A_TIME: u32 = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Supposition {
    pub rule: Rule,
    pub distance: Distance,
    pub slots: usize,
    /// The last turn to replay.
    pub turn: u32,
}

impl Supposition {
    fn applied_to(self, rules: &Rules) -> Arc<Rules> {
        Arc::new(Rules { rule: self.rule, distance: self.distance, slots: Some(self.slots), ..rules.clone() })
    }
}

#[derive(Clone)]
pub enum WhatIf {
    /// So many turns have been replayed.
    Replaying(u32),
    Done(Arc<SupposedHill>),
}

pub struct SupposedHill {
    pub hill: Hill,
    /// The members of the real hill after the same turn.
    pub real_members: HashSet<Uuid>,
    /// Those of them that this hill lacks, best first.
    pub gone: Vec<Gone>,
    /// The rules of its earliest turns were not recorded.
    pub has_assumed_rules: bool,
}

/// A member of the real hill that would have gone.
#[derive(serde::Serialize, utoipa::ToSchema)]
pub struct Gone {
    pub warrior: Named,
    pub real_rank: usize,
    /// The turn in which it would have gone.
    pub turn: u32,
    pub reason: Reason,
}

pub struct Jobs {
    /// By the hill, what is supposed, and how many kills with no warrior there have been by then.
    known: Cache<(String, Supposition, usize), watch::Receiver<WhatIf>>,
    /// They run one at a time.
    running: Semaphore,
}

impl Jobs {
    pub fn new() -> Self {
        Self { known: Cache::new(REMEMBERED), running: Semaphore::new(1) }
    }
}

/// A replay under way.
struct Replay {
    hill: Hill,
    real_members: HashSet<Uuid>,
    /// The turn in which each of the real members went from the supposed hill, and why.
    departures: HashMap<Uuid, (u32, Reason)>,
}

impl Replay {
    fn note(&mut self, turn: u32, departures: impl IntoIterator<Item = Departure>) {
        for Departure { warrior, reason, .. } in departures {
            if self.real_members.contains(&warrior.id) {
                self.departures.insert(warrior.id, (turn, reason));
            }
        }
    }

    /// What authors and the keeper chose to do on the real hill still happens.
    fn follow_real_departures(&mut self, turn: &Turn) {
        for Departure { warrior, reason, .. } in &turn.departures {
            self.real_members.remove(&warrior.id);
            self.departures.remove(&warrior.id);
            if matches!(reason, Reason::Killed | Reason::Retired | Reason::Removed)
                && let Some(member) = self.hill.find(warrior.id)
            {
                self.hill.dismiss(member, reason.clone());
            }
        }
    }

    /// Those that it named on the real hill go in a turn of their own.
    fn obey(&mut self, kill: &LoneKill) {
        let named = self.hill.named_by_kills(Some(kill.owner), &kill.starts).map(|entrant| entrant.named.id);
        let only_here: Vec<Uuid> = named.filter(|id| !self.real_members.contains(id)).collect();
        for id in only_here {
            if let Some(member) = self.hill.find(id) {
                self.hill.dismiss(member, Reason::Killed);
            }
        }
    }
}

impl Service {
    /// Starts the replay unless it is known already, and waits up to `patience` for it.
    pub async fn what_if(
        self: &Arc<Self>,
        ring: &Arc<Ring>,
        supposition: Supposition,
        sender: &Sender,
        patience: Duration,
    ) -> Result<WhatIf> {
        if ring.rules.melee.is_some() {
            return Err(Error::Invalid("A melee hill has no cells to replay.".into()));
        } else if !(1..=MAX_SLOTS).contains(&supposition.slots) {
            return Err(Error::Invalid(format!("A what-if has 1 to {MAX_SLOTS} slots.")));
        } else if supposition.turn > ring.board().await.clock.turn {
            return Err(Error::NotFound("turn"));
        }
        let kills = self.store.lone_kills(&ring.key, supposition.turn).await?;
        let key = (ring.key.clone(), supposition, kills.len());
        let start = async { self.start_what_if(ring.clone(), supposition, kills, sender) };
        let mut job = self.what_ifs.known.get_or_insert_async(&key, start).await?;
        let finished = job.wait_for(|state| matches!(state, WhatIf::Done(_)));
        drop(tokio::time::timeout(patience, finished).await);
        let has_ended = job.has_changed().is_err();
        let state = job.borrow().clone();
        if has_ended && matches!(state, WhatIf::Replaying(_)) {
            self.what_ifs.known.remove(&key);
            return Err(Error::Unavailable(anyhow::anyhow!("a what-if ended unfinished")));
        }
        Ok(state)
    }

    fn start_what_if(
        self: &Arc<Self>,
        ring: Arc<Ring>,
        supposition: Supposition,
        kills: Vec<LoneKill>,
        sender: &Sender,
    ) -> Result<watch::Receiver<WhatIf>> {
        let busy = || Error::TooOften { reason: "Too many what-ifs are waiting.".into(), seconds: 30 };
        let place = self.limits.unfinished_what_ifs.take(sender, 1).ok_or_else(busy)?;
        self.limits.what_ifs.spend(sender)?;
        let service = self.clone();
        let (state, job) = watch::channel(WhatIf::Replaying(0));
        tokio::spawn(async move {
            let _held = (place, service.what_ifs.running.acquire().await);
            match service.replay(&ring, supposition, &kills, &state).await {
                Ok(supposed) => drop(state.send_replace(WhatIf::Done(supposed.into()))),
                Err(error) => tracing::error!(hill = ring.key, %error, "a what-if failed"),
            }
        });
        Ok(job)
    }

    async fn replay(
        &self,
        ring: &Ring,
        supposition: Supposition,
        kills: &[LoneKill],
        state: &watch::Sender<WhatIf>,
    ) -> anyhow::Result<SupposedHill> {
        let hill = Hill::new(supposition.applied_to(&ring.rules));
        let mut replay = Replay { hill, real_members: HashSet::new(), departures: HashMap::new() };
        let mut kills = kills.iter().peekable();
        let mut rule_set = None;
        let mut has_assumed_rules = false;
        for first in (1..=supposition.turn).step_by(TURNS_AT_A_TIME as usize) {
            let last = supposition.turn.min(first + TURNS_AT_A_TIME - 1);
            for turn in self.store.turns(&ring.key, &Vec::from_iter(first..=last)).await? {
                // All that is not supposed, such as `max_age`, is as it was in that turn.
                if rule_set.replace(turn.rule_set) != Some(turn.rule_set) {
                    let stored = self.store.rule_set(turn.rule_set).await?;
                    has_assumed_rules |= stored.is_assumed;
                    replay.hill.set_rules(supposition.applied_to(&stored.rules));
                }
                replay = self.replay_turn(replay, &turn).await?;
                while let Some(kill) = kills.next_if(|kill| kill.after_turn <= turn.turn) {
                    replay.obey(kill);
                }
                state.send_replace(WhatIf::Replaying(turn.turn));
            }
        }
        let Replay { hill, real_members, mut departures } = replay;
        let gone = |(real_rank, warrior): (usize, Named)| {
            let (turn, reason) = departures.remove(&warrior.id)?;
            Some(Gone { warrior, real_rank, turn, reason })
        };
        let gone = (1..).zip(self.store.ranking(&ring.key, supposition.turn).await?).filter_map(gone).collect();
        Ok(SupposedHill { hill, real_members, gone, has_assumed_rules })
    }

    async fn replay_turn(&self, mut replay: Replay, turn: &Turn) -> anyhow::Result<Replay> {
        let Some(number) = turn.challenger else {
            replay.follow_real_departures(turn);
            return Ok(replay);
        };
        let entrant = self.store.entrant(number).await?;
        replay.real_members.insert(entrant.named.id);
        replay.follow_real_departures(turn);
        let killed = replay.hill.kill(entrant.owner, &self.store.kills(number).await?);
        replay.note(turn.turn, killed);
        let (hill, departures) = self.rechallenge(replay.hill, Arc::new(entrant)).await?;
        replay.hill = hill;
        replay.note(turn.turn, departures);
        Ok(replay)
    }

    /// Judges a challenge from the stored cells, playing and storing only those that are missing.
    async fn rechallenge(&self, mut hill: Hill, entrant: Arc<Entrant>) -> anyhow::Result<(Hill, Vec<Departure>)> {
        let number = entrant.number;
        let pool = self.idle_pool.clone();
        let fighter = self.fighter.clone();
        let opponents: Vec<i64> = hill.opponents(&entrant).map(|(number, _)| number).collect();
        let known = self.store.cells(number, &opponents).await?;
        let judge = move || {
            let missing = hill.opponents(&entrant).zip(&known).filter(|(_, cell)| cell.is_none());
            let (numbers, pairings): (Vec<i64>, Vec<Pairing>) = missing.map(|(opponent, _)| opponent).unzip();
            let played = pool.install(|| fighter.play_all(&hill.rules().terms, &pairings))?;
            let mut fresh = played.iter().copied();
            let row = known.iter().filter_map(|cell| cell.or_else(|| fresh.next())).collect();
            let verdict = hill.challenge(entrant, Results::Row(row));
            anyhow::Ok((hill, verdict, numbers, played))
        };
        let (hill, verdict, numbers, played) = spawn_blocking(judge).await??;
        if !played.is_empty() {
            let mut writing = self.store.write().await?;
            writing.add_cells(number, numbers.into_iter().zip(played), true).await?;
            writing.commit().await?;
        }
        Ok((hill, verdict.departures))
    }
}
