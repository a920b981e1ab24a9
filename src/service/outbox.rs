//! Who is told what by mail, and the letters that wait to go.

use std::time::Duration;

use itertools::Itertools;

use super::Service;
use super::error::{Error, Result};
use crate::hill::Verdict;
use crate::redcode::Interest;
use crate::store::{self, Follower, Letter, Outgoing, Recipient, Time, Writing};

const FIRST_RETRY: Duration = Duration::from_secs(5);
const LONGEST_RETRY: Duration = Duration::from_secs(3600);
/// As long as mail servers try.
const GIVE_UP: Duration = Duration::from_secs(5 * 24 * 3600);

/// Who is to hear of a verdict, each once. Strangers' challenges bring notices, so those have an allowance of their
/// own, and cannot crowd out a reply or the news that a warrior has gone.
fn notified(followers: Vec<Follower>, verdict: &Verdict) -> impl Iterator<Item = Recipient> {
    let has_gone =
        |follower: &Follower| verdict.departures.iter().any(|departure| departure.warrior.id == follower.warrior);
    let wants_it = |follower: &Follower| match follower.interest {
        Interest::Quiet => false,
        Interest::Normal => verdict.entered(),
        Interest::Verbose => true,
    };
    let (gone, staying): (Vec<Follower>, Vec<Follower>) = followers.into_iter().partition(has_gone);
    let gone = gone.into_iter().map(|follower| follower.recipient);
    let staying = staying.into_iter().filter(wants_it);
    let staying = staying.map(|follower| Recipient { allowance: "notices".into(), ..follower.recipient });
    gone.chain(staying).unique_by(|recipient| recipient.address.to_lowercase())
}

impl Service {
    pub(super) async fn post(
        &self,
        writing: &mut Writing,
        recipient: &Recipient,
        letter: &Letter,
    ) -> store::Result<()> {
        if !writing.post(recipient, letter, self.limits.mails_per_hour).await? {
            tracing::warn!("a mail was dropped, since its address has had its share for the hour");
        }
        Ok(())
    }

    /// Posts the reply that waits for a challenge, and the notices of `news`, a verdict that changed the hill's history.
    pub(super) async fn announce(
        &self,
        writing: &mut Writing,
        hill: &str,
        number: i64,
        news: Option<(uuid::Uuid, &Verdict)>,
    ) -> store::Result<()> {
        let reply = writing.awaited_reply(number).await?;
        if let Some((recipient, letter)) = &reply {
            self.post(writing, recipient, letter).await?;
        }
        if let Some((challenge, verdict)) = news {
            let followers = writing.followers(hill, number).await?;
            let has_the_reply =
                |address: &str| reply.as_ref().is_some_and(|(own, _)| own.address.eq_ignore_ascii_case(address));
            let notice = Letter { challenge: Some(challenge), ..Letter::default() };
            for recipient in notified(followers, verdict).filter(|recipient| !has_the_reply(&recipient.address)) {
                self.post(writing, &recipient, &notice).await?;
            }
        }
        writing.drop_followers_of_the_gone(hill).await
    }

    /// Whether the address that was sent this token gets notices.
    pub async fn has_notices(&self, token: &str) -> Result<bool> {
        self.store.is_confirmed(token).await?.ok_or(Error::NotFound("link"))
    }

    pub async fn set_notices(&self, token: &str, are_wanted: bool) -> Result<()> {
        self.has_notices(token).await?;
        let mut writing = self.store.write().await?;
        writing.set_confirmed(token, are_wanted).await?;
        Ok(writing.commit().await?)
    }

    pub async fn waiting_letters(&self) -> Result<u32> {
        Ok(self.store.waiting_letters().await?)
    }

    pub async fn due_letter(&self) -> Result<Option<Outgoing>> {
        Ok(self.store.due_letter().await?)
    }

    /// A restart may well have mended what held them up.
    pub async fn hasten_letters(&self) -> Result<()> {
        let mut writing = self.store.write().await?;
        writing.hasten_letters().await?;
        Ok(writing.commit().await?)
    }

    /// Closes a letter, unless it is to be tried again and has time left for that.
    pub async fn settle_letter(&self, outgoing: &Outgoing, try_again: bool) -> Result<()> {
        let mut writing = self.store.write().await?;
        if try_again && outgoing.made_at.plus(GIVE_UP) > Time::now() {
            let delay = LONGEST_RETRY.min(FIRST_RETRY * 2_u32.pow(outgoing.tries.min(16)));
            writing.postpone_letter(outgoing.number, Time::now().plus(delay)).await?;
        } else {
            if try_again {
                tracing::error!(letter = %outgoing.id, "a mail is given up, after five days of trying");
            }
            writing.close_letter(outgoing.number).await?;
        }
        Ok(writing.commit().await?)
    }
}
