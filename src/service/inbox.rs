//! Acting on a message: all that it asks for is stored at once, and only once.

use uuid::Uuid;

use super::error::{Error, Result};
use super::sender::{Evidence, Sender};
use super::submission::{Prepared, Submission, kills};
use super::viewer::{PasswordChecks, Viewer};
use super::{Service, passwords};
use crate::hill::{Named, Reason};
use crate::redcode::{Diagnostics, Interest, Password};
use crate::store::secrets::new_secret;
use crate::store::{Letter, Recipient, Thread, Writing};

/// So many authors have replies of their own at one address. With no limit, a forger could flood it by using many.
const AUTHORS_PER_ADDRESS: u32 = 3;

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
    /// The tokens of the links to notices that it quotes.
    pub quoted_tokens: Vec<String>,
}

/// What a message asks for. Nothing is changed until [`Delivery::commit`].
pub struct Delivery<'a> {
    service: &'a Service,
    envelope: Envelope,
    sender: Sender,
    /// Picks the allowance of replies.
    reply_evidence: Evidence,
    /// Each with the text that is to stand above its verdict.
    entries: Vec<(Prepared, Interest, String)>,
    password_checks: PasswordChecks,
    new_verifiers: Vec<(Viewer, String)>,
    kills: Vec<Kill>,
}

/// `;kill` lines with no warrior to take their place.
struct Kill {
    viewer: Viewer,
    hill: String,
    starts: Vec<String>,
    /// The numbers of the members that they name.
    members: Vec<i64>,
}

impl Service {
    /// `None` if the message has been here before.
    pub async fn deliver(&self, envelope: Envelope) -> Result<Option<Delivery<'_>>> {
        if let Some(token) = &envelope.token
            && self.store.received(token.as_bytes()).await?.is_some_and(|message| message != envelope.digest)
        {
            return Err(Error::Unauthorized("That token has been used for another message.".into()));
        }
        if self.store.received(&envelope.digest).await?.is_some() {
            return Ok(None);
        }
        let token = self.store.address_token(&envelope.address).await?;
        let has_link = token.is_some_and(|token| envelope.quoted_tokens.contains(&token));
        let evidence = if has_link { Evidence::Link } else { Evidence::None };
        let sender = Sender::Mail(envelope.address.to_lowercase(), evidence);
        Ok(Some(Delivery {
            service: self,
            envelope,
            password_checks: PasswordChecks::new(&sender),
            sender,
            reply_evidence: evidence,
            entries: Vec::new(),
            new_verifiers: Vec::new(),
            kills: Vec::new(),
        }))
    }
}

