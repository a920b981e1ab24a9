//! What an author can do with a name and a password.

use std::time::Duration;

use uuid::Uuid;

use super::error::{Error, Result};
use super::sender::Sender;
use super::submission::label;
use super::viewer::Viewer;
use super::{Service, passwords};
use crate::hill::Reason;
use crate::redcode::Password;
use crate::store::secrets::{digest, new_secret};
use crate::store::{StoredWarrior, Time, Token};

pub const SESSION_LIFE: Duration = Duration::from_secs(30 * 24 * 3600);
const MAX_TOKENS: usize = 20;

impl Service {
    /// Gives the secret of a new session.
    pub async fn sign_in(&self, name: &str, password: &Password, sender: &Sender) -> Result<String> {
        self.limits.account_changes.spend(sender)?;
        let viewer = self.authenticate(name, password, sender).await?;
        let secret = new_secret();
        let mut writing = self.write_as(&viewer).await?;
        writing.add_session(viewer.owner, &digest(&secret), Time::now().plus(SESSION_LIFE)).await?;
        writing.commit().await?;
        Ok(secret)
    }

    pub async fn sign_out(&self, secret: &str) -> Result<()> {
        if self.store.bearer(&digest(secret)).await?.is_some() {
            let mut writing = self.store.write().await?;
            writing.end_session(&digest(secret)).await?;
            writing.commit().await?;
        }
        Ok(())
    }

    /// Ends all the author's sessions, and revokes their tokens.
    pub async fn change_password(&self, name: &str, old: &Password, new: &Password, sender: &Sender) -> Result<()> {
        self.limits.account_changes.spend(sender)?;
        let viewer = self.authenticate(name, old, sender).await?;
        let verifier = passwords::verifier(new).await?;
        let mut writing = self.write_as(&viewer).await?;
        writing.set_verifier(viewer.owner, &verifier).await?;
        Ok(writing.commit().await?)
    }

    pub async fn tokens(&self, viewer: &Viewer) -> Result<Vec<Token>> {
        Ok(self.store.tokens(viewer.owner).await?)
    }

    /// Gives the token and its secret, which is not kept. The same form, sent twice in one session, gives the same.
    pub async fn make_token(&self, viewer: &Viewer, purpose: &str, form_id: Option<Uuid>) -> Result<(Token, String)> {
        if viewer.is_by_token() {
            return Err(Error::Forbidden("A token cannot make another. Use the password.".into()));
        }
        let purpose = label("label", purpose)?;
        let secret = match viewer.session_key().zip(form_id) {
            Some((key, form_id)) => key.digest(&["token", &form_id.to_string(), &purpose]),
            None => new_secret(),
        };
        let mut writing = self.write_as(viewer).await?;
        if let Some(token) = writing.token(&digest(&secret)).await? {
            return Ok((token, secret));
        }
        if self.store.tokens(viewer.owner).await?.len() >= MAX_TOKENS {
            return Err(Error::Invalid(format!("An author may have {MAX_TOKENS} tokens. Revoke one first.")));
        }
        let token = writing.add_token(viewer.owner, &digest(&secret), &purpose).await?;
        writing.commit().await?;
        Ok((token, secret))
    }

    pub async fn revoke_token(&self, viewer: &Viewer, id: Uuid) -> Result<()> {
        let mut writing = self.write_as(viewer).await?;
        writing.revoke_token(viewer.owner, id).await?.then_some(()).ok_or(Error::NotFound("token"))?;
        Ok(writing.commit().await?)
    }

    pub async fn set_public(&self, viewer: &Viewer, id: Uuid, is_public: bool) -> Result<()> {
        let _one_at_a_time = self.publishing.lock().await;
        let warrior = self.own_warrior(viewer, id).await?;
        let index = |is_public| self.home(&warrior.hill).inspect(|ring| ring.shelf.set_public(id, is_public));
        let mut writing = self.write_as(viewer).await?;
        // The index hides a source before the store does, and shows it only after.
        index(is_public && warrior.is_public);
        writing.set_public(warrior.entrant.number, is_public).await?;
        writing.commit().await?;
        index(is_public);
        Ok(())
    }

    /// The warrior goes as soon as its hill's referee is between challenges.
    pub async fn retire(&self, viewer: &Viewer, id: Uuid) -> Result<()> {
        let warrior = self.own_warrior(viewer, id).await?;
        let mut writing = self.write_as(viewer).await?;
        if !writing.ask_to_leave(warrior.entrant.number, &Reason::Retired).await? {
            return Err(Error::Invalid("That warrior is not on a hill.".into()));
        }
        writing.commit().await?;
        self.wake(&warrior.hill);
        Ok(())
    }

    async fn own_warrior(&self, viewer: &Viewer, id: Uuid) -> Result<StoredWarrior> {
        let warrior = self.warrior(id).await?;
        if !Viewer::owns(Some(viewer), &warrior.entrant) {
            return Err(Error::Forbidden("That warrior is not yours.".into()));
        }
        Ok(warrior)
    }
}
