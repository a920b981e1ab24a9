//! The parts of the OpenAPI document that all the routes share.

use corehill_report::json::Rule;
use utoipa::OpenApi as _;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{ContentBuilder, OpenApi, Ref, ResponseBuilder};

use super::download::Format;
use super::json::Refusal;
use super::what_if::WhatIfTable;

/// Lists the schemas that no route's body refers to, since utoipa does not find those by itself.
#[derive(utoipa::OpenApi)]
#[openapi(
    info(title = "corehill"),
    servers((url = "/api")),
    components(schemas(Refusal, Format, Rule, WhatIfTable)),
    security((), ("token" = []), ("password" = []))
)]
struct Document;

pub fn document_without_routes() -> OpenApi {
    let mut document = Document::openapi();
    let components = document.components.get_or_insert_default();
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    let basic = SecurityScheme::Http(Http::new(HttpAuthScheme::Basic));
    components.add_security_scheme("token", bearer);
    components.add_security_scheme("password", basic);
    document
}

/// Says of every route that it may answer with a [`Refusal`].
pub fn add_refusals(document: &mut OpenApi) {
    let content = ContentBuilder::new()
        .schema(Some(Ref::from_schema_name("Refusal")))
        .build();
    let refusal = ResponseBuilder::new()
        .description("Why the request was refused")
        .content("application/json", content)
        .build();
    for path in document.paths.paths.values_mut() {
        let operations = [
            &mut path.get,
            &mut path.post,
            &mut path.put,
            &mut path.patch,
            &mut path.delete,
        ];
        for operation in operations.into_iter().flatten() {
            let responses = &mut operation.responses.responses;
            responses.insert("4XX".to_owned(), refusal.clone().into());
            responses.insert("503".to_owned(), refusal.clone().into());
        }
    }
}
