//! An author who has proved who they are, and the check that the proof still holds when it is used.

use corehill_core::hill::{AuthorId, Entrant};

use crate::service::error::{Error, Result};
use crate::store::secrets::digest;
use crate::store::{Author, Store, StoredWarrior, Transaction};

/// Only the `accounts` module can make one.
#[derive(Clone)]
pub struct Viewer {
    pub name: String,
    author: AuthorId,
    pub(super) proof: Proof,
}

#[derive(Clone)]
pub(super) enum Proof {
    /// The password, at a time when it had this hash.
    Password {
        hash: Option<String>,
    },
    Session {
        secret: String,
    },
    ApiToken {
        secret: String,
    },
}

impl Viewer {
    pub(super) fn new(author: Author, proof: Proof) -> Result<Self> {
        if author.is_banned {
            return Err(Error::banned(&author.name));
        }
        Ok(Self {
            name: author.name,
            author: author.id,
            proof,
        })
    }

    pub(crate) fn author(&self) -> AuthorId {
        self.author
    }

    pub(crate) fn owns(viewer: Option<&Self>, entrant: &Entrant) -> bool {
        viewer.is_some_and(|viewer| entrant.owner == Some(viewer.author))
    }

    pub(crate) fn may_read(viewer: Option<&Self>, warrior: &StoredWarrior) -> bool {
        warrior.is_public || Self::owns(viewer, &warrior.entrant)
    }

    /// Starts a change in the viewer's name.
    pub(crate) async fn begin_change(&self, store: &Store) -> Result<Transaction> {
        let mut transaction = store.begin().await?;
        self.confirm(&mut transaction).await?;
        Ok(transaction)
    }

    /// Fails if a ban, a new password or a revocation has come since the proof was given. Whatever changes something
    /// in the viewer's name calls this in the same transaction.
    pub(crate) async fn confirm(&self, transaction: &mut Transaction) -> Result<()> {
        let author = transaction.author_by_id(self.author).await?;
        if author.is_banned {
            return Err(Error::banned(&author.name));
        }
        match &self.proof {
            Proof::Password { hash } if *hash != author.password_hash => {
                Err(Error::wrong_password(&author.name))
            }
            Proof::Session { secret } if !transaction.has_token(&digest(secret)).await? => {
                Err(Error::signed_out())
            }
            Proof::ApiToken { secret } if !transaction.has_token(&digest(secret)).await? => {
                Err(Error::unknown_token())
            }
            _ => Ok(()),
        }
    }
}
