//! Hashing passwords.

use argon2::{Argon2, PasswordHasher, PasswordVerifier};
use itertools::Itertools;
use tokio::sync::Semaphore;

use super::guesses::{Guess, Guesses};
use crate::service::error::{Error, Result};
use corehill_core::redcode::Password;

const MAX_PASSWORD_BYTES: usize = 1024;

/// Each hash takes 19 MiB.
static HASHES_AT_ONCE: Semaphore = Semaphore::const_new(2);

async fn with_argon2<T: Send + 'static>(
    password: &Password,
    work: impl FnOnce(Argon2, &str) -> T + Send + 'static,
) -> Result<T> {
    if password.expose().len() > MAX_PASSWORD_BYTES {
        return Err(Error::TooLarge {
            what: "A password",
            limit: MAX_PASSWORD_BYTES,
        });
    }
    if password.is_garbled() {
        return Err(Error::Invalid(
            "The password has bytes that are not UTF-8. Send it as UTF-8.".into(),
        ));
    }
    let permit = HASHES_AT_ONCE.acquire().await;
    let password = password.clone();
    let work = move || {
        // The work goes on if the client hangs up, so the permit has to go with it.
        let _permit = permit;
        work(Argon2::default(), password.expose())
    };
    Ok(tokio::task::spawn_blocking(work).await?)
}

/// Phones and mail programs curl the quotes that are typed, and their users cannot see it.
fn with_straight_quotes(password: &str) -> String {
    password.replace(['‘', '’'], "'").replace(['“', '”'], "\"")
}

/// Stored data may hold the hash of a password with its quotes curled, so those spellings are tried too.
fn spellings(password: &str) -> impl Iterator<Item = String> {
    let straight = with_straight_quotes(password);
    let curled = straight.replace('\'', "’");
    [straight, password.to_owned(), curled].into_iter().unique()
}

/// What is stored in place of a password.
pub async fn hash_password(password: &Password) -> Result<String> {
    let hash = |argon2: Argon2, password: &str| {
        argon2
            .hash_password(with_straight_quotes(password).as_bytes())
            .map(|hash| hash.to_string())
    };
    let hash = with_argon2(password, hash).await?;
    hash.map_err(|error| Error::Unavailable(anyhow::anyhow!("hashing failed: {error}")))
}

/// Whether a guess is right. It is counted beside the hashing, so that a client that hangs up changes nothing.
pub async fn verify(password: &Password, guess: Guess, guesses: Guesses) -> Result<bool> {
    let verify = move |argon2: Argon2, password: &str| {
        guesses.count(&guess)?;
        let matches = |hash: &str| {
            spellings(password).any(|text| argon2.verify_password(text.as_bytes(), hash).is_ok())
        };
        let is_right = guess.password_hash.as_deref().is_some_and(matches);
        if is_right {
            guesses.take_back(&guess);
        }
        Ok(is_right)
    };
    with_argon2(password, verify).await?
}
