//! Mailgun posts a form, and signs a timestamp and a token in it.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::response::Result;
use ring::hmac;

use super::form::Form;
use super::inbound::{Inbound, RawMail, read_body, wrong_credentials};
use crate::config::MailConfig;
use crate::service::Error;

/// How long a signature is good for. Mailgun tries for 8 hours, perhaps under the first signature.
const SIGNATURE_SECONDS: u64 = 24 * 3600;

#[derive(Clone)]
pub struct Mailgun {
    inbound: Arc<Inbound>,
    key: Option<hmac::Key>,
}

impl Mailgun {
    pub fn new(inbound: &Arc<Inbound>, config: &MailConfig) -> Self {
        let key = config.mailgun_key.as_ref();
        Self {
            inbound: inbound.clone(),
            key: key.map(|key| hmac::Key::new(hmac::HMAC_SHA256, key.expose().as_bytes())),
        }
    }
}

pub async fn take(
    State(mailgun): State<Mailgun>,
    headers: HeaderMap,
    body: Body,
) -> Result<&'static str> {
    let Some(key) = &mailgun.key else {
        return Err(Error::Unauthorized("[mail] has no mailgun_key.".into()).into());
    };
    let body = read_body(body, StatusCode::NOT_ACCEPTABLE).await?;
    let form = Form::read(&headers, body).await?;
    let signed = verify(key, &form)?;
    let mail = RawMail {
        bytes: form.raw_message("body-mime")?,
        sender: form.text("sender").map(str::to_owned),
        // The signature does not cover the message, so the service accepts it for one message only.
        token: Some(signed),
    };
    mailgun.inbound.take(mail).await
}

/// Gives the text that is signed.
fn verify(key: &hmac::Key, form: &Form) -> Result<String, Error> {
    let timestamp = form.text("timestamp").unwrap_or_default();
    let token = form.text("token").unwrap_or_default();
    let signature = hex::decode(form.text("signature").unwrap_or_default()).unwrap_or_default();
    let signed = format!("{timestamp}{token}");
    if !is_recent(timestamp) || hmac::verify(key, signed.as_bytes(), &signature).is_err() {
        return Err(wrong_credentials());
    }
    Ok(signed)
}

fn is_recent(timestamp: &str) -> bool {
    let now = jiff::Timestamp::now().as_second();
    timestamp
        .parse()
        .is_ok_and(|then| now.abs_diff(then) < SIGNATURE_SECONDS)
}
