//! Results to figures and verdicts: the rules of a hill, with no I/O.
//!
//! The method is Achille Astolfi's, from "A Numeric Approach to Diversity Hills".

mod cell;
mod challenge;
mod clusters;
mod entrant;
mod fighter;
mod map;
mod matrix;
mod melee;
mod names;
mod pairing;
mod presets;
mod recursive;
mod roster;
mod rules;
mod sheet;
mod sheets;
mod summary;
mod table;
mod triangle;
mod verdict;
mod window;

pub use cell::Cell;
pub use clusters::{Clusters, Merge};
pub use entrant::{Entrant, Member, Named, Owner};
pub use fighter::{Fighter, GoesOn, Local, OnCell, Urgency};
pub use melee::{MeleeScore, play_melee};
pub use names::{is_same_author, is_spelt_alike, name_key, name_shape};
pub use pairing::{Pairing, Schedule, Terms, draw_seed, seed_from};
pub use presets::{PRESETS, Preset};
pub use roster::{Hill, Results};
pub use rules::{Distance, Rule, Rules, RulesError};
pub use sheet::{Column, Order, Row, Sheet, Value};
pub use sheets::TableKind;
pub use table::{Figures, Nearest, Table};
pub use verdict::{Departure, Likeness, Reason, Verdict};
pub use window::Window;
