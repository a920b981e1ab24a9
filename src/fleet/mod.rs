//! Fights on other machines, through NATS JetStream.
//!
//! The [`Coordinator`] is a `Fighter` that puts batches of pairings on a work queue. A `worker` pulls one, answers it
//! and acknowledges it, and JetStream gives it to another if that takes too long. Fights are deterministic, so whatever
//! else goes wrong is mended by playing the batch again at home.

mod attendance;
mod coordinator;
mod link;
mod protocol;
mod worker;

pub use coordinator::Coordinator;
pub use link::Link;
pub use worker::work;
