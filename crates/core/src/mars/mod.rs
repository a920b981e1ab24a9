//! Fights warriors, with exactly the results of pMARS 0.9.5. MARS is the traditional name of a Core War simulator.
//!
//! Start with a [`Fight`]. [`Fight::play`] plays all its rounds at full speed, and gives a [`Tally`]. [`Fight::arena`]
//! gives an [`Arena`], which plays one turn at a time and lets an [`Observer`] watch.
//!
//! ```
//! use corehill_core::mars::{Fight, Placement};
//! use corehill_core::redcode::{Settings, Source, Target, assemble};
//!
//! let settings = Settings::STANDARD;
//! let rounds = 10;
//! let target = Target::duel(settings, rounds);
//! let duck = assemble(&Source::new("jmp 0"), &target)?.warrior;
//! let suicide = assemble(&Source::new("dat 0"), &target)?.warrior;
//!
//! let tally = Fight::new(settings, [duck, suicide], rounds, Placement::CHECKSUM)?.play();
//! assert_eq!(tally.wins(0), 10);
//! assert_eq!(tally.wins(1), 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Warriors are numbered from 0, in the order in which they were given to [`Fight::new`]. A *turn* is one instruction
//! of one warrior, and a *cycle* is one turn for each living warrior.

mod arena;
mod error;
mod fight;
mod lineup;
mod p_space;
mod placement;
mod placer;
mod replay;
mod step;
mod tally;
mod tuned;
mod turn_budget;

pub use arena::{Arena, Observer};
pub use error::{FightError, MAX_FIXED_POSITION};
pub use fight::Fight;
pub use p_space::PSpaces;
pub use placement::{Placement, Seed, Start, placement_count};
pub use replay::record_round;
pub use tally::{Ending, Survivors, Tally};
