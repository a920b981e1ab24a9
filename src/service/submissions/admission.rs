//! The checks that must hold at the moment when a warrior is queued.

use corehill_core::hill::{AuthorId, WarriorNumber};

use super::prepare::{Authorship, Prepared};
use crate::config::LimitsConfig;
use crate::service::error::{Error, Result};
use crate::service::limits::Sender;
use crate::store::Transaction;
use crate::store::secrets::DigestKey;

/// Mail addresses cost nothing, so all the unconfirmed ones count as this one sender.
const UNCONFIRMED_MAIL: &str = "unconfirmed";

pub struct Admission {
    digest_key: DigestKey,
    max_queued: u32,
    max_queued_per_sender: u32,
}

impl Admission {
    pub(super) fn new(digest_key: &DigestKey, limits: &LimitsConfig) -> Self {
        Self {
            digest_key: digest_key.clone(),
            max_queued: limits.queued,
            max_queued_per_sender: limits.queued_per_sender,
        }
    }

    /// Queues a warrior if there is room, and if its author still has the right.
    ///
    /// `queued_with_it` are the warriors of the same message that are queued already. They do not count against the
    /// sender, so that a message is taken whole.
    pub async fn admit(
        &self,
        transaction: &mut Transaction,
        prepared: &mut Prepared,
        sender: &Sender,
        queued_with_it: u32,
    ) -> Result<WarriorNumber> {
        let sender_in_queue =
            self.digest_key
                .digest(&["queue", &sender.address(), &sender.evidence().allowance()]);
        let limit = self.max_queued_per_sender;
        if transaction.count_queued_by(&sender_in_queue).await?
            >= limit.saturating_add(queued_with_it)
        {
            return Err(Error::TooOften {
                reason: format!("You have {limit} challenges waiting already."),
                seconds: 5,
            });
        }
        if transaction.count_queued().await? >= self.max_queued {
            return Err(Error::TooOften {
                reason: "The queue is full.".into(),
                seconds: 60,
            });
        }
        prepared.challenge.owner = self.confirm_owner(transaction, prepared, sender).await?;
        prepared.challenge.sender = Some(sender_in_queue);
        let challenge = &prepared.challenge;
        let number = transaction.enqueue(challenge).await?;
        if !challenge.is_test {
            let sender = self.sender_of_push_offs(transaction, sender).await?;
            transaction
                .add_recent_entry(number, &challenge.hill, &sender)
                .await?;
        }
        Ok(number)
    }

    /// Registers the name if the submission claims it.
    async fn confirm_owner(
        &self,
        transaction: &mut Transaction,
        prepared: &Prepared,
        sender: &Sender,
    ) -> Result<Option<AuthorId>> {
        let claim = match &prepared.authorship {
            Authorship::Proved(viewer) => {
                viewer.confirm(transaction).await?;
                return Ok(Some(viewer.author()));
            }
            Authorship::Claimed { password_hash, .. } => Some(password_hash),
            Authorship::Unproved => None,
        };
        let name = &prepared.challenge.warrior.author;
        match (transaction.author(name).await?, claim) {
            (None, None) => Ok(None),
            (None, Some(password_hash)) => {
                let author = transaction.add_author(name, Some(password_hash)).await?;
                transaction
                    .add_known_address(author.id, &sender.address_digest(&self.digest_key))
                    .await?;
                Ok(Some(author.id))
            }
            (Some(author), _) if author.is_banned => Err(Error::banned(&author.name)),
            // An earlier warrior of the same message has made the same claim.
            (Some(author), Some(_)) if author.password_hash.as_ref() == claim => {
                Ok(Some(author.id))
            }
            (Some(author), _) => {
                let advice = "Give its password, or use another name in the ;author line.";
                Err(Error::Forbidden(format!(
                    "The name {} has been claimed. {advice}",
                    author.name
                )))
            }
        }
    }

    /// The sender whose daily limit on push-offs an entry counts against.
    async fn sender_of_push_offs(
        &self,
        transaction: &mut Transaction,
        sender: &Sender,
    ) -> Result<String> {
        match sender {
            Sender::Mail(address, _) if !transaction.is_address_confirmed(address).await? => {
                Ok(UNCONFIRMED_MAIL.to_owned())
            }
            _ => Ok(sender.address_digest(&self.digest_key)),
        }
    }
}
