//! Core War: an assembler for Redcode, a simulator that gives exactly the results of pMARS 0.9.5, and the rules of a
//! King-of-the-Hill.
//!
//! ```
//! use corehill_core::mars::{Fight, Placement};
//! use corehill_core::redcode::{Settings, Source, Target, assemble};
//!
//! let settings = Settings::STANDARD;
//! let rounds = 100;
//! let target = Target::duel(settings, rounds);
//! let imp = assemble(&Source::new("mov 0, 1"), &target)?.warrior;
//! let dwarf = assemble(&Source::new("add #4, 3\nmov 2, @2\njmp -2\ndat #0, #0"), &target)?.warrior;
//!
//! let fight = Fight::new(settings, [imp, dwarf], rounds, Placement::first_round_at(4000))?;
//! let tally = fight.play();
//! println!("The dwarf wins {} rounds and ties {}.", tally.wins(1), tally.ties(1));
//! assert_eq!(tally.wins(0), 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! - [`redcode`] turns source text into warriors, or into diagnostics that point into the source.
//! - [`mars`] fights warriors, at full speed or one instruction at a time.
//! - [`hill`] turns results into standings, and decides who is pushed off.
//!
//! The crate does no I/O. Fights run on the current [rayon](https://docs.rs/rayon) pool, and the same fight always
//! gives the same result.

#![warn(missing_docs, clippy::missing_errors_doc, clippy::missing_panics_doc)]

pub mod hill;
pub mod mars;
pub mod redcode;
