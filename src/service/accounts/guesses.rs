//! Bounds the guessing of passwords, so that a guesser spends only allowances that the author does not need.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use crate::service::error::{Error, Result};
use crate::service::limits::Sender;
use corehill_core::hill::AuthorId;

const WINDOW: Duration = Duration::from_secs(3600);
const PER_SENDER: usize = 20;
/// At one author from new senders, after which each of those has one try. Mail that may be forged has as many of its
/// own, and no try after them.
const PER_AUTHOR: usize = 100;
/// At one author from new senders, however many they are.
const PER_AUTHOR_AT_MOST: usize = 1000;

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
    pub password_hash: Option<String>,
}

/// The wrong ones of the last hour, from the oldest. The speed of hashing bounds how many there can be.
#[derive(Clone, Default)]
pub struct Guesses(Arc<Mutex<Vec<(Instant, Guess)>>>);

impl Guesses {
    /// Counts a guess as wrong before it is checked, so that many at once gain nothing.
    pub fn count(&self, guess: &Guess) -> Result<()> {
        let mut wrong = self.wrong();
        // Guesses at a password that has since been changed no longer count.
        wrong.retain(|(at, old)| {
            at.elapsed() < WINDOW
                && (old.author != guess.author || old.password_hash == guess.password_hash)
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
        wrong.push((Instant::now(), guess.clone()));
        Ok(())
    }

    /// Takes back a guess that was right.
    pub fn take_back(&self, guess: &Guess) {
        let mut wrong = self.wrong();
        if let Some(place) = wrong.iter().rposition(|(_, old)| old == guess) {
            wrong.remove(place);
        }
    }

    fn wrong(&self) -> MutexGuard<'_, Vec<(Instant, Guess)>> {
        self.0.lock().expect("counting does not panic")
    }
}

/// `None` if the guess may be checked now.
fn wait_before(guess: &Guess, wrong: &[(Instant, Guess)]) -> Option<Duration> {
    let wait_for = |limit: usize, counts: &dyn Fn(&Guess) -> bool| {
        let (at, _) = wrong
            .iter()
            .rev()
            .filter(|(_, old)| counts(old))
            .nth(limit - 1)?;
        Some(WINDOW.saturating_sub(at.elapsed()))
    };
    let is_forgeable = guess.sender.is_forgeable();
    if guess.is_known {
        let limit = if is_forgeable { PER_AUTHOR } else { PER_SENDER };
        return wait_for(limit, &|old| {
            old.sender == guess.sender && old.author == guess.author
        });
    }
    if let Some(wait) = wait_for(PER_SENDER, &|old| old.sender == guess.sender) {
        return Some(wait);
    }
    // The web, mail with a link and other mail are counted apart, so that guessers on one do not close another.
    let way_in = |sender: &Sender| (sender.is_mail(), sender.is_forgeable());
    let is_alike = |old: &Guess| {
        old.author == guess.author && !old.is_known && way_in(&old.sender) == way_in(&guess.sender)
    };
    let wait = wait_for(PER_AUTHOR, &is_alike)?;
    if is_forgeable {
        return Some(wait);
    }
    let group = guess.sender.group();
    let own_wait = wait_for(1, &|old| is_alike(old) && old.sender.group() == group);
    wait_for(PER_AUTHOR_AT_MOST, &is_alike).or(own_wait.map(|own_wait| own_wait.min(wait)))
}
