//! From a source to a challenge in the queue.

mod admission;
mod prepare;
mod starters;

use std::sync::Arc;

use admission::Admission;
use corehill_core::hill::{AuthorId, WarriorRef, is_same_author};
use corehill_core::redcode::{ANONYMOUS, Diagnostics, Directives};
use prepare::{Authorship, prepare};
pub use prepare::{
    MAX_SUBMISSION_BYTES, Prepared, Submission, kill_prefixes, new_challenge, read_entry,
};
pub use starters::queue_starters;
use tokio::task::spawn_blocking;
use uuid::Uuid;

use super::accounts::{Accounts, PasswordChecks, Viewer, hash_password};
use super::error::{Error, Result};
use super::hills::Hills;
use super::limits::{HourlyLimit, Sender};
use crate::config::LimitsConfig;
use crate::store::{NewChallenge, Store};

/// A submission that is on disk.
pub struct Accepted {
    pub challenge: Uuid,
    pub warnings: Diagnostics,
    /// Lets its holder read the warnings again.
    pub receipt: String,
}

pub struct Submissions {
    store: Store,
    accounts: Arc<Accounts>,
    hills: Arc<Hills>,
    per_hour: HourlyLimit,
    pub(super) admission: Admission,
}

impl Submissions {
    pub(super) fn new(
        store: &Store,
        limits: &LimitsConfig,
        accounts: &Arc<Accounts>,
        hills: &Arc<Hills>,
    ) -> Self {
        Self {
            store: store.clone(),
            accounts: accounts.clone(),
            hills: hills.clone(),
            per_hour: HourlyLimit::new("submissions", limits.submissions_per_hour),
            admission: Admission::new(store.digest_key(), limits),
        }
    }

    /// Queues a warrior. It is on disk when this returns.
    pub async fn submit(&self, submission: Submission, sender: &Sender) -> Result<Accepted> {
        let form_id = submission.form_id;
        let mut password_checks = self.accounts.password_checks(sender);
        let mut prepared = self
            .prepare_with_author(submission, sender, &mut password_checks)
            .await?;
        if let Some(form_id) = form_id {
            prepared.challenge.id = self.challenge_id(form_id, &prepared);
        }
        let mut transaction = self.store.begin().await?;
        if !transaction.has_challenge(prepared.challenge.id).await? {
            self.admission
                .admit(&mut transaction, &mut prepared, sender, 0)
                .await?;
        }
        transaction.commit().await?;
        let challenge = prepared.challenge;
        self.hills.announce_work(&challenge.hill);
        Ok(Accepted {
            challenge: challenge.id,
            warnings: challenge.warnings,
            receipt: receipt(&self.store, challenge.id),
        })
    }

    /// It is the same whenever one form is sent with the same contents, as by a double click.
    fn challenge_id(&self, form_id: Uuid, prepared: &Prepared) -> Uuid {
        let challenge = &prepared.challenge;
        let has_author = !matches!(prepared.authorship, Authorship::Unproved);
        let choices = format!("{} {} {has_author}", challenge.is_public, challenge.is_test);
        self.store.digest_key().id(&[
            "form",
            &form_id.to_string(),
            &challenge.hill,
            &challenge.warrior.name,
            &challenge.warrior.author,
            challenge.source.text(),
            &choices,
        ])
    }

    /// The slow checks, which need no transaction: does it assemble, and whose is it?
    pub(super) async fn prepare_with_author(
        &self,
        submission: Submission,
        sender: &Sender,
        password_checks: &mut PasswordChecks,
    ) -> Result<Prepared> {
        self.per_hour.spend(sender)?;
        let viewer = submission.viewer.clone();
        let mut prepared = self.assemble(submission, sender).await?;
        prepared.authorship = self.authorship(&prepared, viewer, password_checks).await?;
        if let Authorship::Proved(viewer) = &prepared.authorship {
            prepared.challenge.owner = Some(viewer.author());
            prepared.challenge.warrior.author.clone_from(&viewer.name);
        }
        let owner = prepared.challenge.owner;
        self.preview_kills(&mut prepared.challenge, owner).await?;
        Ok(prepared)
    }

