//! A hill in a running server: its latest board, and the threads that fight for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::ensure;
use serde_json::{Value, json};
use tokio::sync::{Notify, RwLock, watch};

use super::board::Board;
use super::config::HillConfig;
use super::lookalikes::Shelf;
use super::starters::{Starter, starters};
use super::submit::{Submission, prepare};
use crate::hill::Rules;
use crate::store::{Author, NewChallenge, Outcome, Store};

/// The challenge being fought.
#[derive(Default)]
pub(super) struct Live {
    /// Its warrior's number.
    pub challenger: i64,
    pub outcomes: Vec<Outcome>,
}

pub struct Ring {
    pub key: String,
    pub aliases: Vec<String>,
    pub title: String,
    pub rules: Arc<Rules>,
    /// Those that a player can start from.
    pub starters: Vec<Starter>,
    /// The referee holds this while it commits, so whoever has seen a verdict sees the board after it.
    pub(super) board: RwLock<Arc<Board>>,
    pub(super) is_paused: AtomicBool,
    pub(super) shelf: Shelf,
    pub(super) live: watch::Sender<Live>,
    /// Ticks after each turn.
    pub(super) turns: watch::Sender<()>,
    /// Ticks after each turn, and whenever `live` changes.
    pub(super) fights: watch::Sender<()>,
    pub(super) arrivals: Notify,
    /// With a pool for each hill, the system shares out the cores, and a slow hill never holds up a fast one.
    pub(super) pool: rayon::ThreadPool,
}

impl Ring {
    pub(super) async fn open(store: &Store, config: &HillConfig) -> anyhow::Result<Self> {
        let HillConfig { key, aliases, title, rules, .. } = config.clone();
        register(store, config).await?;
        let board = RwLock::new(Board::load(store, &key, rules.clone(), u32::MAX).await?.into());
        Ok(Self {
            starters: starters(&rules).collect(),
            key,
            aliases,
            title,
            rules,
            board,
            is_paused: store.is_paused(&config.key).await?.into(),
            shelf: Shelf::default(),
            live: Default::default(),
            turns: Default::default(),
            fights: Default::default(),
            arrivals: Notify::new(),
            pool: polite_pool(5)?,
        })
    }

    /// Ticks after each turn, and if asked, after each pairing too.
    pub fn changes(&self, with_fights: bool) -> watch::Receiver<()> {
        if with_fights { &self.fights } else { &self.turns }.subscribe()
    }

    pub fn is_paused(&self) -> bool {
        self.is_paused.load(Ordering::SeqCst)
    }

    pub async fn board(&self) -> Arc<Board> {
        self.board.read().await.clone()
    }
}

/// Threads that give way to those that serve pages, the more so the higher their `niceness`.
pub(super) fn polite_pool(niceness: i32) -> anyhow::Result<rayon::ThreadPool> {
    let give_way = move |_| {
        // Only on Linux is niceness a thread's own. If it is refused, fights merely compete with pages.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::nice(niceness);
        let _ = niceness;
    };
    Ok(rayon::ThreadPoolBuilder::new().start_handler(give_way).build()?)
}

/// Creates a new hill, or checks that an old one still plays under the terms of its stored results.
async fn register(store: &Store, config: &HillConfig) -> anyhow::Result<()> {
    let stored = store.rules(&config.key).await?;
    let changes = stored.as_ref().map(|stored| changed_terms(stored, &config.rules)).unwrap_or_default();
    ensure!(
        changes.is_empty(),
        "refusing to start: its results were played under other settings, and cannot be mixed with new ones. {}. \
         Change that back, or give the hill a new key to start it afresh",
        changes.join("; ")
    );
    let mut writing = store.write().await?;
    writing.set_rules(&config.key, &config.rules).await?;
    for Starter { source, .. } in starters(&config.rules).filter(|_| config.has_starters && stored.is_none()) {
        // The files name no author, so that a player can start from one and send it as it is.
        let submission = Submission { author: Some("corehill".into()), ..Submission::of(source) };
        let challenge = prepare(&config.key, &config.rules, &submission)?.challenge;
        writing.enqueue(&NewChallenge { owner: Some(Author::PROJECT), ..challenge }).await?;
    }
    Ok(writing.commit().await?)
}

fn changed_terms(old: &Rules, new: &Rules) -> Vec<String> {
    let fields = |rules: &Rules| -> Value {
        let mut fields = json!(rules.terms);
        fields["melee"] = json!(rules.melee);
        fields
    };
    let (before, now) = (fields(old), fields(new));
    let changed = now.as_object().into_iter().flatten().filter(|&(field, value)| before[field] != *value);
    let changes = changed.map(|(field, value)| format!("{field} was {} and is now {value}", before[field]));
    changes.chain((old.benchmark != new.benchmark).then(|| "the benchmark has other warriors".to_owned())).collect()
}
