//! Names, passwords, sessions and API tokens.

mod guesses;
mod password_checks;
mod passwords;
mod viewer;

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use corehill_core::redcode::Password;
use password_checks::PasswordChecker;
pub use password_checks::PasswordChecks;
pub use passwords::hash_password;
use uuid::Uuid;
use viewer::Proof;
pub use viewer::Viewer;

use super::error::{Error, Result};
use super::limits::{HourlyLimit, Sender};
use super::text::shown_name;
use crate::store::secrets::{DigestKey, digest, new_secret};
use crate::store::{ApiToken, Store, Time, TokenKind};

pub const SESSION_LIFE: Duration = Duration::from_secs(30 * 24 * 3600);
const MAX_API_TOKENS: usize = 20;
const SIGN_INS_PER_HOUR: NonZeroU32 = NonZeroU32::new(120).unwrap();

pub struct Accounts {
    store: Store,
    passwords: Arc<PasswordChecker>,
    sign_ins: HourlyLimit,
}

impl Accounts {
    pub(super) fn new(store: &Store) -> Self {
        Self {
            store: store.clone(),
            passwords: Arc::new(PasswordChecker::new(store)),
            sign_ins: HourlyLimit::new("sign-ins and changes of password", SIGN_INS_PER_HOUR),
        }
    }

    /// For the passwords of one request.
    pub(super) fn password_checks(&self, sender: &Sender) -> PasswordChecks {
        PasswordChecks::new(&self.passwords, sender)
    }

    /// A command by mail that needs a password counts as a sign-in too.
    pub(super) fn count_sign_in(&self, sender: &Sender) -> Result<()> {
        self.sign_ins.spend(sender)
    }

    pub async fn viewer_by_password(
        &self,
        name: &str,
        password: &Password,
        sender: &Sender,
    ) -> Result<Viewer> {
        self.password_checks(sender)
            .check_by_name(name, password)
            .await
    }

    /// The secret is that of a session or an API token.
    pub async fn viewer_by_secret(&self, secret: &str) -> Result<Viewer> {
        let (author, kind) = self
            .store
            .token_holder(&digest(secret))
            .await?
            .ok_or_else(Error::unknown_token)?;
        let secret = secret.to_owned();
        let proof = match kind {
            TokenKind::Session => Proof::Session { secret },
            TokenKind::Api => Proof::ApiToken { secret },
        };
        Viewer::new(author, proof)
    }

    /// Gives the secret of a new session.
    pub async fn sign_in(
        &self,
        name: &str,
        password: &Password,
        sender: &Sender,
    ) -> Result<String> {
        self.count_sign_in(sender)?;
        let viewer = self.viewer_by_password(name, password, sender).await?;
        let secret = new_secret();
        let mut transaction = viewer.begin_change(&self.store).await?;
        transaction
            .add_session(
                viewer.author(),
                &digest(&secret),
                Time::now().plus(SESSION_LIFE),
            )
            .await?;
        transaction.commit().await?;
        Ok(secret)
    }

    pub async fn sign_out(&self, secret: &str) -> Result<()> {
        let digest = digest(secret);
        // A stranger's made-up cookie must not cost a write.
        if self.store.token_holder(&digest).await?.is_some() {
            let mut transaction = self.store.begin().await?;
            transaction.end_session(&digest).await?;
            transaction.commit().await?;
        }
        Ok(())
    }

    /// Also ends all the author's sessions, and revokes their tokens.
    pub async fn change_password(
        &self,
        name: &str,
        old: &Password,
        new: &Password,
        sender: &Sender,
    ) -> Result<()> {
        self.count_sign_in(sender)?;
        let viewer = self.viewer_by_password(name, old, sender).await?;
        let hash = hash_password(new).await?;
        let mut transaction = viewer.begin_change(&self.store).await?;
        transaction
            .set_password_hash(viewer.author(), &hash)
            .await?;
        Ok(transaction.commit().await?)
    }

    pub async fn tokens(&self, viewer: &Viewer) -> Result<Vec<ApiToken>> {
        Ok(self.store.api_tokens(viewer.author()).await?)
    }

    /// Gives the token and its secret, which is not kept. One form that is sent twice in one session makes one token.
    pub async fn make_token(
        &self,
        viewer: &Viewer,
        label: &str,
        form_id: Option<Uuid>,
    ) -> Result<(ApiToken, String)> {
        if let Proof::ApiToken { .. } = viewer.proof {
            return Err(Error::Forbidden(
                "A token cannot make another. Use the password.".into(),
            ));
        }
        let label = shown_name("label", label)?;
        let secret = match (&viewer.proof, form_id) {
            // The session's secret is not stored, so nobody who reads the database can work this out.
            (Proof::Session { secret }, Some(form_id)) => {
                DigestKey::new(secret.as_bytes()).digest(&["token", &form_id.to_string(), &label])
            }
            _ => new_secret(),
        };
        let mut transaction = viewer.begin_change(&self.store).await?;
        if let Some(token) = transaction.api_token(&digest(&secret)).await? {
            return Ok((token, secret));
        }
        if self.tokens(viewer).await?.len() >= MAX_API_TOKENS {
            return Err(Error::Invalid(format!(
                "An author may have {MAX_API_TOKENS} tokens. Revoke one first."
            )));
        }
        let token = transaction
            .add_api_token(viewer.author(), &digest(&secret), &label)
            .await?;
        transaction.commit().await?;
        Ok((token, secret))
    }

    pub async fn revoke_token(&self, viewer: &Viewer, id: Uuid) -> Result<()> {
        let mut transaction = viewer.begin_change(&self.store).await?;
        if !transaction.revoke_api_token(viewer.author(), id).await? {
            return Err(Error::NotFound("token"));
        }
        Ok(transaction.commit().await?)
    }
}
