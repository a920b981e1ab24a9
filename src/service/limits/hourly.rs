//! So many of something an hour, for each sender.

use std::num::NonZeroU32;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota};

use super::sender::Sender;
use crate::service::error::{Error, Result};

const FORGET_EVERY: Duration = Duration::from_secs(60);

pub struct HourlyLimit {
    /// What is counted, in the plural.
    what: &'static str,
    per_hour: NonZeroU32,
    limiter: DefaultKeyedRateLimiter<Sender>,
    last_forgotten: Mutex<Instant>,
}

impl HourlyLimit {
    pub fn new(what: &'static str, per_hour: NonZeroU32) -> Self {
        Self {
            what,
            per_hour,
            limiter: DefaultKeyedRateLimiter::keyed(Quota::per_hour(per_hour)),
            last_forgotten: Mutex::new(Instant::now()),
        }
    }

    /// Counts one against the sender, or fails if they have none left.
    pub fn spend(&self, sender: &Sender) -> Result<()> {
        self.forget_idle_senders();
        self.limiter
            .check_key(sender)
            .map_err(|refusal| Error::TooOften {
                reason: format!("The limit is {} {} an hour.", self.per_hour, self.what),
                seconds: refusal.wait_time_from(self.limiter.clock().now()).as_secs() + 1,
            })
    }

    /// A sender whose allowance is whole again needs no memory.
    fn forget_idle_senders(&self) {
        let mut last_forgotten = self
            .last_forgotten
            .lock()
            .expect("forgetting does not panic");
        if last_forgotten.elapsed() >= FORGET_EVERY {
            *last_forgotten = Instant::now();
            self.limiter.retain_recent();
        }
    }
}
