//! The keys `url` and `trusted_proxies`.

use std::net::IpAddr;

use anyhow::{Context, ensure};
use ipnet::IpNet;

/// How the server is reached.
#[derive(Clone, Debug)]
pub struct SiteConfig {
    /// Where the public finds the server, with no closing slash.
    pub url: Option<String>,
    /// The proxies that are believed when they say what a client's address is.
    pub proxies: Vec<IpNet>,
}

impl SiteConfig {
    pub(super) fn parse(url: Option<&str>, proxies: &[String]) -> anyhow::Result<Self> {
        Ok(Self {
            url: url.map(parse_url).transpose()?,
            proxies: proxies
                .iter()
                .map(|text| parse_network(text))
                .collect::<anyhow::Result<_>>()?,
        })
    }
}

fn parse_url(text: &str) -> anyhow::Result<String> {
    let url = text.trim_end_matches('/');
    let host = url
        .strip_prefix("https://")
        .or_else(|| url.strip_prefix("http://"));
    ensure!(
        host.is_some_and(|host| !host.contains('/')),
        "url must start with https:// or http://, and have no path"
    );
    Ok(url.to_owned())
}

/// Such as `10.0.0.0/8`, or a single address.
fn parse_network(text: &str) -> anyhow::Result<IpNet> {
    if let Ok(network) = text.parse() {
        return Ok(network);
    }
    let address: IpAddr = text
        .parse()
        .with_context(|| format!("in trusted_proxies, `{text}`"))?;
    Ok(address.into())
}
