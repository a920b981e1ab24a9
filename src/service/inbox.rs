//! Acting on a message: all that it asks for is stored at once, and only once.

use uuid::Uuid;

use super::accounts::{Viewer, new_secret};
use super::error::{Error, Result};
use super::limits::Sender;
use super::submission::{Prepared, Submission};
use super::{Service, passwords};
use crate::hill::{Named, Owner, Reason};
use crate::redcode::{Diagnostics, Interest, Password};
use crate::store::{Letter, Thread};

/// Who a message is from, and how to know it again.
pub struct Envelope {
    /// The same for each delivery of the message.
    pub digest: Vec<u8>,
    /// A provider's token, which is good for one message only.
    pub token: Option<String>,
    /// It proves nothing, and only picks the allowance to use and where replies go.
    pub address: String,
    /// `None` if the message must not be answered.
    pub thread: Option<Thread>,
}

/// What a message asks for. Nothing is changed until [`Delivery::commit`].
pub struct Delivery<'a> {
    service: &'a Service,
    envelope: Envelope,
    sender: Sender,
    /// Each with the text that is to stand above its verdict.
    entries: Vec<(Prepared, Interest, String)>,
    verifiers: Vec<(Owner, String)>,
    kills: Vec<(String, i64)>,
}

impl Service {
    /// `None` if the message has been here before.
    pub async fn deliver(&self, envelope: Envelope) -> Result<Option<Delivery<'_>>> {
        if let Some(token) = &envelope.token
            && self.store.received(token.as_bytes()).await?.is_some_and(|message| message != envelope.digest)
        {
            return Err(Error::Unauthorized("That token has been used for another message.".into()));
        }
        let is_new = self.store.received(&envelope.digest).await?.is_none();
        let sender = Sender(format!("mail {}", envelope.address.to_lowercase()));
        Ok(is_new.then(|| Delivery {
            service: self,
            envelope,
            sender,
            entries: Vec::new(),
            verifiers: Vec::new(),
            kills: Vec::new(),
        }))
    }
}

impl Delivery<'_> {
    /// `remark` is given the warnings, and says what is to stand above the verdict.
    pub async fn enter(
        &mut self,
        submission: Submission,
        interest: Interest,
        remark: impl FnOnce(&Diagnostics) -> String,
    ) -> Result<()> {
        let mut prepared = self.service.vet(submission, &self.sender).await?;
        self.entries.iter().for_each(|(earlier, ..)| prepared.share_claim_of(earlier));
        let remark = remark(&prepared.warnings);
        self.entries.push((prepared, interest, remark));
        Ok(())
    }

    pub async fn check(&self, submission: Submission) -> Result<super::Checked> {
        self.service.check(submission, &self.sender).await
    }

    pub async fn authenticate(&self, name: &str, password: &Password) -> Result<Viewer> {
        self.service.limits.account_changes.spend(&self.sender)?;
        self.service.authenticate(name, password, &self.sender).await
    }

    pub async fn change_password(&mut self, viewer: &Viewer, new: &Password) -> Result<()> {
        self.verifiers.push((viewer.owner, passwords::verifier(new).await?));
        Ok(())
    }

    /// `;kill` with no warrior to take their place. Gives those that are to go.
    pub async fn kill(&mut self, viewer: &Viewer, hill: Option<&str>, starts: &[String]) -> Result<Vec<Named>> {
        let ring = self.service.ring_for(hill)?;
        let board = ring.board().await;
        let doomed: Vec<_> = board
            .hill
            .members()
            .iter()
            .filter(|member| member.entrant.is_killed_by(Some(viewer.owner), starts))
            .collect();
        self.kills.extend(doomed.iter().map(|member| (ring.key.clone(), member.entrant.number)));
        Ok(doomed.iter().map(|member| member.entrant.named.clone()).collect())
    }

    /// `reply` is told of each entry that could not be queued after all, and gives the text to send at once, if any.
    pub async fn commit(mut self, reply: impl FnOnce(Vec<(Named, Error)>) -> Option<String>) -> Result<()> {
        let (service, Envelope { digest, token, address, thread }) = (self.service, &self.envelope);
        let mut writing = service.store.write().await?;
        for key in token.iter().map(String::as_bytes).chain([&digest[..]]) {
            if !writing.add_received(key, digest).await? {
                return Ok(());
            }
        }
        let letter = |text, challenge: Option<Uuid>| Letter { thread: thread.clone(), text, challenge };
        let mut refused = Vec::new();
        for (prepared, interest, remark) in &mut self.entries {
            match service.admit(&mut writing, prepared, &self.sender).await {
                Ok(number) if thread.is_some() => {
                    let reply = letter(remark.clone(), Some(prepared.challenge.id));
                    writing.add_address(address, &new_secret()).await?;
                    writing.add_follower(number, &prepared.challenge.hill, address, *interest, &reply).await?;
                }
                Ok(_) => {}
                Err(error @ Error::Unavailable(_)) => return Err(error),
                Err(error) => refused.push((prepared.challenge.warrior.clone(), error)),
            }
        }
        for (owner, verifier) in &self.verifiers {
            writing.set_verifier(*owner, verifier).await?;
        }
        for &(_, number) in &self.kills {
            writing.ask_to_leave(number, &Reason::Killed).await?;
        }
        if let Some(text) = reply(refused).filter(|_| thread.is_some()) {
            writing.add_address(address, &new_secret()).await?;
            service.post(&mut writing, address, &letter(text, None)).await?;
        }
        writing.commit().await?;
        let hills = self
            .entries
            .iter()
            .map(|(prepared, ..)| &prepared.challenge.hill)
            .chain(self.kills.iter().map(|(hill, _)| hill));
        hills.for_each(|hill| service.wake(hill));
        service.changes.send_replace(());
        Ok(())
    }
}
