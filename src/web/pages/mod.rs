//! The pages. Each works without JavaScript.

mod account;
mod author;
mod challenge;
mod compare;
mod cookies;
mod estimate;
mod first_warrior;
mod hill;
mod home;
mod notices;
mod queue;
mod remarks;
mod render;
mod replay;
mod submit;
mod warrior;

use std::sync::Arc;

use askama::Template;
use axum::Router;
use axum::http::StatusCode;
use axum::middleware::map_response;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};

use super::refusal::with_error_body;
use crate::service::{Error, Service};
use render::render;

pub fn router() -> Router<Arc<Service>> {
    Router::new()
        .route("/", get(home::list_hills))
        .route("/hills/{key}", get(hill::show_standings))
        .route("/hills/{key}/{tab}", get(hill::show_tab))
        .route("/hills/{key}/what-if", get(hill::show_what_if))
        .route("/hills/{key}/classic.txt", get(hill::show_classic_table))
        .route("/hills/{key}/feed.atom", get(hill::show_feed))
        .route("/submit", get(submit::show_form).post(submit::submit_form))
        .route("/first-warrior", get(first_warrior::show_first_warrior))
        .route("/queue", get(queue::show_queue))
        .route("/challenges/{id}", get(challenge::show_challenge))
        .route("/warriors/{id}", get(warrior::show_warrior))
        .route("/warriors/{id}/visibility", post(warrior::set_visibility))
        .route("/warriors/{id}/retire", post(warrior::retire_warrior))
        .route("/compare", get(compare::show_comparison))
        .route("/replay", get(replay::show_replay))
        .route("/authors/{name}", get(author::show_author))
        .route("/notices/{token}", get(notices::show_notices))
        .route("/notices/{token}", post(notices::stop_notices))
        .route("/notices/{token}/start", post(notices::start_notices))
        .merge(account_routes())
        .fallback(async || Error::NotFound("page"))
        .layer(map_response(errors_as_pages))
}

/// A refused form leaves its path in the browser's address bar, so a GET of that path shows the account.
fn account_routes() -> Router<Arc<Service>> {
    let show = || get(account::show_account);
    Router::new()
        .route("/account", show())
        .route("/account/sign-in", show().post(account::sign_in))
        .route("/account/sign-out", post(account::sign_out))
        .route("/account/password", show().post(account::change_password))
        .route("/account/tokens", show().post(account::make_token))
        .route("/account/tokens/{id}/revoke", post(account::revoke_token))
}

#[derive(Template)]
#[template(path = "refusal.html")]
struct RefusalPage<'a> {
    status: StatusCode,
    message: &'a str,
}

async fn errors_as_pages(response: Response) -> Response {
    with_error_body(response, |parts, message| {
        let status = parts.status;
        render(&RefusalPage { status, message }).into_response()
    })
    .await
}
