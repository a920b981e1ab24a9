//! The options that send fights to other machines, and `corehill worker`, which plays them there.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;

use super::log::LogOptions;
use super::terminal::print_error;
use crate::fleet::{Coordinator, Link, work};
use corehill_core::hill::{Fighter, LocalFighter};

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
    fn link(&self) -> Option<Link> {
        super::tls::use_ring();
        Some(Link {
            url: self.nats.clone()?,
            credentials: self.nats_creds.clone(),
            authority: self.nats_ca.clone(),
        })
    }

    pub fn fighter(&self) -> anyhow::Result<Arc<dyn Fighter>> {
        let Some(link) = self.link() else {
            return Ok(Arc::new(LocalFighter));
        };
        let coordinator = Coordinator::start(&link)?;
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

#[derive(clap::Args)]
pub struct WorkerOptions {
    #[command(flatten)]
    fleet: FleetOptions,
    /// Most threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    log: LogOptions,
}

#[tokio::main(flavor = "current_thread")]
pub async fn run_worker(options: &WorkerOptions) -> anyhow::Result<()> {
    options.log.start();
    rayon::ThreadPoolBuilder::new()
        .num_threads(options.threads.map_or(0, NonZeroUsize::get))
        .build_global()?;
    work(
        &options
            .fleet
            .link()
            .context("name the broker with --nats URL")?,
    )
    .await
}
