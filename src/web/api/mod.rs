//! The JSON API. The doc comment of a handler or of a JSON type is its description in the OpenAPI document.

mod account;
mod challenges;
mod download;
mod hills;
mod json;
mod openapi;
mod study;
mod warriors;
mod what_if;

use std::sync::Arc;

use axum::middleware::map_response;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use corehill_core::redcode::Diagnostics;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::refusal::with_error_body;
use crate::service::{Error, Service};

pub fn router() -> Router<Arc<Service>> {
    let (router, mut document) = described_routes().split_for_parts();
    openapi::add_refusals(&mut document);
    router
        .route("/openapi.json", get(Json(document)))
        .fallback(async || Error::NotFound("route"))
        .layer(map_response(errors_as_json))
}

fn described_routes() -> OpenApiRouter<Arc<Service>> {
    OpenApiRouter::with_openapi(openapi::document_without_routes())
        .routes(routes!(hills::list_hills))
        .routes(routes!(hills::show_hill))
        .routes(routes!(hills::show_table))
        .routes(routes!(hills::list_turns))
        .routes(routes!(what_if::show_what_if))
        .routes(routes!(challenges::submit_to_hill))
        .routes(routes!(challenges::submit_challenge))
        .routes(routes!(challenges::show_challenge))
        .routes(routes!(challenges::show_results))
        .routes(routes!(challenges::show_queue))
        .routes(routes!(study::check_source))
        .routes(routes!(study::try_source))
        .routes(routes!(study::show_lookalikes))
        .routes(routes!(study::list_rounds))
        .routes(routes!(study::show_recording))
        .routes(routes!(
            warriors::show_warrior,
            warriors::change_warrior,
            warriors::retire_warrior
        ))
        .routes(routes!(warriors::show_author))
        .routes(routes!(warriors::list_warriors))
        .routes(routes!(account::show_account))
        .routes(routes!(account::change_password))
        .routes(routes!(account::make_token))
        .routes(routes!(account::revoke_token))
}

async fn errors_as_json(response: Response) -> Response {
    with_error_body(response, |parts, message| {
        let diagnostics = parts.extensions.get::<Diagnostics>();
        Json(json::Refusal::new(message, diagnostics)).into_response()
    })
    .await
}
