//! Ways to bound what one sender may ask for. Each part of the service owns the limits on its own work.

mod hourly;
mod sender;
mod shared;

pub use hourly::HourlyLimit;
pub use sender::{Evidence, Sender};
pub use shared::SharedLimit;
