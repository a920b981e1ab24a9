//! The body of the request is the message itself, as `corehill mail` and a Cloudflare Worker post it.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::response::Result;

use super::inbound::{Inbound, RawMail, header_text, read_body};

/// The header of the request that gives the envelope sender.
pub const ENVELOPE_HEADER: &str = "x-envelope-from";

pub async fn take(
    State(inbound): State<Arc<Inbound>>,
    headers: HeaderMap,
    body: Body,
) -> Result<&'static str> {
    inbound.require_secret(&headers)?;
    let mail = RawMail {
        bytes: read_body(body, StatusCode::PAYLOAD_TOO_LARGE).await?,
        sender: header_text(&headers, ENVELOPE_HEADER).map(str::to_owned),
        token: None,
    };
    inbound.take(mail).await
}
