//! A time as it is stored.

use std::fmt;
use std::time::Duration;

use jiff::Timestamp;

/// Seconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, sqlx::Type)]
#[sqlx(transparent)]
pub struct Time(i64);

impl Time {
    pub fn now() -> Self {
        Self(Timestamp::now().as_second())
    }

    pub fn plus(self, time: Duration) -> Self {
        Self(self.0 + time.as_secs() as i64)
    }

    pub fn minus(self, time: Duration) -> Self {
        Self(self.0 - time.as_secs() as i64)
    }

    pub fn timestamp(self) -> Timestamp {
        Timestamp::from_second(self.0).unwrap_or_default()
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.timestamp().strftime("%Y-%m-%d %H:%M UTC").fmt(f)
    }
}
