//! Making and studying warriors, with no I/O. A search is driven a step at a time, so its caller keeps the clock.

pub mod compose;
pub mod evolve;
pub mod lookalikes;
mod sample;
mod trial;
pub mod tune;

pub use sample::Sample;
pub use trial::{Interrupted, Trial, TrialResult};
