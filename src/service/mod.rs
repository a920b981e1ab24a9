//! What can be done. Every check of rights and limits is here, so that no interface can forget one.

mod accounts;
mod archive;
mod backup;
mod board;
mod config;
mod error;
mod folder;
mod guesses;
mod history;
mod import;
mod inbox;
mod keeper;
mod limits;
mod lookalikes;
mod lookup;
mod outbox;
mod passwords;
mod pool;
mod push_offs;
mod referee;
mod register;
mod ring;
mod sender;
mod share;
mod starters;
mod study;
mod submission;
mod submit;
mod verify;
mod viewer;
mod what_if;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Context;
use indexmap::IndexMap;
use ipnet::IpNet;
use itertools::Itertools;
use tokio::sync::{Mutex, watch};

pub use accounts::SESSION_LIFE;
pub use archive::{Archive, is_named_as_warrior, is_visible, may_be_warrior, path_in_zip, read_source, strategy_label};
pub use board::Board;
pub use config::{Config, HillConfig, MailConfig};
pub use error::{Error, Result};
pub use folder::{Folder, create_private_folder};
pub use history::Fame;
pub use import::Imported;
pub use inbox::{Delivery, Envelope};
pub use keeper::Keeper;
pub use lookalikes::Estimate;
pub use lookup::{AuthorProfile, Profile, Progress, Standing};
pub use ring::Ring;
pub use sender::Sender;
pub use share::Share;
pub use starters::Starter;
pub use study::{Bout, Round};
pub use submission::{MAX_SUBMISSION_BYTES, Submission};
pub use submit::{Accepted, Checked};
pub use viewer::Viewer;
pub use what_if::{Gone, SupposedHill, Supposition, WhatIf};

use crate::hill::{Fighter, Local};
use crate::store::Store;
pub use crate::store::{
    Challenge, Clock, Letter, Listed, Moment, Outcome, Outgoing, State, Thread, Time, Token, Turn, TurnKey,
};
use limits::Limits;

pub struct Service {
    /// Where the public finds the server, if the keeper has said.
    pub url: Option<String>,
    /// The proxies whose word on a client's address is taken.
    pub proxies: Vec<IpNet>,
    folder: Folder,
    store: Store,
    fighter: Arc<dyn Fighter>,
    /// Rises whenever a hill's pages may have changed.
    edition: AtomicU64,
    is_stopping: watch::Sender<bool>,
    rings: IndexMap<String, Arc<Ring>>,
    limits: Limits,
    what_ifs: what_if::Jobs,
    large_board: history::LargeBoard,
    labelled: Arc<[lookalikes::Labelled]>,
    /// For work that nobody is waiting for.
    idle_pool: Arc<rayon::ThreadPool>,
    study_pool: Arc<rayon::ThreadPool>,
    changes: watch::Sender<()>,
    /// Held while a source is published or hidden, so that the store and the index agree.
    publishing: Mutex<()>,
    /// Held for as long as this process may referee.
    _lock: folder::Lock,
}

impl Service {
    /// Opens the data folder, creating whatever is missing. Nothing is judged until [`Service::referee`] runs.
    pub async fn open(data: &Path, config: &Config) -> anyhow::Result<Arc<Self>> {
        Self::open_with(data, config, Arc::new(Local)).await
    }

    pub async fn open_with(data: &Path, config: &Config, fighter: Arc<dyn Fighter>) -> anyhow::Result<Arc<Self>> {
        let folder = Folder::create(data)?;
        let lock = folder.lock()?.with_context(|| format!("another corehill is using {}", data.display()))?;
        Self::start(folder, lock, config, fighter).await
    }

    async fn start(
        folder: Folder,
        lock: folder::Lock,
        config: &Config,
        fighter: Arc<dyn Fighter>,
    ) -> anyhow::Result<Arc<Self>> {
        let store = folder.open().await?;
        // Before any hill is written to, so that a start that is refused changes none.
        for hill in &config.hills {
            let may_push_off = config.may_push_off.contains(&hill.key);
            let checked = register::check(&store, hill, may_push_off).await;
            checked.with_context(|| format!("cannot open the hill `{}`", hill.key))?;
        }
        store.set_running(true).await?;
        let mut rings = IndexMap::new();
        for hill in &config.hills {
            let ring =
                Ring::open(&store, hill).await.with_context(|| format!("cannot open the hill `{}`", hill.key))?;
            rings.insert(hill.key.clone(), Arc::new(ring));
        }
        let mut writing = store.write().await?;
        writing.set_served(&Vec::from_iter(rings.keys())).await?;
        writing.commit().await?;
        Ok(Arc::new(Self {
            url: config.url.clone(),
            proxies: config.proxies.clone(),
            folder,
            fighter,
            edition: 0.into(),
            is_stopping: watch::Sender::new(false),
            store,
            rings,
            limits: Limits::new(&config.limits),
            what_ifs: what_if::Jobs::new(),
            large_board: Mutex::default(),
            labelled: config.labelled.clone(),
            idle_pool: pool::polite_pool(19)?.into(),
            study_pool: pool::polite_pool(8)?.into(),
            changes: watch::Sender::new(()),
            publishing: Mutex::new(()),
            _lock: lock,
        }))
    }

    pub fn folder(&self) -> &Folder {
        &self.folder
    }

    pub fn rings(&self) -> impl Iterator<Item = &Arc<Ring>> {
        self.rings.values()
    }

    /// By its key, or else by an alias.
    pub fn ring(&self, key: &str) -> Result<&Arc<Ring>> {
        let by_alias = || self.rings().find(|ring| ring.aliases.iter().any(|alias| alias == key));
        self.rings.get(key).or_else(by_alias).ok_or_else(|| Error::NoSuchHill { key: key.into(), known: self.keys() })
    }

    fn keys(&self) -> String {
        self.rings.keys().join(", ")
    }

    /// The hill of something stored, if it is still served. An alias will not do: that hill may have other rules.
    pub fn home(&self, key: &str) -> Option<&Arc<Ring>> {
        self.rings.get(key)
    }

    /// The hill that a `;redcode` line's key names. With no key, the only hill if there is but one.
    fn ring_for(&self, key: Option<&str>) -> Result<&Arc<Ring>> {
        match key {
            Some(key) if !key.is_empty() || self.ring(key).is_ok() => self.ring(key),
            _ if self.rings.len() == 1 => Ok(&self.rings[0]),
            _ => Err(Error::NoHillNamed { known: self.keys() }),
        }
    }

    /// Ticks whenever a challenge is queued, started or judged, or a letter posted.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }

    pub async fn check_health(&self) -> Result<()> {
        self.folder.check_room().map_err(Error::Unavailable)?;
        Ok(self.store.ping().await?)
    }

    /// Pages about hills that were made under the same number are the same.
    pub fn edition(&self) -> u64 {
        self.edition.load(Ordering::SeqCst)
    }

    /// Asks the referees, and whoever waits for news, to finish.
    pub fn stop(&self) {
        self.is_stopping.send_replace(true);
        self.changes.send_replace(());
    }

    pub async fn stopped(&self) {
        drop(self.is_stopping.subscribe().wait_for(|&is_stopping| is_stopping).await);
    }

    pub async fn close(&self) {
        if let Err(error) = self.store.set_running(false).await {
            tracing::warn!(%error, "the database could not be marked as closed");
        }
        self.store.close().await;
    }
}
