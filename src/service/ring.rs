//! A hill in a running server.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tokio::sync::{Notify, RwLock, watch};

use super::board::Board;
use super::config::HillConfig;
use super::lookalikes::Shelf;
use super::pool::polite_pool;
use super::register::register;
use super::starters::{Starter, starters};
use crate::hill::Rules;
use crate::store::{Outcome, Store};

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
    /// The number under which those are stored.
    pub(super) rule_set: i64,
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
        let rule_set = register(store, config).await?;
        let board = RwLock::new(Board::load(store, &key, rules.clone(), u32::MAX).await?.into());
        Ok(Self {
            starters: starters(&rules).collect(),
            key,
            aliases,
            title,
            rules,
            rule_set,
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
