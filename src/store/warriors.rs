//! Warriors and their sources.

use sqlx::sqlite::SqliteRow;
use sqlx::types::Json;
use sqlx::{FromRow, Row, query, query_as, query_scalar};
use uuid::Uuid;

use super::{Result, State, Store, Time, Writing};
use crate::hill::{Departure, Entrant, Named, Owner, Verdict};
use crate::redcode::Code;

impl FromRow<'_, SqliteRow> for Named {
    fn from_row(row: &SqliteRow) -> Result<Self> {
        Ok(Self { id: row.try_get("id")?, name: row.try_get("name")?, author: row.try_get("author")? })
    }
}

impl FromRow<'_, SqliteRow> for Entrant {
    fn from_row(row: &SqliteRow) -> Result<Self> {
        let (Json(code), owner) = (row.try_get("code")?, row.try_get::<Option<i64>, _>("owner")?.map(Owner));
        Ok(Self {
            number: row.try_get("number")?,
            named: Named::from_row(row)?,
            owner,
            code,
            seed: row.try_get("seed")?,
        })
    }
}

/// All that is stored of a warrior, secrets included.
#[derive(Debug, FromRow)]
pub struct StoredWarrior {
    #[sqlx(flatten)]
    pub entrant: Entrant,
    pub hill: String,
    pub challenge: Uuid,
    pub state: State,
    pub is_test: bool,
    #[sqlx(json(nullable))]
    pub verdict: Option<Verdict>,
    /// The turns in which it came to its hill and went.
    pub came: Option<u32>,
    pub went: Option<u32>,
    pub is_public: bool,
    pub sent_at: Time,
    pub url: Option<String>,
    pub strategy: String,
    pub source: String,
    #[sqlx(json(nullable))]
    pub departure: Option<Departure>,
}

/// A warrior in a list of an author's.
#[derive(Debug, FromRow, serde::Serialize, utoipa::ToSchema)]
pub struct Listed {
    #[sqlx(flatten)]
    #[serde(flatten)]
    pub named: Named,
    pub hill: String,
    pub sent_at: Time,
    pub is_public: bool,
    /// `queued`, `on the hill`, `leaving`, `gone`, `test` or `failed`.
    pub standing: String,
}

impl Store {
    pub async fn warrior(&self, id: Uuid) -> Result<Option<StoredWarrior>> {
        query_as(
            "SELECT w.*, c.id AS challenge, c.state, c.is_test, c.verdict, s.came, s.went, s.departure
             FROM warriors w JOIN challenges c ON c.warrior = w.number LEFT JOIN seats s ON s.warrior = w.number
             WHERE w.id = ?",
        )
        .bind(id)
        .fetch_optional(&self.readers)
        .await
    }

    pub async fn entrant(&self, number: i64) -> Result<Entrant> {
        query_as("SELECT number, id, name, author, owner, seed, code FROM warriors WHERE number = ?")
            .bind(number)
            .fetch_one(&self.readers)
            .await
    }

    /// The numbers of all that have fought on a hill, from the oldest.
    pub async fn fighters(&self, hill: &str) -> Result<Vec<i64>> {
        query_scalar("SELECT warrior FROM challenges WHERE hill = ? AND state = 'done' ORDER BY warrior")
            .bind(hill)
            .fetch_all(&self.readers)
            .await
    }

    /// An author's warriors: those on a hill first, then the newest.
    pub async fn warriors_of(&self, owner: Owner, with_tests: bool, limit: u32) -> Result<Vec<Listed>> {
        query_as(
            "SELECT w.id, w.name, w.author, w.hill, w.sent_at, w.is_public,
                CASE WHEN c.state != 'done' THEN c.state WHEN c.is_test THEN 'test'
                     WHEN s.went IS NOT NULL THEN 'gone'
                     WHEN s.leaving IS NOT NULL THEN 'leaving' ELSE 'on the hill' END AS standing
             FROM warriors w JOIN challenges c ON c.warrior = w.number LEFT JOIN seats s ON s.warrior = w.number
             WHERE w.owner = ? AND (? OR NOT c.is_test) ORDER BY standing = 'on the hill' DESC, w.number DESC LIMIT ?",
        )
        .bind(owner.0)
        .bind(with_tests)
        .bind(limit)
        .fetch_all(&self.readers)
        .await
    }

    pub async fn public_members(&self, hill: &str) -> Result<Vec<i64>> {
        query_scalar("SELECT warrior FROM seats s JOIN warriors ON number = warrior WHERE s.hill = ? AND went IS NULL AND is_public")
            .bind(hill)
            .fetch_all(&self.readers)
            .await
    }
}

impl Writing {
    /// The number of the warrior that was imported from the source with this digest.
    pub async fn imported(&mut self, hill: &str, digest: Option<&[u8]>) -> Result<Option<i64>> {
        let found = query_scalar("SELECT number FROM warriors WHERE hill = ? AND digest = ?");
        found.bind(hill).bind(digest).fetch_optional(&mut *self.0).await
    }

    /// Whether a warrior with this name and code is on a hill, or waits to challenge it.
    pub async fn has_twin(&mut self, hill: &str, name: &str, code: &Code) -> Result<bool> {
        query_scalar(
            "SELECT EXISTS (SELECT 1 FROM warriors WHERE name = ?2 AND code = ?3 AND number IN (
                SELECT warrior FROM seats WHERE hill = ?1 AND went IS NULL
                UNION ALL SELECT warrior FROM challenges WHERE hill = ?1 AND state = 'queued' AND NOT is_test
             ))",
        )
        .bind(hill)
        .bind(name)
        .bind(Json(code))
        .fetch_one(&mut *self.0)
        .await
    }

    pub async fn set_public(&mut self, warrior: i64, is_public: bool) -> Result<()> {
        query("UPDATE warriors SET is_public = ? WHERE number = ?")
            .bind(is_public)
            .bind(warrior)
            .execute(&mut *self.0)
            .await
            .map(drop)
    }
}
