//! The options that name a server's files.

use std::path::PathBuf;

use crate::config::Config;
use corehill_core::redcode::Password;

#[derive(clap::Args)]
pub struct DataOption {
    /// Folder of the database
    #[arg(
        long = "data",
        env = "COREHILL_DATA",
        value_name = "DIR",
        default_value = "data",
        global = true
    )]
    pub folder: PathBuf,
}

#[derive(clap::Args)]
pub struct ConfigOption {
    /// TOML file of hills and limits
    #[arg(long, env = "COREHILL_CONFIG", value_name = "FILE")]
    config: Option<PathBuf>,
}

impl ConfigOption {
    pub fn load(&self) -> anyhow::Result<Config> {
        let mut config = Config::load(self.config.as_deref())?;
        config.mail.secret = secret_from_environment("COREHILL_MAIL_SECRET").or(config.mail.secret);
        config.mail.smtp = secret_from_environment("COREHILL_MAIL_SMTP").or(config.mail.smtp);
        Ok(config)
    }
}

fn secret_from_environment(name: &str) -> Option<Password> {
    Password::new(&std::env::var(name).ok()?)
}
