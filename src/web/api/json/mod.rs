//! The JSON that the API takes and gives. The forms of a hill's members and verdicts are in `corehill_report::json`.
//!
//! Programs rely on these fields. They are types of their own, so that no change inside the service can alter them.

mod account;
mod challenges;
mod diagnostics;
mod hills;
mod study;
mod terms;
mod time;
mod warriors;
mod what_if;

pub use account::{Account, NewToken, PasswordChange, Token, TokenRequest};
pub use challenges::ChallengeView;
pub use diagnostics::{Diagnostics, Refusal};
pub use hills::{HillInfo, Turn, WholeHill};
pub use study::{CheckView, Estimate, Round};
pub use warriors::{AuthorProfile, Profile, Visibility};
pub use what_if::WhatIfView;
