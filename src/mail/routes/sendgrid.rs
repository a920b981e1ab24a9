//! SendGrid posts a form, and either signs all of it or gives the secret as its password.

use std::sync::Arc;

use anyhow::Context;
use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response, Result};
use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use ring::signature::{ECDSA_P256_SHA256_ASN1, UnparsedPublicKey};

use super::form::Form;
use super::inbound::{Inbound, RawMail, header_text, read_body, wrong_credentials};
use crate::config::MailConfig;
use crate::service::Error;

const SIGNATURE_HEADER: &str = "x-twilio-email-event-webhook-signature";
const TIMESTAMP_HEADER: &str = "x-twilio-email-event-webhook-timestamp";
/// The size of an uncompressed point on the curve P-256.
const POINT_BYTES: usize = 65;

type PublicKey = UnparsedPublicKey<[u8; POINT_BYTES]>;

#[derive(Clone)]
pub struct SendGrid {
    inbound: Arc<Inbound>,
    key: Option<PublicKey>,
}

impl SendGrid {
    pub fn new(inbound: &Arc<Inbound>, config: &MailConfig) -> anyhow::Result<Self> {
        let key = match &config.sendgrid_key {
            Some(text) => {
                Some(parse_key(text).context("[mail] sendgrid_key is not a public key in base64")?)
            }
            None => None,
        };
        Ok(Self {
            inbound: inbound.clone(),
            key,
        })
    }

    async fn take(&self, headers: &HeaderMap, body: Body) -> Result<&'static str> {
        if self.key.is_none() {
            self.inbound.require_secret(headers)?;
        }
        // Only a 2xx stops SendGrid's retries.
        let body = read_body(body, StatusCode::ACCEPTED).await?;
        if let Some(key) = &self.key {
            verify(key, headers, &body)?;
        }
        let form = Form::read(headers, body).await?;
        let mail = RawMail {
            bytes: form.raw_message("email")?,
            sender: envelope_sender(&form),
            token: None,
        };
        self.inbound.take(mail).await
    }
}

/// SendGrid promises to try again only after a 5xx, so each refusal becomes one.
pub async fn take(State(sendgrid): State<SendGrid>, headers: HeaderMap, body: Body) -> Response {
    let mut response = sendgrid.take(&headers, body).await.into_response();
    if response.status().is_client_error() {
        *response.status_mut() = StatusCode::SERVICE_UNAVAILABLE;
    }
    response
}

/// SendGrid shows its key as a DER structure, which ends with the point.
fn parse_key(base64: &str) -> Option<PublicKey> {
    let der = BASE64.decode(base64.trim()).ok()?;
    let point = der.last_chunk()?;
    Some(UnparsedPublicKey::new(&ECDSA_P256_SHA256_ASN1, *point))
}

fn verify(key: &PublicKey, headers: &HeaderMap, body: &[u8]) -> Result<(), Error> {
    let timestamp = header_text(headers, TIMESTAMP_HEADER).unwrap_or_default();
    let signature = header_text(headers, SIGNATURE_HEADER).unwrap_or_default();
    let signature = BASE64.decode(signature).unwrap_or_default();
    let signed = [timestamp.as_bytes(), body].concat();
    key.verify(&signed, &signature)
        .map_err(|_| wrong_credentials())
}

/// The field `envelope` holds JSON such as `{"from": "ann@example.org"}`.
fn envelope_sender(form: &Form) -> Option<String> {
    let envelope: serde_json::Value = serde_json::from_str(form.text("envelope")?).ok()?;
    envelope["from"].as_str().map(str::to_owned)
}
