//! Compiles several warriors into one P-space switcher.
//!
//! Each of the warriors is a *role*. A [`Brain`] says which role to play in each round, given the results of the
//! rounds before. `docs/compose.md` describes its language.
//!
//! ```
//! use corehill_core::hill::Preset;
//! use corehill_core::redcode::Source;
//! use corehill_lab::compose::{Brain, compose};
//!
//! let brain = Brain::parse(&Source::new(
//!     "role imp = imp.red
//!      role duck = duck.red
//!      play imp until 2 losses then duck",
//! ))?;
//! let sources = [Source::new("mov 0, 1"), Source::new("jmp 0")];
//! let rules = &Preset::named("94")?.rules;
//!
//! let composition = compose(&brain, &sources, "94", rules)?;
//! assert!(rules.assemble(&Source::new(&composition.redcode)).is_ok());
//! # anyhow::Ok(())
//! ```

mod brain;
mod composition;
mod machine;
mod plan;
mod prefix;
mod role;
mod switch;

pub use brain::{Brain, Role};
pub use composition::{Composition, Size, compose};

#[cfg(test)]
mod tests;
