//! What all the ways in have in common.

use std::sync::Arc;

use axum::body::{Body, Bytes, to_bytes};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{ErrorResponse, Result};
use axum_extra::headers::authorization::{Basic, Bearer};
use axum_extra::headers::{Authorization, HeaderMapExt};
use corehill_core::redcode::Password;
use http_body_util::LengthLimitError;
use subtle::ConstantTimeEq;
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;

use crate::mail::reading::Message;
use crate::mail::receive::receive;
use crate::service::{Error, Service};

/// Postfix's default limit. It holds for a provider's whole request too.
pub const MAX_MAIL_BYTES: usize = 10_240_000;
/// Each may take several times its size in memory while it is read.
const MESSAGES_AT_ONCE: usize = 4;

/// A message as a provider hands it over.
pub struct RawMail {
    pub bytes: Bytes,
    /// The envelope's, if the provider gives it.
    pub sender: Option<String>,
    /// A provider's token, which is good for one message only.
    pub token: Option<String>,
}

pub struct Inbound {
    service: Arc<Service>,
    secret: Password,
    messages_in_hand: Semaphore,
}

impl Inbound {
    pub fn new(service: Arc<Service>, secret: Password) -> Self {
        Self {
            service,
            secret,
            messages_in_hand: Semaphore::new(MESSAGES_AT_ONCE),
        }
    }

    pub fn require_secret(&self, headers: &HeaderMap) -> Result<(), Error> {
        let given = given_secret(headers).ok_or_else(wrong_credentials)?;
        let is_right = given.as_bytes().ct_eq(self.secret.expose().as_bytes());
        if !bool::from(is_right) {
            return Err(wrong_credentials());
        }
        Ok(())
    }

    /// Gives the body of the response.
    pub async fn take(&self, mail: RawMail) -> Result<&'static str> {
        let _permit = self.messages_in_hand.acquire().await;
        let message = spawn_blocking(move || Message::read(&mail.bytes, mail.sender.as_deref()))
            .await
            .map_err(Error::from)?;
        let Some(mut message) = message else {
            tracing::info!(
                "a mail was ignored: it is a bounce or an automatic reply, or has no sender"
            );
            return Ok("ignored\n");
        };
        message.envelope.token = mail.token;
        receive(&self.service, message).await?;
        Ok("stored\n")
    }
}

/// It comes as a bearer token, or as the password of HTTP Basic under any name.
fn given_secret(headers: &HeaderMap) -> Option<String> {
    if let Some(bearer) = headers.typed_get::<Authorization<Bearer>>() {
        return Some(bearer.token().to_owned());
    }
    let basic = headers.typed_get::<Authorization<Basic>>()?;
    Some(basic.password().to_owned())
}

pub fn wrong_credentials() -> Error {
    Error::Unauthorized("The credentials are wrong.".into())
}

/// `what` is the field that should hold the message.
pub fn no_raw_message(what: &str) -> Error {
    tracing::warn!(
        what,
        "a mail request lacks the raw message; see docs/mail.md"
    );
    Error::Invalid(format!(
        "The request has no {what}. Have the provider send the raw message."
    ))
}

pub fn header_text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

/// `too_large` is the status that stops this provider's retries.
pub async fn read_body(body: Body, too_large: StatusCode) -> Result<Bytes> {
    to_bytes(body, MAX_MAIL_BYTES).await.map_err(|error| {
        if error.into_inner().is::<LengthLimitError>() {
            let text = format!("Dropped: a message may have at most {MAX_MAIL_BYTES} bytes.");
            ErrorResponse::from((too_large, text))
        } else {
            ErrorResponse::from((StatusCode::BAD_REQUEST, "The request was cut short."))
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_secret_comes_as_a_token_or_as_a_password() {
        let mut headers = HeaderMap::new();
        assert_eq!(given_secret(&headers), None);
        headers.typed_insert(Authorization::bearer("token").unwrap());
        assert_eq!(given_secret(&headers).unwrap(), "token");
        headers.typed_insert(Authorization::basic("any", "password"));
        assert_eq!(given_secret(&headers).unwrap(), "password");
    }
}
