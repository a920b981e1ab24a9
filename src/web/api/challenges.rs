//! Submitting, and following a challenge.

use std::time::Duration;

use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use super::wire::{Diagnostics, OpponentResult, Time};
use super::{Download, TableResponse, submission};
use crate::service::{ChallengeState, Progress, Result, Sender, Submission, Viewer};
use crate::web::extract::Id;
use crate::web::{App, tables};
use corehill_report::json::Verdict;

const MAX_WAIT_SECONDS: u64 = 30;

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum StateView {
    Queued,
    Running,
    Done,
    Failed,
}

impl From<ChallengeState> for StateView {
    fn from(state: ChallengeState) -> Self {
        match state {
            ChallengeState::Queued => Self::Queued,
            ChallengeState::Running => Self::Running,
            ChallengeState::Done => Self::Done,
            ChallengeState::Failed => Self::Failed,
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct ChallengeView {
    id: Uuid,
    hill: String,
    #[schema(inline)]
    state: StateView,
    test: bool,
    warrior: Uuid,
    name: String,
    author: String,
    sent_at: Time,
    /// The challenges to be judged before it.
    ahead: u32,
    /// Whether it waits for the keeper to resume its hill.
    paused: bool,
    /// The challenger's own id if it failed to enter.
    pushed_off: Option<Uuid>,
    /// Why it was answered as a test, though it was not sent as one.
    held_back: Option<String>,
    /// The verdict in words.
    summary: Option<String>,
    verdict: Option<Verdict>,
    results: Vec<OpponentResult>,
    /// Whether the results are each warrior's own in a melee, and not the challenger's against each.
    melee: bool,
    /// The options with which pMARS repeats each fight.
    pmars: Vec<String>,
    /// Only in the answer to the submission.
    warnings: Diagnostics,
}

impl From<Progress> for ChallengeView {
    fn from(
        Progress {
            challenge,
            ahead,
            is_paused,
            results,
            is_melee,
            pmars_options,
        }: Progress,
    ) -> Self {
        Self {
            summary: challenge.summary(),
            id: challenge.id,
            hill: challenge.hill,
            state: challenge.state.into(),
            test: challenge.is_test,
            warrior: challenge.warrior.id,
            name: challenge.warrior.name,
            author: challenge.warrior.author,
            sent_at: challenge.sent_at.into(),
            ahead,
            paused: is_paused,
            pushed_off: challenge
                .verdict
                .as_ref()
                .and_then(|verdict| verdict.pushed_off())
                .map(|departure| departure.warrior.id),
            held_back: challenge.held_back,
            verdict: challenge.verdict.as_ref().map(Verdict::from),
            results: results.iter().map(OpponentResult::from).collect(),
            melee: is_melee,
            pmars: pmars_options,
            warnings: Diagnostics::default(),
        }
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Waiting {
    /// Seconds to wait for the verdict before answering. More than 30 count as 30.
    #[serde(default)]
    wait: u32,
}

fn patience(seconds: u32) -> Duration {
    Duration::from_secs(MAX_WAIT_SECONDS.min(seconds.into()))
}

#[derive(Deserialize, IntoParams)]
// A mistyped `test` must not make a real entry.
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct SubmitOptions {
    /// Let everyone read the source.
    #[serde(default)]
    public: bool,
    /// Show the verdict, but change nothing.
    #[serde(default)]
    test: bool,
    /// Seconds to wait for the verdict before answering. More than 30 count as 30.
    #[serde(default)]
    wait: u32,
}

async fn submit(
    service: &App,
    submission: Submission,
    options: &SubmitOptions,
    sender: &Sender,
) -> Result<Response> {
    let accepted = service
        .submissions
        .submit(
            Submission {
                is_public: options.public,
                is_test: options.test,
                ..submission
            },
            sender,
        )
        .await?;
    let progress = service
        .challenges
        .progress(accepted.challenge, patience(options.wait))
        .await?;
    let view = ChallengeView {
        warnings: (&accepted.warnings).into(),
        ..progress.into()
    };
    Ok((
        StatusCode::ACCEPTED,
        [(header::LOCATION, format!("/api/challenges/{}", view.id))],
        Json(view),
    )
        .into_response())
}

/// Challenges a hill, whatever the source's `;redcode` line says.
#[utoipa::path(
    post, path = "/hills/{key}/challenges", params(("key" = String, Path), SubmitOptions),
    request_body(content = String, content_type = "text/plain", example = ";name Imp\nmov 0, 1\n"),
    responses((status = 202, description = "It is stored", body = ChallengeView)),
)]
pub async fn submit_to_hill(
    State(service): State<App>,
    Path(key): Path<String>,
    Query(options): Query<SubmitOptions>,
    sender: Sender,
    viewer: Option<Viewer>,
    body: Bytes,
) -> Result<Response> {
    submit(
        &service,
        submission(Some(key), viewer, &body),
        &options,
        &sender,
    )
    .await
}

/// Challenges the hill that the source's `;redcode` line names.
#[utoipa::path(
    post, path = "/challenges", params(SubmitOptions),
    request_body(content = String, content_type = "text/plain", example = ";redcode-nano\n;name Imp\nmov 0, 1\n"),
    responses((status = 202, description = "It is stored", body = ChallengeView)),
)]
pub async fn submit_challenge(
    State(service): State<App>,
    Query(options): Query<SubmitOptions>,
    sender: Sender,
    viewer: Option<Viewer>,
    body: Bytes,
) -> Result<Response> {
    submit(&service, submission(None, viewer, &body), &options, &sender).await
}

/// A challenge, and its verdict once it has one.
#[utoipa::path(get, path = "/challenges/{id}", params(("id" = Uuid, Path), Waiting), responses((status = 200, description = "The challenge", body = ChallengeView)))]
pub async fn show_challenge(
    State(service): State<App>,
    Id(id): Id,
    Query(waiting): Query<Waiting>,
) -> Result<Json<ChallengeView>> {
    Ok(Json(
        service
            .challenges
            .progress(id, patience(waiting.wait))
            .await?
            .into(),
    ))
}

/// A challenge's results, as a table.
#[utoipa::path(get, path = "/challenges/{id}/results", params(("id" = Uuid, Path), Download), responses(TableResponse))]
pub async fn show_results(
    State(service): State<App>,
    Id(id): Id,
    Query(download): Query<Download>,
) -> Result<Response> {
    let progress = service.challenges.progress(id, Duration::ZERO).await?;
    Ok(download.of(&tables::challenge_results(
        &progress.results,
        progress.is_melee,
    )))
}

/// The first 100 challenges that wait for each hill. Of the tests, only your own are there.
#[utoipa::path(get, path = "/queue", params(Download), responses(TableResponse))]
pub async fn show_queue(
    State(service): State<App>,
    Query(download): Query<Download>,
    viewer: Option<Viewer>,
) -> Result<Response> {
    Ok(download.of(&tables::challenges(
        "Waiting",
        &service.challenges.queue(viewer.as_ref()).await?,
    )))
}
