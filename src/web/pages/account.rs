//! Signing in and out, and an author's own password and tokens.

use std::sync::Arc;

use askama::Template;
use axum::Form;
use axum::extract::State;
use axum::response::{IntoResponse, Redirect, Response};
use axum_extra::extract::CookieJar;
use corehill_core::redcode::Password;
use serde::Deserialize;
use uuid::Uuid;

use super::author::AuthorPage;
use super::cookies::{self, NEWS_COOKIE};
use super::render::{Page, render};
use crate::service::{ApiToken, Error, Result, Sender, Service, Viewer};
use crate::web::extract::{Id, SESSION_COOKIE, parse_password};
use crate::web::refusal::status_of;

/// The value of the news cookie after a change of password.
const PASSWORD_CHANGED: &str = "password";
/// What stands before a new token's secret in the news cookie.
const TOKEN_PREFIX: &str = "token.";

#[derive(Template)]
#[template(path = "account.html")]
struct AccountPage {
    author: AuthorPage,
    tokens: Vec<ApiToken>,
    news: Option<News>,
    form_id: Uuid,
}

/// What came of the form that was just sent.
enum News {
    TokenMade { secret: String },
    PasswordChanged,
    PasswordUnchanged(Error),
}

impl News {
    fn from_cookies(cookies: &CookieJar) -> Option<Self> {
        let news = cookies.get(NEWS_COOKIE)?.value();
        if news == PASSWORD_CHANGED {
            return Some(Self::PasswordChanged);
        }
        let secret = news.strip_prefix(TOKEN_PREFIX)?.to_owned();
        Some(Self::TokenMade { secret })
    }
}

#[derive(Default, Template)]
#[template(path = "sign-in.html")]
struct SignInPage {
    name: String,
    refusal: Option<String>,
}

pub async fn show_account(
    State(service): State<Arc<Service>>,
    viewer: Option<Viewer>,
    cookies: CookieJar,
) -> Result<Response> {
    let page = match viewer {
        Some(viewer) => account_page(&service, &viewer, News::from_cookies(&cookies)).await?,
        None => render(&SignInPage::default())?,
    };
    let cookies = cookies.remove(cookies::news_to_remove());
    Ok((cookies, page).into_response())
}

async fn account_page(service: &Service, viewer: &Viewer, news: Option<News>) -> Page {
    render(&AccountPage {
        author: AuthorPage::load(service, &viewer.name, Some(viewer)).await?,
        tokens: service.accounts.tokens(viewer).await?,
        news,
        form_id: Uuid::new_v4(),
    })
}

fn go_to_account(cookies: CookieJar) -> Response {
    (cookies, Redirect::to("/account")).into_response()
}

#[derive(Deserialize)]
pub struct SignInForm {
    name: String,
    password: String,
}

pub async fn sign_in(
    State(service): State<Arc<Service>>,
    sender: Sender,
    Form(form): Form<SignInForm>,
) -> Response {
    let session = match parse_password(&form.password) {
        Ok(password) => start_session(&service, &form.name, &password, &sender).await,
        Err(error) => Err(error),
    };
    match session {
        Ok(cookies) => go_to_account(cookies),
        Err(error) => refuse_sign_in(form.name, &error),
    }
}

async fn start_session(
    service: &Service,
    name: &str,
    password: &Password,
    sender: &Sender,
) -> Result<CookieJar> {
    let secret = service.accounts.sign_in(name, password, sender).await?;
    Ok(CookieJar::new().add(cookies::session(service, secret)))
}

fn refuse_sign_in(name: String, error: &Error) -> Response {
    let page = SignInPage {
        name,
        refusal: Some(error.to_string()),
    };
    (status_of(error), render(&page)).into_response()
}

pub async fn sign_out(State(service): State<Arc<Service>>, cookies: CookieJar) -> Result<Response> {
    if let Some(session) = cookies.get(SESSION_COOKIE) {
        service.accounts.sign_out(session.value()).await?;
    }
    Ok(go_to_account(cookies.remove(cookies::session_to_remove())))
}

#[derive(Deserialize)]
pub struct PasswordForm {
    /// The form names the author because the session may have ended, as it has when the form is sent a second time.
    /// The old password proves the name.
    name: Option<String>,
    old: String,
    new: String,
}

pub async fn change_password(
    State(service): State<Arc<Service>>,
    viewer: Result<Viewer>,
    sender: Sender,
    Form(form): Form<PasswordForm>,
) -> Result<Response> {
    let viewer = match viewer {
        Ok(viewer) => Some(viewer),
        Err(_) if form.name.is_some() => None,
        Err(error) => return Err(error),
    };
    let viewer_name = viewer.as_ref().map(|viewer| viewer.name.clone());
    let name = form.name.or(viewer_name).ok_or_else(Error::signed_out)?;
    let old = parse_password(&form.old)?;
    let new = parse_password(&form.new)?;
    match change_and_sign_in(&service, &name, &old, &new, &sender).await {
        Ok(session) => {
            let news = cookies::news(&service, PASSWORD_CHANGED.to_owned());
            Ok(go_to_account(session.add(news)))
        }
        Err(error) => match viewer {
            Some(viewer) => refuse_password_change(&service, &viewer, error).await,
            None => Ok(refuse_sign_in(name, &error)),
        },
    }
}

/// A change of password ends all the author's sessions, so this starts a new one.
async fn change_and_sign_in(
    service: &Service,
    name: &str,
    old: &Password,
    new: &Password,
    sender: &Sender,
) -> Result<CookieJar> {
    match service
        .accounts
        .change_password(name, old, new, sender)
        .await
    {
        Ok(()) => {
            // The change stands even if the new session is refused, so the page must not say that it failed.
            let session = start_session(service, name, new, sender).await;
            Ok(session.unwrap_or_default())
        }
        Err(wrong_password @ Error::Unauthorized(_)) => {
            // If the new password works, the same form has made the change already.
            let session = start_session(service, name, new, sender).await;
            session.map_err(|_| wrong_password)
        }
        Err(error) => Err(error),
    }
}

async fn refuse_password_change(
    service: &Service,
    viewer: &Viewer,
    error: Error,
) -> Result<Response> {
    let status = status_of(&error);
    let page = account_page(service, viewer, Some(News::PasswordUnchanged(error))).await?;
    Ok((status, page).into_response())
}

#[derive(Deserialize)]
pub struct TokenForm {
    label: String,
    form_id: Option<Uuid>,
}

pub async fn make_token(
    State(service): State<Arc<Service>>,
    viewer: Viewer,
    Form(form): Form<TokenForm>,
) -> Result<Response> {
    let (_, secret) = service
        .accounts
        .make_token(&viewer, &form.label, form.form_id)
        .await?;
    let news = cookies::news(&service, format!("{TOKEN_PREFIX}{secret}"));
    Ok(go_to_account(CookieJar::new().add(news)))
}

pub async fn revoke_token(
    State(service): State<Arc<Service>>,
    Id(id): Id,
    viewer: Viewer,
) -> Result<Redirect> {
    match service.accounts.revoke_token(&viewer, id).await {
        // A second click finds the token gone, which is what the author wanted.
        Ok(()) | Err(Error::NotFound(_)) => Ok(Redirect::to("/account")),
        Err(error) => Err(error),
    }
}
