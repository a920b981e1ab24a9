//! Checks, trials, lookalikes and replays. None of them stores anything.

use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::http::header;
use axum::response::IntoResponse;
use corehill_core::redcode::Source;

use super::json::{CheckView, Estimate, Round};
use crate::service::{Error, Result, Sender, Service, Submission, Viewer};
use crate::web::extract::Id;
use crate::web::queries::Pair;

/// Only assembles a source for a hill.
#[utoipa::path(
    post,
    path = "/hills/{key}/checks",
    params(("key" = String, Path)),
    request_body(content = String, content_type = "text/plain", example = "mov 0, 1\n"),
    responses((status = 200, description = "It assembles", body = CheckView)),
)]
pub async fn check_source(
    State(service): State<Arc<Service>>,
    Path(key): Path<String>,
    sender: Sender,
    viewer: Option<Viewer>,
    body: Bytes,
) -> Result<Json<CheckView>> {
    let submission = submission(key, viewer, &body);
    let checked = service.study.checks.check(submission, &sender).await?;
    Ok(Json(CheckView::of(checked, &[])))
}

/// Fights the 25 best of a hill's warriors whose sources are public.
#[utoipa::path(
    post,
    path = "/hills/{key}/trials",
    params(("key" = String, Path)),
    request_body(content = String, content_type = "text/plain", example = "mov 0, 1\n"),
    responses((status = 200, description = "The results", body = CheckView)),
)]
pub async fn try_source(
    State(service): State<Arc<Service>>,
    Path(key): Path<String>,
    sender: Sender,
    viewer: Option<Viewer>,
    body: Bytes,
) -> Result<Json<CheckView>> {
    let submission = submission(key, viewer, &body);
    let (checked, results) = service.study.checks.trial(submission, &sender).await?;
    Ok(Json(CheckView::of(checked, &results)))
}

fn submission(hill_key: String, viewer: Option<Viewer>, body: &[u8]) -> Submission {
    Submission {
        hill: Some(hill_key),
        viewer,
        ..Submission::of(Source::from_bytes(body))
    }
}

/// How each round of a pairing began and ended. You must be able to read both sources.
#[utoipa::path(
    get,
    path = "/rounds",
    params(Pair),
    responses((status = 200, description = "In order of play", body = Vec<Round>)),
)]
pub async fn list_rounds(
    State(service): State<Arc<Service>>,
    Query(Pair { a, b }): Query<Pair>,
    viewer: Option<Viewer>,
    sender: Sender,
) -> Result<Json<Vec<Round>>> {
    let replays = &service.study.replays;
    let pairing = replays.pairing([a, b], viewer.as_ref()).await?;
    let played = replays.rounds(&pairing, &sender).await?;
    let rounds = (1..)
        .zip(&played)
        .map(|(number, round)| Round::of(number, round, &pairing))
        .collect();
    Ok(Json(rounds))
}

/// The recording of a round, in the format that the manual gives. You must be able to read both sources.
#[utoipa::path(
    get,
    path = "/rounds/{round}",
    params(("round" = u32, Path, minimum = 1), Pair),
    responses((status = 200, description = "The recording", content_type = "application/octet-stream")),
)]
pub async fn show_recording(
    State(service): State<Arc<Service>>,
    Path(round): Path<u32>,
    Query(Pair { a, b }): Query<Pair>,
    viewer: Option<Viewer>,
    sender: Sender,
) -> Result<impl IntoResponse> {
    let replays = &service.study.replays;
    let pairing = replays.pairing([a, b], viewer.as_ref()).await?;
    let recording = replays.recording(&pairing, round, &sender).await?;
    let headers = [(header::CONTENT_TYPE, "application/octet-stream")];
    Ok((headers, recording))
}

/// What a warrior does and resembles. You must be able to read its source.
#[utoipa::path(
    get,
    path = "/warriors/{id}/lookalikes",
    params(("id" = Uuid, Path)),
    responses((status = 200, description = "The estimate", body = Estimate)),
)]
pub async fn show_lookalikes(
    State(service): State<Arc<Service>>,
    Id(id): Id,
    viewer: Option<Viewer>,
) -> Result<Json<Estimate>> {
    let lookalikes = &service.study.lookalikes;
    match lookalikes.estimate_of_warrior(id, viewer.as_ref()).await? {
        Some(estimate) => Ok(Json(Estimate::from(estimate))),
        None => Err(Error::Forbidden("Its source is secret.".into())),
    }
}
