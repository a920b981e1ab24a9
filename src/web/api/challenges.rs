//! Submitting a warrior, and following its challenge.

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use corehill_core::redcode::Source;
use serde::Deserialize;
use utoipa::IntoParams;

use super::download::{Download, TableResponse};
use super::json::{ChallengeView, Diagnostics};
use crate::service::{Result, Sender, Service, Submission, Viewer};
use crate::web::extract::Id;
use crate::web::tables;

const MAX_WAIT: Duration = Duration::from_secs(30);

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct WaitQuery {
    /// Seconds to wait for the verdict before answering. More than 30 count as 30.
    #[serde(default)]
    wait: u32,
}

#[derive(Deserialize, IntoParams)]
// A mistyped `test` must not make a real entry.
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct SubmitQuery {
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

impl SubmitQuery {
    fn submission(&self, body: &[u8], viewer: Option<Viewer>) -> Submission {
        Submission {
            viewer,
            is_public: self.public,
            is_test: self.test,
            ..Submission::of(Source::from_bytes(body))
        }
    }
}

fn limited_wait(seconds: u32) -> Duration {
    Duration::from_secs(seconds.into()).min(MAX_WAIT)
}

/// Challenges a hill, whatever the source's `;redcode` line says.
#[utoipa::path(
    post,
    path = "/hills/{key}/challenges",
    params(("key" = String, Path), SubmitQuery),
    request_body(content = String, content_type = "text/plain", example = ";name Imp\nmov 0, 1\n"),
    responses((status = 202, description = "It is stored", body = ChallengeView)),
)]
pub async fn submit_to_hill(
    State(service): State<Arc<Service>>,
    Path(key): Path<String>,
    Query(query): Query<SubmitQuery>,
    sender: Sender,
    viewer: Option<Viewer>,
    body: Bytes,
) -> Result<Response> {
    let submission = Submission {
        hill: Some(key),
        ..query.submission(&body, viewer)
    };
    submit(&service, submission, &sender, limited_wait(query.wait)).await
}

/// Challenges the hill that the source's `;redcode` line names.
#[utoipa::path(
    post,
    path = "/challenges",
    params(SubmitQuery),
    request_body(content = String, content_type = "text/plain", example = ";redcode-nano\n;name Imp\nmov 0, 1\n"),
    responses((status = 202, description = "It is stored", body = ChallengeView)),
)]
pub async fn submit_challenge(
    State(service): State<Arc<Service>>,
    Query(query): Query<SubmitQuery>,
    sender: Sender,
    viewer: Option<Viewer>,
    body: Bytes,
) -> Result<Response> {
    let submission = query.submission(&body, viewer);
    submit(&service, submission, &sender, limited_wait(query.wait)).await
}

async fn submit(
    service: &Service,
    submission: Submission,
    sender: &Sender,
    wait: Duration,
) -> Result<Response> {
    let accepted = service.submissions.submit(submission, sender).await?;
    let progress = service
        .challenges
        .progress(accepted.challenge, wait)
        .await?;
    let mut view = ChallengeView::from(progress);
    view.warnings = Diagnostics::from(&accepted.warnings);
    let headers = [(
        header::LOCATION,
        format!("/api/challenges/{}", accepted.challenge),
    )];
    Ok((StatusCode::ACCEPTED, headers, Json(view)).into_response())
}

/// A challenge, and its verdict once it has one.
#[utoipa::path(
    get,
    path = "/challenges/{id}",
    params(("id" = Uuid, Path), WaitQuery),
    responses((status = 200, description = "The challenge", body = ChallengeView)),
)]
pub async fn show_challenge(
    State(service): State<Arc<Service>>,
    Id(id): Id,
    Query(query): Query<WaitQuery>,
) -> Result<Json<ChallengeView>> {
    let wait = limited_wait(query.wait);
    let progress = service.challenges.progress(id, wait).await?;
    Ok(Json(ChallengeView::from(progress)))
}

/// A challenge's results, as a table.
#[utoipa::path(
    get,
    path = "/challenges/{id}/results",
    params(("id" = Uuid, Path), Download),
    responses(TableResponse),
)]
pub async fn show_results(
    State(service): State<Arc<Service>>,
    Id(id): Id,
    Query(download): Query<Download>,
) -> Result<Response> {
    let progress = service.challenges.progress(id, Duration::ZERO).await?;
    let table = tables::challenge_results(&progress.results, progress.is_melee);
    Ok(download.respond(&table))
}

/// The first 100 challenges that wait for each hill. Other authors' tests are left out.
#[utoipa::path(get, path = "/queue", params(Download), responses(TableResponse))]
pub async fn show_queue(
    State(service): State<Arc<Service>>,
    Query(download): Query<Download>,
    viewer: Option<Viewer>,
) -> Result<Response> {
    let queue = service.challenges.queue(viewer.as_ref()).await?;
    let table = tables::challenges("Waiting", &queue);
    Ok(download.respond(&table))
}
