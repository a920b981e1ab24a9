//! Authors, and an author's own account.

use askama::Template;
use axum::Form;
use axum::extract::{Path, State};
use axum::response::{IntoResponse, Redirect, Response};
use axum_extra::extract::CookieJar;
use serde::Deserialize;
use uuid::Uuid;

use super::cookies::{self, NEWS_COOKIE};
use super::{Page, render};
use crate::service::{ApiToken, Error, Result, Sender, Service, Viewer};
use crate::web::extract::{Id, SESSION_COOKIE, password};
use crate::web::refusal::status_of;
use crate::web::{App, tables};
use corehill_report::TableHtml;

#[derive(Template)]
#[template(path = "author.html")]
struct AuthorPage {
    name: String,
    warriors: TableHtml,
}

async fn author(service: &Service, name: &str, viewer: Option<&Viewer>) -> Result<AuthorPage> {
    let profile = service.warriors.author_profile(name, viewer).await?;
    let Ok(encoded) = askama::filters::urlencode_strict(&profile.name);
    let warriors = TableHtml::with_download(
        tables::warriors(&profile.warriors),
        format!("/api/authors/{encoded}/warriors?"),
    );
    Ok(AuthorPage {
        name: profile.name,
        warriors,
    })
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

/// What has just come of a form.
enum News {
    /// With its secret.
    TokenMade(String),
    PasswordChanged,
    PasswordUnchanged(Error),
}

const PASSWORD_CHANGED: &str = "password";
const TOKEN_MADE: &str = "token.";

impl News {
    fn of(cookies: &CookieJar) -> Option<Self> {
        match cookies.get(NEWS_COOKIE)?.value() {
            PASSWORD_CHANGED => Some(Self::PasswordChanged),
            news => news
                .strip_prefix(TOKEN_MADE)
                .map(|secret| Self::TokenMade(secret.to_owned())),
        }
    }
}

#[derive(Template)]
#[template(path = "account.html")]
struct AccountPage {
    author: AuthorPage,
    tokens: Vec<ApiToken>,
    news: Option<News>,
    form_id: Uuid,
}

async fn account(service: &Service, viewer: &Viewer, news: Option<News>) -> Page {
    render(&AccountPage {
        author: author(service, &viewer.name, Some(viewer)).await?,
        tokens: service.accounts.tokens(viewer).await?,
        news,
        form_id: Uuid::new_v4(),
    })
}

pub async fn show_account(
    State(service): State<App>,
    viewer: Option<Viewer>,
    cookies: CookieJar,
) -> Result<Response> {
    let page = match viewer {
        Some(viewer) => account(&service, &viewer, News::of(&cookies)).await?,
        None => render(&SignInPage::default())?,
    };
    Ok((cookies.remove(cookies::news_to_remove()), page).into_response())
}

#[derive(Deserialize)]
pub struct Credentials {
    name: String,
    password: String,
}

async fn start_session(
    service: &Service,
    name: &str,
    secret: &str,
    sender: &Sender,
) -> Result<CookieJar> {
    let session = service
        .accounts
        .sign_in(name, &password(secret)?, sender)
        .await?;
    Ok(CookieJar::new().add(cookies::session(service, session)))
}

fn refuse_sign_in(name: String, error: &Error) -> Response {
    (
        status_of(error),
        render(&SignInPage {
            name,
            refusal: Some(error.to_string()),
        }),
    )
        .into_response()
}

pub async fn sign_in(
    State(service): State<App>,
    sender: Sender,
    Form(form): Form<Credentials>,
) -> Response {
    match start_session(&service, &form.name, &form.password, &sender).await {
        Ok(session) => (session, Redirect::to("/account")).into_response(),
        Err(error) => refuse_sign_in(form.name, &error),
    }
}

pub async fn sign_out(State(service): State<App>, cookies: CookieJar) -> Result<impl IntoResponse> {
    if let Some(session) = cookies.get(SESSION_COOKIE) {
        service.accounts.sign_out(session.value()).await?;
    }
    Ok((
        cookies.remove(cookies::session_to_remove()),
        Redirect::to("/account"),
    ))
}

#[derive(Deserialize)]
pub struct PasswordForm {
    /// The old password proves it. The session may have ended, as it has when the form is sent a second time.
    name: Option<String>,
    old: String,
    new: String,
}

pub async fn change_password(
    State(service): State<App>,
    viewer: Result<Viewer>,
    sender: Sender,
    Form(form): Form<PasswordForm>,
) -> Result<Response> {
    let (name, viewer) = match (form.name, viewer) {
        (Some(name), viewer) => (name, viewer.ok()),
        (None, Ok(viewer)) => (viewer.name.clone(), Some(viewer)),
        (None, Err(error)) => return Err(error),
    };
    let signed_in = async || start_session(&service, &name, &form.new, &sender).await;
    let session = match service
        .accounts
        .change_password(&name, &password(&form.old)?, &password(&form.new)?, &sender)
        .await
    {
        // The change stands even if the new session is refused, so the page must not say that it failed.
        Ok(()) => Ok(signed_in().await.unwrap_or_default()),
        // If the new password works, the same form has made the change already.
        Err(error @ Error::Unauthorized(_)) => signed_in().await.map_err(|_| error),
        Err(error) => Err(error),
    };
    match (session, viewer) {
        (Ok(session), _) => {
            let cookies = session.add(cookies::news(&service, PASSWORD_CHANGED.to_owned()));
            Ok((cookies, Redirect::to("/account")).into_response())
        }
        (Err(error), Some(viewer)) => {
            let status = status_of(&error);
            Ok((
                status,
                account(&service, &viewer, Some(News::PasswordUnchanged(error))).await?,
            )
                .into_response())
        }
        (Err(error), None) => Ok(refuse_sign_in(name, &error)),
    }
}

#[derive(Deserialize)]
pub struct TokenForm {
    label: String,
    form_id: Option<Uuid>,
}

pub async fn make_token(
    State(service): State<App>,
    viewer: Viewer,
    Form(form): Form<TokenForm>,
) -> Result<Response> {
    let (_, secret) = service
        .accounts
        .make_token(&viewer, &form.label, form.form_id)
        .await?;
    let cookies = CookieJar::new().add(cookies::news(&service, format!("{TOKEN_MADE}{secret}")));
    Ok((cookies, Redirect::to("/account")).into_response())
}

pub async fn revoke_token(
    State(service): State<App>,
    Id(id): Id,
    viewer: Viewer,
) -> Result<Redirect> {
    match service.accounts.revoke_token(&viewer, id).await {
        // A second click finds it gone.
        Ok(()) | Err(Error::NotFound(_)) => Ok(Redirect::to("/account")),
        Err(error) => Err(error),
    }
}
