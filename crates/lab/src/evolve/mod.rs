//! Breeds warriors with a genetic algorithm on islands.
//!
//! An [`Evolution`] advances a [`Population`] by one step at a time. Each step draws its random numbers from the seed
//! and the number of the step, so a population can be saved and resumed with no change to the result.
//!
//! ```
//! use corehill_core::hill::{LocalRunner, Preset};
//! use corehill_core::redcode::Source;
//! use corehill_lab::evolve::{Breeding, Evaluator, Evolution, Population};
//!
//! let rules = &Preset::named("nano")?.rules;
//! let opponents = [rules.assemble(&Source::new("mov 0, 1"))?.warrior.code];
//! let evolution = Evolution {
//!     settings: *rules.settings(),
//!     breeding: Breeding::default(),
//!     seed: 1,
//!     founders: &[],
//!     evaluator: Evaluator::new("score", rules, &opponents, 1, &LocalRunner)?,
//! };
//!
//! let mut population = Population::default();
//! evolution.step(&mut population, &|| true)?;
//! assert!(population.ranked()[0].fitness > 0.0);
//! # anyhow::Ok(())
//! ```

mod breeding;
mod discriminant;
mod evaluator;
mod evolution;
mod formula;
mod island;
mod mutator;
mod population;
mod tracker;

pub use breeding::Breeding;
pub use evaluator::{Candidate, Evaluator};
pub use evolution::Evolution;
pub use island::Individual;
pub use population::{Improvement, Population};
