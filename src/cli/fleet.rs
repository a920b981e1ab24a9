//! The options that send fights to other machines.

use std::path::PathBuf;
use std::sync::Arc;

use corehill_core::hill::{LocalRunner, PairingRunner};

use super::terminal::print_error;
use crate::fleet::{Broker, Coordinator};

#[derive(clap::Args)]
pub struct FleetOptions {
    /// The NATS broker that shares out fights among workers
    #[arg(
        long,
        env = "COREHILL_NATS",
        value_name = "URL",
        hide_env_values = true
    )]
    nats: Option<String>,
    /// A NATS .creds file
    #[arg(long, env = "COREHILL_NATS_CREDS", value_name = "FILE")]
    nats_creds: Option<PathBuf>,
    /// The certificate authority of the broker, which must then use TLS
    #[arg(long, env = "COREHILL_NATS_CA", value_name = "FILE")]
    nats_ca: Option<PathBuf>,
}

impl FleetOptions {
    /// `None` if none is named.
    pub fn broker(&self) -> Option<Broker> {
        super::tls::use_ring();
        Some(Broker {
            url: self.nats.clone()?,
            credentials: self.nats_creds.clone(),
            authority: self.nats_ca.clone(),
        })
    }

    pub fn runner(&self) -> anyhow::Result<Arc<dyn PairingRunner>> {
        let Some(broker) = self.broker() else {
            return Ok(Arc::new(LocalRunner));
        };
        let coordinator = Coordinator::start(&broker)?;
        if !coordinator.has_workers() {
            let cause = if coordinator.has_broker() {
                "No worker has answered: is one running, and was the broker started with -js?"
            } else {
                "The broker cannot be reached, or refuses the credentials."
            };
            print_error(&format!(
                "{cause} Until that changes, the fights are played here.\n"
            ));
        }
        Ok(Arc::new(coordinator))
    }
}
