//! Acting on a message: all that it asks for is stored at once, and only once.

use std::sync::Arc;

use corehill_core::hill::{Reason, WarriorNumber, WarriorRef};
use corehill_core::redcode::{Diagnostics, NoticeLevel, Password};
use uuid::Uuid;

use super::outbox::Outbox;
use crate::service::accounts::{Accounts, PasswordChecks, Viewer, hash_password};
use crate::service::error::{Error, Result};
use crate::service::hills::Hills;
use crate::service::limits::{Evidence, Sender};
use crate::service::signals::Signals;
use crate::service::submissions::{Prepared, Submission, Submissions, kill_prefixes};
use crate::store::secrets::new_secret;
use crate::store::{Letter, Recipient, Store, Thread, Transaction};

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

impl Envelope {
    /// `None` if the message must not be answered.
    fn reply(&self, text: String, challenge: Option<Uuid>) -> Option<Letter> {
        let thread = self.thread.clone()?;
        Some(Letter {
            thread: Some(thread),
            text,
            challenge,
        })
    }
}

pub struct Inbox {
    pub(super) store: Store,
    pub(super) accounts: Arc<Accounts>,
    pub(super) hills: Arc<Hills>,
    pub(super) submissions: Arc<Submissions>,
    pub(super) outbox: Outbox,
    pub(super) signals: Arc<Signals>,
}

impl Inbox {
    /// `None` if the message has been here before.
    pub async fn begin_delivery(&self, envelope: Envelope) -> Result<Option<Delivery<'_>>> {
        if let Some(token) = &envelope.token
            && let Some(earlier_message) = self.store.received(token.as_bytes()).await?
            && earlier_message != envelope.digest
        {
            return Err(Error::Unauthorized(
                "That token has been used for another message.".into(),
            ));
        }
        if self.store.received(&envelope.digest).await?.is_some() {
            return Ok(None);
        }
        let own_token = self.store.address_token(&envelope.address).await?;
        let quotes_own_link =
            own_token.is_some_and(|token| envelope.quoted_tokens.contains(&token));
        let evidence = if quotes_own_link {
            Evidence::Link
        } else {
            Evidence::None
        };
        let sender = Sender::Mail(envelope.address.to_lowercase(), evidence);
        Ok(Some(Delivery {
            inbox: self,
            envelope,
            password_checks: self.accounts.password_checks(&sender),
            sender,
            reply_evidence: evidence,
            entries: Vec::new(),
            password_changes: Vec::new(),
            kills: Vec::new(),
        }))
    }
}

/// What a message asks for. Nothing is changed until [`Delivery::commit`].
pub struct Delivery<'a> {
    inbox: &'a Inbox,
    envelope: Envelope,
    sender: Sender,
    /// Picks the allowance that replies count against.
    reply_evidence: Evidence,
    password_checks: PasswordChecks,
    entries: Vec<PendingEntry>,
    password_changes: Vec<PendingPasswordChange>,
    kills: Vec<PendingKill>,
}

struct PendingEntry {
    prepared: Prepared,
    notice_level: NoticeLevel,
    /// It goes into the reply that brings the verdict.
    reply_text: String,
}

struct PendingPasswordChange {
    viewer: Viewer,
    password_hash: String,
}

/// `;kill` lines with no warrior to take the place of those that they kill.
struct PendingKill {
    viewer: Viewer,
    hill: String,
    prefixes: Vec<String>,
    members: Vec<WarriorNumber>,
}

