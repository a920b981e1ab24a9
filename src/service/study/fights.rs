//! Runs the fights of replays and trials, on threads that give way to challenges.

use corehill_core::mars::FightError;

use crate::service::error::{Error, Result};
use crate::service::limits::{Sender, SharedLimit};
use crate::service::threads::{FightPool, Priority};

const MAX_UNDER_WAY: usize = 8;
const MAX_UNDER_WAY_PER_SENDER: usize = 3;

/// A clone shares the threads and the limit.
#[derive(Clone)]
pub(super) struct StudyFights {
    pool: FightPool,
    under_way: SharedLimit,
}

impl StudyFights {
    pub fn new() -> anyhow::Result<Self> {
        Ok(Self {
            pool: FightPool::new(Priority::Study)?,
            under_way: SharedLimit::new(MAX_UNDER_WAY, MAX_UNDER_WAY_PER_SENDER),
        })
    }

    pub async fn run<T: Send + 'static>(
        &self,
        sender: &Sender,
        play: impl FnOnce() -> std::result::Result<T, FightError> + Send + 'static,
    ) -> Result<T> {
        let Some(permit) = self.under_way.take(sender, 1) else {
            return Err(Error::TooOften {
                reason: "Too many replays and trials are under way.".into(),
                seconds: 2,
            });
        };
        let played = self.pool.run(move || {
            // The fights go on if the client hangs up, so the permit has to stay with them.
            let _permit = permit;
            play()
        });
        played
            .await?
            .map_err(|error| Error::Unavailable(error.into()))
    }
}
