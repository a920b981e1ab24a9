//! Takes challenges off the queue, fights them and stores the verdicts.

mod judge;
mod push_offs;

use std::sync::Arc;
use std::time::{Duration, Instant};

use corehill_core::hill::{PairingRunner, WarriorNumber};
use judge::{Judgement, ResultsToStore, judge};
use push_offs::{PushOffDecision, PushOffLimit};
use tokio::task::JoinSet;
use tracing::{error, info};
use uuid::Uuid;

use super::hills::{HillSnapshot, Hills, ServedHill};
use super::mail::Outbox;
use super::signals::Signals;
use crate::config::LimitsConfig;
use crate::store::{self, NewTurn, PlayedFor, QueuedChallenge, Store, Transaction};

/// How long the referee waits before it looks for work that another process has queued.
const POLL_EVERY: Duration = Duration::from_millis(250);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);

pub struct Referee {
    store: Store,
    hills: Arc<Hills>,
    outbox: Outbox,
    signals: Arc<Signals>,
    runner: Arc<dyn PairingRunner>,
    push_off_limit: PushOffLimit,
}

impl Referee {
    pub(super) fn new(
        store: &Store,
        limits: &LimitsConfig,
        hills: &Arc<Hills>,
        outbox: &Outbox,
        signals: &Arc<Signals>,
        runner: Arc<dyn PairingRunner>,
    ) -> Self {
        Self {
            store: store.clone(),
            hills: hills.clone(),
            outbox: outbox.clone(),
            signals: signals.clone(),
            runner,
            push_off_limit: PushOffLimit {
                percent: limits.push_off_percent,
            },
        }
    }

    /// Judges every hill's challenges until [`Signals::stop`], and then finishes those being fought. It may also be
    /// dropped at any moment: a fight that is cut short is played again.
    pub async fn run(self: Arc<Self>) {
        let mut tasks = JoinSet::new();
        for served in self.hills.all() {
            tasks.spawn(self.clone().run_hill(served.clone()));
        }
        tasks.join_all().await;
    }

    async fn run_hill(self: Arc<Self>, served: Arc<ServedHill>) {
        while !self.signals.is_stopping() {
            match self.do_next_job(&served).await {
                Ok(true) => {}
                Ok(false) => {
                    // Whether it is woken or the time is up, it looks again.
                    let _ = tokio::time::timeout(POLL_EVERY, served.new_work.notified()).await;
                }
                Err(error) => {
                    error!(hill = served.key, %error, "the store failed; the challenge stays queued");
                    tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
                }
            }
        }
    }

    /// Judges all that waits now, hill by hill.
    pub async fn judge_waiting(&self) -> store::Result<()> {
        for served in self.hills.all() {
            while self.do_next_job(served).await? {}
        }
        Ok(())
    }

    /// Tells whether there was anything to do.
    async fn do_next_job(&self, served: &Arc<ServedHill>) -> store::Result<bool> {
        let has_changed = self.follow_pause(served).await?
            || self.remove_leaving_members(served).await?
            || self.judge_next(served).await?;
        if has_changed {
            served.announce_turn();
            self.signals.announce_change();
        }
        Ok(has_changed)
    }

    /// The keeper pauses and resumes a hill from another process. Tells whether they have done either.
    async fn follow_pause(&self, served: &ServedHill) -> store::Result<bool> {
        let has_changed = served.set_paused(self.store.is_paused(&served.key).await?);
        if has_changed {
            self.signals.raise_hills_version();
        }
        Ok(has_changed)
    }

    /// Takes off those that have been retired, killed or removed, in one turn. Tells whether there were any.
    async fn remove_leaving_members(&self, served: &ServedHill) -> store::Result<bool> {
        let leaving = self.store.leaving_members(&served.key).await?;
        if leaving.is_empty() {
            return Ok(false);
        }
        let mut snapshot = HillSnapshot::clone(&*served.snapshot().await);
        let mut departures = Vec::new();
        for (id, reason) in leaving {
            if let Some(seat) = snapshot.hill.find(id) {
                departures.push(snapshot.hill.remove(seat, reason));
            }
        }
        snapshot.counters.turn += 1;
        let mut transaction = self.store.begin().await?;
        transaction
            .add_turn(NewTurn {
                key: &served.key,
                rule_set: served.rule_set,
                hill: &snapshot.hill,
                counters: snapshot.counters,
                challenger: None,
                departures: &departures,
            })
            .await?;
        self.commit(served, transaction, Some(snapshot)).await?;
        Ok(true)
    }

