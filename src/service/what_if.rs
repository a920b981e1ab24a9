//! The hill that the same entries would have left under other rules.

use std::sync::Arc;

use quick_cache::sync::Cache;
use tokio::sync::{Semaphore, watch};
use tokio::task::spawn_blocking;

use super::Service;
use super::error::{Error, Result};
use super::ring::Ring;
use super::sender::Sender;
use crate::hill::{Distance, Entrant, Hill, Pairing, Reason, Results, Rule, Rules};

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

#[derive(Clone)]
pub enum WhatIf {
    /// So many turns have been replayed.
    Replaying(u32),
    Done(Arc<Hill>),
}

pub struct Jobs {
    known: Cache<(String, Supposition), watch::Receiver<WhatIf>>,
    /// They run one at a time.
    running: Semaphore,
}

impl Jobs {
    pub fn new() -> Self {
        Self { known: Cache::new(REMEMBERED), running: Semaphore::new(1) }
    }
}

impl Service {
    /// Starts the replay unless it is known already, and waits a moment for it.
    pub async fn what_if(
        self: &Arc<Self>,
        ring: &Arc<Ring>,
        supposition: Supposition,
        sender: &Sender,
    ) -> Result<WhatIf> {
        if ring.rules.melee.is_some() {
            return Err(Error::Invalid("A melee hill has no cells to replay.".into()));
        } else if !(1..=MAX_SLOTS).contains(&supposition.slots) {
            return Err(Error::Invalid(format!("A what-if has 1 to {MAX_SLOTS} slots.")));
        } else if supposition.turn > ring.board().await.clock.turn {
            return Err(Error::NotFound("turn"));
        }
        let key = (ring.key.clone(), supposition);
        let start = async { self.start_what_if(ring.clone(), supposition, sender) };
        let mut job = self.what_ifs.known.get_or_insert_async(&key, start).await?;
        let finished = job.wait_for(|state| matches!(state, WhatIf::Done(_)));
        drop(tokio::time::timeout(std::time::Duration::from_millis(80), finished).await);
        let (has_ended, state) = (job.has_changed().is_err(), job.borrow().clone());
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
        sender: &Sender,
    ) -> Result<watch::Receiver<WhatIf>> {
        let busy = || Error::TooOften { reason: "Too many what-ifs are waiting.".into(), seconds: 30 };
        let place = self.limits.unfinished_what_ifs.take(sender, 1).ok_or_else(busy)?;
        self.limits.what_ifs.spend(sender)?;
        let (service, (state, job)) = (self.clone(), watch::channel(WhatIf::Replaying(0)));
        tokio::spawn(async move {
            let _held = (place, service.what_ifs.running.acquire().await);
            match service.replay(&ring, supposition, &state).await {
                Ok(hill) => drop(state.send_replace(WhatIf::Done(hill.into()))),
                Err(error) => tracing::error!(hill = ring.key, %error, "a what-if failed"),
            }
        });
        Ok(job)
    }

    async fn replay(
        &self,
        ring: &Ring,
        supposition: Supposition,
        state: &watch::Sender<WhatIf>,
    ) -> anyhow::Result<Hill> {
        let Supposition { rule, distance, slots, turn: last } = supposition;
        let mut hill = Hill::new(Arc::new(Rules { rule, distance, slots: Some(slots), ..Rules::clone(&ring.rules) }));
        for first in (1..=last).step_by(TURNS_AT_A_TIME as usize) {
            for turn in self.store.turns(&ring.key, first..=last.min(first + TURNS_AT_A_TIME - 1)).await? {
                // What authors and the keeper chose to do still happens.
                for departure in turn.departures {
                    if let (Some(member), Reason::Killed | Reason::Retired | Reason::Removed) =
                        (hill.find(departure.warrior.id), &departure.reason)
                    {
                        hill.dismiss(member, departure.reason);
                    }
                }
                if let Some(number) = turn.challenger {
                    hill = self.rechallenge(hill, Arc::new(self.store.entrant(number).await?)).await?;
                }
                state.send_replace(WhatIf::Replaying(turn.turn));
            }
        }
        Ok(hill)
    }

    /// Judges a challenge from the stored cells, playing and storing only those that are missing.
    async fn rechallenge(&self, mut hill: Hill, entrant: Arc<Entrant>) -> anyhow::Result<Hill> {
        let (number, pool, fighter) = (entrant.number, self.idle_pool.clone(), self.fighter.clone());
        let opponents: Vec<i64> = hill.opponents(&entrant).map(|(number, _)| number).collect();
        let known = self.store.cells(number, &opponents).await?;
        let judge = move || {
            let missing = hill.opponents(&entrant).zip(&known).filter(|(_, cell)| cell.is_none());
            let (numbers, pairings): (Vec<i64>, Vec<Pairing>) = missing.map(|(opponent, _)| opponent).unzip();
            let played = pool.install(|| fighter.play_all(&hill.rules().terms, &pairings))?;
            let mut fresh = played.iter().copied();
            let row = known.iter().filter_map(|cell| cell.or_else(|| fresh.next())).collect();
            hill.challenge(entrant, Results::Row(row));
            anyhow::Ok((hill, numbers, played))
        };
        let (hill, numbers, played) = spawn_blocking(judge).await??;
        if !played.is_empty() {
            let mut writing = self.store.write().await?;
            writing.add_cells(number, numbers.into_iter().zip(played), true).await?;
            writing.commit().await?;
        }
        Ok(hill)
    }
}
