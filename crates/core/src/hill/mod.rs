//! The rules of a hill: from the results of fights to figures and verdicts.
//!
//! The method is from Achille Astolfi's article "A Numeric Approach to Diversity Hills".
//!
//! ```
//! use std::sync::Arc;
//!
//! use corehill_core::hill::{Entrant, Hill, LocalRunner, Preset, Urgency, WarriorNumber, seed_from};
//! use corehill_core::redcode::Source;
//!
//! let rules = Arc::new(Preset::named("nano")?.rules.clone());
//! let mut hill = Hill::new(rules.clone());
//! for (number, text) in [(1, ";name Suicide\ndat 0"), (2, ";name Imp\nmov 0, 1")] {
//!     let warrior = rules.assemble(&Source::new(text))?.warrior;
//!     let entrant = Entrant::new(WarriorNumber(number), warrior, seed_from(7));
//!     let results = hill.play_challenge(&entrant, &LocalRunner, Urgency::Live, &|_, _| {})?;
//!     println!("{}", hill.judge_challenge(Arc::new(entrant), results));
//! }
//! let king = hill.ranking()[0];
//! assert_eq!(hill.warrior(king).name, "Imp");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod challenge;
mod distance;
mod entrant;
mod ids;
mod matrix;
mod melee;
mod members;
mod names;
mod pairing;
mod pairing_runner;
mod presets;
mod record;
mod recursive;
mod rules;
mod standings;
mod triangle;
mod verdict;

pub use distance::{Distance, Nearest, NoSuchDistance};
pub use entrant::{Entrant, Member, WarriorRef};
pub use ids::{AuthorId, Opponent, Rank, Seat, WarriorNumber};
pub use melee::{MeleeScore, play_melee};
pub use members::{ChallengeResults, Duels, Hill};
pub use names::{has_same_name_key, is_same_author, name_key, name_shape};
pub use pairing::{Pairing, PairingFight, PairingRound, Schedule, Side, Terms, seed_from};
pub use pairing_runner::{LocalRunner, OnRecord, PairingRunner, ShouldContinue, Urgency};
pub use presets::{NoSuchPreset, PRESETS, Preset};
pub use record::Record;
pub use rules::{NoSuchRule, PushOffRule, Rules, RulesError};
pub use standings::{Figures, Standings};
pub use verdict::{Departure, Neighbour, Reason, Verdict};
