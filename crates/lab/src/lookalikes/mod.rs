//! Finds the warriors that behave like a given one.
//!
//! A warrior is run alone, and what it does is summed up as a [`Behaviour`]. An [`Index`] of behaviours gives the
//! closest [`Match`]es. If the indexed warriors are labelled with their strategies, [`vote`] names the likely one.
//!
//! ```
//! use corehill_core::hill::Preset;
//! use corehill_core::redcode::Source;
//! use corehill_lab::lookalikes::{Behaviour, Index};
//!
//! let rules = &Preset::named("94")?.rules;
//! let behaviour_of = |text| {
//!     let code = rules.assemble(&Source::new(text))?.warrior.code;
//!     anyhow::Ok(Behaviour::of(&code, rules.settings())?)
//! };
//!
//! let mut index = Index::default();
//! index.insert("imp", &behaviour_of("mov 0, 1")?);
//! index.insert("stone", &behaviour_of("add #4, 3\nmov 2, @2\njmp -2")?);
//!
//! let unknown = behaviour_of("add #3044, 3\nmov 2, @2\njmp -2")?;
//! assert_eq!(*index.search(&unknown, |_| true)[0].warrior, "stone");
//! # anyhow::Ok(())
//! ```

mod behaviour;
mod index;
mod symbol;
mod voting;

pub use behaviour::Behaviour;
pub use index::{Index, Match};
pub use voting::vote;
