//! Checking that a password is an author's.

use std::sync::Arc;

use corehill_core::hill::AuthorId;
use corehill_core::redcode::Password;

use super::guesses::{Guess, Guesses};
use super::passwords;
use super::viewer::{Proof, Viewer};
use crate::service::error::{Error, Result};
use crate::service::limits::{Sender, SharedLimit};
use crate::store::{self, Author, Store};

const MAX_WAITING: usize = 512;
const MAX_WAITING_PER_SENDER: usize = 32;

/// Checks passwords for the whole server, and bounds the guessing.
pub(super) struct PasswordChecker {
    store: Store,
    guesses: Guesses,
    /// The passwords that wait to be checked.
    waiting: SharedLimit,
}

impl PasswordChecker {
    pub fn new(store: &Store) -> Self {
        Self {
            store: store.clone(),
            guesses: Guesses::default(),
            waiting: SharedLimit::new(MAX_WAITING, MAX_WAITING_PER_SENDER),
        }
    }

    async fn is_password_of(
        &self,
        author: &Author,
        password: &Password,
        sender: &Sender,
    ) -> Result<bool> {
        let Some(_permit) = self.waiting.take(sender, 1) else {
            return Err(Error::TooOften {
                reason: "Too many passwords are being checked.".into(),
                seconds: 1,
            });
        };
        let address = sender.address_digest(self.store.digest_key());
        let is_known = self.store.is_known_address(author.id, &address).await?;
        let guess = Guess {
            sender: sender.clone(),
            is_known,
            author: author.id,
            password_hash: author.password_hash.clone(),
        };
        let is_right = passwords::verify(password, guess, self.guesses.clone()).await?;
        if is_right && !is_known {
            // A full disk must not keep an author from reading.
            if let Err(error) = self.remember_address(author.id, &address).await {
                tracing::warn!(%error, "an author's address could not be stored");
            }
        }
        Ok(is_right)
    }

    async fn remember_address(&self, author: AuthorId, address: &str) -> store::Result<()> {
        let mut transaction = self.store.begin().await?;
        transaction.add_known_address(author, address).await?;
        transaction.commit().await
    }
}

/// Checks the passwords of one request. A mail may hold many: each is checked once, and none after a wrong one.
pub struct PasswordChecks {
    checker: Arc<PasswordChecker>,
    sender: Sender,
    right: Vec<(Password, Viewer)>,
    wrong: Option<(Password, AuthorId)>,
}

impl PasswordChecks {
    pub(super) fn new(checker: &Arc<PasswordChecker>, sender: &Sender) -> Self {
        Self {
            checker: checker.clone(),
            sender: sender.clone(),
            right: Vec::new(),
            wrong: None,
        }
    }

    pub async fn check_by_name(&mut self, name: &str, password: &Password) -> Result<Viewer> {
        let Some(author) = self.checker.store.author(name).await? else {
            let message =
                "Nobody has that name yet. Submit a warrior with it and a password to claim it.";
            return Err(Error::Unauthorized(message.into()));
        };
        self.check(author, password).await
    }

    pub async fn check(&mut self, author: Author, password: &Password) -> Result<Viewer> {
        for (known, viewer) in &self.right {
            if known == password && viewer.author() == author.id {
                return Ok(viewer.clone());
            }
        }
        if let Some((wrong, wrong_author)) = &self.wrong {
            if wrong == password && *wrong_author == author.id {
                return Err(Error::wrong_password(&author.name));
            }
            let message = "Another password in the message is wrong, so this one was not tried.";
            return Err(Error::Unauthorized(message.into()));
        }
        if !self
            .checker
            .is_password_of(&author, password, &self.sender)
            .await?
        {
            self.wrong = Some((password.clone(), author.id));
            return Err(Error::wrong_password(&author.name));
        }
        let proof = Proof::Password {
            hash: author.password_hash.clone(),
        };
        let viewer = Viewer::new(author, proof)?;
        self.right.push((password.clone(), viewer.clone()));
        Ok(viewer)
    }
}
