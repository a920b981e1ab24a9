//! The JSON API, and its OpenAPI document.

mod account;
mod challenges;
mod hills;
mod study;
mod warriors;

use axum::http::header;
use axum::middleware::map_response;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
pub use hills::{HillView, Suppose};
use serde::{Deserialize, Serialize};
pub use study::Pair;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{self, ContentBuilder, Ref, ResponseBuilder};
use utoipa::{IntoParams, OpenApi, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::App;
use super::refusal::dressed;
use crate::hill::{Rule, Sheet};
use crate::redcode::{Diagnostics, Source};
use crate::service::{Error, Submission, Viewer};

#[derive(OpenApi)]
#[openapi(
    info(title = "corehill"),
    servers((url = "/api")),
    components(schemas(Refusal, Format, Rule)),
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
        .routes(routes!(warriors::show_warrior, warriors::change_warrior, warriors::retire_warrior))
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
    components.add_security_scheme("token", SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)));
    components.add_security_scheme("password", SecurityScheme::Http(Http::new(HttpAuthScheme::Basic)));
    let content = ContentBuilder::new().schema(Some(Ref::from_schema_name("Refusal"))).build();
    let refusal =
        ResponseBuilder::new().description("Why the request was refused").content("application/json", content).build();
    for path in document.paths.paths.values_mut() {
        for operation in
            [&mut path.get, &mut path.post, &mut path.put, &mut path.patch, &mut path.delete].into_iter().flatten()
        {
            operation
                .responses
                .responses
                .extend(["4XX", "503"].map(|status| (status.to_owned(), refusal.clone().into())));
        }
    }
}

fn submission(hill: Option<String>, viewer: Option<Viewer>, body: &[u8]) -> Submission {
    Submission { hill, viewer, ..Submission::of(Source::from_bytes(body)) }
}

#[derive(Serialize, ToSchema)]
struct Refusal {
    error: String,
    /// Of a source that is refused.
    diagnostics: Diagnostics,
}

async fn explain(response: Response) -> Response {
    dressed(response, |parts, message| {
        let diagnostics = parts.extensions.get().cloned().unwrap_or_default();
        Json(Refusal { error: message.to_owned(), diagnostics }).into_response()
    })
    .await
}

#[derive(Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Format {
    #[default]
    Json,
    Csv,
    Text,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Download {
    #[serde(default)]
    format: Format,
}

/// The answer of a route that gives a table.
struct TableResponse;

impl utoipa::IntoResponses for TableResponse {
    fn responses() -> std::collections::BTreeMap<String, openapi::RefOr<openapi::Response>> {
        let rows = openapi::ArrayBuilder::new().items(openapi::ObjectBuilder::new());
        let response = ResponseBuilder::new()
            .description("An object for each row, keyed by the titles of the columns; or CSV, or text")
            .content("application/json", ContentBuilder::new().schema(Some(rows)).build())
            .content("text/csv", openapi::Content::default())
            .content("text/plain", openapi::Content::default());
        [("200".to_owned(), response.build().into())].into()
    }
}

impl Download {
    fn of(&self, sheet: &Sheet) -> Response {
        match self.format {
            Format::Json => Json(sheet.to_json()).into_response(),
            Format::Csv => ([(header::CONTENT_TYPE, "text/csv; charset=utf-8")], sheet.to_csv()).into_response(),
            Format::Text => sheet.to_text().into_response(),
        }
    }
}
