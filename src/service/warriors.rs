//! What may be seen of a warrior, and what its author may do with it.

use std::sync::Arc;

use corehill_core::hill::{Departure, Reason, Verdict, WarriorRef};
use tokio::sync::Mutex;
use uuid::Uuid;

use super::accounts::Viewer;
use super::error::{Error, Result};
use super::hills::Hills;
use super::study::Lookalikes;
use crate::store::{Store, StoredWarrior, Time, WarriorStatus, WarriorSummary};

const MAX_LISTED_FOR_AUTHOR: u32 = 500;

/// What the viewer may see of a warrior.
pub struct Profile {
    pub warrior: WarriorRef,
    /// Whether its author has proved the name with a password.
    pub is_claimed: bool,
    /// Whether the viewer is its author.
    pub is_mine: bool,
    pub is_public: bool,
    pub url: Option<String>,
    pub hill: String,
    pub challenge: Uuid,
    pub sent_at: Time,
    pub strategy: String,
    pub length: usize,
    /// `None` if it is secret from the viewer.
    pub source: Option<String>,
    pub departure: Option<Departure>,
    pub status: WarriorStatus,
    pub is_test: bool,
    /// Its score for each 100 rounds in its own challenge, once that is judged.
    pub challenge_score: Option<f64>,
}

pub struct AuthorProfile {
    pub name: String,
    /// Those on a hill first, then the newest.
    pub warriors: Vec<WarriorSummary>,
}

pub struct Warriors {
    store: Store,
    hills: Arc<Hills>,
    lookalikes: Arc<Lookalikes>,
    /// Held while a source is published or hidden, so that the store and the lookalikes agree.
    publishing: Mutex<()>,
}

impl Warriors {
    pub(super) fn new(store: &Store, hills: &Arc<Hills>, lookalikes: &Arc<Lookalikes>) -> Self {
        Self {
            store: store.clone(),
            hills: hills.clone(),
            lookalikes: lookalikes.clone(),
            publishing: Mutex::new(()),
        }
    }

    pub async fn profile(&self, id: Uuid, viewer: Option<&Viewer>) -> Result<Profile> {
        let stored = self
            .store
            .warrior(id)
            .await?
            .ok_or(Error::NotFound("warrior"))?;
        let is_mine = Viewer::owns(viewer, &stored.entrant);
        let is_readable = Viewer::may_read(viewer, &stored);
        Ok(Profile {
            warrior: stored.entrant.warrior,
            is_claimed: stored.entrant.owner.is_some(),
            is_mine,
            is_public: stored.is_public,
            url: stored.url,
            hill: stored.hill,
            challenge: stored.challenge,
            sent_at: stored.sent_at,
            strategy: stored.strategy,
            length: stored.entrant.code.len(),
            source: is_readable.then_some(stored.source),
            departure: stored.departure,
            status: stored.status,
            is_test: stored.is_test,
            challenge_score: stored
                .verdict
                .as_ref()
                .and_then(Verdict::score_against_others),
        })
    }

    /// Only the author sees their tests listed.
    pub async fn author_profile(
        &self,
        name: &str,
        viewer: Option<&Viewer>,
    ) -> Result<AuthorProfile> {
        let author = self
            .store
            .author(name)
            .await?
            .ok_or(Error::NotFound("author"))?;
        let with_tests = viewer.is_some_and(|viewer| viewer.author() == author.id);
        let warriors = self
            .store
            .warriors_of(author.id, with_tests, MAX_LISTED_FOR_AUTHOR)
            .await?;
        Ok(AuthorProfile {
            name: author.name,
            warriors,
        })
    }

    /// Publishes a source, or makes it secret again.
    pub async fn set_public(&self, viewer: &Viewer, id: Uuid, is_public: bool) -> Result<()> {
        let _one_at_a_time = self.publishing.lock().await;
        let warrior = self.own_warrior(viewer, id).await?;
        let mut transaction = viewer.begin_change(&self.store).await?;
        // The lookalikes hide a source before the store does, and show it only after the store does.
        if !is_public {
            self.lookalikes.set_public(&warrior.hill, id, false);
        }
        transaction
            .set_public(warrior.entrant.number, is_public)
            .await?;
        transaction.commit().await?;
        self.lookalikes.set_public(&warrior.hill, id, is_public);
        Ok(())
    }

    /// The warrior goes as soon as the referee is between two challenges of its hill.
    pub async fn retire(&self, viewer: &Viewer, id: Uuid) -> Result<()> {
        let warrior = self.own_warrior(viewer, id).await?;
        let mut transaction = viewer.begin_change(&self.store).await?;
        if !transaction
            .ask_to_leave(warrior.entrant.number, &Reason::Retired)
            .await?
        {
            return Err(Error::Invalid("That warrior is not on a hill.".into()));
        }
        transaction.commit().await?;
        self.hills.announce_work(&warrior.hill);
        Ok(())
    }

    async fn own_warrior(&self, viewer: &Viewer, id: Uuid) -> Result<StoredWarrior> {
        let warrior = self
            .store
            .warrior(id)
            .await?
            .ok_or(Error::NotFound("warrior"))?;
        if !Viewer::owns(Some(viewer), &warrior.entrant) {
            return Err(Error::Forbidden("That warrior is not yours.".into()));
        }
        Ok(warrior)
    }
}