    /// Tells whether there was a challenge to judge.
    async fn judge_next(&self, served: &Arc<ServedHill>) -> store::Result<bool> {
        if served.is_paused() {
            return Ok(false);
        }
        let Some(challenge) = self.store.next_challenge(&served.key).await? else {
            return Ok(false);
        };
        let id = challenge.id;
        let number = challenge.entrant.number;
        served.start_live_challenge(number);
        self.signals.announce_change();
        match self.fight(served, challenge).await {
            Ok(judgement) => self.store_judgement(served, number, id, judgement).await?,
            Err(error) => {
                error!(hill = served.key, number = number.0, %error, "a challenge failed");
                metrics::counter!("corehill_failed_challenges_total").increment(1);
                self.store_failure(served, number).await?;
            }
        }
        Ok(true)
    }

    /// A panic comes back as an error, and so fails this challenge alone.
    async fn fight(
        &self,
        served: &Arc<ServedHill>,
        challenge: QueuedChallenge,
    ) -> anyhow::Result<Judgement> {
        let before = served.snapshot().await;
        let hill = served.clone();
        let runner = self.runner.clone();
        let start = Instant::now();
        let judgement = served
            .pool
            .run(move || judge(&hill, &*runner, &before, challenge))
            .await;
        metrics::histogram!("corehill_challenge_seconds", "hill" => served.key.clone())
            .record(start.elapsed());
        Ok(judgement??)
    }

    async fn store_failure(
        &self,
        served: &ServedHill,
        challenger: WarriorNumber,
    ) -> store::Result<()> {
        let mut transaction = self.store.begin().await?;
        transaction
            .finish_challenge(challenger, served.rule_set, None)
            .await?;
        transaction.set_push_offs(challenger, 0).await?;
        self.outbox
            .queue_reply(&mut transaction, challenger)
            .await?;
        self.commit(served, transaction, None).await
    }

    async fn store_judgement(
        &self,
        served: &ServedHill,
        challenger: WarriorNumber,
        challenge: Uuid,
        judgement: Judgement,
    ) -> store::Result<()> {
        let Judgement {
            results,
            verdict,
            mut snapshot,
        } = judgement;
        let name = &verdict.challenger.name;
        let mut transaction = self.store.begin().await?;
        if snapshot.is_some()
            && let PushOffDecision::TestOnly { reason } = self
                .push_off_limit
                .decide(&mut transaction, &served.rules, challenger, &verdict)
                .await?
        {
            info!(hill = served.key, warrior = ?name, "held back: its sender has pushed off too many");
            transaction.hold_back(challenger, &reason).await?;
            snapshot = None;
        }
        transaction
            .finish_challenge(challenger, served.rule_set, Some(&verdict))
            .await?;
        match &results {
            ResultsToStore::Duels(records) => {
                transaction
                    .add_records(challenger, records, PlayedFor::Challenge)
                    .await?
            }
            ResultsToStore::Melee(scores) => transaction.add_melee(challenger, scores).await?,
        }
        if let Some(snapshot) = &snapshot {
            transaction
                .add_turn(NewTurn {
                    key: &served.key,
                    rule_set: served.rule_set,
                    hill: &snapshot.hill,
                    counters: snapshot.counters,
                    challenger: Some(challenger),
                    departures: &verdict.departures,
                })
                .await?;
            self.outbox
                .queue_reply_and_notices(
                    &mut transaction,
                    &served.key,
                    challenger,
                    challenge,
                    &verdict,
                )
                .await?;
        } else {
            self.outbox
                .queue_reply(&mut transaction, challenger)
                .await?;
        }
        self.commit(served, transaction, snapshot).await?;
        info!(hill = served.key, warrior = ?name, entered = verdict.entered(), "judged");
        Ok(())
    }

    /// `snapshot` is the hill as the transaction leaves it, if that is another than before.
    async fn commit(
        &self,
        served: &ServedHill,
        mut transaction: Transaction,
        snapshot: Option<HillSnapshot>,
    ) -> store::Result<()> {
        transaction
            .forget_followers_of_former_members(&served.key)
            .await?;
        match snapshot {
            // The version rises before the commit, so that whoever has seen the verdict gets no page from before it.
            Some(snapshot) => {
                served
                    .commit_turn(transaction, snapshot, || self.signals.raise_hills_version())
                    .await
            }
            None => transaction.commit().await,
        }
    }
}
