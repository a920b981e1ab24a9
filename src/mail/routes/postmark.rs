//! Postmark posts JSON, with the secret as its password.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::response::Result;
use serde::Deserialize;

use super::inbound::{Inbound, RawMail, no_raw_message, read_body};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Posted {
    raw_email: String,
    #[serde(default)]
    headers: Vec<Header>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Header {
    name: String,
    value: Option<String>,
}

impl Posted {
    /// The first `Return-Path` is Postmark's own. Any other came with the message, and may be forged.
    fn envelope_sender(&self) -> Option<String> {
        let return_path = self
            .headers
            .iter()
            .find(|header| header.name.eq_ignore_ascii_case("Return-Path"))?;
        return_path.value.clone()
    }
}

pub async fn take(
    State(inbound): State<Arc<Inbound>>,
    headers: HeaderMap,
    body: Body,
) -> Result<&'static str> {
    inbound.require_secret(&headers)?;
    let json = read_body(body, StatusCode::FORBIDDEN).await?;
    let posted: Posted = serde_json::from_slice(&json).map_err(|_| no_raw_message("RawEmail"))?;
    let mail = RawMail {
        sender: posted.envelope_sender(),
        bytes: posted.raw_email.into(),
        token: None,
    };
    inbound.take(mail).await
}
