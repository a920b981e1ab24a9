//! What may be read of challenges and of the queue.

use std::sync::Arc;
use std::time::Duration;

use corehill_core::redcode::Diagnostics;
use subtle::ConstantTimeEq;
use tokio::time::{Instant, timeout_at};
use uuid::Uuid;

use super::accounts::Viewer;
use super::error::{Error, Result};
use super::hills::Hills;
use super::signals::Signals;
use super::submissions::receipt;
use crate::store::{Challenge, ChallengeState, OpponentResult, Store, VisibleTests};

/// For each hill.
const MAX_LISTED_IN_QUEUE: u32 = 100;
const MAX_LISTED_AS_JUDGED: u32 = 20;

/// A challenge, and how far it has come.
pub struct Progress {
    pub challenge: Challenge,
    /// How many challenges will be judged before it.
    pub ahead: u32,
    /// Whether it waits for the keeper to resume its hill.
    pub is_paused: bool,
    /// Its results against each opponent so far.
    pub results: Vec<OpponentResult>,
    pub is_melee: bool,
    /// The options with which pMARS repeats each fight. Until it is done there are none, since its seed is secret.
    pub pmars_options: Vec<String>,
}

pub struct Challenges {
    store: Store,
    hills: Arc<Hills>,
    signals: Arc<Signals>,
}

impl Challenges {
    pub(super) fn new(store: &Store, hills: &Arc<Hills>, signals: &Arc<Signals>) -> Self {
        Self {
            store: store.clone(),
            hills: hills.clone(),
            signals: signals.clone(),
        }
    }

    /// Waits up to `wait` for the challenge to be judged.
    pub async fn progress(&self, id: Uuid, wait: Duration) -> Result<Progress> {
        let challenge = self.with_live_state(self.wait_for_verdict(id, wait).await?);
        let served = self.hills.by_key(&challenge.hill);
        let mut progress = Progress {
            challenge,
            ahead: 0,
            is_paused: false,
            results: Vec::new(),
            is_melee: served.is_some_and(|served| served.rules.is_melee()),
            pmars_options: Vec::new(),
        };
        let challenge = &progress.challenge;
        match challenge.state {
            ChallengeState::Queued => {
                progress.ahead = self
                    .store
                    .queued_before(&challenge.hill, challenge.number)
                    .await?;
                progress.is_paused = self.store.is_paused(&challenge.hill).await?;
            }
            ChallengeState::Running => {
                progress.results = self
                    .hills
                    .find(&challenge.hill)?
                    .live_results(challenge.number);
            }
            ChallengeState::Done => {
                progress.results = self.store.challenge_results(challenge.number).await?;
                if let Some(served) = served {
                    progress.pmars_options = served.rules.pmars_options(challenge.seed);
                }
            }
            ChallengeState::Failed => {}
        }
        Ok(progress)
    }

    async fn wait_for_verdict(&self, id: Uuid, wait: Duration) -> Result<Challenge> {
        let deadline = Instant::now() + wait;
        let mut changes = self.signals.changes();
        loop {
            let challenge = self
                .store
                .challenge(id)
                .await?
                .ok_or(Error::NotFound("challenge"))?;
            if challenge.state.is_final() || wait.is_zero() || self.signals.is_stopping() {
                return Ok(challenge);
            }
            if timeout_at(deadline, changes.changed()).await.is_err() {
                return Ok(challenge);
            }
        }
    }

    /// The store does not know that a challenge is running.
    fn with_live_state(&self, mut challenge: Challenge) -> Challenge {
        let is_live = self
            .hills
            .by_key(&challenge.hill)
            .is_some_and(|served| served.is_live(challenge.number));
        if is_live && challenge.state == ChallengeState::Queued {
            challenge.state = ChallengeState::Running;
        }
        challenge
    }

    /// A challenge's warnings quote its source, so they are only for its author, and for whoever has its receipt.
    pub async fn warnings(
        &self,
        challenge: &Challenge,
        viewer: Option<&Viewer>,
        shown_receipt: Option<&str>,
    ) -> Result<Diagnostics> {
        let true_receipt = receipt(&self.store, challenge.id);
        let has_receipt = shown_receipt
            .is_some_and(|shown| shown.as_bytes().ct_eq(true_receipt.as_bytes()).into());
        let is_author =
            viewer.is_some() && Viewer::owns(viewer, &self.store.entrant(challenge.number).await?);
        if !has_receipt && !is_author {
            return Ok(Diagnostics::default());
        }
        Ok(self.store.warnings(challenge.number).await?)
    }

    /// The challenges that wait, in order of arrival. Of the tests, only the viewer's own are there.
    pub async fn queue(&self, viewer: Option<&Viewer>) -> Result<Vec<Challenge>> {
        let tests = viewer.map_or(VisibleTests::None, |viewer| {
            VisibleTests::Of(viewer.author())
        });
        let mut queue = Vec::new();
        for served in self.hills.all() {
            for challenge in self
                .store
                .queue(&served.key, tests, MAX_LISTED_IN_QUEUE)
                .await?
            {
                queue.push(self.with_live_state(challenge));
            }
        }
        queue.sort_by_key(|challenge| challenge.number);
        Ok(queue)
    }

    pub async fn recently_judged(&self) -> Result<Vec<Challenge>> {
        Ok(self.store.recently_judged(MAX_LISTED_AS_JUDGED).await?)
    }

    /// How many challenges wait for a hill.
    pub async fn queue_length(&self, hill: &str) -> Result<u32> {
        Ok(self.store.queue_length(hill).await?)
    }
}
