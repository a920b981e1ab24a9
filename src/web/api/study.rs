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
use super::wire::{Diagnostics, OpponentResult};
use crate::service::{self, Checked, Error, Result, Sender, Viewer};
use crate::web::App;
use crate::web::extract::Id;
use corehill_report::json::Warrior;

#[derive(Serialize, ToSchema)]
pub struct CheckView {
    name: String,
    length: usize,
    listing: String,
    warnings: Diagnostics,
    lookalikes: Estimate,
    /// The members that its `;kill` lines would take off, if it came with its author's password.
    kills: Vec<Warrior>,
    /// Of a trial.
    results: Vec<OpponentResult>,
}

fn view(checked: Checked, results: Vec<service::OpponentResult>) -> Json<CheckView> {
    Json(CheckView {
        name: checked.name,
        length: checked.code.len(),
        listing: checked.listing,
        warnings: Diagnostics::from(&checked.warnings),
        lookalikes: Estimate::from(checked.estimate),
        kills: checked.kills.iter().map(Warrior::from).collect(),
        results: results.iter().map(OpponentResult::from).collect(),
    })
}

/// What a warrior does when it is run alone, and which others do the same.
#[derive(Serialize, ToSchema)]
pub struct Estimate {
    dies_at_once: bool,
    /// Null unless labelled warriors are alike enough to tell.
    strategy: Option<String>,
    /// The real percent score of this warrior, or of one with the same code. It is never a guess.
    score: Option<f64>,
    /// The member that behaves most like it.
    nearest: Option<Warrior>,
    matches: Vec<Lookalike>,
}

impl From<service::Estimate> for Estimate {
    fn from(estimate: service::Estimate) -> Self {
        Self {
            dies_at_once: estimate.dies_at_once,
            strategy: estimate.strategy,
            score: estimate.score,
            nearest: estimate.nearest.as_ref().map(Warrior::from),
            matches: estimate.matches.iter().map(Lookalike::from).collect(),
        }
    }
}

#[derive(Serialize, ToSchema)]
struct Lookalike {
    warrior: Warrior,
    /// From 0 to 1.
    likeness: f64,
    /// Its percent score on the hill, or in its own challenge if it is not a member. Null if it met nobody there.
    score: Option<f64>,
}

impl From<&service::Lookalike> for Lookalike {
    fn from(lookalike: &service::Lookalike) -> Self {
        Self {
            warrior: Warrior::from(&lookalike.warrior),
            likeness: lookalike.likeness,
            score: lookalike.score,
        }
    }
}

/// A round of a pairing.
#[derive(Serialize, ToSchema)]
pub struct Round {
    /// From 1, through all the fights of the pairing.
    round: u32,
    /// How far the older warrior stood after the newer.
    position: u16,
    first_mover: Uuid,
    /// Null for a tie.
    winner: Option<Uuid>,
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
    Ok(view(
        service
            .study
            .checks
            .check(submission(Some(key), viewer, &body), &sender)
            .await?,
        Vec::new(),
    ))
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
    let (checked, results) = service
        .study
        .checks
        .trial(submission(Some(key), viewer, &body), &sender)
        .await?;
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
    let replays = &service.study.replays;
    let pairing = replays.pairing([a, b], viewer.as_ref()).await?;
    let mut rounds = Vec::new();
    for (number, round) in (1..).zip(replays.rounds(&pairing, &sender).await?) {
        rounds.push(Round {
            round: number,
            position: round.position,
            first_mover: pairing.warrior(round.first_mover).id,
            winner: round.winner.map(|side| pairing.warrior(side).id),
        });
    }
    Ok(Json(rounds))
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
    let recording = service
        .study
        .replays
        .recording(
            &service
                .study
                .replays
                .pairing([a, b], viewer.as_ref())
                .await?,
            round,
            &sender,
        )
        .await?;
    Ok((
        [(header::CONTENT_TYPE, "application/octet-stream")],
        recording,
    ))
}

/// What a warrior does and resembles. You must be able to read its source.
#[utoipa::path(get, path = "/warriors/{id}/lookalikes", params(("id" = Uuid, Path)), responses((status = 200, description = "The estimate", body = Estimate)))]
pub async fn show_lookalikes(
    State(service): State<App>,
    Id(id): Id,
    viewer: Option<Viewer>,
) -> Result<Json<Estimate>> {
    service
        .study
        .lookalikes
        .estimate_of_warrior(id, viewer.as_ref())
        .await?
        .map(|estimate| Json(estimate.into()))
        .ok_or_else(|| Error::Forbidden("Its source is secret.".into()))
}
