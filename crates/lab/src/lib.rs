//! Making and studying Core War warriors.
//!
//! | To | Use |
//! |---|---|
//! | Score a warrior against opponents | [`Trial`] |
//! | Breed warriors | [`evolve`] |
//! | Find better constants for a warrior | [`tune`] |
//! | Find the warriors that behave like a given one | [`lookalikes`] |
//! | Build a P-space switcher from several warriors | [`compose`] |
//!
//! The crate does no I/O and reads no clock. A search advances one step for each call, so the caller decides when it
//! ends. The same seed gives the same result on any number of threads.
//!
//! # Example
//!
//! ```
//! use corehill_core::hill::{LocalRunner, Preset};
//! use corehill_core::redcode::Source;
//! use corehill_lab::Trial;
//!
//! let rules = &Preset::named("nano")?.rules;
//! let imp = rules.assemble(&Source::new("mov 0, 1"))?.warrior.code;
//! let opponents = [rules.assemble(&Source::new("dat 0, 0"))?.warrior.code];
//!
//! let trial = Trial::new(rules, &opponents, &mut fastrand::Rng::with_seed(1));
//! let rows = trial.play(&[&imp], &LocalRunner, &|| true)?;
//! assert_eq!(rows[0][0].score(), 300.0);
//! # anyhow::Ok(())
//! ```

#![warn(missing_docs)]

pub mod compose;
pub mod evolve;
pub mod lookalikes;
mod sample;
mod trial;
mod trial_result;
pub mod tune;

pub use trial::{Interrupted, Trial};
pub use trial_result::TrialResult;

#[cfg(test)]
mod test_support;
