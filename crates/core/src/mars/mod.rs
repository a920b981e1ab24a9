//! Warriors and settings to results, exactly as pMARS 0.9.5 gives them.
//!
//! `step` is the one definition of what an instruction does. `tuned` runs it as fast as it can;
//! the [`Arena`] runs it for any fight, one turn at a time, and lets an [`Observer`] watch.
//!
//! ```
//! use corehill_core::mars::{Fight, Placement};
//! use corehill_core::redcode::{Settings, Source, Target, assemble};
//!
//! let settings = Settings::default();
//! let code = |text| assemble(&Source::new(text), &Target::duel(settings, 10)).unwrap().warrior.code;
//! let (duck, suicide) = (code("jmp 0"), code("dat 0"));
//! let tally = Fight::new(settings, vec![&duck, &suicide], 10, Placement::CHECKSUM).unwrap().play();
//! assert_eq!((tally.wins(0), tally.wins(1)), (10, 0));
//! ```

mod arena;
mod fight;
mod p_space;
mod placement;
mod replay;
mod step;
mod tally;
mod tuned;
mod turn_budget;

pub use arena::{Arena, Observer};
pub use fight::{Fight, FightError};
pub use p_space::PSpaces;
pub use placement::{MAX_FIXED_POSITION, Placement, Seed, Start, every_placement};
pub use replay::record;
pub use tally::{Ending, Survivors, Tally};
