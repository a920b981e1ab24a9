//! What can be done. Every check of rights and limits is here, so that no interface can forget one.
//!
//! The service is made of parts that each own their state. A part uses only those declared above it.

mod error;

mod signals;

mod text;

mod threads;

mod limits;

mod accounts;

mod hills;

mod submissions;

mod challenges;

mod study;

mod warriors;

mod mail;

mod referee;

use std::path::Path;
use std::sync::Arc;

use anyhow::Context;
use corehill_core::hill::{LocalRunner, PairingRunner};

pub(crate) use accounts::hash_password;
pub use accounts::{Accounts, SESSION_LIFE, Viewer};
pub use challenges::{Challenges, Progress};
pub use error::{Error, Result};
pub use hills::{HillSnapshot, Hills, ServedHill, Starter};
pub use limits::{Sender, SharedLimit};
pub use mail::{Delivery, Envelope, Mail, Outbox};
pub use referee::Referee;
pub use signals::Signals;
pub use study::{
    Checked, Estimate, Lookalike, PushedOffMember, StoredPairing, Study, WhatIf, WhatIfResult,
    WhatIfRules,
};
pub use submissions::{Accepted, MAX_SUBMISSION_BYTES, Submission, Submissions};
pub(crate) use submissions::{new_challenge, read_entry};
pub use warriors::{AuthorProfile, Profile, Warriors};

use crate::config::{Config, SiteConfig};
pub use crate::store::{
    ApiToken, Challenge, ChallengeState, HallOfFameEntry, HillCounters, Letter, OpponentResult,
    QueuedLetter, Thread, Time, Turn, TurnKey, WarriorStatus, WarriorSummary,
};
use crate::store::{DataFolder, Lock, Store};

/// The parts of a running server.
pub struct Service {
    /// Names, passwords, sessions and API tokens.
    pub accounts: Arc<Accounts>,
    /// The hills as they stand, and their past.
    pub hills: Arc<Hills>,
    /// Puts warriors in the queue.
    pub submissions: Arc<Submissions>,
    /// Tells how far a challenge has come.
    pub challenges: Challenges,
    /// Checks, trials, replays, lookalikes and what-ifs.
    pub study: Study,
    /// What may be seen of a warrior, and what its author may do with it.
    pub warriors: Warriors,
    /// Acts on messages, and keeps the letters that wait to go.
    pub mail: Mail,
    /// Takes challenges off the queue and judges them.
    pub referee: Arc<Referee>,
    pub signals: Arc<Signals>,
    pub site: SiteConfig,
    data: OpenData,
}

struct OpenData {
    folder: DataFolder,
    store: Store,
    /// Held for as long as this process may referee.
    _lock: Lock,
}

impl Service {
    /// Opens the data folder, creating whatever is missing. Nothing is judged until [`Referee::run`] is polled.
    pub async fn open(data: &Path, config: &Config) -> anyhow::Result<Arc<Self>> {
        Self::open_with(data, config, Arc::new(LocalRunner)).await
    }

    pub async fn open_with(
        data: &Path,
        config: &Config,
        runner: Arc<dyn PairingRunner>,
    ) -> anyhow::Result<Arc<Self>> {
        let folder = DataFolder::create(data)?;
        let lock = folder
            .lock()?
            .with_context(|| format!("another corehill is using {}", data.display()))?;
        Self::open_locked(folder, lock, config, runner).await
    }

    pub(crate) async fn open_locked(
        folder: DataFolder,
        lock: Lock,
        config: &Config,
        runner: Arc<dyn PairingRunner>,
    ) -> anyhow::Result<Arc<Self>> {
        let store = folder.open().await?;
        // Before any hill is written to, so that a start that is refused changes none.
        hills::check_config(&store, config).await?;
        store.set_running(true).await?;
        submissions::queue_starters(&store, config).await?;

        let signals = Arc::new(Signals::default());
        let accounts = Arc::new(Accounts::new(&store));
        let hills = Arc::new(Hills::open(&store, config, &signals).await?);
        let submissions = Arc::new(Submissions::new(&store, &config.limits, &accounts, &hills));
        let challenges = Challenges::new(&store, &hills, &signals);
        let study = Study::new(&store, config, &hills, &submissions, &runner)?;
        let warriors = Warriors::new(&store, &hills, &study.lookalikes);
        let mail = Mail::new(
            &store,
            &config.limits,
            &accounts,
            &hills,
            &submissions,
            &signals,
        );
        let referee = Arc::new(Referee::new(
            &store,
            &config.limits,
            &hills,
            &mail.outbox,
            &signals,
            runner,
        ));
        Ok(Arc::new(Self {
            accounts,
            hills,
            submissions,
            challenges,
            study,
            warriors,
            mail,
            referee,
            signals,
            site: config.site.clone(),
            data: OpenData {
                folder,
                store,
                _lock: lock,
            },
        }))
    }

    pub fn folder(&self) -> &DataFolder {
        &self.data.folder
    }

    pub async fn check_health(&self) -> Result<()> {
        self.data.folder.check_room().map_err(Error::Unavailable)?;
        Ok(self.data.store.ping().await?)
    }

    pub async fn close(&self) {
        if let Err(error) = self.data.store.set_running(false).await {
            tracing::warn!(%error, "the database could not be marked as closed");
        }
        self.data.store.close().await;
    }
}
