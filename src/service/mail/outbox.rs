//! Who is told what by mail, and the letters that wait to go.

use std::time::Duration;

use corehill_core::hill::{Verdict, WarriorNumber};
use corehill_core::redcode::NoticeLevel;
use itertools::Itertools;
use uuid::Uuid;

use crate::config::LimitsConfig;
use crate::service::error::{Error, Result};
use crate::store::{self, Follower, Letter, QueuedLetter, Recipient, Store, Time, Transaction};

const FIRST_RETRY: Duration = Duration::from_secs(5);
const LONGEST_RETRY: Duration = Duration::from_secs(3600);
/// As long as mail servers try.
const GIVE_UP_AFTER: Duration = Duration::from_secs(5 * 24 * 3600);
/// Strangers' challenges bring notices. So those have an allowance of their own, and cannot crowd out a reply, or the
/// news that a warrior has gone.
const NOTICES_ALLOWANCE: &str = "notices";

#[derive(Clone)]
pub struct Outbox {
    store: Store,
    mails_per_hour: u32,
}

impl Outbox {
    pub(super) fn new(store: &Store, limits: &LimitsConfig) -> Self {
        Self {
            store: store.clone(),
            mails_per_hour: limits.mails_per_hour,
        }
    }

    pub(super) async fn queue(
        &self,
        transaction: &mut Transaction,
        recipient: &Recipient,
        letter: &Letter,
    ) -> store::Result<()> {
        if !transaction
            .queue_letter(recipient, letter, self.mails_per_hour)
            .await?
        {
            tracing::warn!("a mail was dropped, since its address has had its share for the hour");
        }
        Ok(())
    }

    /// Queues the reply to whoever mailed a challenger, once its challenge has ended. Gives their address.
    pub(crate) async fn queue_reply(
        &self,
        transaction: &mut Transaction,
        challenger: WarriorNumber,
    ) -> store::Result<Option<String>> {
        let Some((recipient, letter)) = transaction.awaited_reply(challenger).await? else {
            return Ok(None);
        };
        self.queue(transaction, &recipient, &letter).await?;
        Ok(Some(recipient.address))
    }

    /// Queues that reply, and a notice to each follower of the hill who wants to hear of this verdict.
    pub(crate) async fn queue_reply_and_notices(
        &self,
        transaction: &mut Transaction,
        hill: &str,
        challenger: WarriorNumber,
        challenge: Uuid,
        verdict: &Verdict,
    ) -> store::Result<()> {
        let replied_to = self.queue_reply(transaction, challenger).await?;
        let followers = transaction.followers(hill, challenger).await?;
        let notice = Letter {
            challenge: Some(challenge),
            ..Letter::default()
        };
        for recipient in recipients_of_notices(followers, verdict) {
            let has_the_reply = replied_to
                .as_ref()
                .is_some_and(|own| own.eq_ignore_ascii_case(&recipient.address));
            if !has_the_reply {
                self.queue(transaction, &recipient, &notice).await?;
            }
        }
        Ok(())
    }

    /// Whether the address that was sent this token gets notices.
    pub async fn has_notices(&self, token: &str) -> Result<bool> {
        self.store
            .is_confirmed(token)
            .await?
            .ok_or(Error::NotFound("link"))
    }

    pub async fn set_notices(&self, token: &str, are_wanted: bool) -> Result<()> {
        // It fails for a token that is unknown.
        self.has_notices(token).await?;
        let mut transaction = self.store.begin().await?;
        transaction.set_confirmed(token, are_wanted).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn count_waiting(&self) -> Result<u32> {
        Ok(self.store.count_waiting_letters().await?)
    }

    pub async fn due_letter(&self) -> Result<Option<QueuedLetter>> {
        Ok(self.store.due_letter().await?)
    }

    /// For after a restart, which may well have mended what held them up.
    pub async fn make_all_due(&self) -> Result<()> {
        let mut transaction = self.store.begin().await?;
        transaction.make_all_letters_due().await?;
        Ok(transaction.commit().await?)
    }

    /// For a letter that has gone, or that never can.
    pub async fn close(&self, letter: &QueuedLetter) -> Result<()> {
        let mut transaction = self.store.begin().await?;
        transaction.close_letter(letter).await?;
        Ok(transaction.commit().await?)
    }

    /// Each wait is twice as long as the last. A letter that is too old is given up.
    pub async fn retry_later(&self, letter: &QueuedLetter) -> Result<()> {
        if letter.made_at.plus(GIVE_UP_AFTER) <= Time::now() {
            tracing::error!(letter = %letter.id, "a mail is given up, after five days of trying");
            return self.close(letter).await;
        }
        let delay = LONGEST_RETRY.min(FIRST_RETRY * 2_u32.pow(letter.tries.min(16)));
        let mut transaction = self.store.begin().await?;
        transaction
            .postpone_letter(letter, Time::now().plus(delay))
            .await?;
        Ok(transaction.commit().await?)
    }
}

/// Each address comes once.
fn recipients_of_notices(followers: Vec<Follower>, verdict: &Verdict) -> Vec<Recipient> {
    let mut lost_a_warrior = Vec::new();
    let mut others = Vec::new();
    for follower in followers {
        if verdict
            .departures
            .iter()
            .any(|departure| departure.warrior.id == follower.warrior)
        {
            lost_a_warrior.push(follower.recipient);
        } else if wants_notice(follower.notice_level, verdict) {
            others.push(Recipient {
                allowance: NOTICES_ALLOWANCE.into(),
                ..follower.recipient
            });
        }
    }
    lost_a_warrior
        .into_iter()
        .chain(others)
        .unique_by(|recipient| recipient.address.to_lowercase())
        .collect()
}

fn wants_notice(level: NoticeLevel, verdict: &Verdict) -> bool {
    match level {
        NoticeLevel::Quiet => false,
        NoticeLevel::Normal => verdict.entered(),
        NoticeLevel::Verbose => true,
    }
}
