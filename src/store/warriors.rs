//! Warriors and their sources.

use corehill_core::hill::{AuthorId, Departure, Entrant, Verdict, WarriorNumber, WarriorRef};
use corehill_core::redcode::Code;
use sqlx::types::Json;
use sqlx::{Result, query, query_scalar};
use uuid::Uuid;

use super::challenges::ChallengeState;
use super::connection::{Store, Transaction};
use super::time::Time;

/// Where a warrior stands with its hill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WarriorStatus {
    /// Its challenge is in the queue.
    Waiting,
    /// The server could not finish its challenge.
    Failed,
    /// Its challenge was only a test.
    Test,
    /// It was pushed off in its own challenge.
    NeverEntered,
    Member,
    /// It is a member, and goes before the next challenge.
    Leaving,
    Gone,
}

/// The columns that a [`WarriorStatus`] follows from.
struct StatusRow {
    state: ChallengeState,
    is_test: bool,
    came: Option<u32>,
    went: Option<u32>,
    is_leaving: bool,
}

impl From<StatusRow> for WarriorStatus {
    fn from(row: StatusRow) -> Self {
        match row.state {
            ChallengeState::Queued | ChallengeState::Running => Self::Waiting,
            ChallengeState::Failed => Self::Failed,
            ChallengeState::Done if row.is_test => Self::Test,
            ChallengeState::Done if row.went.is_none() && row.is_leaving => Self::Leaving,
            ChallengeState::Done if row.went.is_none() => Self::Member,
            ChallengeState::Done if row.went == row.came => Self::NeverEntered,
            ChallengeState::Done => Self::Gone,
        }
    }
}

/// All that is stored of a warrior, secrets included.
#[derive(Debug)]
pub struct StoredWarrior {
    pub entrant: Entrant,
    pub hill: String,
    pub challenge: Uuid,
    pub status: WarriorStatus,
    pub is_test: bool,
    /// Of its own challenge, once that is judged.
    pub verdict: Option<Verdict>,
    /// The turn in which it came to its hill.
    pub came: Option<u32>,
    /// The turn in which it went.
    pub went: Option<u32>,
    pub is_public: bool,
    pub sent_at: Time,
    pub url: Option<String>,
    pub strategy: String,
    pub source: String,
    pub departure: Option<Departure>,
}

/// A warrior in the list of an author's warriors.
#[derive(Debug)]
pub struct WarriorSummary {
    pub warrior: WarriorRef,
    pub hill: String,
    pub sent_at: Time,
    pub is_public: bool,
    pub status: WarriorStatus,
}

impl Store {
    pub async fn warrior(&self, id: Uuid) -> Result<Option<StoredWarrior>> {
        query!(
            r#"SELECT w.number AS "number!", w.name, w.author, w.owner, w.seed AS "seed: u32",
                   w.code AS "code: Json<Code>", w.hill, w.is_public AS "is_public: bool", w.sent_at AS "sent_at: Time",
                   w.url, w.strategy, w.source,
                   c.id AS "challenge: Uuid", c.state AS "state: ChallengeState", c.is_test AS "is_test: bool",
                   c.verdict AS "verdict?: Json<Verdict>",
                   s.came AS "came?: u32", s.went AS "went?: u32", s.leaving AS "leaving?",
                   s.departure AS "departure?: Json<Departure>"
               FROM warriors w JOIN challenges c ON c.warrior = w.number LEFT JOIN seats s ON s.warrior = w.number
               WHERE w.id = ?"#,
            id,
        )
        .map(|row| StoredWarrior {
            entrant: Entrant {
                number: WarriorNumber(row.number),
                warrior: WarriorRef { id, name: row.name, author: row.author },
                owner: row.owner.map(AuthorId),
                code: row.code.0,
                seed: row.seed,
            },
            hill: row.hill,
            challenge: row.challenge,
            status: WarriorStatus::from(StatusRow {
                state: row.state,
                is_test: row.is_test,
                came: row.came,
                went: row.went,
                is_leaving: row.leaving.is_some(),
            }),
            is_test: row.is_test,
            verdict: row.verdict.map(|json| json.0),
            came: row.came,
            went: row.went,
            is_public: row.is_public,
            sent_at: row.sent_at,
            url: row.url,
            strategy: row.strategy,
            source: row.source,
            departure: row.departure.map(|json| json.0),
        })
        .fetch_optional(&self.readers)
        .await
    }

