//! Finds out who sent a request, which may have come through proxies.

use std::net::{IpAddr, SocketAddr};
use std::sync::Once;

use axum::extract::ConnectInfo;
use axum::http::{Extensions, HeaderMap};

use crate::service::{Sender, Service};

const FORWARDED_FOR: &str = "x-forwarded-for";

pub fn is_trusted_proxy(service: &Service, address: IpAddr) -> bool {
    let address = address.to_canonical();
    service
        .site
        .proxies
        .iter()
        .any(|network| network.contains(&address))
}

/// `None` if the request is served without its peer's address.
pub fn sender_of(
    service: &Service,
    extensions: &Extensions,
    headers: &HeaderMap,
) -> Option<Sender> {
    let ConnectInfo(peer) = extensions.get::<ConnectInfo<SocketAddr>>()?;
    if headers.contains_key(FORWARDED_FOR) && !is_trusted_proxy(service, peer.ip()) {
        warn_of_untrusted_proxy();
    }
    // Only a trusted proxy is believed about whom it heard from. Anything earlier in the list may be forged.
    let mut address = peer.ip();
    for earlier in forwarded_addresses(headers) {
        if !is_trusted_proxy(service, address) {
            break;
        }
        address = earlier;
    }
    Some(Sender::from(address))
}

/// Each proxy appends whom it heard from, so the addresses are read from the end, up to the first malformed one.
fn forwarded_addresses(headers: &HeaderMap) -> impl Iterator<Item = IpAddr> {
    headers
        .get_all(FORWARDED_FOR)
        .iter()
        .rev()
        .flat_map(|list| list.to_str().unwrap_or_default().rsplit(','))
        .map_while(|address| address.trim().parse().ok())
}

fn warn_of_untrusted_proxy() {
    static WARNED: Once = Once::new();
    WARNED.call_once(|| {
        tracing::warn!(
            "X-Forwarded-For came from a peer that is not in `trusted_proxies`, and is ignored. If that is your proxy, \
             add it there, or all players share one sender's allowances"
        );
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forwarded_addresses_are_read_from_the_end_up_to_a_malformed_one() {
        let mut headers = HeaderMap::new();
        headers.append(
            FORWARDED_FOR,
            "192.0.2.1, unknown, 192.0.2.2".parse().unwrap(),
        );
        headers.append(FORWARDED_FOR, "192.0.2.3".parse().unwrap());
        let addresses: Vec<String> = forwarded_addresses(&headers)
            .map(|address| address.to_string())
            .collect();
        assert_eq!(addresses, ["192.0.2.3", "192.0.2.2"]);
    }
}
