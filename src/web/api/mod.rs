//! The JSON API, and its OpenAPI document.

mod account;
mod challenges;
mod download;
mod hills;
mod study;
mod terms;
mod warriors;
mod wire;

use axum::middleware::map_response;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use download::{Download, Format, TableResponse};
pub use hills::{WHAT_IF_PATIENCE, WhatIfQuery};
use serde::Serialize;
pub use study::Pair;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{self, ContentBuilder, Ref, ResponseBuilder};
use utoipa::{OpenApi, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::App;
use super::refusal::with_error_body;
use crate::service::{Error, Submission, Viewer};
use corehill_core::redcode::{Diagnostics, Source};
use corehill_report::json::Rule;

#[derive(OpenApi)]
#[openapi(
    info(title = "corehill"),
    servers((url = "/api")),
    components(schemas(Refusal, Format, Rule, hills::WhatIfTable)),
    security((), ("token" = []), ("password" = []))
)]
struct Document;

pub fn router() -> Router<App> {
    let (router, mut document) = OpenApiRouter::with_openapi(Document::openapi())
        .routes(routes!(hills::list_hills))
        .routes(routes!(hills::show_hill))
        .routes(routes!(hills::show_table))
        .routes(routes!(hills::list_turns))
        .routes(routes!(hills::show_what_if))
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
        .split_for_parts();
    complete(&mut document);
    router
        .route("/openapi.json", get(Json(document)))
        .fallback(async || Error::NotFound("route"))
        .layer(map_response(explain))
}

/// Adds what all the routes share.
fn complete(document: &mut openapi::OpenApi) {
    let components = document.components.get_or_insert_default();
    components.add_security_scheme(
        "token",
        SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)),
    );
    components.add_security_scheme(
        "password",
        SecurityScheme::Http(Http::new(HttpAuthScheme::Basic)),
    );
    let content = ContentBuilder::new()
        .schema(Some(Ref::from_schema_name("Refusal")))
        .build();
    let refusal = ResponseBuilder::new()
        .description("Why the request was refused")
        .content("application/json", content)
        .build();
    for path in document.paths.paths.values_mut() {
        for operation in [
            &mut path.get,
            &mut path.post,
            &mut path.put,
            &mut path.patch,
            &mut path.delete,
        ]
        .into_iter()
        .flatten()
        {
            operation
                .responses
                .responses
                .extend(["4XX", "503"].map(|status| (status.to_owned(), refusal.clone().into())));
        }
    }
}

fn submission(hill: Option<String>, viewer: Option<Viewer>, body: &[u8]) -> Submission {
    Submission {
        hill,
        viewer,
        ..Submission::of(Source::from_bytes(body))
    }
}

#[derive(Serialize, ToSchema)]
struct Refusal {
    error: String,
    /// Of a source that is refused.
    diagnostics: wire::Diagnostics,
}

async fn explain(response: Response) -> Response {
    with_error_body(response, |parts, message| {
        let diagnostics = parts
            .extensions
            .get::<Diagnostics>()
            .map(wire::Diagnostics::from)
            .unwrap_or_default();
        Json(Refusal {
            error: message.to_owned(),
            diagnostics,
        })
        .into_response()
    })
    .await
}
