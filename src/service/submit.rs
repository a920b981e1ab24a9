//! From a source to a row in the queue.

use itertools::Itertools;
use uuid::Uuid;

use super::error::{Error, Result};
use super::lookalikes::Estimate;
use super::sender::Sender;
use super::submission::{Authorship, Prepared, Submission, prepare};
use super::viewer::{PasswordChecks, Viewer};
use super::{Service, passwords};
use crate::hill::{Named, Owner, is_same_author};
use crate::redcode::{ANONYMOUS, Code, Diagnostics, Directives, Listing};
use crate::store::{NewChallenge, Writing};

pub struct Accepted {
    pub challenge: Uuid,
    pub warnings: Diagnostics,
    /// Lets its holder read the warnings again.
    pub receipt: String,
}

/// A source that assembles for a hill.
pub struct Checked {
    pub hill: String,
    pub name: String,
    pub code: Code,
    pub listing: String,
    pub warnings: Diagnostics,
    pub estimate: Estimate,
    /// The members that its `;kill` lines would take off, if it came with its author's password.
    pub kills: Vec<Named>,
}

impl Checked {
    pub fn summary(&self) -> String {
        let mut summary = format!("{} assembles for {}, with a length of {}.", self.name, self.hill, self.code.len());
        if !self.kills.is_empty() {
            let names = self.kills.iter().map(|warrior| &warrior.name).join(", ");
            summary += &format!(" Sent with its author's password, it would kill: {names}.");
        }
        summary
    }
}

impl Service {
    /// Only assembles: nothing is stored, and no password is looked at.
    pub async fn check(&self, submission: Submission, sender: &Sender) -> Result<Checked> {
        self.limits.checks.spend(sender)?;
        let viewer = submission.viewer.clone();
        let Prepared { mut challenge, .. } = self.assemble(submission, sender).await?;
        let owner = match viewer.as_ref().filter(|viewer| speaks_for(viewer, &challenge)) {
            Some(viewer) => Some(viewer.owner),
            None if challenge.kills.is_empty() => None,
            None => self.store.author(&challenge.warrior.author).await?.map(|author| author.owner),
        };
        let kills = self.foresee_kills(&mut challenge, owner).await?;
        let ring = self.ring(&challenge.hill)?;
        Ok(Checked {
            estimate: self.estimate(ring, challenge.code.clone(), None, viewer.as_ref()).await?,
            listing: Listing(ring.rules.settings()).code(&challenge.code, &[]),
            hill: challenge.hill,
            name: challenge.warrior.name,
            code: challenge.code,
            warnings: challenge.warnings,
            kills,
        })
    }

    /// Queues a warrior. It is on disk when this returns.
    pub async fn submit(&self, submission: Submission, sender: &Sender) -> Result<Accepted> {
        let form_id = submission.form_id;
        let mut prepared = self.vet(submission, sender, &mut PasswordChecks::new(sender)).await?;
        if let Some(form_id) = form_id {
            prepared.challenge.id = self.challenge_id(form_id, &prepared);
        }
        let mut writing = self.store.write().await?;
        if !writing.has_challenge(prepared.challenge.id).await? {
            self.admit(&mut writing, &mut prepared, sender, 0).await?;
        }
        writing.commit().await?;
        let challenge = prepared.challenge;
        self.wake(&challenge.hill);
        Ok(Accepted { challenge: challenge.id, warnings: challenge.warnings, receipt: self.receipt(challenge.id) })
    }

    /// The same whenever one form is sent with the same contents, as by a double click.
    fn challenge_id(&self, form_id: Uuid, prepared: &Prepared) -> Uuid {
        let NewChallenge { hill, warrior, source, is_public, is_test, .. } = &prepared.challenge;
        let has_author = !matches!(prepared.authorship, Authorship::Unproved);
        let choices = format!("{is_public} {is_test} {has_author}");
        self.store.digest_key().id(&[
            "form",
            &form_id.to_string(),
            hill,
            &warrior.name,
            &warrior.author,
            source.text(),
            &choices,
        ])
    }

    pub(super) fn receipt(&self, challenge: Uuid) -> String {
        self.store.digest_key().digest(&["receipt", &challenge.to_string()])
    }

    /// The slow checks, which need no transaction: does it assemble, and whose is it?
    pub(super) async fn vet(
        &self,
        submission: Submission,
        sender: &Sender,
        checks: &mut PasswordChecks,
    ) -> Result<Prepared> {
        self.limits.submissions.spend(sender)?;
        let viewer = submission.viewer.clone();
        let mut prepared = self.assemble(submission, sender).await?;
        prepared.authorship = self.authorship(&prepared, viewer, checks).await?;
        if let Authorship::Proved(viewer) = &prepared.authorship {
            prepared.challenge.owner = Some(viewer.owner);
            prepared.challenge.warrior.author.clone_from(&viewer.name);
        }
        let owner = prepared.challenge.owner;
        self.foresee_kills(&mut prepared.challenge, owner).await?;
        Ok(prepared)
    }

    /// The members that a challenge's `;kill` lines name. Each line that names none draws a warning.
    async fn foresee_kills(&self, challenge: &mut NewChallenge, owner: Option<Owner>) -> Result<Vec<Named>> {
        let board = self.ring(&challenge.hill)?.board().await;
        for start in challenge.kills.chunks(1) {
            if board.hill.named_by_kills(owner, start).next().is_none() {
                let message = format!("`;kill {}` matches none of your warriors on this hill", start[0]);
                let help = "It needs your password, and reaches only warriors that were sent with it. It must be the \
                            start of a name, and may not end inside a number.";
                challenge.warnings.warn(message, help);
            }
        }
        Ok(board.hill.named_by_kills(owner, &challenge.kills).map(|entrant| entrant.named.clone()).collect())
    }

