//! The data folder, and all SQL. One connection writes, and each write is on disk before it returns.
//!
//! Queries are checked when the crate is compiled, against a database that `build.rs` makes from the migrations.
//! A row never leaves this module: each query turns its rows into the values that the service works with.

mod authors;
mod backup;
mod challenges;
mod connection;
mod file;
mod folder;
mod hills;
mod history;
mod mail;
mod members;
mod open;
mod push_offs;
mod results;
pub mod secrets;
mod time;
mod tokens;
mod upgrade;
mod warriors;

pub use authors::Author;
pub use challenges::{Challenge, ChallengeState, NewChallenge, QueuedChallenge, VisibleTests};
pub use connection::{Store, Transaction};
pub use folder::{DataFolder, Lock, create_private_folder};
pub use hills::RuleSetId;
pub use history::{HillCounters, LoneKill, NewTurn, PastChallenger, Turn, TurnKey};
pub use mail::{Follower, Letter, QueuedLetter, Recipient, Thread};
pub use members::HallOfFameEntry;
pub use push_offs::DAY;
pub use results::{OpponentResult, PlayedFor};
pub use sqlx::{Error, Result};
pub use time::Time;
pub use tokens::{ApiToken, TokenKind};
pub use warriors::{StoredWarrior, WarriorStatus, WarriorSummary};