    /// What would be queued, and the members that it would kill if it came with its author's password. No password
    /// is looked at.
    pub(super) async fn preview(
        &self,
        submission: Submission,
        sender: &Sender,
    ) -> Result<(NewChallenge, Vec<WarriorRef>)> {
        let viewer = submission.viewer.clone();
        let mut challenge = self.assemble(submission, sender).await?.challenge;
        let owner = match viewer {
            Some(viewer) if is_by_viewer(&challenge, &viewer) => Some(viewer.author()),
            _ if challenge.kills.is_empty() => None,
            _ => self
                .store
                .author(&challenge.warrior.author)
                .await?
                .map(|author| author.id),
        };
        let killed = self.preview_kills(&mut challenge, owner).await?;
        Ok((challenge, killed))
    }

    async fn assemble(&self, submission: Submission, sender: &Sender) -> Result<Prepared> {
        let key = submission
            .hill
            .clone()
            .or_else(|| Directives::read(&submission.source).key);
        let served = self.hills.for_source(key.as_deref())?.clone();
        let is_mail = sender.is_mail();
        let mut prepared =
            spawn_blocking(move || prepare(&served.key, &served.rules, &submission, is_mail))
                .await??;
        if let Some(refusal) = prepared.author_refusal.take() {
            let name = &prepared.challenge.warrior.author;
            let has_name_already = self
                .store
                .author(name)
                .await?
                .is_some_and(|author| author.name == *name);
            if !has_name_already {
                return Err(refusal);
            }
        }
        Ok(prepared)
    }

    async fn authorship(
        &self,
        prepared: &Prepared,
        viewer: Option<Viewer>,
        password_checks: &mut PasswordChecks,
    ) -> Result<Authorship> {
        let name = &prepared.challenge.warrior.author;
        match (&prepared.password, viewer) {
            (_, Some(viewer)) if is_by_viewer(&prepared.challenge, &viewer) => {
                Ok(Authorship::Proved(viewer))
            }
            (None, Some(viewer)) => {
                let advice = "Change the ;author line, or give that name's password.";
                Err(Error::Forbidden(format!(
                    "You are {}, and the warrior is by {name}. {advice}",
                    viewer.name
                )))
            }
            (None, None) => Ok(Authorship::Unproved),
            (Some(_), None) if is_same_author(name, ANONYMOUS) => Err(Error::Invalid(
                "A password needs a name: add an ;author line.".into(),
            )),
            (Some(password), _) => match self.store.author(name).await? {
                Some(author) => password_checks
                    .check(author, password)
                    .await
                    .map(Authorship::Proved),
                // A test changes nothing, so it claims nothing.
                None if prepared.challenge.is_test => Ok(Authorship::Unproved),
                None => Ok(Authorship::Claimed {
                    password: password.clone(),
                    password_hash: hash_password(password).await?,
                }),
            },
        }
    }

    /// The members that a challenge's `;kill` lines name. Each line that names none adds a warning to the challenge.
    async fn preview_kills(
        &self,
        challenge: &mut NewChallenge,
        owner: Option<AuthorId>,
    ) -> Result<Vec<WarriorRef>> {
        let snapshot = self.hills.find(&challenge.hill)?.snapshot().await;
        for prefix in &challenge.kills {
            if snapshot
                .hill
                .named_by_kills(owner, std::slice::from_ref(prefix))
                .next()
                .is_none()
            {
                let message =
                    format!("`;kill {prefix}` matches none of your warriors on this hill");
                let help = "It needs your password, and reaches only warriors that were sent with it. It must be the \
                            start of a name, and may not end inside a number.";
                challenge.warnings.warn(message, help);
            }
        }
        let killed = snapshot.hill.named_by_kills(owner, &challenge.kills);
        Ok(killed.map(|entrant| entrant.warrior.clone()).collect())
    }
}

/// Shows that its holder sent a challenge.
pub(super) fn receipt(store: &Store, challenge: Uuid) -> String {
    store
        .digest_key()
        .digest(&["receipt", &challenge.to_string()])
}

/// Whether a challenge names the viewer as its author, or names nobody.
fn is_by_viewer(challenge: &NewChallenge, viewer: &Viewer) -> bool {
    let author = &challenge.warrior.author;
    is_same_author(author, ANONYMOUS) || is_same_author(author, &viewer.name)
}
