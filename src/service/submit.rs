//! From a source to a row in the queue.

use uuid::Uuid;

use super::accounts::Viewer;
use super::error::{Error, Result};
use super::limits::Sender;
use super::lookalikes::Estimate;
use super::submission::{Claim, Prepared, Submission, prepare};
use super::{Service, passwords};
use crate::hill::name_key;
use crate::redcode::{Code, Diagnostics, Directives, Listing, Password};
use crate::store::Writing;

/// The author of a source that names none.
const ANONYMOUS: &str = "Anonymous";

/// What a submission has shown of who its author is.
enum Standing {
    Nobody,
    Proved(Viewer),
    /// It has a password for a name that is free.
    Claiming(Password),
}

pub struct Accepted {
    pub challenge: Uuid,
    pub warnings: Diagnostics,
}

/// A source that assembles for a hill.
pub struct Checked {
    pub hill: String,
    pub name: String,
    pub code: Code,
    pub listing: String,
    pub warnings: Diagnostics,
    pub estimate: Estimate,
}

impl Service {
    /// Only assembles: nothing is stored, and no password is looked at.
    pub async fn check(&self, submission: Submission, sender: &Sender) -> Result<Checked> {
        self.limits.checks.spend(sender)?;
        let viewer = submission.viewer.clone();
        let Prepared { challenge, warnings, .. } = self.assemble(submission).await?;
        let listing = Listing(self.ring(&challenge.hill)?.rules.settings()).code(&challenge.code, &[]);
        let estimate =
            self.estimate(self.ring(&challenge.hill)?, challenge.code.clone(), None, viewer.as_ref()).await?;
        Ok(Checked {
            estimate,
            hill: challenge.hill,
            name: challenge.warrior.name,
            code: challenge.code,
            listing,
            warnings,
        })
    }

    /// Queues a warrior. It is on disk when this returns.
    pub async fn submit(&self, submission: Submission, sender: &Sender) -> Result<Accepted> {
        let mut prepared = self.vet(submission, sender).await?;
        let mut writing = self.store.write().await?;
        self.admit(&mut writing, &mut prepared, sender).await?;
        writing.commit().await?;
        self.wake(&prepared.challenge.hill);
        Ok(Accepted { challenge: prepared.challenge.id, warnings: prepared.warnings })
    }

    /// The slow checks, which need no transaction: does it assemble, and whose is it?
    pub(super) async fn vet(&self, submission: Submission, sender: &Sender) -> Result<Prepared> {
        self.limits.submissions.spend(sender)?;
        let viewer = submission.viewer.clone();
        let mut prepared = self.assemble(submission).await?;
        let Prepared { challenge, password, claim, .. } = &mut prepared;
        match self.standing(&challenge.warrior.author, password.take(), viewer, sender).await? {
            Standing::Proved(viewer) => (challenge.owner, challenge.warrior.author) = (Some(viewer.owner), viewer.name),
            // A test changes nothing, so it claims nothing.
            Standing::Claiming(password) if !challenge.is_test => {
                *claim = Some(Claim { verifier: passwords::verifier(&password).await?, password });
            }
            Standing::Claiming(_) | Standing::Nobody => {}
        }
        self.warn_of_idle_kills(&mut prepared).await?;
        Ok(prepared)
    }

    async fn warn_of_idle_kills(&self, Prepared { challenge, warnings, .. }: &mut Prepared) -> Result<()> {
        let board = self.ring(&challenge.hill)?.board().await;
        for start in challenge.kills.chunks(1) {
            if !board.hill.members().iter().any(|member| member.entrant.is_killed_by(challenge.owner, start)) {
                let help = "It reaches only warriors that were sent with your password, and needs that password.";
                warnings.warn(format!("`;kill {}` matches none of your warriors on this hill", start[0]), help);
            }
        }
        Ok(())
    }

    async fn standing(
        &self,
        name: &str,
        password: Option<Password>,
        viewer: Option<Viewer>,
        sender: &Sender,
    ) -> Result<Standing> {
        let is_anonymous = name_key(name) == name_key(ANONYMOUS);
        match (password, viewer) {
            (_, Some(viewer)) if is_anonymous || name_key(name) == name_key(&viewer.name) => {
                Ok(Standing::Proved(viewer))
            }
            (None, Some(viewer)) => {
                let advice = "Change the ;author line, or give that name's password.";
                Err(Error::Forbidden(format!("You are {}, and the warrior is by {name}. {advice}", viewer.name)))
            }
            (None, None) => Ok(Standing::Nobody),
            (Some(_), None) if is_anonymous => {
                Err(Error::Invalid("A password needs a name: add an ;author line.".into()))
            }
            (Some(password), _) => match self.store.author(name).await? {
                Some(author) => self.check_password(author, &password, sender).await.map(Standing::Proved),
                None => Ok(Standing::Claiming(password)),
            },
        }
    }

    async fn assemble(&self, submission: Submission) -> Result<Prepared> {
        let key = submission.hill.clone().or_else(|| Directives::read(&submission.source).key);
        let ring = self.ring_for(key.as_deref())?.clone();
        tokio::task::spawn_blocking(move || prepare(&ring.key, &ring.rules, &submission)).await?
    }

    /// The checks that must hold at the moment of queueing, and the queueing. Gives the warrior's number.
    pub(super) async fn admit(&self, writing: &mut Writing, prepared: &mut Prepared, sender: &Sender) -> Result<i64> {
        let (challenge, limit) = (&mut prepared.challenge, self.limits.queued_per_sender);
        if writing.queued_by(&sender.0).await? >= limit {
            return Err(Error::TooOften {
                reason: format!("You have {limit} challenges waiting already."),
                seconds: 5,
            });
        }
        if writing.queued().await? >= self.limits.queued {
            return Err(Error::TooOften { reason: "The queue is full.".into(), seconds: 60 });
        }
        if challenge.owner.is_none() {
            challenge.owner = match (writing.author(&challenge.warrior.author).await?, &prepared.claim) {
                (None, None) => None,
                (None, Some(Claim { verifier, .. })) => {
                    Some(writing.add_author(&challenge.warrior.author, Some(verifier)).await?.owner)
                }
                (Some(author), Some(claim)) if author.verifier.as_ref() == Some(&claim.verifier) => Some(author.owner),
                (Some(author), _) if author.is_banned => return Err(Error::banned(&author.name)),
                (Some(author), _) => {
                    let advice = "Give its password, or use another name in the ;author line.";
                    return Err(Error::Forbidden(format!("The name {} has been claimed. {advice}", author.name)));
                }
            };
        }
        challenge.sender = Some(sender.0.clone());
        Ok(writing.enqueue(challenge).await?)
    }

    /// Tells a hill's referee, and whoever watches, that there is something new.
    pub(super) fn wake(&self, hill: &str) {
        if let Some(ring) = self.home(hill) {
            ring.arrivals.notify_one();
        }
        self.changes.send_replace(());
    }
}
