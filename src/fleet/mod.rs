//! Fights on other machines, through NATS JetStream.
//!
//! The [`Coordinator`] is a `PairingRunner` that puts batches of pairings on a work queue. A `worker` pulls one, answers it
//! and acknowledges it, and JetStream gives it to another if that takes too long. Fights are deterministic, so whatever
//! else goes wrong is mended by the coordinator, which plays the batch itself.

mod broker;
mod coordinator;
mod exchange;
mod presence;
mod protocol;
mod worker;

pub use broker::Broker;
pub use coordinator::Coordinator;
pub use worker::work;
