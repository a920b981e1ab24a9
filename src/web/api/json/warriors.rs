//! Warriors and their authors.

use corehill_report::json::{Departure, Warrior};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::time::Time;
use crate::service::{self, WarriorStatus, WarriorSummary};
use crate::web::tables;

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
    /// Null if the viewer may not read it.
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
    /// The warriors on a hill come first, then the newest.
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

/// One of an author's warriors.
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

#[derive(Deserialize, ToSchema)]
pub struct Visibility {
    pub is_public: bool,
}
