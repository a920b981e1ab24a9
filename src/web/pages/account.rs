//! Authors, and an author's own account.

use askama::Template;
use axum::Form;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum_extra::extract::CookieJar;
use axum_extra::extract::cookie::{Cookie, SameSite};
use serde::Deserialize;

use super::{Page, SheetPart, render};
use crate::service::{Result, SESSION_LIFE, Sender, Service, Token, Viewer};
use crate::web::api::{PasswordChange, TokenRequest};
use crate::web::extract::{Id, SESSION_COOKIE, password};
use crate::web::refusal::status_of;
use crate::web::{App, tables};

#[derive(Template)]
#[template(path = "author.html")]
struct AuthorPage {
    name: String,
    warriors: SheetPart,
}

async fn author(service: &Service, name: &str, viewer: Option<&Viewer>) -> Result<AuthorPage> {
    let profile = service.author_profile(name, viewer).await?;
    let Ok(encoded) = askama::filters::urlencode_strict(&profile.name);
    let warriors = SheetPart::offered(tables::warriors(&profile.warriors), format!("/api/authors/{encoded}/warriors?"));
    Ok(AuthorPage { name: profile.name, warriors })
}

pub async fn show_author(State(service): State<App>, Path(name): Path<String>) -> Page {
    render(&author(&service, &name, None).await?)
}

#[derive(Default, Template)]
#[template(path = "sign-in.html")]
struct SignInPage {
    name: String,
    refusal: Option<String>,
}

#[derive(Template)]
#[template(path = "account.html")]
struct AccountPage {
    author: AuthorPage,
    tokens: Vec<Token>,
    /// Of a token that has just been made.
    secret: Option<String>,
    /// What came of a change of password, if one was asked for.
    change: Option<Result<()>>,
}

async fn account(service: &Service, viewer: &Viewer, secret: Option<String>, change: Option<Result<()>>) -> Page {
    render(&AccountPage {
        author: author(service, &viewer.name, Some(viewer)).await?,
        tokens: service.tokens(viewer).await?,
        secret,
        change,
    })
}

pub async fn show_account(State(service): State<App>, viewer: Option<Viewer>) -> Page {
    match viewer {
        Some(viewer) => account(&service, &viewer, None, None).await,
        None => render(&SignInPage::default()),
    }
}

#[derive(Deserialize)]
pub struct Credentials {
    name: String,
    password: String,
}

async fn start_session(service: &Service, name: &str, secret: &str, sender: &Sender) -> Result<CookieJar> {
    let session = service.sign_in(name, &password(secret)?, sender).await?;
    let is_https = service.url.as_ref().is_some_and(|url| url.starts_with("https:"));
    let cookie =
        Cookie::build((SESSION_COOKIE, session)).path("/").http_only(true).same_site(SameSite::Lax).secure(is_https);
    Ok(CookieJar::new().add(cookie.max_age(SESSION_LIFE.try_into().unwrap_or_default())))
}

pub async fn sign_in(State(service): State<App>, sender: Sender, Form(form): Form<Credentials>) -> Response {
    match start_session(&service, &form.name, &form.password, &sender).await {
        Ok(session) => (session, Redirect::to("/account")).into_response(),
        Err(error) => (status_of(&error), render(&SignInPage { name: form.name, refusal: Some(error.to_string()) }))
            .into_response(),
    }
}

pub async fn sign_out(State(service): State<App>, cookies: CookieJar) -> Result<impl IntoResponse> {
    if let Some(session) = cookies.get(SESSION_COOKIE) {
        service.sign_out(session.value()).await?;
    }
    Ok((cookies.remove(Cookie::build(SESSION_COOKIE).path("/")), Redirect::to("/account")))
}

pub async fn change_password(
    State(service): State<App>,
    viewer: Viewer,
    sender: Sender,
    Form(change): Form<PasswordChange>,
) -> Result<Response> {
    let changed =
        service.change_password(&viewer.name, &password(&change.old)?, &password(&change.new)?, &sender).await;
    let (status, session) = match &changed {
        Ok(()) => (StatusCode::OK, start_session(&service, &viewer.name, &change.new, &sender).await?),
        Err(error) => (status_of(error), CookieJar::new()),
    };
    Ok((status, session, account(&service, &viewer, None, Some(changed)).await?).into_response())
}

pub async fn make_token(
    State(service): State<App>,
    viewer: Viewer,
    Form(request): Form<TokenRequest>,
) -> Result<impl IntoResponse> {
    let (_, secret) = service.make_token(&viewer, &request.label).await?;
    Ok(([(header::CACHE_CONTROL, "no-store")], account(&service, &viewer, Some(secret), None).await?))
}

pub async fn revoke_token(State(service): State<App>, Id(id): Id, viewer: Viewer) -> Result<Redirect> {
    service.revoke_token(&viewer, id).await.map(|()| Redirect::to("/account"))
}
