//! The cookies that pages set. No script may read one.

use std::time::Duration;

use axum_extra::extract::cookie::{Cookie, SameSite};
use uuid::Uuid;

use crate::service::{SESSION_LIFE, Service};
use crate::web::extract::SESSION_COOKIE;

pub const NEWS_COOKIE: &str = "corehill-news";
pub const RECEIPT_COOKIE: &str = "corehill-receipt";

fn cookie(
    service: &Service,
    name: &'static str,
    value: String,
    path: String,
    life: Duration,
) -> Cookie<'static> {
    let is_https = service
        .site
        .url
        .as_ref()
        .is_some_and(|url| url.starts_with("https:"));
    let cookie = Cookie::build((name, value))
        .path(path)
        .http_only(true)
        .same_site(SameSite::Lax)
        .secure(is_https);
    cookie.max_age(life.try_into().unwrap_or_default()).build()
}

pub fn session(service: &Service, secret: String) -> Cookie<'static> {
    cookie(service, SESSION_COOKIE, secret, "/".into(), SESSION_LIFE)
}

pub fn session_to_remove() -> Cookie<'static> {
    Cookie::build(SESSION_COOKIE).path("/").build()
}

/// Carries what a form has done across the redirect to the account's page, so that a reload does not do it again.
pub fn news(service: &Service, news: String) -> Cookie<'static> {
    cookie(
        service,
        NEWS_COOKIE,
        news,
        "/account".into(),
        Duration::from_secs(60),
    )
}

pub fn news_to_remove() -> Cookie<'static> {
    Cookie::build(NEWS_COOKIE).path("/account").build()
}

/// Lets whoever sent a challenge see its warnings on its page.
pub fn receipt(service: &Service, challenge: Uuid, receipt: String) -> Cookie<'static> {
    cookie(
        service,
        RECEIPT_COOKIE,
        receipt,
        format!("/challenges/{challenge}"),
        Duration::from_secs(3600),
    )
}
