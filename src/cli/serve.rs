//! `corehill serve`: runs the server.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use tokio::net::TcpListener;
use tokio::task::JoinSet;

use super::data::{ConfigOption, DataOption};
use super::fleet::FleetOptions;
use super::log::LogOptions;
use super::terminal::print;
use crate::mail::{self, MailSender};
use crate::service::Service;
use crate::web;
use corehill_core::hill::PairingRunner;

#[derive(clap::Args)]
pub struct Options {
    /// Address and port to listen on
    #[arg(
        long,
        env = "COREHILL_LISTEN",
        value_name = "ADDR",
        default_value = "127.0.0.1:8000"
    )]
    listen: String,
    /// Start even though this hill's new `slots` or `max_age` will push members off
    #[arg(long, value_name = "HILL")]
    allow_push_off: Vec<String>,
    #[command(flatten)]
    log: LogOptions,
    #[command(flatten)]
    data: DataOption,
    #[command(flatten)]
    config: ConfigOption,
    #[command(flatten)]
    fleet: FleetOptions,
}

/// How long requests and fights under way get to finish, after a signal to stop.
const TIME_TO_FINISH: Duration = Duration::from_secs(8);

pub fn run(options: Options) -> anyhow::Result<()> {
    options.log.start();
    // The usual limit, 1,024 on Linux and 256 on macOS, is lower than the connections that the server allows.
    rlimit::increase_nofile_limit(u64::MAX).context("cannot raise the limit on open files")?;
    let runner = options.fleet.runner()?;
    let runtime = tokio::runtime::Runtime::new()?;
    let served = runtime.block_on(serve(options, runner));
    // A fight that has not finished in time is still queued, and is not waited for.
    runtime.shutdown_background();
    served
}

async fn serve(options: Options, runner: Arc<dyn PairingRunner>) -> anyhow::Result<()> {
    let mut config = options.config.load()?;
    config.may_push_off = options.allow_push_off;
    let signal = stop_signal()?;
    let listener = TcpListener::bind(&options.listen)
        .await
        .with_context(|| format!("cannot listen on {}", options.listen))?;
    let service = Service::open_with(&options.data.folder, &config, runner).await?;
    let local_url = format!("http://{}", listener.local_addr()?);
    let public_url = config.site.url.as_ref().unwrap_or(&local_url);
    let mail_sender = MailSender::new(&config.mail, public_url, &service.folder().outbox())?;
    let routes = web::router(service.clone())
        .merge(mail::router(service.clone(), &config.mail)?)
        .merge(web::metrics_router(service.clone())?);
    print(&format!("corehill is at {local_url}\n"));

    // Without [mail] the sender writes letters to a folder. A start without the config must not do that to those that wait.
    if config.mail.is_on() {
        tokio::spawn(mail_sender.run(service.clone()));
    } else if service.mail.outbox.count_waiting().await? > 0 {
        tracing::warn!("letters wait to be sent, and the config has no [mail]");
    }
    tokio::spawn(service.study.lookalikes.clone().keep_indexing());
    let mut tasks = JoinSet::new();
    tasks.spawn(service.referee.clone().run());
    tasks.spawn(web::listen(listener, routes, service.clone()));

    signal.await;
    tracing::info!("stopping");
    // Whatever is cut short when the time is up is safe on disk, or was never answered.
    let _ = tokio::time::timeout(TIME_TO_FINISH, finish(&service, tasks)).await;
    Ok(())
}

async fn finish(service: &Service, mut tasks: JoinSet<()>) {
    service.signals.stop();
    while tasks.join_next().await.is_some() {}
    service.close().await;
}

/// Ends at Ctrl-C or SIGTERM.
fn stop_signal() -> anyhow::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let mut terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    #[cfg(windows)]
    let mut terminate = tokio::signal::windows::ctrl_close()?;
    Ok(async move {
        tokio::select! {
            _ = tokio::signal::ctrl_c() => {}
            _ = terminate.recv() => {}
        }
    })
}
