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

/// What is stored in place of a password.
pub async fn hash_password(password: &Password) -> Result<String> {
    let hashed = run_blocking(password, |password| {
        let hash = Argon2::default().hash_password(with_straight_quotes(password).as_bytes());
        hash.map(|hash| hash.to_string())
    });
    hashed
        .await?
        .map_err(|error| Error::Unavailable(anyhow::anyhow!("hashing failed: {error}")))
}

/// Whether a guess is right. It is counted on the thread that hashes, so a client that hangs up changes nothing.
pub async fn verify(password: &Password, guess: Guess, guesses: Guesses) -> Result<bool> {
    let verified = run_blocking(password, move |password| {
        guesses.count(&guess)?;
        let is_right = guess
            .password_hash
            .as_deref()
            .is_some_and(|hash| matches_hash(password, hash));
        if is_right {
            guesses.take_back(&guess);
        }
        Ok(is_right)
    });
    verified.await?
}

/// Runs slow work on a password that is fit to be hashed, on a thread that may block.
async fn run_blocking<T: Send + 'static>(
    password: &Password,
    work: impl FnOnce(&str) -> T + Send + 'static,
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
    let task = tokio::task::spawn_blocking(move || {
        // The work goes on if the client hangs up, so the permit has to stay with it.
        let _permit = permit;
        work(password.expose())
    });
    Ok(task.await?)
}

fn matches_hash(password: &str, hash: &str) -> bool {
    spellings(password).any(|spelling| {
        Argon2::default()
            .verify_password(spelling.as_bytes(), hash)
            .is_ok()
    })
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
