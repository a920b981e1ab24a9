//! Talking to a server.

use std::time::Duration;

#[derive(clap::Args)]
pub struct ServerOption {
    /// Where the server's home page is
    #[arg(long = "server", env = "COREHILL_SERVER", value_name = "URL", default_value = "http://127.0.0.1:8000", value_parser = parse_home_page)]
    pub url: String,
}

fn parse_home_page(url: &str) -> Result<String, &'static str> {
    if !url.starts_with("http://") && !url.starts_with("https://") {
        return Err("start it with https:// or http://");
    }
    Ok(url.trim_end_matches('/').to_owned())
}

/// An HTTP client that leaves each status to its caller. It follows no redirect, which could take a secret elsewhere.
pub fn client() -> ureq::Agent {
    super::tls::use_ring();
    let config = ureq::Agent::config_builder()
        .http_status_as_error(false)
        .max_redirects(0)
        .timeout_global(Some(Duration::from_secs(60)))
        .build();
    ureq::Agent::from(config)
}
