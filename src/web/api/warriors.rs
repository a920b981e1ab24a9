//! Warriors and their authors.

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::Response;
use serde::Deserialize;
use utoipa::ToSchema;

use super::{Download, TableResponse};
use crate::service::{AuthorProfile, Profile, Result, Viewer};
use crate::web::extract::Id;
use crate::web::{App, tables};

/// A warrior, with its source if that is public or yours.
#[utoipa::path(get, path = "/warriors/{id}", params(("id" = Uuid, Path)), responses((status = 200, description = "The warrior", body = Profile)))]
pub async fn show_warrior(State(service): State<App>, Id(id): Id, viewer: Option<Viewer>) -> Result<Json<Profile>> {
    service.profile(id, viewer.as_ref()).await.map(Json)
}

#[derive(Deserialize, ToSchema)]
pub struct Visibility {
    is_public: bool,
}

/// Publishes your warrior's source, or makes it secret again.
#[utoipa::path(patch, path = "/warriors/{id}", params(("id" = Uuid, Path)), request_body = Visibility, responses((status = 204, description = "Done")))]
pub async fn change_warrior(
    State(service): State<App>,
    Id(id): Id,
    viewer: Viewer,
    Json(change): Json<Visibility>,
) -> Result<StatusCode> {
    service.set_public(&viewer, id, change.is_public).await.map(|()| StatusCode::NO_CONTENT)
}

/// Takes your warrior off its hill. Its results and its page stay.
#[utoipa::path(delete, path = "/warriors/{id}", params(("id" = Uuid, Path)), responses((status = 202, description = "It goes before the next challenge")))]
pub async fn retire_warrior(State(service): State<App>, Id(id): Id, viewer: Viewer) -> Result<StatusCode> {
    service.retire(&viewer, id).await.map(|()| StatusCode::ACCEPTED)
}

/// An author who has claimed a name, and up to 500 of their warriors.
#[utoipa::path(get, path = "/authors/{name}", params(("name" = String, Path)), responses((status = 200, description = "The author", body = AuthorProfile)))]
pub async fn show_author(
    State(service): State<App>,
    Path(name): Path<String>,
    viewer: Option<Viewer>,
) -> Result<Json<AuthorProfile>> {
    service.author_profile(&name, viewer.as_ref()).await.map(Json)
}

/// An author's warriors, as a table.
#[utoipa::path(get, path = "/authors/{name}/warriors", params(("name" = String, Path), Download), responses(TableResponse))]
pub async fn list_warriors(
    State(service): State<App>,
    Path(name): Path<String>,
    Query(download): Query<Download>,
    viewer: Option<Viewer>,
) -> Result<Response> {
    Ok(download.of(&tables::warriors(&service.author_profile(&name, viewer.as_ref()).await?.warriors)))
}
