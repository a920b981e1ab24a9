//! Why a fight cannot be played.

use crate::redcode::SettingsError;

/// The largest [`Seed::Position`](super::Seed::Position) that a fight accepts, as in pMARS.
pub const MAX_FIXED_POSITION: u32 = 1 << 30;

/// The warriors, the settings and the placement of a fight do not fit each other.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum FightError {
    /// The settings contradict each other, or leave no room for so many warriors.
    #[error(transparent)]
    Settings(#[from] SettingsError),
    /// The warrior with this number, counted from 1, is too long or holds a number that lies outside the core.
    #[error("warrior {0} was not assembled for these settings")]
    Misfit(usize),
    /// The fixed position is above [`MAX_FIXED_POSITION`], or below the least distance, which is given here.
    #[error("the fixed position must be from the distance ({0}) to {MAX_FIXED_POSITION}")]
    Position(u32),
    /// [`Placement::permute`](super::Placement::permute) is set for a fight that is not a duel.
    #[error("only two warriors can play every placement")]
    Permute,
}
