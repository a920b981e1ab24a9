//! The pages. Each works without JavaScript.

mod account;
mod challenge;
mod compare;
mod cookies;
mod feed;
mod feedback;
mod form;
mod hill;
mod home;
mod notices;
mod submit;
mod tabs;
mod warrior;
mod what_if;

use askama::Template;
use axum::Router;
use axum::http::StatusCode;
use axum::middleware::map_response;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};

use super::App;
use super::refusal::with_error_body;
use crate::service::{Error, Estimate, Result};

pub fn router() -> Router<App> {
    Router::new()
        .route("/", get(home::list_hills))
        .route("/hills/{key}", get(hill::show_standings))
        .route("/hills/{key}/{tab}", get(hill::show_tab))
        .route("/hills/{key}/what-if", get(what_if::show_what_if))
        .route("/hills/{key}/classic.txt", get(feed::show_classic_table))
        .route("/hills/{key}/feed.atom", get(feed::show_feed))
        .route("/authors/{name}", get(account::show_author))
        .route("/account", get(account::show_account))
        .route(
            "/account/sign-in",
            get(account::show_account).post(account::sign_in),
        )
        .route("/account/sign-out", post(account::sign_out))
        .route(
            "/account/password",
            get(account::show_account).post(account::change_password),
        )
        .route(
            "/account/tokens",
            get(account::show_account).post(account::make_token),
        )
        .route("/account/tokens/{id}/revoke", post(account::revoke_token))
        .route("/warriors/{id}/visibility", post(warrior::set_visibility))
        .route("/warriors/{id}/retire", post(warrior::retire_warrior))
        .route(
            "/notices/{token}",
            get(notices::show_notices).post(notices::stop_notices),
        )
        .route("/notices/{token}/start", post(notices::start_notices))
        .route("/submit", get(submit::show_form).post(submit::submit_form))
        .route("/first-warrior", get(submit::show_first_warrior))
        .route("/compare", get(compare::show_comparison))
        .route("/replay", get(compare::show_replay))
        .route("/queue", get(challenge::show_queue))
        .route("/challenges/{id}", get(challenge::show_challenge))
        .route("/warriors/{id}", get(warrior::show_warrior))
        .fallback(async || Error::NotFound("page"))
        .layer(map_response(explain))
}

type Page = Result<Html<String>>;

fn render(page: &impl Template) -> Page {
    page.render()
        .map(Html)
        .map_err(|error| Error::Unavailable(error.into()))
}

#[derive(Template)]
#[template(path = "parts/estimate.html")]
struct EstimatePart {
    estimate: Estimate,
    /// The page gives the score elsewhere.
    is_score_known: bool,
}

#[derive(Template)]
#[template(path = "refusal.html")]
struct RefusalPage<'a> {
    status: StatusCode,
    message: &'a str,
}

async fn explain(response: Response) -> Response {
    with_error_body(response, |parts, message| {
        render(&RefusalPage {
            status: parts.status,
            message,
        })
        .into_response()
    })
    .await
}
