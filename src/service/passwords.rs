//! Hashing passwords, and throttling those who guess at them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use argon2::{Argon2, PasswordHasher, PasswordVerifier};
use tokio::sync::Semaphore;

use super::error::{Error, Result};
use super::limits::Sender;
use crate::hill::Owner;
use crate::redcode::Password;

const MAX_PASSWORD_BYTES: usize = 1024;
const WINDOW: Duration = Duration::from_secs(3600);
const GUESSES_PER_SENDER: u32 = 20;
/// From all senders together. It is higher, so that one guesser cannot lock an author out.
const GUESSES_PER_AUTHOR: u32 = 100;

/// Each hash takes 19 MiB.
static HASHES_AT_ONCE: Semaphore = Semaphore::const_new(2);

async fn with_argon2<T: Send + 'static>(
    password: &Password,
    work: impl FnOnce(Argon2, &[u8]) -> T + Send + 'static,
) -> Result<T> {
    if password.expose().len() > MAX_PASSWORD_BYTES {
        return Err(Error::TooLarge { what: "A password", limit: MAX_PASSWORD_BYTES });
    }
    let (permit, password) = (HASHES_AT_ONCE.acquire().await, password.clone());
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

#[derive(Clone, PartialEq, Eq, Hash)]
enum Suspect {
    Sender(Sender),
    Author(i64),
}

/// Wrong guesses in the hour since the first.
#[derive(Clone, Default)]
pub struct Guesses(Arc<Mutex<HashMap<Suspect, (Instant, u32)>>>);

impl Guesses {
    pub async fn verify(
        &self,
        sender: &Sender,
        owner: Owner,
        verifier: Option<String>,
        password: &Password,
    ) -> Result<bool> {
        let suspects =
            [(Suspect::Sender(sender.clone()), GUESSES_PER_SENDER), (Suspect::Author(owner.0), GUESSES_PER_AUTHOR)];
        let guesses = self.clone();
        // Counted beforehand, so that many guesses at once gain nothing, and given back even if the client hangs up.
        let verify = move |argon2: Argon2, password: &[u8]| {
            guesses.charge(&suspects)?;
            let is_right = verifier.is_some_and(|hash| argon2.verify_password(password, hash.as_str()).is_ok());
            if is_right {
                guesses.refund(suspects);
            }
            Ok(is_right)
        };
        with_argon2(password, verify).await?
    }

    fn charge(&self, suspects: &[(Suspect, u32)]) -> Result<()> {
        let mut counts = self.counts();
        let is_spent = |(suspect, limit): &(Suspect, u32)| counts.get(suspect).filter(|(_, count)| count >= limit);
        if let Some((since, _)) = suspects.iter().find_map(is_spent) {
            let seconds = WINDOW.saturating_sub(since.elapsed()).as_secs() + 60;
            return Err(Error::TooOften { reason: "There have been too many wrong passwords.".to_owned(), seconds });
        }
        suspects.iter().for_each(|(suspect, _)| counts.entry(suspect.clone()).or_insert((Instant::now(), 0)).1 += 1);
        Ok(())
    }

    fn refund(&self, suspects: [(Suspect, u32); 2]) {
        for (suspect, _) in suspects {
            self.counts().entry(suspect).and_modify(|(_, count)| *count = count.saturating_sub(1));
        }
    }

    pub fn tidy(&self) {
        self.counts().retain(|_, (since, _)| since.elapsed() < WINDOW);
    }

    fn counts(&self) -> std::sync::MutexGuard<'_, HashMap<Suspect, (Instant, u32)>> {
        self.0.lock().expect("counting does not panic")
    }
}
