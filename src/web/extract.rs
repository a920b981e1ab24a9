//! What handlers take from a request.

use std::net::{IpAddr, SocketAddr};
use std::sync::Once;

use axum::RequestPartsExt;
use axum::extract::{ConnectInfo, FromRequestParts, OptionalFromRequestParts, Path};
use axum::http::request::Parts;
use axum::http::{Method, header};
use axum_extra::extract::CookieJar;
use axum_extra::headers::authorization::{Basic, Bearer};
use axum_extra::headers::{Authorization, HeaderMapExt};
use uuid::Uuid;

use super::App;
use crate::service::{Error, Sender, Viewer};
use corehill_core::redcode::Password;

const FORWARDED_FOR: &str = "x-forwarded-for";

fn warn_of_untrusted_proxy() {
    static WARNED: Once = Once::new();
    WARNED.call_once(|| {
        tracing::warn!(
            "X-Forwarded-For came from a peer that is not in `trusted_proxies`, and is ignored. If that is your proxy, \
             add it there, or all players share one sender's allowances"
        );
    });
}

pub fn is_proxy(app: &App, address: IpAddr) -> bool {
    app.site
        .proxies
        .iter()
        .any(|network| network.contains(&address.to_canonical()))
}

impl FromRequestParts<App> for Sender {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Self::Rejection> {
        let ConnectInfo(peer) = ConnectInfo::<SocketAddr>::from_request_parts(parts, app)
            .await
            .map_err(|error| Error::Unavailable(error.into()))?;
        if parts.headers.contains_key(FORWARDED_FOR) && !is_proxy(app, peer.ip()) {
            warn_of_untrusted_proxy();
        }
        // Each proxy adds at the end whom it heard from. What stands before the first that we trust may be forged.
        let forwarded = parts
            .headers
            .get_all(FORWARDED_FOR)
            .iter()
            .rev()
            .flat_map(|list| list.to_str().unwrap_or_default().rsplit(','));
        let mut address = peer.ip();
        for earlier in forwarded.map_while(|address| address.trim().parse().ok()) {
            if !is_proxy(app, address) {
                break;
            }
            address = earlier;
        }
        Ok(address.into())
    }
}

/// The id in a path. One that is malformed names nothing.
pub struct Id(pub Uuid);

impl FromRequestParts<App> for Id {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Self, Error> {
        parts
            .extract()
            .await
            .map(|Path(id)| Self(id))
            .map_err(|_| Error::NotFound("id"))
    }
}

pub const SESSION_COOKIE: &str = "corehill";

/// By an API token, a name and password, or a session. Wrong credentials are refused. A session that has ended may
/// read as nobody, but not act as nobody: that would give a warrior away.
impl OptionalFromRequestParts<App> for Viewer {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Option<Self>, Error> {
        if let Some(Authorization(bearer)) = parts.headers.typed_get::<Authorization<Bearer>>() {
            return app
                .accounts
                .viewer_by_secret(bearer.token())
                .await
                .map(Some);
        }
        if let Some(Authorization(basic)) = parts.headers.typed_get::<Authorization<Basic>>() {
            let sender = Sender::from_request_parts(parts, app).await?;
            return app
                .accounts
                .viewer_by_password(basic.username(), &password(basic.password())?, &sender)
                .await
                .map(Some);
        }
        if parts.headers.contains_key(header::AUTHORIZATION) {
            let advice = "Send `Bearer TOKEN`, or HTTP Basic with the name and password in UTF-8.";
            return Err(Error::Unauthorized(format!(
                "The Authorization header cannot be read. {advice}"
            )));
        }
        let cookies = CookieJar::from_headers(&parts.headers);
        let Some(session) = cookies.get(SESSION_COOKIE) else {
            return Ok(None);
        };
        match app.accounts.viewer_by_secret(session.value()).await {
            Err(Error::Unauthorized(_) | Error::Forbidden(_)) if parts.method == Method::GET => {
                Ok(None)
            }
            Err(Error::Unauthorized(_)) => Err(Error::signed_out()),
            viewer => viewer.map(Some),
        }
    }
}

impl FromRequestParts<App> for Viewer {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Error> {
        let viewer =
            <Self as OptionalFromRequestParts<App>>::from_request_parts(parts, app).await?;
        viewer.ok_or_else(|| Error::Unauthorized("Sign in first, or send an API token.".into()))
    }
}

pub fn password(text: &str) -> Result<Password, Error> {
    Password::new(text).ok_or_else(|| Error::Invalid("The password is empty.".into()))
}
