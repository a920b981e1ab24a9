//! What an author can do with a name and a password.

use std::time::Duration;

use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::error::{Error, Result};
use super::limits::Sender;
use super::submission::label;
use super::{Service, passwords};
use crate::hill::{Entrant, Owner, Reason};
use crate::redcode::Password;
use crate::store::{Author, StoredWarrior, Time, Token};

pub const SESSION_LIFE: Duration = Duration::from_secs(30 * 24 * 3600);
const MAX_TOKENS: usize = 20;

/// An author who has proved who they are. Only this module makes one.
#[derive(Clone, Debug)]
pub struct Viewer {
    pub name: String,
    pub(super) owner: Owner,
    /// False for an API token, which may not make others.
    knew_password: bool,
}

impl Viewer {
    pub(super) fn owns(viewer: Option<&Self>, entrant: &Entrant) -> bool {
        viewer.is_some_and(|viewer| entrant.owner == Some(viewer.owner))
    }

    pub(super) fn may_read(viewer: Option<&Self>, warrior: &StoredWarrior) -> bool {
        warrior.is_public || Self::owns(viewer, &warrior.entrant)
    }

    fn admit(author: Author, knew_password: bool) -> Result<Self> {
        if author.is_banned {
            return Err(Error::banned(&author.name));
        }
        Ok(Self { name: author.name, owner: author.owner, knew_password })
    }
}

pub(super) fn digest(secret: &str) -> Vec<u8> {
    Sha256::digest(secret).to_vec()
}

/// 244 bits from the system's generator.
pub(super) fn new_secret() -> String {
    format!("{}{}", Uuid::new_v4().simple(), Uuid::new_v4().simple())
}

impl Service {
    pub async fn authenticate(&self, name: &str, password: &Password, sender: &Sender) -> Result<Viewer> {
        let unclaimed = || {
            Error::Unauthorized("Nobody has that name yet. Submit a warrior with it and a password to claim it.".into())
        };
        self.check_password(self.store.author(name).await?.ok_or_else(unclaimed)?, password, sender).await
    }

    pub(super) async fn check_password(&self, author: Author, password: &Password, sender: &Sender) -> Result<Viewer> {
        let busy = || Error::TooOften { reason: "Too many passwords are being checked.".into(), seconds: 1 };
        let _place = self.limits.unchecked_passwords.take(sender, 1).ok_or_else(busy)?;
        if !self.limits.guesses.verify(sender, author.owner, author.verifier.clone(), password).await? {
            return Err(Error::Unauthorized(format!("That is not the password of {}.", author.name)));
        }
        Viewer::admit(author, true)
    }

    /// The author of a session or an API token.
    pub async fn recognise(&self, secret: &str) -> Result<Viewer> {
        let unknown = || Error::Unauthorized("That token is unknown, or has been revoked.".into());
        let (author, is_session) = self.store.bearer(&digest(secret)).await?.ok_or_else(unknown)?;
        Viewer::admit(author, is_session)
    }

    /// Gives the secret of a new session.
    pub async fn sign_in(&self, name: &str, password: &Password, sender: &Sender) -> Result<String> {
        self.limits.account_changes.spend(sender)?;
        let (viewer, secret) = (self.authenticate(name, password, sender).await?, new_secret());
        let mut writing = self.store.write().await?;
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
        let mut writing = self.store.write().await?;
        writing.set_verifier(viewer.owner, &verifier).await?;
        Ok(writing.commit().await?)
    }

    pub async fn tokens(&self, viewer: &Viewer) -> Result<Vec<Token>> {
        Ok(self.store.tokens(viewer.owner).await?)
    }

    /// Gives the token and its secret, which is not kept.
    pub async fn make_token(&self, viewer: &Viewer, purpose: &str) -> Result<(Token, String)> {
        if !viewer.knew_password {
            return Err(Error::Forbidden("A token cannot make another. Use the password.".into()));
        }
        let (purpose, secret) = (label("label", purpose)?, new_secret());
        let mut writing = self.store.write().await?;
        if self.store.tokens(viewer.owner).await?.len() >= MAX_TOKENS {
            return Err(Error::Invalid(format!("An author may have {MAX_TOKENS} tokens. Revoke one first.")));
        }
        let token = writing.add_token(viewer.owner, &digest(&secret), &purpose).await?;
        writing.commit().await?;
        Ok((token, secret))
    }

    pub async fn revoke_token(&self, viewer: &Viewer, id: Uuid) -> Result<()> {
        let mut writing = self.store.write().await?;
        writing.revoke_token(viewer.owner, id).await?.then_some(()).ok_or(Error::NotFound("token"))?;
        Ok(writing.commit().await?)
    }

    pub async fn set_public(&self, viewer: &Viewer, id: Uuid, is_public: bool) -> Result<()> {
        let _one_at_a_time = self.publishing.lock().await;
        let warrior = self.own_warrior(viewer, id).await?;
        let index = |is_public| self.home(&warrior.hill).inspect(|ring| ring.shelf.set_public(id, is_public));
        // The index hides a source before the store does, and shows it only after.
        index(is_public && warrior.is_public);
        let mut writing = self.store.write().await?;
        writing.set_public(warrior.entrant.number, is_public).await?;
        writing.commit().await?;
        index(is_public);
        Ok(())
    }

    /// The warrior goes as soon as its hill's referee is between challenges.
    pub async fn retire(&self, viewer: &Viewer, id: Uuid) -> Result<()> {
        let warrior = self.own_warrior(viewer, id).await?;
        let mut writing = self.store.write().await?;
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