impl Delivery<'_> {
    /// If the password is right, the message uses that author's allowances at its address, which no forger can use up.
    /// If not, whatever needs the password will say so.
    pub async fn identify(&mut self, name: &str, password: &Password) -> Result<()> {
        let viewer = match self.password_checks.by_name(self.service, name, password).await {
            Ok(viewer) => viewer,
            Err(error @ Error::Unavailable(_)) => return Err(error),
            Err(_) => return Ok(()),
        };
        let address = self.service.address_digest(&self.sender);
        let authors = self.service.store.first_authors_at(&address, AUTHORS_PER_ADDRESS).await?;
        if let Sender::Mail(_, evidence @ Evidence::None) = &mut self.sender {
            *evidence = Evidence::Password(viewer.owner);
            if authors.contains(&viewer.owner) {
                self.reply_evidence = *evidence;
            }
        }
        Ok(())
    }

    /// `remark` is given the warnings, and says what is to stand above the verdict.
    pub async fn enter(
        &mut self,
        submission: Submission,
        interest: Interest,
        remark: impl FnOnce(&Diagnostics) -> String,
    ) -> Result<()> {
        let mut prepared = self.service.vet(submission, &self.sender, &mut self.password_checks).await?;
        for (earlier, ..) in &self.entries {
            prepared.share_claim_of(earlier);
        }
        let remark = remark(&prepared.challenge.warnings);
        self.entries.push((prepared, interest, remark));
        Ok(())
    }

    pub async fn check(&self, submission: Submission) -> Result<super::Checked> {
        self.service.check(submission, &self.sender).await
    }

    pub async fn authenticate(&mut self, name: &str, password: &Password) -> Result<Viewer> {
        self.service.limits.account_changes.spend(&self.sender)?;
        self.password_checks.by_name(self.service, name, password).await
    }

    pub async fn change_password(&mut self, viewer: &Viewer, new: &Password) -> Result<()> {
        self.new_verifiers.push((viewer.clone(), passwords::verifier(new).await?));
        Ok(())
    }

    /// `;kill` with no warrior to take their place. Gives those that are to go.
    pub async fn kill(&mut self, viewer: &Viewer, hill: Option<&str>, starts: &[String]) -> Result<Vec<Named>> {
        let ring = self.service.ring_for(hill)?;
        let board = ring.board().await;
        let starts = kills(starts.iter())?;
        let named = board.hill.named_by_kills(Some(viewer.owner), &starts);
        let (members, killed) = named.map(|entrant| (entrant.number, entrant.named.clone())).unzip();
        self.kills.push(Kill { viewer: viewer.clone(), hill: ring.key.clone(), starts, members });
        Ok(killed)
    }

    /// `reply` is told of each entry that could not be queued after all, and gives the text to send at once, if any.
    pub async fn commit(mut self, reply: impl FnOnce(Vec<(Named, Error)>) -> Option<String>) -> Result<()> {
        let service = self.service;
        let mut writing = service.store.write().await?;
        let Envelope { digest, token, .. } = &self.envelope;
        for key in token.iter().map(String::as_bytes).chain([&digest[..]]) {
            if !writing.add_received(key, digest).await? {
                return Ok(());
            }
        }
        let refused = self.admit_entries(&mut writing).await?;
        self.carry_out_commands(&mut writing).await?;
        if let Some(letter) = reply(refused).and_then(|text| self.envelope.reply(text, None)) {
            writing.add_address(&self.envelope.address, &new_secret()).await?;
            service.post(&mut writing, &self.recipient(), &letter).await?;
        }
        writing.commit().await?;
        for (prepared, ..) in &self.entries {
            service.wake(&prepared.challenge.hill);
        }
        for kill in &self.kills {
            service.wake(&kill.hill);
        }
        service.changes.send_replace(());
        Ok(())
    }

    fn recipient(&self) -> Recipient {
        Recipient { address: self.envelope.address.clone(), allowance: self.reply_evidence.allowance() }
    }

    /// Gives those that are refused.
    async fn admit_entries(&mut self, writing: &mut Writing) -> Result<Vec<(Named, Error)>> {
        let recipient = self.recipient();
        let mut refused = Vec::new();
        let mut admitted = 0;
        for (prepared, interest, remark) in &mut self.entries {
            match self.service.admit(writing, prepared, &self.sender, admitted).await {
                Ok(number) => {
                    admitted += 1;
                    if let Some(reply) = self.envelope.reply(remark.clone(), Some(prepared.challenge.id)) {
                        writing.add_address(&recipient.address, &new_secret()).await?;
                        writing.add_follower(number, &prepared.challenge.hill, &recipient, *interest, &reply).await?;
                    }
                }
                Err(error @ Error::Unavailable(_)) => return Err(error),
                Err(error) => refused.push((prepared.challenge.warrior.clone(), error)),
            }
        }
        Ok(refused)
    }

    async fn carry_out_commands(&self, writing: &mut Writing) -> Result<()> {
        let killers = self.kills.iter().map(|kill| &kill.viewer);
        let viewers: Vec<&Viewer> = killers.chain(self.new_verifiers.iter().map(|(viewer, _)| viewer)).collect();
        for viewer in viewers {
            // The reply already says that it was done. The mail server will try again, and that reply will be true.
            let lapsed = |error| Error::Unavailable(anyhow::Error::new(error).context("rights changed during a mail"));
            viewer.confirm(writing).await.map_err(lapsed)?;
        }
        for (viewer, verifier) in &self.new_verifiers {
            writing.set_verifier(viewer.owner, verifier).await?;
        }
        for kill in &self.kills {
            writing.add_lone_kill(&kill.hill, kill.viewer.owner, &kill.starts).await?;
            for &member in &kill.members {
                writing.ask_to_leave(member, &Reason::Killed).await?;
            }
        }
        Ok(())
    }
}

impl Envelope {
    /// `None` if the message must not be answered.
    fn reply(&self, text: String, challenge: Option<Uuid>) -> Option<Letter> {
        self.thread.clone().map(|thread| Letter { thread: Some(thread), text, challenge })
    }
}