impl Delivery<'_> {
    /// Whose allowances the message uses.
    pub fn sender(&self) -> &Sender {
        &self.sender
    }

    /// If the password is right, the message uses that author's allowances at its address, which no forger can use up.
    /// If it is wrong, whatever needs the password will say so.
    pub async fn identify(&mut self, name: &str, password: &Password) -> Result<()> {
        let viewer = match self.password_checks.check_by_name(name, password).await {
            Ok(viewer) => viewer,
            Err(error @ Error::Unavailable(_)) => return Err(error),
            Err(_) => return Ok(()),
        };
        let store = &self.inbox.store;
        let address = self.sender.address_digest(store.digest_key());
        let first_authors = store
            .first_authors_at(&address, AUTHORS_PER_ADDRESS)
            .await?;
        if let Sender::Mail(_, evidence @ Evidence::None) = &mut self.sender {
            *evidence = Evidence::Password(viewer.author());
            if first_authors.contains(&viewer.author()) {
                self.reply_evidence = *evidence;
            }
        }
        Ok(())
    }

    /// `word_warnings` turns the warrior's warnings into text for the reply that brings its verdict.
    pub async fn enter(
        &mut self,
        submission: Submission,
        notice_level: NoticeLevel,
        word_warnings: impl FnOnce(&Diagnostics) -> String,
    ) -> Result<()> {
        let submissions = &self.inbox.submissions;
        let mut prepared = submissions
            .prepare_with_author(submission, &self.sender, &mut self.password_checks)
            .await?;
        for earlier in &self.entries {
            prepared.share_claim_of(&earlier.prepared);
        }
        let reply_text = word_warnings(&prepared.challenge.warnings);
        self.entries.push(PendingEntry {
            prepared,
            notice_level,
            reply_text,
        });
        Ok(())
    }

    pub async fn authenticate(&mut self, name: &str, password: &Password) -> Result<Viewer> {
        self.inbox.accounts.count_sign_in(&self.sender)?;
        self.password_checks.check_by_name(name, password).await
    }

    pub async fn change_password(&mut self, viewer: &Viewer, new: &Password) -> Result<()> {
        let password_hash = hash_password(new).await?;
        self.password_changes.push(PendingPasswordChange {
            viewer: viewer.clone(),
            password_hash,
        });
        Ok(())
    }

    /// For `;kill` lines that come with no warrior. Gives the members that are to go.
    pub async fn kill(
        &mut self,
        viewer: &Viewer,
        hill: Option<&str>,
        values: &[String],
    ) -> Result<Vec<WarriorRef>> {
        let served = self.inbox.hills.for_source(hill)?;
        let snapshot = served.snapshot().await;
        let prefixes = kill_prefixes(values.iter())?;
        let mut members = Vec::new();
        let mut killed = Vec::new();
        for entrant in snapshot
            .hill
            .named_by_kills(Some(viewer.author()), &prefixes)
        {
            members.push(entrant.number);
            killed.push(entrant.warrior.clone());
        }
        self.kills.push(PendingKill {
            viewer: viewer.clone(),
            hill: served.key.clone(),
            prefixes,
            members,
        });
        Ok(killed)
    }

    /// Takes back each `;kill` that stands outside a warrior's own source.
    pub fn withhold_kills(&mut self) {
        self.kills.clear();
        for entry in &mut self.entries {
            entry.prepared.withhold_added_kills();
        }
    }

    /// `word_reply` is told of each entry that could not be queued after all. If there is any, kills are
    /// [withheld](Self::withhold_kills). It gives the text to send at once, if any.
    pub async fn commit(
        mut self,
        word_reply: impl FnOnce(Vec<(WarriorRef, Error)>) -> Option<String>,
    ) -> Result<()> {
        let inbox = self.inbox;
        let mut transaction = inbox.store.begin().await?;
        let mut refused = self.admit_entries(&mut transaction).await?;
        if !refused.is_empty() {
            // The other entries have been queued with their kills, so start again.
            drop(transaction);
            self.withhold_kills();
            transaction = inbox.store.begin().await?;
            refused.extend(self.admit_entries(&mut transaction).await?);
        }
        if !self.mark_as_received(&mut transaction).await? {
            return Ok(());
        }
        self.carry_out_commands(&mut transaction).await?;
        if let Some(text) = word_reply(refused)
            && let Some(letter) = self.envelope.reply(text, None)
        {
            transaction
                .add_address(&self.envelope.address, &new_secret())
                .await?;
            inbox
                .outbox
                .queue(&mut transaction, &self.recipient(), &letter)
                .await?;
        }
        transaction.commit().await?;
        for entry in &self.entries {
            inbox.hills.announce_work(&entry.prepared.challenge.hill);
        }
        for kill in &self.kills {
            inbox.hills.announce_work(&kill.hill);
        }
        inbox.signals.announce_change();
        Ok(())
    }

    /// Tells whether it is new. Another delivery of the same message may have been committed meanwhile.
    async fn mark_as_received(&self, transaction: &mut Transaction) -> Result<bool> {
        let digest = &self.envelope.digest;
        if let Some(token) = &self.envelope.token
            && !transaction.add_received(token.as_bytes(), digest).await?
        {
            return Ok(false);
        }
        Ok(transaction.add_received(digest, digest).await?)
    }

    fn recipient(&self) -> Recipient {
        Recipient {
            address: self.envelope.address.clone(),
            allowance: self.reply_evidence.allowance(),
        }
    }

    /// Gives the entries that are refused, and forgets them.
    async fn admit_entries(
        &mut self,
        transaction: &mut Transaction,
    ) -> Result<Vec<(WarriorRef, Error)>> {
        let admission = &self.inbox.submissions.admission;
        let recipient = self.recipient();
        let mut refused = Vec::new();
        let mut admitted = 0;
        for mut entry in std::mem::take(&mut self.entries) {
            let number = match admission
                .admit(transaction, &mut entry.prepared, &self.sender, admitted)
                .await
            {
                Ok(number) => number,
                Err(error @ Error::Unavailable(_)) => return Err(error),
                Err(error) => {
                    refused.push((entry.prepared.challenge.warrior.clone(), error));
                    continue;
                }
            };
            admitted += 1;
            let challenge = &entry.prepared.challenge;
            if let Some(reply) = self
                .envelope
                .reply(entry.reply_text.clone(), Some(challenge.id))
            {
                transaction
                    .add_address(&recipient.address, &new_secret())
                    .await?;
                transaction
                    .add_follower(
                        number,
                        &challenge.hill,
                        &recipient,
                        entry.notice_level,
                        &reply,
                    )
                    .await?;
            }
            self.entries.push(entry);
        }
        Ok(refused)
    }

    async fn carry_out_commands(&self, transaction: &mut Transaction) -> Result<()> {
        // All are confirmed first, since a new password ends the proof that the old one gave.
        for kill in &self.kills {
            confirm_or_retry(&kill.viewer, transaction).await?;
        }
        for change in &self.password_changes {
            confirm_or_retry(&change.viewer, transaction).await?;
        }
        for change in &self.password_changes {
            transaction
                .set_password_hash(change.viewer.author(), &change.password_hash)
                .await?;
        }
        for kill in &self.kills {
            transaction
                .add_lone_kill(&kill.hill, kill.viewer.author(), &kill.prefixes)
                .await?;
            for &member in &kill.members {
                transaction.ask_to_leave(member, &Reason::Killed).await?;
            }
        }
        Ok(())
    }
}

/// The reply already says that the command was carried out. So if the viewer has lost the right meanwhile, the whole
/// delivery fails. The mail server will try again, and that reply will be true.
async fn confirm_or_retry(viewer: &Viewer, transaction: &mut Transaction) -> Result<()> {
    let confirmed = viewer.confirm(transaction).await;
    confirmed.map_err(|error| {
        Error::Unavailable(anyhow::Error::new(error).context("rights changed during a mail"))
    })
}
