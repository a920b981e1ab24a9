//! Starts what-ifs, one at a time, and remembers the latest.

use std::sync::Arc;
use std::time::Duration;

use quick_cache::sync::Cache;
use tokio::sync::{Mutex, watch};

use super::what_if_replay::{Replayer, WhatIfResult, WhatIfRules};
use crate::config::LimitsConfig;
use crate::service::error::{Error, Result};
use crate::service::hills::ServedHill;
use crate::service::limits::{HourlyLimit, Sender, SharedLimit};
use crate::store::LoneKill;

const MAX_SLOTS: usize = 100;
const REMEMBERED: usize = 64;
const MAX_UNFINISHED: usize = 8;
const MAX_UNFINISHED_PER_SENDER: usize = 2;

/// How far a what-if has come.
#[derive(Clone)]
pub enum WhatIf {
    /// So many turns have been replayed.
    Replaying(u32),
    Done(Arc<WhatIfResult>),
}

/// All that the result of a what-if depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
struct JobKey {
    hill: String,
    rules: WhatIfRules,
    /// One more can come after the last turn, with no new turn.
    lone_kills: usize,
}

pub struct WhatIfs {
    replayer: Replayer,
    jobs: Cache<JobKey, watch::Receiver<WhatIf>>,
    /// Held by the job that is running.
    running: Arc<Mutex<()>>,
    unfinished: SharedLimit,
    per_hour: HourlyLimit,
}

impl WhatIfs {
    pub(super) fn new(limits: &LimitsConfig, replayer: Replayer) -> Self {
        Self {
            replayer,
            jobs: Cache::new(REMEMBERED),
            running: Arc::default(),
            unfinished: SharedLimit::new(MAX_UNFINISHED, MAX_UNFINISHED_PER_SENDER),
            per_hour: HourlyLimit::new("what-ifs", limits.what_ifs_per_hour),
        }
    }

    /// Starts the replay unless it is known already, and waits up to `wait` for its end.
    pub async fn get_or_start(
        &self,
        served: &ServedHill,
        rules: WhatIfRules,
        sender: &Sender,
        wait: Duration,
    ) -> Result<WhatIf> {
        if served.rules.is_melee() {
            return Err(Error::Invalid(
                "A melee hill has no one-on-one results to replay.".into(),
            ));
        }
        if !(1..=MAX_SLOTS).contains(&rules.slots) {
            return Err(Error::Invalid(format!(
                "A what-if has 1 to {MAX_SLOTS} slots."
            )));
        }
        if rules.turn > served.snapshot().await.counters.turn {
            return Err(Error::NotFound("turn"));
        }
        let kills = self
            .replayer
            .store
            .lone_kills(&served.key, rules.turn)
            .await?;
        let key = JobKey {
            hill: served.key.clone(),
            rules,
            lone_kills: kills.len(),
        };
        let mut job = self
            .jobs
            .get_or_insert_async(&key, async { self.start(served, rules, kills, sender) })
            .await?;

        // However the wait ends, the state says how far the job has come.
        let _ = tokio::time::timeout(wait, job.wait_for(|state| matches!(state, WhatIf::Done(_))))
            .await;
        let has_ended = job.has_changed().is_err();
        let state = job.borrow().clone();
        if has_ended && matches!(state, WhatIf::Replaying(_)) {
            self.jobs.remove(&key);
            return Err(Error::Unavailable(anyhow::anyhow!(
                "a what-if ended unfinished"
            )));
        }
        Ok(state)
    }

    fn start(
        &self,
        served: &ServedHill,
        rules: WhatIfRules,
        kills: Vec<LoneKill>,
        sender: &Sender,
    ) -> Result<watch::Receiver<WhatIf>> {
        let Some(permit) = self.unfinished.take(sender, 1) else {
            return Err(Error::TooOften {
                reason: "Too many what-ifs are waiting.".into(),
                seconds: 30,
            });
        };
        self.per_hour.spend(sender)?;
        let replayer = self.replayer.clone();
        let running = self.running.clone();
        let key = served.key.clone();
        let real_rules = served.rules.clone();
        let (state, job) = watch::channel(WhatIf::Replaying(0));
        tokio::spawn(async move {
            let _permit = permit;
            let _running = running.lock().await;
            let on_turn = |turn| {
                state.send_replace(WhatIf::Replaying(turn));
            };
            match replayer
                .replay(&key, &real_rules, rules, &kills, on_turn)
                .await
            {
                Ok(result) => {
                    state.send_replace(WhatIf::Done(Arc::new(result)));
                }
                Err(error) => tracing::error!(hill = key, %error, "a what-if failed"),
            }
        });
        Ok(job)
    }
}
