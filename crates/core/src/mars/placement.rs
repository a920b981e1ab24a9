//! Where the warriors stand in a round, and who moves first.

use serde::{Deserialize, Serialize};

use super::error::{FightError, MAX_FIXED_POSITION};
use crate::redcode::{MAX_WARRIORS, Settings};

/// What starts the series of random positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Seed {
    /// As `pmars -F`: where the second warrior of a duel stands in the first round.
    Position(u32),
    /// As `pmars -f`: a checksum of the warriors' code.
    Checksum,
    /// As `pmars` with neither option: the seconds since 1970. Any other number will do as well.
    Time(u32),
}

/// Decides the [`Start`] of every round of a fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Placement {
    /// The same seed gives the same starts.
    pub seed: Seed,
    /// As `pmars -P`: no start comes twice until every start has come once. This is for duels only.
    pub permute: bool,
}

impl Placement {
    /// Places warriors as `pmars -f` does, by a checksum of their code.
    pub const CHECKSUM: Self = Self {
        seed: Seed::Checksum,
        permute: false,
    };

    /// Puts the second warrior here in the first round, as `pmars -F` does. That seeds the positions of later rounds.
    pub const fn first_round_at(position: u32) -> Self {
        Self {
            seed: Seed::Position(position),
            permute: false,
        }
    }

    /// Makes those checks of [`Fight::new`](super::Fight::new) that need no code, so that they can come before assembly.
    ///
    /// # Errors
    /// If the settings do not suit so many warriors, if `permute` is set for anything but a duel, or if a fixed
    /// position is out of range.
    pub fn check(self, settings: &Settings, warriors: usize) -> Result<(), FightError> {
        settings.check(warriors)?;
        if self.permute && warriors != 2 {
            return Err(FightError::Permute);
        }
        if let Seed::Position(position) = self.seed
            && !(settings.min_distance..=MAX_FIXED_POSITION).contains(&position)
        {
            return Err(FightError::Position(settings.min_distance));
        }
        Ok(())
    }
}

/// How a round starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Start {
    /// This is an array, so that a round allocates nothing. Only the first `warriors` entries count.
    positions: [u16; MAX_WARRIORS],
    warriors: usize,
    /// The warrior that has the first turn.
    pub first_mover: usize,
}

impl Start {
    #[inline]
    pub(super) fn new(addresses: &[u32], first_mover: usize) -> Self {
        let mut positions = [0; MAX_WARRIORS];
        for (position, &address) in positions.iter_mut().zip(addresses) {
            *position = address as u16;
        }
        Self {
            positions,
            warriors: addresses.len(),
            first_mover,
        }
    }

    /// The address of each warrior's first instruction. Warrior 0 is always at address 0.
    pub fn positions(&self) -> &[u16] {
        &self.positions[..self.warriors]
    }
}

/// The number of rounds in which a duel plays each position with each first mover.
pub fn placement_count(settings: &Settings) -> u32 {
    2 * position_count(settings)
}

/// The number of addresses that are far enough from a warrior at address 0, on both sides.
#[inline]
pub(super) fn position_count(settings: &Settings) -> u32 {
    (u32::from(settings.core_size) + 1).saturating_sub(settings.min_distance.saturating_mul(2))
}
