//! How to reach the broker.

use std::path::PathBuf;

use anyhow::{Context, bail};
use async_nats::{ConnectOptions, ServerAddr};

#[derive(Clone, Default)]
pub struct Broker {
    /// `nats://` or `tls://`, perhaps with `user:password@` or `token@`.
    pub url: String,
    /// A `.creds` file.
    pub credentials: Option<PathBuf>,
    /// The certificate authority of the broker. Naming one requires TLS.
    pub authority: Option<PathBuf>,
}

impl Broker {
    /// The client goes on trying to connect, for as long as it lives. No error holds the URL, which may hold a password.
    pub(super) async fn connect(&self) -> anyhow::Result<async_nats::Client> {
        let Ok(address) = self.url.parse::<ServerAddr>() else {
            bail!("the NATS URL is not of the form nats://host:4222")
        };
        let mut options = login_from(&address);
        if let Some(file) = &self.credentials {
            options = options
                .credentials_file(file)
                .await
                .with_context(|| format!("cannot read {}", file.display()))?;
        }
        if let Some(file) = &self.authority {
            // The client would find out only as it connects, and would then go on trying in silence.
            std::fs::metadata(file).with_context(|| format!("cannot read {}", file.display()))?;
            options = options
                .add_root_certificates(file.clone())
                .require_tls(true);
        }
        Ok(options.retry_on_initial_connect().connect(address).await?)
    }
}

/// With the user and password, or the token, that a URL holds.
fn login_from(address: &ServerAddr) -> ConnectOptions {
    match (address.username(), address.password()) {
        (Some(user), Some(password)) => {
            ConnectOptions::with_user_and_password(decode(user), decode(password))
        }
        (Some(token), None) => ConnectOptions::with_token(decode(token)),
        (None, _) => ConnectOptions::new(),
    }
}

fn decode(text: &str) -> String {
    percent_encoding::percent_decode_str(text)
        .decode_utf8_lossy()
        .into_owned()
}
