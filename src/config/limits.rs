//! The `[limits]` table. Limits that a keeper cannot change, such as those on wrong passwords, stand beside their code.

use std::num::NonZeroU32;

use serde::Deserialize;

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
    NonZeroU32::new(count).expect("no default is 0")
}
