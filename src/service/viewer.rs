//! Proving who one is, and that the proof still holds when it is used.

use super::Service;
use super::error::{Error, Result};
use super::guesses::Guess;
use super::passwords;
use super::sender::Sender;
use crate::hill::{Entrant, Owner};
use crate::redcode::Password;
use crate::store::secrets::{DigestKey, digest};
use crate::store::{Author, StoredWarrior, Writing};

/// An author who has proved who they are. Only this module makes one.
#[derive(Clone)]
pub struct Viewer {
    pub name: String,
    pub(super) owner: Owner,
    proof: Proof,
}

#[derive(Clone)]
enum Proof {
    /// The password, when it had this hash.
    Password {
        verifier: Option<String>,
    },
    Session {
        secret: String,
    },
    Token {
        secret: String,
    },
}

impl Viewer {
    fn new(author: Author, proof: Proof) -> Result<Self> {
        if author.is_banned {
            return Err(Error::banned(&author.name));
        }
        Ok(Self { name: author.name, owner: author.owner, proof })
    }

    pub(super) fn owns(viewer: Option<&Self>, entrant: &Entrant) -> bool {
        viewer.is_some_and(|viewer| entrant.owner == Some(viewer.owner))
    }

    pub(super) fn may_read(viewer: Option<&Self>, warrior: &StoredWarrior) -> bool {
        warrior.is_public || Self::owns(viewer, &warrior.entrant)
    }

    pub(super) fn is_by_token(&self) -> bool {
        matches!(self.proof, Proof::Token { .. })
    }

    /// A key that lasts as long as the viewer's session, and is not stored.
    pub(super) fn session_key(&self) -> Option<DigestKey> {
        let Proof::Session { secret } = &self.proof else { return None };
        Some(DigestKey::new(secret.as_bytes()))
    }

    /// Fails if a ban, a new password or a revocation has come since the proof was given. Whatever changes something
    /// in the viewer's name calls this in the same transaction.
    pub(super) async fn confirm(&self, writing: &mut Writing) -> Result<()> {
        let author = writing.author_by_number(self.owner).await?;
        if author.is_banned {
            return Err(Error::banned(&author.name));
        }
        match &self.proof {
            Proof::Password { verifier } if *verifier != author.verifier => Err(Error::wrong_password(&author.name)),
            Proof::Session { secret } if !writing.has_token(&digest(secret)).await? => Err(Error::signed_out()),
            Proof::Token { secret } if !writing.has_token(&digest(secret)).await? => Err(Error::unknown_token()),
            _ => Ok(()),
        }
    }
}

/// Checks the passwords of one request. A mail may hold many: each is checked once, and none after a wrong one.
pub(super) struct PasswordChecks {
    sender: Sender,
    right: Vec<(Password, Viewer)>,
    wrong: Option<(Password, Owner)>,
}

impl PasswordChecks {
    pub fn new(sender: &Sender) -> Self {
        Self { sender: sender.clone(), right: Vec::new(), wrong: None }
    }

    pub async fn by_name(&mut self, service: &Service, name: &str, password: &Password) -> Result<Viewer> {
        let unclaimed = || {
            Error::Unauthorized("Nobody has that name yet. Submit a warrior with it and a password to claim it.".into())
        };
        let author = service.store.author(name).await?.ok_or_else(unclaimed)?;
        self.check(service, author, password).await
    }

    pub async fn check(&mut self, service: &Service, author: Author, password: &Password) -> Result<Viewer> {
        let is_this = |known: &Password, owner: Owner| known == password && owner == author.owner;
        if let Some((_, viewer)) = self.right.iter().find(|(known, viewer)| is_this(known, viewer.owner)) {
            return Ok(viewer.clone());
        }
        match &self.wrong {
            Some((known, owner)) if is_this(known, *owner) => return Err(Error::wrong_password(&author.name)),
            Some(_) => {
                let reason = "Another password in the message is wrong, so this one was not tried.";
                return Err(Error::Unauthorized(reason.into()));
            }
            None => {}
        }
        if !service.is_password_of(&author, password, &self.sender).await? {
            self.wrong = Some((password.clone(), author.owner));
            return Err(Error::wrong_password(&author.name));
        }
        let proof = Proof::Password { verifier: author.verifier.clone() };
        let viewer = Viewer::new(author, proof)?;
        self.right.push((password.clone(), viewer.clone()));
        Ok(viewer)
    }
}

impl Service {
    pub async fn authenticate(&self, name: &str, password: &Password, sender: &Sender) -> Result<Viewer> {
        PasswordChecks::new(sender).by_name(self, name, password).await
    }

    /// The author of a session or an API token.
    pub async fn recognise(&self, secret: &str) -> Result<Viewer> {
        let (author, is_session) = self.store.bearer(&digest(secret)).await?.ok_or_else(Error::unknown_token)?;
        let secret = secret.to_owned();
        Viewer::new(author, if is_session { Proof::Session { secret } } else { Proof::Token { secret } })
    }

    /// Starts a change in the viewer's name.
    pub(super) async fn write_as(&self, viewer: &Viewer) -> Result<Writing> {
        let mut writing = self.store.write().await?;
        viewer.confirm(&mut writing).await?;
        Ok(writing)
    }

    /// What is stored in place of a sender's address.
    pub(super) fn address_digest(&self, sender: &Sender) -> String {
        self.store.digest_key().of_address(&sender.address())
    }

    async fn is_password_of(&self, author: &Author, password: &Password, sender: &Sender) -> Result<bool> {
        let busy = || Error::TooOften { reason: "Too many passwords are being checked.".into(), seconds: 1 };
        let _place = self.limits.unchecked_passwords.take(sender, 1).ok_or_else(busy)?;
        let address = self.address_digest(sender);
        let is_known = self.store.is_known_address(author.owner, &address).await?;
        let guess = Guess { sender: sender.clone(), is_known, owner: author.owner, verifier: author.verifier.clone() };
        let is_right = passwords::verify(password, guess, self.limits.guesses.clone()).await?;
        if is_right && !is_known {
            // A full disk must not keep an author from reading.
            if let Err(error) = self.remember_address(author.owner, &address).await {
                tracing::warn!(%error, "an author's address could not be stored");
            }
        }
        Ok(is_right)
    }

    async fn remember_address(&self, owner: Owner, address: &str) -> crate::store::Result<()> {
        let mut writing = self.store.write().await?;
        writing.add_known_address(owner, address).await?;
        writing.commit().await
    }
}
