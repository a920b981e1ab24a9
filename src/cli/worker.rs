//! `corehill worker`: plays fights for a server or a command on another machine.

use std::num::NonZeroUsize;

use anyhow::Context;

use super::fleet::FleetOptions;
use super::log::LogOptions;
use crate::fleet::work;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    fleet: FleetOptions,
    /// Most threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    log: LogOptions,
}

#[tokio::main(flavor = "current_thread")]
pub async fn run(options: &Options) -> anyhow::Result<()> {
    options.log.start();
    let threads = options.threads.map_or(0, NonZeroUsize::get);
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build_global()?;
    let broker = options
        .fleet
        .broker()
        .context("name the broker with --nats URL")?;
    work(&broker).await
}
