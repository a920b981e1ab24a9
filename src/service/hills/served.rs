//! A hill in a running server.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use corehill_core::hill::{Rules, WarriorNumber};
use tokio::sync::{Notify, RwLock, watch};

use super::snapshot::HillSnapshot;
use super::starters::{Starter, starters};
use crate::config::HillConfig;
use crate::service::threads::{FightPool, Priority};
use crate::store::{self, OpponentResult, RuleSetId, Store, Transaction};

/// The challenge that is being fought, or was fought last.
struct LiveChallenge {
    challenger: WarriorNumber,
    /// Those of its pairings that have ended.
    results: Vec<OpponentResult>,
}

pub struct ServedHill {
    pub key: String,
    pub aliases: Vec<String>,
    pub title: String,
    pub rules: Arc<Rules>,
    /// The warriors that a player can start from.
    pub starters: Vec<Starter>,
    /// Under which `rules` are stored.
    pub(crate) rule_set: RuleSetId,
    /// Wakes the referee.
    pub(crate) new_work: Notify,
    /// With a pool for each hill, the system shares out the cores, and a slow hill never holds up a fast one.
    pub(crate) pool: FightPool,
    snapshot: RwLock<Arc<HillSnapshot>>,
    is_paused: AtomicBool,
    live: watch::Sender<Option<LiveChallenge>>,
    turn_signal: watch::Sender<()>,
    fight_signal: watch::Sender<()>,
}

impl ServedHill {
    /// Stores the hill's rules, and loads its members.
    pub(super) async fn open(store: &Store, config: &HillConfig) -> anyhow::Result<Self> {
        let mut transaction = store.begin().await?;
        let rule_set = transaction.set_rules(&config.key, &config.rules).await?;
        transaction.commit().await?;
        let snapshot =
            HillSnapshot::load(store, &config.key, config.rules.clone(), u32::MAX).await?;
        Ok(Self {
            key: config.key.clone(),
            aliases: config.aliases.clone(),
            title: config.title.clone(),
            rules: config.rules.clone(),
            starters: starters(&config.rules),
            rule_set,
            new_work: Notify::new(),
            pool: FightPool::new(Priority::Challenges)?,
            snapshot: RwLock::new(Arc::new(snapshot)),
            is_paused: AtomicBool::new(store.is_paused(&config.key).await?),
            live: watch::Sender::new(None),
            turn_signal: watch::Sender::new(()),
            fight_signal: watch::Sender::new(()),
        })
    }

    /// The hill as it stands.
    pub async fn snapshot(&self) -> Arc<HillSnapshot> {
        self.snapshot.read().await.clone()
    }

    /// Commits the transaction that stores a turn, and shows the hill as that turn left it. Readers wait meanwhile, so
    /// whoever has seen the verdict sees the hill after it. `before_commit` runs once they are waiting.
    pub(crate) async fn commit_turn(
        &self,
        transaction: Transaction,
        snapshot: HillSnapshot,
        before_commit: impl FnOnce(),
    ) -> store::Result<()> {
        let mut current = self.snapshot.write().await;
        before_commit();
        transaction.commit().await?;
        *current = Arc::new(snapshot);
        Ok(())
    }

    pub fn is_paused(&self) -> bool {
        self.is_paused.load(Ordering::SeqCst)
    }

    /// Tells whether that is a change.
    pub(crate) fn set_paused(&self, is_paused: bool) -> bool {
        self.is_paused.swap(is_paused, Ordering::SeqCst) != is_paused
    }

    /// Ticks after each turn.
    pub fn turn_changes(&self) -> watch::Receiver<()> {
        self.turn_signal.subscribe()
    }

    /// Ticks after each turn, when a challenge starts, and after each of its pairings.
    pub fn fight_changes(&self) -> watch::Receiver<()> {
        self.fight_signal.subscribe()
    }

    pub(crate) fn announce_turn(&self) {
        self.turn_signal.send_replace(());
        self.fight_signal.send_replace(());
    }

    pub(crate) fn start_live_challenge(&self, challenger: WarriorNumber) {
        self.live.send_replace(Some(LiveChallenge {
            challenger,
            results: Vec::new(),
        }));
        self.fight_signal.send_replace(());
    }

    pub(crate) fn add_live_result(&self, result: OpponentResult) {
        self.live.send_modify(|live| {
            if let Some(live) = live {
                live.results.push(result);
            }
        });
        self.fight_signal.send_replace(());
    }

    /// Whether this warrior's challenge is the last one that the referee has started.
    pub(crate) fn is_live(&self, challenger: WarriorNumber) -> bool {
        self.live
            .borrow()
            .as_ref()
            .is_some_and(|live| live.challenger == challenger)
    }

    /// This warrior's results so far, if it is the one being fought.
    pub(crate) fn live_results(&self, challenger: WarriorNumber) -> Vec<OpponentResult> {
        match &*self.live.borrow() {
            Some(live) if live.challenger == challenger => live.results.clone(),
            _ => Vec::new(),
        }
    }
}
