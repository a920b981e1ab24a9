//! The ways in: each checks its provider's credentials, and finds the raw message and the envelope sender.
//!
//! 200 means stored. Wrong credentials or a wrong set-up get a status on which the provider tries again, so that a
//! keeper's slip loses no mail.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Context;
use axum::Router;
use axum::body::{Body, Bytes, to_bytes};
use axum::extract::{DefaultBodyLimit, FromRequest, Multipart, Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{ErrorResponse, IntoResponse, Response, Result};
use axum::routing::post;
use axum_extra::headers::authorization::{Basic, Bearer};
use axum_extra::headers::{Authorization, HeaderMapExt};
use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use ring::{hmac, signature};
use serde_json::Value;
use subtle::ConstantTimeEq;
use tokio::sync::Semaphore;

use super::message::Message;
use super::orders::receive;
use crate::config::MailConfig;
use crate::service::{Error, Service};
use corehill_core::redcode::Password;

/// Postfix's default limit. It holds for a provider's whole request too.
pub const MAX_MAIL_BYTES: usize = 10_240_000;
pub const ENVELOPE_HEADER: &str = "x-envelope-from";
/// Mailgun tries for 8 hours, perhaps under the first signature.
const SIGNATURE_SECONDS: u64 = 24 * 3600;
/// Each may take several times its size while it is read.
const MESSAGES_AT_ONCE: usize = 4;

struct InboundMail {
    service: Arc<Service>,
    secret: Password,
    mailgun: Option<hmac::Key>,
    sendgrid: Option<signature::UnparsedPublicKey<Vec<u8>>>,
    reading: Semaphore,
}

/// Has no routes unless the config has a secret.
pub fn router(service: Arc<Service>, config: &MailConfig) -> anyhow::Result<Router> {
    let Some(secret) = config.secret.clone() else {
        return Ok(Router::new());
    };
    let mailgun = config
        .mailgun_key
        .as_ref()
        .map(|key| hmac::Key::new(hmac::HMAC_SHA256, key.expose().as_bytes()));
    let public_key = |key: &String| {
        // The point ends the DER structure that SendGrid shows.
        let point = BASE64
            .decode(key.trim())
            .ok()
            .and_then(|der| der.last_chunk::<65>().copied());
        let point = point.context("[mail] sendgrid_key is not a public key in base64")?;
        anyhow::Ok(signature::UnparsedPublicKey::new(
            &signature::ECDSA_P256_SHA256_ASN1,
            point.to_vec(),
        ))
    };
    let sendgrid = config.sendgrid_key.as_ref().map(public_key).transpose()?;
    Ok(Router::new()
        .route("/mail/raw", post(take_raw))
        .route("/mail/mailgun/mime", post(take_from_mailgun))
        .route("/mail/sendgrid", post(take_from_sendgrid))
        .route("/mail/postmark", post(take_from_postmark))
        .layer(DefaultBodyLimit::disable())
        .with_state(Arc::new(InboundMail {
            service,
            secret,
            mailgun,
            sendgrid,
            reading: Semaphore::new(MESSAGES_AT_ONCE),
        })))
}

fn require(holds: bool) -> Result<()> {
    Ok(holds
        .then_some(())
        .ok_or_else(|| Error::Unauthorized("The credentials are wrong.".into()))?)
}

fn missing(what: &str) -> ErrorResponse {
    tracing::warn!(
        what,
        "a mail request lacks the raw message; see docs/mail.md"
    );
    Error::Invalid(format!(
        "The request has no {what}. Have the provider send the raw message."
    ))
    .into()
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

/// `too_large` is the status that stops this provider's retries.
async fn read(body: Body, too_large: StatusCode) -> Result<Bytes> {
    to_bytes(body, MAX_MAIL_BYTES).await.map_err(|error| {
        match error.into_inner().is::<http_body_util::LengthLimitError>() {
            true => (
                too_large,
                format!("Dropped: a message may have at most {MAX_MAIL_BYTES} bytes."),
            )
                .into(),
            false => (StatusCode::BAD_REQUEST, "The request was cut short.").into(),
        }
    })
}

/// The fields of a form, as bytes: a raw message is in no one charset.
async fn fields(headers: &HeaderMap, body: Bytes) -> Result<HashMap<String, Bytes>> {
    let Some(kind) =
        text(headers, header::CONTENT_TYPE.as_str()).filter(|kind| kind.starts_with("multipart/"))
    else {
        let decode = |part: &[u8]| {
            let spaced: Vec<u8> = part
                .iter()
                .map(|&byte| if byte == b'+' { b' ' } else { byte })
                .collect();
            percent_encoding::percent_decode(&spaced).collect::<Bytes>()
        };
        let pairs = body
            .split(|&byte| byte == b'&')
            .filter_map(|pair| Some(pair.split_at(pair.iter().position(|&byte| byte == b'=')?)));
        return Ok(pairs
            .map(|(name, value)| {
                (
                    String::from_utf8_lossy(&decode(name)).into_owned(),
                    decode(&value[1..]),
                )
            })
            .collect());
    };
    let mut request = Request::builder()
        .header(header::CONTENT_TYPE, kind)
        .body(Body::from(body))
        .map_err(|_| missing("form"))?;
    DefaultBodyLimit::disable().apply(&mut request);
    let (mut form, mut fields) = (Multipart::from_request(request, &()).await?, HashMap::new());
    while let Some(field) = form.next_field().await? {
        fields.insert(
            field.name().unwrap_or_default().to_lowercase(),
            field.bytes().await?,
        );
    }
    Ok(fields)
}

impl InboundMail {
    /// As a bearer token, or as the password of HTTP Basic under any name.
    fn require_secret(&self, headers: &HeaderMap) -> Result<()> {
        let bearer = headers
            .typed_get::<Authorization<Bearer>>()
            .map(|bearer| bearer.token().to_owned());
        let basic = || {
            headers
                .typed_get::<Authorization<Basic>>()
                .map(|basic| basic.password().to_owned())
        };
        require(bearer.or_else(basic).is_some_and(|given| {
            given
                .as_bytes()
                .ct_eq(self.secret.expose().as_bytes())
                .into()
        }))
    }

    async fn take(
        &self,
        raw: Bytes,
        sender: Option<&str>,
        token: Option<String>,
    ) -> Result<&'static str> {
        let (_place, sender) = (self.reading.acquire().await, sender.map(str::to_owned));
        let message = tokio::task::spawn_blocking(move || Message::read(&raw, sender.as_deref()))
            .await
            .map_err(Error::from)?;
        let Some(mut message) = message else {
            tracing::info!(
                "a mail was ignored: it is a bounce or an automatic reply, or has no sender"
            );
            return Ok("ignored\n");
        };
        message.envelope.token = token;
        receive(&self.service, message).await?;
        Ok("stored\n")
    }
}

async fn take_raw(
    State(inbound): State<Arc<InboundMail>>,
    headers: HeaderMap,
    body: Body,
) -> Result<&'static str> {
    inbound.require_secret(&headers)?;
    inbound
        .take(
            read(body, StatusCode::PAYLOAD_TOO_LARGE).await?,
            text(&headers, ENVELOPE_HEADER),
            None,
        )
        .await
}