    async fn authorship(
        &self,
        prepared: &Prepared,
        viewer: Option<Viewer>,
        checks: &mut PasswordChecks,
    ) -> Result<Authorship> {
        let name = &prepared.challenge.warrior.author;
        match (&prepared.password, viewer) {
            (_, Some(viewer)) if speaks_for(&viewer, &prepared.challenge) => Ok(Authorship::Proved(viewer)),
            (None, Some(viewer)) => {
                let advice = "Change the ;author line, or give that name's password.";
                Err(Error::Forbidden(format!("You are {}, and the warrior is by {name}. {advice}", viewer.name)))
            }
            (None, None) => Ok(Authorship::Unproved),
            (Some(_), None) if is_same_author(name, ANONYMOUS) => {
                Err(Error::Invalid("A password needs a name: add an ;author line.".into()))
            }
            (Some(password), _) => match self.store.author(name).await? {
                Some(author) => checks.check(self, author, password).await.map(Authorship::Proved),
                // A test changes nothing, so it claims nothing.
                None if prepared.challenge.is_test => Ok(Authorship::Unproved),
                None => {
                    let verifier = passwords::verifier(password).await?;
                    Ok(Authorship::Claimed { password: password.clone(), verifier })
                }
            },
        }
    }

    async fn assemble(&self, submission: Submission, sender: &Sender) -> Result<Prepared> {
        let key = submission.hill.clone().or_else(|| Directives::read(&submission.source).key);
        let ring = self.ring_for(key.as_deref())?.clone();
        let is_mail = sender.is_mail();
        let mut prepared =
            tokio::task::spawn_blocking(move || prepare(&ring.key, &ring.rules, &submission, is_mail)).await??;
        if let Some(refusal) = prepared.author_refusal.take() {
            let name = &prepared.challenge.warrior.author;
            if self.store.author(name).await?.is_none_or(|author| author.name != *name) {
                return Err(refusal);
            }
        }
        Ok(prepared)
    }

    /// The checks that must hold at the moment of queueing, and the queueing. Gives the warrior's number.
    /// `companions` came in the same message and are queued. They do not count, so that a message is taken whole.
    pub(super) async fn admit(
        &self,
        writing: &mut Writing,
        prepared: &mut Prepared,
        sender: &Sender,
        companions: u32,
    ) -> Result<i64> {
        let queue_share = self.store.digest_key().digest(&["queue", &sender.address(), &sender.evidence().allowance()]);
        let limit = self.limits.queued_per_sender;
        if writing.queued_by(&queue_share).await? >= limit.saturating_add(companions) {
            let reason = format!("You have {limit} challenges waiting already.");
            return Err(Error::TooOften { reason, seconds: 5 });
        }
        if writing.queued().await? >= self.limits.queued {
            return Err(Error::TooOften { reason: "The queue is full.".into(), seconds: 60 });
        }
        prepared.challenge.owner = self.confirm_owner(writing, prepared, sender).await?;
        prepared.challenge.sender = Some(queue_share);
        let challenge = &prepared.challenge;
        let number = writing.enqueue(challenge).await?;
        if !challenge.is_test {
            let sender = self.sender_of_entries(writing, sender).await?;
            writing.add_entry(number, &challenge.hill, &sender).await?;
        }
        Ok(number)
    }

    /// Registers the name if the submission claims it.
    async fn confirm_owner(
        &self,
        writing: &mut Writing,
        prepared: &Prepared,
        sender: &Sender,
    ) -> Result<Option<Owner>> {
        let verifier = match &prepared.authorship {
            Authorship::Proved(viewer) => return viewer.confirm(writing).await.map(|()| Some(viewer.owner)),
            Authorship::Claimed { verifier, .. } => Some(verifier),
            Authorship::Unproved => None,
        };
        let name = &prepared.challenge.warrior.author;
        match (writing.author(name).await?, verifier) {
            (None, None) => Ok(None),
            (None, Some(verifier)) => {
                let owner = writing.add_author(name, Some(verifier)).await?.owner;
                writing.add_known_address(owner, &self.address_digest(sender)).await?;
                Ok(Some(owner))
            }
            (Some(author), _) if author.is_banned => Err(Error::banned(&author.name)),
            (Some(author), Some(_)) if author.verifier.as_ref() == verifier => Ok(Some(author.owner)),
            (Some(author), _) => {
                let advice = "Give its password, or use another name in the ;author line.";
                Err(Error::Forbidden(format!("The name {} has been claimed. {advice}", author.name)))
            }
        }
    }

    /// Whose push-offs an entry counts among. Mail addresses cost nothing, so the unconfirmed ones are one sender.
    async fn sender_of_entries(&self, writing: &mut Writing, sender: &Sender) -> Result<String> {
        match sender {
            Sender::Mail(address, _) if !writing.is_address_confirmed(address).await? => Ok("unconfirmed".to_owned()),
            _ => Ok(self.address_digest(sender)),
        }
    }

    /// Tells a hill's referee, and whoever watches, that there is something new.
    pub(super) fn wake(&self, hill: &str) {
        if let Some(ring) = self.home(hill) {
            ring.arrivals.notify_one();
        }
        self.changes.send_replace(());
    }
}

/// Whether a challenge is the viewer's own: it has their name, or none.
fn speaks_for(viewer: &Viewer, challenge: &NewChallenge) -> bool {
    let author = &challenge.warrior.author;
    is_same_author(author, ANONYMOUS) || is_same_author(author, &viewer.name)
}
