//! Warriors and their authors.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::Response;

use super::download::{Download, TableResponse};
use super::json::{AuthorProfile, Profile, Visibility};
use crate::service::{Result, Service, Viewer};
use crate::web::extract::Id;
use crate::web::tables;

/// A warrior, with its source if that is public or yours.
#[utoipa::path(
    get,
    path = "/warriors/{id}",
    params(("id" = Uuid, Path)),
    responses((status = 200, description = "The warrior", body = Profile)),
)]
pub async fn show_warrior(
    State(service): State<Arc<Service>>,
    Id(id): Id,
    viewer: Option<Viewer>,
) -> Result<Json<Profile>> {
    let profile = service.warriors.profile(id, viewer.as_ref()).await?;
    Ok(Json(Profile::from(profile)))
}

/// Publishes your warrior's source, or makes it secret again.
#[utoipa::path(
    patch,
    path = "/warriors/{id}",
    params(("id" = Uuid, Path)),
    request_body = Visibility,
    responses((status = 204, description = "Done")),
)]
pub async fn change_warrior(
    State(service): State<Arc<Service>>,
    Id(id): Id,
    viewer: Viewer,
    Json(Visibility { is_public }): Json<Visibility>,
) -> Result<StatusCode> {
    service.warriors.set_public(&viewer, id, is_public).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Takes your warrior off its hill. Its results and its page stay.
#[utoipa::path(
    delete,
    path = "/warriors/{id}",
    params(("id" = Uuid, Path)),
    responses((status = 202, description = "It goes before the next challenge")),
)]
pub async fn retire_warrior(
    State(service): State<Arc<Service>>,
    Id(id): Id,
    viewer: Viewer,
) -> Result<StatusCode> {
    service.warriors.retire(&viewer, id).await?;
    Ok(StatusCode::ACCEPTED)
}

/// An author who has claimed a name, and up to 500 of their warriors.
#[utoipa::path(
    get,
    path = "/authors/{name}",
    params(("name" = String, Path)),
    responses((status = 200, description = "The author", body = AuthorProfile)),
)]
pub async fn show_author(
    State(service): State<Arc<Service>>,
    Path(name): Path<String>,
    viewer: Option<Viewer>,
) -> Result<Json<AuthorProfile>> {
    let viewer = viewer.as_ref();
    let profile = service.warriors.author_profile(&name, viewer).await?;
    Ok(Json(AuthorProfile::from(profile)))
}

/// An author's warriors, as a table.
#[utoipa::path(
    get,
    path = "/authors/{name}/warriors",
    params(("name" = String, Path), Download),
    responses(TableResponse),
)]
pub async fn list_warriors(
    State(service): State<Arc<Service>>,
    Path(name): Path<String>,
    Query(download): Query<Download>,
    viewer: Option<Viewer>,
) -> Result<Response> {
    let viewer = viewer.as_ref();
    let profile = service.warriors.author_profile(&name, viewer).await?;
    Ok(download.respond(&tables::warriors(&profile.warriors)))
}
