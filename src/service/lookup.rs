//! What may be read of challenges and warriors.

use std::time::Duration;

use subtle::ConstantTimeEq;
use uuid::Uuid;

use super::Service;
use super::error::{Error, Result};
use super::viewer::Viewer;
use crate::hill::{Departure, Named, Verdict};
use crate::redcode::Diagnostics;
use crate::store::{Challenge, Listed, Outcome, State, StoredWarrior, Tests, Time};

/// The most challenges that a list shows for a hill.
const LISTED: u32 = 100;

/// A challenge, and how far it has come.
pub struct Progress {
    pub challenge: Challenge,
    /// The challenges to be judged before it.
    pub ahead: u32,
    /// Whether it waits for the keeper to resume its hill.
    pub is_paused: bool,
    /// Its results against each opponent so far.
    pub outcomes: Vec<Outcome>,
    pub is_melee: bool,
    /// The options with which pMARS repeats its fights, once it is done: until then the seed is secret.
    pub pmars_options: Vec<String>,
}

/// Where a warrior stands with its hill.
#[derive(Clone, Copy, PartialEq, serde::Serialize, utoipa::ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    Waiting,
    /// The server could not finish its challenge.
    Failed,
    Test,
    NeverEntered,
    Member,
    Gone,
}

impl Standing {
    fn of(warrior: &StoredWarrior) -> Self {
        match warrior.state {
            State::Queued | State::Running => Self::Waiting,
            State::Failed => Self::Failed,
            State::Done if warrior.is_test => Self::Test,
            State::Done if warrior.went.is_none() => Self::Member,
            State::Done if warrior.went == warrior.came => Self::NeverEntered,
            State::Done => Self::Gone,
        }
    }
}

/// What the viewer may see of a warrior.
#[derive(serde::Serialize, utoipa::ToSchema)]
pub struct Profile {
    #[serde(flatten)]
    pub named: Named,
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
    /// Absent if it is secret from the viewer.
    pub source: Option<String>,
    pub departure: Option<Departure>,
    pub standing: Standing,
    pub is_test: bool,
    /// Its score for each 100 rounds in its own challenge, once that is judged.
    pub challenge_score: Option<f64>,
}

#[derive(serde::Serialize, utoipa::ToSchema)]
pub struct AuthorProfile {
    pub name: String,
    /// Those on a hill first, then the newest.
    pub warriors: Vec<Listed>,
}

impl Service {
    /// Waits up to `patience` for the challenge to be judged.
    pub async fn progress(&self, id: Uuid, patience: Duration) -> Result<Progress> {
        let deadline = tokio::time::Instant::now() + patience;
        let mut changes = self.changes.subscribe();
        let challenge = loop {
            let challenge = self.store.challenge(id).await?.ok_or(Error::NotFound("challenge"))?;
            if challenge.state.is_final()
                || patience.is_zero()
                || *self.is_stopping.borrow()
                || tokio::time::timeout_at(deadline, changes.changed()).await.is_err()
            {
                break self.with_live_state(challenge);
            }
        };
        let (ahead, outcomes) = match challenge.state {
            State::Queued => (self.store.queued_before(&challenge.hill, challenge.number).await?, Vec::new()),
            State::Done => (0, self.store.outcomes(challenge.number).await?),
            State::Running => (0, self.ring(&challenge.hill)?.live.borrow().outcomes.clone()),
            State::Failed => (0, Vec::new()),
        };
        let rules = self.home(&challenge.hill).map(|ring| &ring.rules);
        let is_melee = rules.is_some_and(|rules| rules.melee.is_some());
        let pmars_options =
            rules.filter(|_| challenge.state == State::Done).map(|rules| rules.pmars_options(challenge.seed));
        let is_paused = challenge.state == State::Queued && self.store.is_paused(&challenge.hill).await?;
        Ok(Progress {
            challenge,
            ahead,
            is_paused,
            outcomes,
            is_melee,
            pmars_options: pmars_options.unwrap_or_default(),
        })
    }

    fn with_live_state(&self, mut challenge: Challenge) -> Challenge {
        let is_running =
            self.home(&challenge.hill).is_some_and(|ring| ring.live.borrow().challenger == challenge.number);
        if is_running && challenge.state == State::Queued {
            challenge.state = State::Running;
        }
        challenge
    }

    /// A challenge's warnings quote its source, so they are for its author, and for whoever has its receipt.
    pub async fn warnings(
        &self,
        challenge: &Challenge,
        viewer: Option<&Viewer>,
        receipt: Option<&str>,
    ) -> Result<Diagnostics> {
        let own_receipt = self.receipt(challenge.id);
        let has_receipt = receipt.is_some_and(|receipt| receipt.as_bytes().ct_eq(own_receipt.as_bytes()).into());
        let is_author = viewer.is_some() && Viewer::owns(viewer, &self.store.entrant(challenge.number).await?);
        if !has_receipt && !is_author {
            return Ok(Diagnostics::default());
        }
        Ok(self.store.warnings(challenge.number).await?)
    }

    /// The challenges that wait, in order of arrival. Of the tests, only the viewer's own are there.
    pub async fn queue(&self, viewer: Option<&Viewer>) -> Result<Vec<Challenge>> {
        let tests = viewer.map_or(Tests::Nobodys, |viewer| Tests::Of(viewer.owner));
        let mut queue = Vec::new();
        for ring in self.rings() {
            let waiting = self.store.queue(&ring.key, tests, LISTED).await?;
            queue.extend(waiting.into_iter().map(|queued| self.with_live_state(queued)));
        }
        queue.sort_by_key(|challenge| challenge.number);
        Ok(queue)
    }

    pub async fn recently_judged(&self) -> Result<Vec<Challenge>> {
        Ok(self.store.judged(20).await?)
    }

    /// How many challenges wait for a hill.
    pub async fn queue_length(&self, hill: &str) -> Result<u32> {
        Ok(self.store.queued_before(hill, i64::MAX).await?)
    }

    pub(super) async fn warrior(&self, id: Uuid) -> Result<StoredWarrior> {
        self.store.warrior(id).await?.ok_or(Error::NotFound("warrior"))
    }

    pub async fn profile(&self, id: Uuid, viewer: Option<&Viewer>) -> Result<Profile> {
        let stored = self.warrior(id).await?;
        let (is_mine, is_readable) = (Viewer::owns(viewer, &stored.entrant), Viewer::may_read(viewer, &stored));
        Ok(Profile {
            standing: Standing::of(&stored),
            is_test: stored.is_test,
            challenge_score: stored.verdict.as_ref().and_then(Verdict::score_against_others),
            named: stored.entrant.named,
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
        })
    }

    /// Only the author sees their tests listed.
    pub async fn author_profile(&self, name: &str, viewer: Option<&Viewer>) -> Result<AuthorProfile> {
        let author = self.store.author(name).await?.ok_or(Error::NotFound("author"))?;
        let is_viewer = viewer.is_some_and(|viewer| viewer.owner == author.owner);
        Ok(AuthorProfile {
            name: author.name,
            warriors: self.store.warriors_of(author.owner, is_viewer, 5 * LISTED).await?,
        })
    }
}