    pub async fn entrant(&self, number: WarriorNumber) -> Result<Entrant> {
        query!(
            r#"SELECT id AS "id: Uuid", name, author, owner, seed AS "seed: u32", code AS "code: Json<Code>"
               FROM warriors WHERE number = ?"#,
            number.0,
        )
        .map(|row| Entrant {
            number,
            warrior: WarriorRef { id: row.id, name: row.name, author: row.author },
            owner: row.owner.map(AuthorId),
            code: row.code.0,
            seed: row.seed,
        })
        .fetch_one(&self.readers)
        .await
    }

    /// All the warriors that have fought on a hill, from the oldest.
    pub async fn judged_warriors(&self, hill: &str) -> Result<Vec<WarriorNumber>> {
        query!(r#"SELECT warrior AS "warrior!" FROM challenges WHERE hill = ? AND state = 'done' ORDER BY warrior"#, hill)
            .map(|row| WarriorNumber(row.warrior))
            .fetch_all(&self.readers)
            .await
    }

    /// An author's warriors: those that stay on a hill first, and then the newest.
    pub async fn warriors_of(
        &self,
        owner: AuthorId,
        with_tests: bool,
        limit: u32,
    ) -> Result<Vec<WarriorSummary>> {
        query!(
            r#"SELECT w.id AS "id!: Uuid", w.name AS "name!", w.author AS "author!", w.hill AS "hill!",
                   w.sent_at AS "sent_at!: Time", w.is_public AS "is_public!: bool",
                   c.state AS "state!: ChallengeState", c.is_test AS "is_test!: bool",
                   s.came AS "came?: u32", s.went AS "went?: u32", s.leaving AS "leaving?"
               FROM warriors w JOIN challenges c ON c.warrior = w.number LEFT JOIN seats s ON s.warrior = w.number
               WHERE w.owner = ? AND (? OR NOT c.is_test)
               ORDER BY (s.came IS NOT NULL AND s.went IS NULL AND s.leaving IS NULL) DESC, w.number DESC LIMIT ?"#,
            owner.0,
            with_tests,
            limit,
        )
        .map(|row| WarriorSummary {
            warrior: WarriorRef { id: row.id, name: row.name, author: row.author },
            hill: row.hill,
            sent_at: row.sent_at,
            is_public: row.is_public,
            status: WarriorStatus::from(StatusRow {
                state: row.state,
                is_test: row.is_test,
                came: row.came,
                went: row.went,
                is_leaving: row.leaving.is_some(),
            }),
        })
        .fetch_all(&self.readers)
        .await
    }
}

impl Transaction {
    /// The warrior that was imported from the source with this digest.
    pub async fn imported(
        &mut self,
        hill: &str,
        digest: Option<&[u8]>,
    ) -> Result<Option<WarriorNumber>> {
        query!(
            r#"SELECT number AS "number!" FROM warriors WHERE hill = ? AND digest = ?"#,
            hill,
            digest
        )
        .map(|row| WarriorNumber(row.number))
        .fetch_optional(self.connection())
        .await
    }

    /// Whether a warrior with this name and code is on a hill, or waits to challenge it.
    pub async fn has_same_warrior(&mut self, hill: &str, name: &str, code: &Code) -> Result<bool> {
        query_scalar!(
            r#"SELECT EXISTS (SELECT 1 FROM warriors WHERE name = ?2 AND code = ?3 AND number IN (
                   SELECT warrior FROM seats WHERE hill = ?1 AND went IS NULL
                   UNION ALL SELECT warrior FROM challenges WHERE hill = ?1 AND state = 'queued' AND NOT is_test
               )) AS "found!: bool""#,
            hill,
            name,
            Json(code),
        )
        .fetch_one(self.connection())
        .await
    }

    pub async fn set_public(&mut self, warrior: WarriorNumber, is_public: bool) -> Result<()> {
        query!(
            "UPDATE warriors SET is_public = ? WHERE number = ?",
            is_public,
            warrior.0
        )
        .execute(self.connection())
        .await?;
        Ok(())
    }
}
