//! Logging, for the commands that run for long.

use std::io::IsTerminal;

use tracing::level_filters::LevelFilter;

#[derive(clap::Args)]
pub struct LogOptions {
    /// The least that is logged: error, warn, info or debug
    #[arg(
        long,
        env = "COREHILL_LOG",
        value_name = "LEVEL",
        default_value = "info"
    )]
    log: LevelFilter,
    /// Log JSON lines
    #[arg(long, env = "COREHILL_LOG_JSON")]
    log_json: bool,
}

impl LogOptions {
    pub fn start(&self) {
        let logger = tracing_subscriber::fmt()
            .with_max_level(self.log)
            .with_writer(std::io::stderr);
        if self.log_json {
            logger.json().flatten_event(true).init()
        } else {
            logger.with_ansi(std::io::stderr().is_terminal()).init()
        }
    }
}