async fn take_from_postmark(
    State(inbound): State<Arc<InboundMail>>,
    headers: HeaderMap,
    body: Body,
) -> Result<&'static str> {
    #[derive(serde::Deserialize)]
    struct PostmarkMessage {
        #[serde(rename = "RawEmail")]
        raw: String,
        #[serde(rename = "Headers", default)]
        headers: Vec<Header>,
    }
    #[derive(serde::Deserialize)]
    #[serde(rename_all = "PascalCase")]
    struct Header {
        name: String,
        value: Option<String>,
    }
    inbound.require_secret(&headers)?;
    let message: PostmarkMessage =
        serde_json::from_slice(&read(body, StatusCode::FORBIDDEN).await?)
            .map_err(|_| missing("RawEmail"))?;
    // The first is Postmark's own, and holds the envelope sender.
    let return_path = message
        .headers
        .iter()
        .find(|header| header.name.eq_ignore_ascii_case("Return-Path"));
    let sender = return_path.and_then(|header| header.value.as_deref());
    inbound.take(message.raw.into(), sender, None).await
}

/// SendGrid promises to try again only after a 5xx, so each refusal becomes one.
async fn take_from_sendgrid(
    State(inbound): State<Arc<InboundMail>>,
    headers: HeaderMap,
    body: Body,
) -> Response {
    let mut response = try_sendgrid(&inbound, headers, body).await.into_response();
    if response.status().is_client_error() {
        *response.status_mut() = StatusCode::SERVICE_UNAVAILABLE;
    }
    response
}

async fn try_sendgrid(
    inbound: &InboundMail,
    headers: HeaderMap,
    body: Body,
) -> Result<&'static str> {
    let header = |name: &str| {
        text(&headers, &format!("x-twilio-email-event-webhook-{name}")).unwrap_or_default()
    };
    if inbound.sendgrid.is_none() {
        inbound.require_secret(&headers)?;
    }
    // Only a 2xx stops SendGrid's retries.
    let body = read(body, StatusCode::ACCEPTED).await?;
    if let Some(key) = &inbound.sendgrid {
        let signature = BASE64.decode(header("signature")).unwrap_or_default();
        require(
            key.verify(
                &[header("timestamp").as_bytes(), &body].concat(),
                &signature,
            )
            .is_ok(),
        )?;
    }
    let mut fields = fields(&headers, body).await?;
    let envelope: Value = fields
        .get("envelope")
        .and_then(|json| serde_json::from_slice(json).ok())
        .unwrap_or_default();
    inbound
        .take(
            fields.remove("email").ok_or_else(|| missing("email"))?,
            envelope["from"].as_str(),
            None,
        )
        .await
}

async fn take_from_mailgun(
    State(inbound): State<Arc<InboundMail>>,
    headers: HeaderMap,
    body: Body,
) -> Result<&'static str> {
    let key = inbound
        .mailgun
        .as_ref()
        .ok_or_else(|| Error::Unauthorized("[mail] has no mailgun_key.".into()))?;
    let fields = fields(&headers, read(body, StatusCode::NOT_ACCEPTABLE).await?).await?;
    let field = |name: &str| {
        fields
            .get(name)
            .and_then(|value| std::str::from_utf8(value).ok())
    };
    let [timestamp, token, signature] =
        ["timestamp", "token", "signature"].map(|name| field(name).unwrap_or_default());
    // The signature does not cover the message, so the service takes a token for one message only.
    let signed = format!("{timestamp}{token}");
    let is_recent = timestamp
        .parse()
        .is_ok_and(|then| jiff::Timestamp::now().as_second().abs_diff(then) < SIGNATURE_SECONDS);
    require(
        is_recent
            && hmac::verify(
                key,
                signed.as_bytes(),
                &hex::decode(signature).unwrap_or_default(),
            )
            .is_ok(),
    )?;
    inbound
        .take(
            fields
                .get("body-mime")
                .ok_or_else(|| missing("body-mime"))?
                .clone(),
            field("sender"),
            Some(signed),
        )
        .await
}
