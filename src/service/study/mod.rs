//! Ways to learn about warriors that change no hill.

mod checks;
mod fights;
mod lookalike_index;
mod lookalikes;
mod replays;
mod what_if;
mod what_if_replay;

use std::sync::Arc;

pub use checks::{Checked, Checks};
use corehill_core::hill::PairingRunner;
use fights::StudyFights;
pub use lookalike_index::{Estimate, Lookalike};
pub use lookalikes::Lookalikes;
pub use replays::{Replays, StoredPairing};
pub use what_if::{WhatIf, WhatIfs};
use what_if_replay::Replayer;
pub use what_if_replay::{PushedOffMember, WhatIfResult, WhatIfRules};

use super::hills::Hills;
use super::submissions::Submissions;
use super::threads::{FightPool, Priority};
use crate::config::Config;
use crate::store::Store;

pub struct Study {
    /// Assembles a draft, and tries it against public warriors.
    pub checks: Checks,
    /// Plays the rounds of a stored pairing again.
    pub replays: Replays,
    /// Tells what a warrior does, and what it resembles.
    pub lookalikes: Arc<Lookalikes>,
    /// Replays a hill's history under other rules.
    pub what_ifs: WhatIfs,
}

impl Study {
    pub(super) fn new(
        store: &Store,
        config: &Config,
        hills: &Arc<Hills>,
        submissions: &Arc<Submissions>,
        runner: &Arc<dyn PairingRunner>,
    ) -> anyhow::Result<Self> {
        let background = FightPool::new(Priority::Background)?;
        let fights = StudyFights::new()?;
        let lookalikes = Arc::new(Lookalikes::new(store, hills, &config.labelled, &background));
        let replayer = Replayer {
            store: store.clone(),
            runner: runner.clone(),
            pool: background,
        };
        Ok(Self {
            checks: Checks::new(
                store,
                &config.limits,
                hills,
                submissions,
                &lookalikes,
                &fights,
            ),
            replays: Replays::new(store, &config.limits, hills, &fights),
            lookalikes,
            what_ifs: WhatIfs::new(&config.limits, replayer),
        })
    }
}
