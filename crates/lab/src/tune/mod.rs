//! Searches for better values of a warrior's constants.
//!
//! A source marks each constant with a line such as `;tune step 1..799`, which [`marked_constants`] reads. A
//! [`Position`] is a value for each constant.
//!
//! The [`Search`] is best-first. Each time that a position comes up as the best, it is scored on more rounds. After
//! its longest trial it is *finished*, and is accepted or refused. From then on, coming up as the best makes it yield
//! new positions, which differ from it in one constant.
//!
//! ```
//! use std::num::NonZeroUsize;
//!
//! use corehill_core::hill::Preset;
//! use corehill_core::redcode::Source;
//! use corehill_lab::tune::{Parameters, Problem, Search, marked_constants};
//!
//! let rules = &Preset::named("nano")?.rules;
//! let source = Source::new(";tune step 1..9\nstep equ 4\nadd #step, 1\nmov 2, 2\njmp -2");
//! let problem = Problem {
//!     constants: &marked_constants(&rules.assemble(&source)?.lines(&source))?,
//!     source: &source,
//!     rules,
//!     opponents: &[rules.assemble(&Source::new("jmp 0"))?.warrior.code],
//! };
//! let parameters = Parameters {
//!     max_positions: NonZeroUsize::MAX,
//!     max_accepted: NonZeroUsize::new(2).unwrap(),
//!     floor: 0.0,
//!     seed: 1,
//! };
//!
//! let mut search = Search::new(problem, parameters, &|| true)?;
//! while search.step()?.is_continue() {}
//! search.compare_with_original(&|| true)?;
//! println!("{}", search.findings().summary());
//! # anyhow::Ok(())
//! ```

mod comparison;
mod findings;
mod marks;
mod position;
mod problem;
mod search;

pub use findings::{Acceptance, Findings, FinishedPosition, StopReason};
pub use marks::{Constant, marked_constants, replace_values};
pub use position::Position;
pub use problem::Problem;
pub use search::{Parameters, Search};
