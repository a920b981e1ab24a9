//! Checks, trials and replays: all that stores nothing.

use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::http::header;
use axum::response::IntoResponse;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use super::submission;
use crate::hill::Named;
use crate::redcode::Diagnostics;
use crate::service::{Checked, Error, Estimate, Outcome, Result, Round, Sender, Viewer};
use crate::web::App;
use crate::web::extract::Id;

#[derive(Serialize, ToSchema)]
pub struct CheckView {
    name: String,
    length: usize,
    listing: String,
    warnings: Diagnostics,
    lookalikes: Estimate,
    /// The members that its `;kill` lines would take off, if it came with its author's password.
    kills: Vec<Named>,
    /// Of a trial.
    results: Vec<Outcome>,
}

fn view(
    Checked { name, code, listing, warnings, estimate, kills, .. }: Checked,
    results: Vec<Outcome>,
) -> Json<CheckView> {
    Json(CheckView { name, length: code.len(), listing, warnings, lookalikes: estimate, kills, results })
}

/// Only assembles a source for a hill.
#[utoipa::path(
    post, path = "/hills/{key}/checks", params(("key" = String, Path)),
    request_body(content = String, content_type = "text/plain", example = "mov 0, 1\n"),
    responses((status = 200, description = "It assembles", body = CheckView)),
)]
pub async fn check_source(
    State(service): State<App>,
    Path(key): Path<String>,
    sender: Sender,
    viewer: Option<Viewer>,
    body: Bytes,
) -> Result<Json<CheckView>> {
    Ok(view(service.check(submission(Some(key), viewer, &body), &sender).await?, Vec::new()))
}

/// Fights the 25 best of a hill's warriors whose sources are public.
#[utoipa::path(
    post, path = "/hills/{key}/trials", params(("key" = String, Path)),
    request_body(content = String, content_type = "text/plain", example = "mov 0, 1\n"),
    responses((status = 200, description = "The results", body = CheckView)),
)]
pub async fn try_source(
    State(service): State<App>,
    Path(key): Path<String>,
    sender: Sender,
    viewer: Option<Viewer>,
    body: Bytes,
) -> Result<Json<CheckView>> {
    let (checked, results) = service.spar(submission(Some(key), viewer, &body), &sender).await?;
    Ok(view(checked, results))
}

/// Two warriors of one hill.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Pair {
    pub a: Uuid,
    pub b: Uuid,
}

/// How each round of a pairing began and ended. You must be able to read both sources.
#[utoipa::path(get, path = "/rounds", params(Pair), responses((status = 200, description = "In order of play", body = Vec<Round>)))]
pub async fn list_rounds(
    State(service): State<App>,
    Query(Pair { a, b }): Query<Pair>,
    viewer: Option<Viewer>,
    sender: Sender,
) -> Result<Json<Vec<Round>>> {
    service.rounds(&service.bout([a, b], viewer.as_ref()).await?, &sender).await.map(Json)
}

/// The recording of a round, in the format that the manual gives. You must be able to read both sources.
#[utoipa::path(
    get, path = "/rounds/{round}", params(("round" = u32, Path, minimum = 1), Pair),
    responses((status = 200, description = "The recording", content_type = "application/octet-stream")),
)]
pub async fn show_recording(
    State(service): State<App>,
    Path(round): Path<u32>,
    Query(Pair { a, b }): Query<Pair>,
    viewer: Option<Viewer>,
    sender: Sender,
) -> Result<impl IntoResponse> {
    let recording = service.recording(&service.bout([a, b], viewer.as_ref()).await?, round, &sender).await?;
    Ok(([(header::CONTENT_TYPE, "application/octet-stream")], recording))
}

/// What a warrior does and resembles. You must be able to read its source.
#[utoipa::path(get, path = "/warriors/{id}/lookalikes", params(("id" = Uuid, Path)), responses((status = 200, description = "The estimate", body = Estimate)))]
pub async fn show_lookalikes(State(service): State<App>, Id(id): Id, viewer: Option<Viewer>) -> Result<Json<Estimate>> {
    service
        .estimate_of(id, viewer.as_ref())
        .await?
        .map(Json)
        .ok_or_else(|| Error::Forbidden("Its source is secret.".into()))
}
