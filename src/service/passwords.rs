//! Hashing passwords.

use argon2::{Argon2, PasswordHasher, PasswordVerifier};
use tokio::sync::Semaphore;

use super::error::{Error, Result};
use super::guesses::{Guess, Guesses};
use crate::redcode::Password;

const MAX_PASSWORD_BYTES: usize = 1024;

/// Each hash takes 19 MiB.
static HASHES_AT_ONCE: Semaphore = Semaphore::const_new(2);

async fn with_argon2<T: Send + 'static>(
    password: &Password,
    work: impl FnOnce(Argon2, &[u8]) -> T + Send + 'static,
) -> Result<T> {
    if password.expose().len() > MAX_PASSWORD_BYTES {
        return Err(Error::TooLarge { what: "A password", limit: MAX_PASSWORD_BYTES });
    }
    if password.is_garbled() {
        return Err(Error::Invalid("The password has bytes that are not UTF-8. Send it as UTF-8.".into()));
    }
    let permit = HASHES_AT_ONCE.acquire().await;
    let password = password.clone();
    let work = move || {
        // The work goes on if the client hangs up, so the permit has to go with it.
        let _permit = permit;
        work(Argon2::default(), password.expose().as_bytes())
    };
    Ok(tokio::task::spawn_blocking(work).await?)
}

/// What is stored in place of a password.
pub async fn verifier(password: &Password) -> Result<String> {
    let hash =
        with_argon2(password, |argon2, password| argon2.hash_password(password).map(|hash| hash.to_string())).await?;
    hash.map_err(|error| Error::Unavailable(anyhow::anyhow!("hashing failed: {error}")))
}

/// Whether a guess is right. It is counted beside the hashing, so that a client that hangs up changes nothing.
pub async fn verify(password: &Password, guess: Guess, guesses: Guesses) -> Result<bool> {
    let verify = move |argon2: Argon2, password: &[u8]| {
        guesses.count(&guess)?;
        let is_right = guess.verifier.as_deref().is_some_and(|hash| argon2.verify_password(password, hash).is_ok());
        if is_right {
            guesses.take_back(&guess);
        }
        Ok(is_right)
    };
    with_argon2(password, verify).await?
}
