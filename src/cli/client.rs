//! Talking to a server.

use std::time::Duration;

#[derive(clap::Args)]
pub struct ServerOption {
    /// Where the server's home page is
    #[arg(long = "server", env = "COREHILL_SERVER", value_name = "URL", default_value = "http://127.0.0.1:8000", value_parser = home)]
    pub url: String,
}

fn home(url: &str) -> Result<String, &'static str> {
    let has_scheme = url.starts_with("http://") || url.starts_with("https://");
    has_scheme
        .then(|| url.trim_end_matches('/').to_owned())
        .ok_or("start it with https:// or http://")
}

/// An HTTP client that leaves each status to its caller, and takes no secret to another address.
pub fn client() -> ureq::Agent {
    super::tls::use_ring();
    let config = ureq::Agent::config_builder()
        .http_status_as_error(false)
        .max_redirects(0);
    config
        .timeout_global(Some(Duration::from_secs(60)))
        .build()
        .into()
}
