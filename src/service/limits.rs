//! How much one sender may ask for.

use std::num::NonZeroU32;

use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota};
use serde::Deserialize;

use super::error::{Error, Result};
use super::guesses::Guesses;
use super::sender::Sender;
use super::share::Share;

/// The `[limits]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LimitsConfig {
    pub submissions_per_hour: NonZeroU32,
    pub queued_per_sender: u32,
    /// From all senders together.
    pub queued: u32,
    pub checks_per_hour: NonZeroU32,
    pub trials_per_hour: NonZeroU32,
    pub replays_per_hour: NonZeroU32,
    pub what_ifs_per_hour: NonZeroU32,
    /// To one address, for each kind of evidence that it has shown.
    pub mails_per_hour: u32,
    /// The share of a hill's slots that one sender may take from other people in a day. 100 is no limit.
    pub push_off_percent: NonZeroU32,
}

impl Default for LimitsConfig {
    fn default() -> Self {
        Self {
            submissions_per_hour: positive(120),
            queued_per_sender: 10,
            queued: 10_000,
            checks_per_hour: positive(3600),
            trials_per_hour: positive(120),
            replays_per_hour: positive(600),
            what_ifs_per_hour: positive(20),
            mails_per_hour: 60,
            push_off_percent: positive(25),
        }
    }
}

fn positive(count: u32) -> NonZeroU32 {
    NonZeroU32::new(count).unwrap_or(NonZeroU32::MIN)
}

/// So many of something an hour, for each sender.
pub struct Allowance {
    what: &'static str,
    per_hour: NonZeroU32,
    limiter: DefaultKeyedRateLimiter<Sender>,
}

impl Allowance {
    fn new(what: &'static str, per_hour: NonZeroU32) -> Self {
        Self { what, per_hour, limiter: DefaultKeyedRateLimiter::keyed(Quota::per_hour(per_hour)) }
    }

    pub fn spend(&self, sender: &Sender) -> Result<()> {
        self.limiter.check_key(sender).map_err(|refusal| Error::TooOften {
            reason: format!("The limit is {} {} an hour.", self.per_hour, self.what),
            seconds: refusal.wait_time_from(self.limiter.clock().now()).as_secs() + 1,
        })
    }
}

pub struct Limits {
    pub submissions: Allowance,
    pub checks: Allowance,
    pub mails_per_hour: u32,
    pub trials: Allowance,
    pub replays: Allowance,
    /// Trials and replays under way.
    pub studies: Share,
    pub unfinished_what_ifs: Share,
    pub queued: u32,
    pub what_ifs: Allowance,
    pub account_changes: Allowance,
    pub guesses: Guesses,
    /// Passwords that wait to be checked.
    pub unchecked_passwords: Share,
    pub queued_per_sender: u32,
    push_off_percent: u32,
}

impl Limits {
    pub fn new(config: &LimitsConfig) -> Self {
        Self {
            submissions: Allowance::new("submissions", config.submissions_per_hour),
            checks: Allowance::new("checks", config.checks_per_hour),
            mails_per_hour: config.mails_per_hour,
            trials: Allowance::new("trials", config.trials_per_hour),
            replays: Allowance::new("replays", config.replays_per_hour),
            studies: Share::new(8, 3),
            unfinished_what_ifs: Share::new(8, 2),
            queued: config.queued,
            what_ifs: Allowance::new("what-ifs", config.what_ifs_per_hour),
            account_changes: Allowance::new("sign-ins and changes of password", positive(120)),
            guesses: Guesses::default(),
            unchecked_passwords: Share::new(512, 32),
            queued_per_sender: config.queued_per_sender,
            push_off_percent: config.push_off_percent.get(),
        }
    }

    /// How many of other people's warriors one sender may push off a hill of so many slots, if there is a limit.
    pub fn push_offs_per_day(&self, slots: usize) -> Option<u32> {
        (self.push_off_percent < 100).then(|| (slots as u32 * self.push_off_percent / 100).max(1))
    }

    /// Forgets the senders whose allowances are whole again.
    pub fn tidy(&self) {
        for allowance in
            [&self.submissions, &self.checks, &self.trials, &self.replays, &self.what_ifs, &self.account_changes]
        {
            allowance.limiter.retain_recent();
        }
    }
}
