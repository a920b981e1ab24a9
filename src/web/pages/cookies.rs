//! The cookies that pages set. No script may read one.

use std::time::Duration;

use axum_extra::extract::cookie::{Cookie, SameSite};
use uuid::Uuid;

use crate::service::{SESSION_LIFE, Service};
use crate::web::extract::SESSION_COOKIE;

pub const NEWS_COOKIE: &str = "corehill-news";
const NEWS_PATH: &str = "/account";
const NEWS_LIFE: Duration = Duration::from_secs(60);

pub const RECEIPT_COOKIE: &str = "corehill-receipt";
const RECEIPT_LIFE: Duration = Duration::from_secs(3600);

pub fn session(service: &Service, secret: String) -> Cookie<'static> {
    let cookie = Cookie::build((SESSION_COOKIE, secret)).path("/");
    protected(service, cookie, SESSION_LIFE)
}

pub fn session_to_remove() -> Cookie<'static> {
    Cookie::build(SESSION_COOKIE).path("/").build()
}

/// Tells the account's page what a form has done. The form redirects there, so that a reload does not send it again.
pub fn news(service: &Service, news: String) -> Cookie<'static> {
    let cookie = Cookie::build((NEWS_COOKIE, news)).path(NEWS_PATH);
    protected(service, cookie, NEWS_LIFE)
}

pub fn news_to_remove() -> Cookie<'static> {
    Cookie::build(NEWS_COOKIE).path(NEWS_PATH).build()
}

/// Lets whoever sent a challenge see its warnings on its page.
pub fn receipt(service: &Service, challenge: Uuid, receipt: String) -> Cookie<'static> {
    let cookie = Cookie::build((RECEIPT_COOKIE, receipt)).path(format!("/challenges/{challenge}"));
    protected(service, cookie, RECEIPT_LIFE)
}

/// Keeps a cookie from scripts, from other sites' forms and, if the site has HTTPS, from plain HTTP.
fn protected(
    service: &Service,
    cookie: impl Into<Cookie<'static>>,
    life: Duration,
) -> Cookie<'static> {
    let site_url = service.site.url.as_deref().unwrap_or_default();
    Cookie::build(cookie)
        .http_only(true)
        .same_site(SameSite::Lax)
        .secure(site_url.starts_with("https:"))
        .max_age(life.try_into().unwrap_or_default())
        .build()
}
