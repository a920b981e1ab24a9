//! Warriors and their authors.

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::Response;
use corehill_report::json::{Departure, Warrior};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::wire::Time;
use super::{Download, TableResponse};
use crate::service::{self, Result, Viewer, WarriorStatus, WarriorSummary};
use crate::web::extract::Id;
use crate::web::{App, tables};

/// What the viewer may see of a warrior.
#[derive(Serialize, ToSchema)]
pub struct Profile {
    #[serde(flatten)]
    warrior: Warrior,
    /// Whether its author has proved the name with a password.
    is_claimed: bool,
    /// Whether the viewer is its author.
    is_mine: bool,
    is_public: bool,
    url: Option<String>,
    hill: String,
    challenge: Uuid,
    sent_at: Time,
    strategy: String,
    length: usize,
    /// Absent if it is secret from the viewer.
    source: Option<String>,
    departure: Option<Departure>,
    standing: Standing,
    is_test: bool,
    /// Its score for each 100 rounds in its own challenge, once that is judged.
    challenge_score: Option<f64>,
}

impl From<service::Profile> for Profile {
    fn from(profile: service::Profile) -> Self {
        Self {
            warrior: Warrior::from(&profile.warrior),
            is_claimed: profile.is_claimed,
            is_mine: profile.is_mine,
            is_public: profile.is_public,
            url: profile.url,
            hill: profile.hill,
            challenge: profile.challenge,
            sent_at: profile.sent_at.into(),
            strategy: profile.strategy,
            length: profile.length,
            source: profile.source,
            departure: profile.departure.as_ref().map(Departure::from),
            standing: profile.status.into(),
            is_test: profile.is_test,
            challenge_score: profile.challenge_score,
        }
    }
}

/// Where a warrior stands with its hill.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
enum Standing {
    Waiting,
    Failed,
    Test,
    NeverEntered,
    Member,
    Gone,
}

impl From<WarriorStatus> for Standing {
    fn from(status: WarriorStatus) -> Self {
        match status {
            WarriorStatus::Waiting => Self::Waiting,
            WarriorStatus::Failed => Self::Failed,
            WarriorStatus::Test => Self::Test,
            WarriorStatus::NeverEntered => Self::NeverEntered,
            WarriorStatus::Member | WarriorStatus::Leaving => Self::Member,
            WarriorStatus::Gone => Self::Gone,
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct AuthorProfile {
    name: String,
    /// Those on a hill first, then the newest.
    warriors: Vec<ListedWarrior>,
}

impl From<service::AuthorProfile> for AuthorProfile {
    fn from(profile: service::AuthorProfile) -> Self {
        Self {
            name: profile.name,
            warriors: profile
                .warriors
                .into_iter()
                .map(ListedWarrior::from)
                .collect(),
        }
    }
}

/// A warrior in a list of an author's.
#[derive(Serialize, ToSchema)]
#[schema(as = Listed)]
struct ListedWarrior {
    #[serde(flatten)]
    warrior: Warrior,
    hill: String,
    sent_at: Time,
    is_public: bool,
    /// `queued`, `on the hill`, `leaving`, `gone`, `test` or `failed`.
    standing: &'static str,
}

impl From<WarriorSummary> for ListedWarrior {
    fn from(summary: WarriorSummary) -> Self {
        Self {
            warrior: Warrior::from(&summary.warrior),
            hill: summary.hill,
            sent_at: summary.sent_at.into(),
            is_public: summary.is_public,
            standing: tables::status_in_words(summary.status),
        }
    }
}

/// A warrior, with its source if that is public or yours.
#[utoipa::path(get, path = "/warriors/{id}", params(("id" = Uuid, Path)), responses((status = 200, description = "The warrior", body = Profile)))]
pub async fn show_warrior(
    State(service): State<App>,
    Id(id): Id,
    viewer: Option<Viewer>,
) -> Result<Json<Profile>> {
    service
        .warriors
        .profile(id, viewer.as_ref())
        .await
        .map(|profile| Json(profile.into()))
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
    service
        .warriors
        .set_public(&viewer, id, change.is_public)
        .await
        .map(|()| StatusCode::NO_CONTENT)
}

/// Takes your warrior off its hill. Its results and its page stay.
#[utoipa::path(delete, path = "/warriors/{id}", params(("id" = Uuid, Path)), responses((status = 202, description = "It goes before the next challenge")))]
pub async fn retire_warrior(
    State(service): State<App>,
    Id(id): Id,
    viewer: Viewer,
) -> Result<StatusCode> {
    service
        .warriors
        .retire(&viewer, id)
        .await
        .map(|()| StatusCode::ACCEPTED)
}

/// An author who has claimed a name, and up to 500 of their warriors.
#[utoipa::path(get, path = "/authors/{name}", params(("name" = String, Path)), responses((status = 200, description = "The author", body = AuthorProfile)))]
pub async fn show_author(
    State(service): State<App>,
    Path(name): Path<String>,
    viewer: Option<Viewer>,
) -> Result<Json<AuthorProfile>> {
    service
        .warriors
        .author_profile(&name, viewer.as_ref())
        .await
        .map(|profile| Json(profile.into()))
}

/// An author's warriors, as a table.
#[utoipa::path(get, path = "/authors/{name}/warriors", params(("name" = String, Path), Download), responses(TableResponse))]
pub async fn list_warriors(
    State(service): State<App>,
    Path(name): Path<String>,
    Query(download): Query<Download>,
    viewer: Option<Viewer>,
) -> Result<Response> {
    Ok(download.of(&tables::warriors(
        &service
            .warriors
            .author_profile(&name, viewer.as_ref())
            .await?
            .warriors,
    )))
}
