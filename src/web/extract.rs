//! What handlers take from a request: the sender, the viewer and the id in the path.

use std::sync::Arc;

use anyhow::anyhow;
use axum::RequestPartsExt;
use axum::extract::{FromRequestParts, OptionalFromRequestParts, Path};
use axum::http::request::Parts;
use axum::http::{Method, header};
use axum_extra::extract::CookieJar;
use axum_extra::headers::authorization::{Basic, Bearer};
use axum_extra::headers::{Authorization, HeaderMapExt};
use corehill_core::redcode::Password;
use uuid::Uuid;

use super::proxies::sender_of;
use crate::service::{Error, Result, Sender, Service, Viewer};

pub const SESSION_COOKIE: &str = "corehill";

impl FromRequestParts<Arc<Service>> for Sender {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, service: &Arc<Service>) -> Result<Self> {
        sender(service, parts)
    }
}

fn sender(service: &Service, parts: &Parts) -> Result<Sender> {
    sender_of(service, &parts.extensions, &parts.headers)
        .ok_or_else(|| Error::Unavailable(anyhow!("the routes are served without `ConnectInfo`")))
}

/// The id in a path. A malformed id gets the same status as an unknown one.
pub struct Id(pub Uuid);

impl FromRequestParts<Arc<Service>> for Id {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &Arc<Service>) -> Result<Self> {
        match parts.extract().await {
            Ok(Path(id)) => Ok(Self(id)),
            Err(_) => Err(Error::NotFound("id")),
        }
    }
}

impl OptionalFromRequestParts<Arc<Service>> for Viewer {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, service: &Arc<Service>) -> Result<Option<Self>> {
        viewer(service, parts).await
    }
}

impl FromRequestParts<Arc<Service>> for Viewer {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, service: &Arc<Service>) -> Result<Self> {
        let viewer = viewer(service, parts).await?;
        viewer.ok_or_else(|| Error::Unauthorized("Sign in first, or send an API token.".into()))
    }
}

/// `None` if the request has no credentials. Wrong credentials are an error.
async fn viewer(service: &Service, parts: &Parts) -> Result<Option<Viewer>> {
    if parts.headers.contains_key(header::AUTHORIZATION) {
        let viewer = viewer_by_authorization(service, parts).await?;
        Ok(Some(viewer))
    } else {
        viewer_by_session(service, parts).await
    }
}

/// The header holds an API token, or a name and a password.
async fn viewer_by_authorization(service: &Service, parts: &Parts) -> Result<Viewer> {
    let accounts = &service.accounts;
    if let Some(Authorization(bearer)) = parts.headers.typed_get::<Authorization<Bearer>>() {
        return accounts.viewer_by_secret(bearer.token()).await;
    }
    if let Some(Authorization(basic)) = parts.headers.typed_get::<Authorization<Basic>>() {
        let sender = sender(service, parts)?;
        let password = parse_password(basic.password())?;
        return accounts
            .viewer_by_password(basic.username(), &password, &sender)
            .await;
    }
    let message = "The Authorization header cannot be read. \
                   Send `Bearer TOKEN`, or HTTP Basic with the name and password in UTF-8.";
    Err(Error::Unauthorized(message.into()))
}

/// Someone whose session has ended can still read pages. Any other request is refused, or a warrior that they submit
/// would enter without an owner.
async fn viewer_by_session(service: &Service, parts: &Parts) -> Result<Option<Viewer>> {
    let cookies = CookieJar::from_headers(&parts.headers);
    let Some(session) = cookies.get(SESSION_COOKIE) else {
        return Ok(None);
    };
    let only_reads = parts.method == Method::GET;
    match service.accounts.viewer_by_secret(session.value()).await {
        Ok(viewer) => Ok(Some(viewer)),
        Err(Error::Unauthorized(_) | Error::Forbidden(_)) if only_reads => Ok(None),
        Err(Error::Unauthorized(_)) => Err(Error::signed_out()),
        Err(error) => Err(error),
    }
}

pub fn parse_password(text: &str) -> Result<Password> {
    Password::new(text).ok_or_else(|| Error::Invalid("The password is empty.".into()))
}
