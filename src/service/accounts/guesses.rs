//! Bounds the guessing of passwords, in such a way that a guesser cannot lock the author out.
//!
//! A sender that has given the author's password before is *known*, and has an allowance that nobody else can spend.
//! All other senders share allowances for each author.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use corehill_core::hill::AuthorId;

use crate::service::error::{Error, Result};
use crate::service::limits::Sender;

/// How long a wrong guess counts.
const WINDOW: Duration = Duration::from_secs(3600);
const PER_SENDER: usize = 20;
/// Anyone can put a known address on a mail, so it must take more to use up that address's allowance.
const PER_FORGEABLE_SENDER: usize = 100;
/// At one author, from senders that are not known. After so many, each such sender has one more try, unless it is mail
/// that anyone could have forged.
const SOFT_LIMIT_PER_AUTHOR: usize = 100;
/// At one author, from senders that are not known, however many they are.
const HARD_LIMIT_PER_AUTHOR: usize = 1000;

const TOO_MANY: &str = "There have been too many wrong passwords.";
const TOO_MANY_BY_MAIL: &str = "There have been too many wrong passwords by mail. To be heard at once, copy the link \
                                at the end of this reply into your message.";

/// A try at an author's password.
#[derive(Clone, PartialEq)]
pub struct Guess {
    pub sender: Sender,
    /// The author has given the right password from this sender's address before.
    pub is_known: bool,
    pub author: AuthorId,
    /// Of the author's password at the time.
    pub password_hash: Option<String>,
}

impl Guess {
    /// The web, mail with the address's link and other mail are counted apart, so that guessers on one of them do not
    /// close the others.
    fn shares_allowance_with(&self, other: &Guess) -> bool {
        other.author == self.author
            && !other.is_known
            && other.sender.is_mail() == self.sender.is_mail()
            && other.sender.is_forgeable() == self.sender.is_forgeable()
    }
}

struct WrongGuess {
    at: Instant,
    guess: Guess,
}

/// The wrong guesses of the last hour, from the oldest. The speed of hashing bounds how many there can be.
#[derive(Clone, Default)]
pub struct Guesses(Arc<Mutex<Vec<WrongGuess>>>);

impl Guesses {
    /// Counts a guess as wrong before it is checked, so that sending many at once gains nothing.
    pub fn count(&self, guess: &Guess) -> Result<()> {
        let mut wrong = self.lock();
        wrong.retain(|old| {
            let was_at_an_older_password =
                old.guess.author == guess.author && old.guess.password_hash != guess.password_hash;
            old.at.elapsed() < WINDOW && !was_at_an_older_password
        });
        if let Some(wait) = wait_before(guess, &wrong) {
            let reason = if guess.sender.is_forgeable() {
                TOO_MANY_BY_MAIL
            } else {
                TOO_MANY
            };
            return Err(Error::TooOften {
                reason: reason.to_owned(),
                seconds: wait.as_secs() + 1,
            });
        }
        wrong.push(WrongGuess {
            at: Instant::now(),
            guess: guess.clone(),
        });
        Ok(())
    }

    /// Takes back a guess that turned out to be right.
    pub fn take_back(&self, guess: &Guess) {
        let mut wrong = self.lock();
        if let Some(place) = wrong.iter().rposition(|old| old.guess == *guess) {
            wrong.remove(place);
        }
    }

    fn lock(&self) -> MutexGuard<'_, Vec<WrongGuess>> {
        self.0.lock().expect("counting does not panic")
    }
}

/// `None` if the guess may be checked now.
fn wait_before(guess: &Guess, wrong: &[WrongGuess]) -> Option<Duration> {
    if guess.is_known {
        let limit = if guess.sender.is_forgeable() {
            PER_FORGEABLE_SENDER
        } else {
            PER_SENDER
        };
        return wait_for_room(wrong, limit, |old| {
            old.sender == guess.sender && old.author == guess.author
        });
    }
    wait_for_room(wrong, PER_SENDER, |old| old.sender == guess.sender)
        .or_else(|| wait_for_shared_allowance(guess, wrong))
}

fn wait_for_shared_allowance(guess: &Guess, wrong: &[WrongGuess]) -> Option<Duration> {
    let shared_wait = wait_for_room(wrong, SOFT_LIMIT_PER_AUTHOR, |old| {
        guess.shares_allowance_with(old)
    })?;
    if guess.sender.is_forgeable() {
        return Some(shared_wait);
    }
    if let Some(wait) = wait_for_room(wrong, HARD_LIMIT_PER_AUTHOR, |old| {
        guess.shares_allowance_with(old)
    }) {
        return Some(wait);
    }
    let group = guess.sender.group();
    let own_wait = wait_for_room(wrong, 1, |old| {
        guess.shares_allowance_with(old) && old.sender.group() == group
    })?;
    Some(own_wait.min(shared_wait))
}

/// How long it is until fewer than `limit` of the wrong guesses that count are left. `None` if that is so already.
fn wait_for_room(
    wrong: &[WrongGuess],
    limit: usize,
    counts: impl Fn(&Guess) -> bool,
) -> Option<Duration> {
    let must_expire = wrong
        .iter()
        .rev()
        .filter(|old| counts(&old.guess))
        .nth(limit - 1)?;
    Some(WINDOW.saturating_sub(must_expire.at.elapsed()))
}
