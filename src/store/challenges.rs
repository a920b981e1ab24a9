//! The queue, and the challenges that have left it.

use serde::{Deserialize, Serialize};
use sqlx::types::Json;
use sqlx::{FromRow, query, query_as, query_scalar};
use uuid::Uuid;

use super::{Result, Store, Time, Writing};
use crate::hill::{Entrant, Named, Owner, Verdict};
use crate::redcode::{Code, Diagnostics, Source};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, sqlx::Type, strum::Display, utoipa::ToSchema)]
#[serde(rename_all = "lowercase")]
#[sqlx(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum State {
    Queued,
    /// Never stored: a challenge that was cut short is simply still queued.
    Running,
    Done,
    Failed,
}

impl State {
    pub fn is_final(self) -> bool {
        matches!(self, Self::Done | Self::Failed)
    }
}

pub struct NewChallenge {
    pub id: Uuid,
    pub hill: String,
    pub warrior: Named,
    pub owner: Option<Owner>,
    pub code: Code,
    pub seed: u32,
    pub source: Source,
    pub strategy: String,
    pub url: Option<String>,
    pub is_public: bool,
    pub is_test: bool,
    pub kills: Vec<String>,
    pub warnings: Diagnostics,
    /// Marks an imported warrior.
    pub digest: Option<Vec<u8>>,
    /// A digest of whose share of the queue it uses.
    pub sender: Option<String>,
}

#[derive(Debug, FromRow)]
pub struct Challenge {
    #[sqlx(rename = "challenge")]
    pub id: Uuid,
    pub hill: String,
    pub state: State,
    pub is_test: bool,
    pub seed: u32,
    pub number: i64,
    #[sqlx(flatten)]
    pub warrior: Named,
    pub sent_at: Time,
    #[sqlx(json(nullable))]
    pub verdict: Option<Verdict>,
    /// Why it was answered as a test, though it was not sent as one.
    pub held_back: Option<String>,
}

impl Challenge {
    /// The verdict in words, after the reason why it changed nothing if it was held back.
    pub fn summary(&self) -> Option<String> {
        let verdict = self.verdict.as_ref()?;
        Some(match &self.held_back {
            Some(reason) => format!("{reason} The verdict would have been: {verdict}"),
            None => verdict.to_string(),
        })
    }
}

/// Whose tests a list of challenges shows.
#[derive(Clone, Copy)]
pub enum Tests {
    Nobodys,
    Of(Owner),
    All,
}

/// A challenge as its referee needs it.
#[derive(FromRow)]
pub struct Queued {
    pub challenge: Uuid,
    pub is_imported: bool,
    #[sqlx(flatten)]
    pub entrant: Entrant,
    pub is_test: bool,
    #[sqlx(json)]
    pub kills: Vec<String>,
}

/// A query for [`Challenge`]s.
macro_rules! challenges {
    ($rest:literal) => {
        query_as(concat!(
            "SELECT c.id AS challenge, c.hill, c.state, c.is_test, c.verdict, c.held_back,
                w.seed, w.number, w.id, w.name, w.author, w.sent_at
             FROM challenges c JOIN warriors w ON w.number = c.warrior ",
            $rest
        ))
    };
}

impl Store {
    pub async fn challenge(&self, id: Uuid) -> Result<Option<Challenge>> {
        challenges!("WHERE c.id = ?").bind(id).fetch_optional(&self.readers).await
    }

    /// What the `;kill` lines of a warrior's challenge name.
    pub async fn kills(&self, warrior: i64) -> Result<Vec<String>> {
        let kills = query_scalar("SELECT kills FROM challenges WHERE warrior = ?").bind(warrior);
        kills.fetch_one(&self.readers).await.map(|Json(kills)| kills)
    }

    pub async fn warnings(&self, warrior: i64) -> Result<Diagnostics> {
        let warnings = query_scalar("SELECT warnings FROM challenges WHERE warrior = ?").bind(warrior);
        warnings.fetch_one(&self.readers).await.map(|Json(warnings)| warnings)
    }

    /// The first challenges that wait for a hill.
    pub async fn queue(&self, hill: &str, tests: Tests, limit: u32) -> Result<Vec<Challenge>> {
        let owner = if let Tests::Of(owner) = tests { Some(owner.0) } else { None };
        challenges!(
            "WHERE c.hill = ? AND c.state = 'queued' AND (NOT c.is_test OR ? OR w.owner = ?) ORDER BY c.warrior LIMIT ?"
        )
        .bind(hill)
        .bind(matches!(tests, Tests::All))
        .bind(owner)
        .bind(limit)
        .fetch_all(&self.readers)
        .await
    }

    /// The latest challenges that have been judged, newest first.
    pub async fn judged(&self, limit: u32) -> Result<Vec<Challenge>> {
        challenges!("WHERE c.state != 'queued' AND NOT c.is_test ORDER BY c.warrior DESC LIMIT ?")
            .bind(limit)
            .fetch_all(&self.readers)
            .await
    }

    /// How many of a hill's challenges wait ahead of the warrior with this number.
    pub async fn queued_before(&self, hill: &str, number: i64) -> Result<u32> {
        query_scalar("SELECT count(*) FROM challenges WHERE hill = ? AND state = 'queued' AND warrior < ?")
            .bind(hill)
            .bind(number)
            .fetch_one(&self.readers)
            .await
    }

    pub async fn next_challenger(&self, hill: &str) -> Result<Option<Queued>> {
        query_as(
            "SELECT w.*, c.id AS challenge, w.digest IS NOT NULL AS is_imported, c.is_test, c.kills
             FROM challenges c JOIN warriors w ON w.number = c.warrior
             WHERE c.hill = ? AND c.state = 'queued' ORDER BY c.warrior LIMIT 1",
        )
        .bind(hill)
        .fetch_optional(&self.readers)
        .await
    }
}

impl Writing {
    pub async fn has_challenge(&mut self, id: Uuid) -> Result<bool> {
        query_scalar("SELECT EXISTS (SELECT 1 FROM challenges WHERE id = ?)").bind(id).fetch_one(&mut *self.0).await
    }

    /// Makes a challenge a test.
    pub async fn hold_back(&mut self, warrior: i64, reason: &str) -> Result<()> {
        let hold = query("UPDATE challenges SET is_test = true, held_back = ? WHERE warrior = ?");
        hold.bind(reason).bind(warrior).execute(&mut *self.0).await.map(drop)
    }

    pub async fn queued(&mut self) -> Result<u32> {
        query_scalar(
            "SELECT count(*) FROM hills CROSS JOIN challenges ON hill = key WHERE is_served AND state = 'queued'",
        )
        .fetch_one(&mut *self.0)
        .await
    }

    pub async fn queued_by(&mut self, sender: &str) -> Result<u32> {
        query_scalar("SELECT count(*) FROM challenges JOIN hills ON key = hill WHERE sender = ? AND is_served")
            .bind(sender)
            .fetch_one(&mut *self.0)
            .await
    }

    /// Gives the warrior's number.
    pub async fn enqueue(&mut self, new: &NewChallenge) -> Result<i64> {
        let number = query(
            "INSERT INTO warriors (id, hill, name, author, owner, is_public, sent_at, seed, digest, url, strategy, code, source)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        )
        .bind(new.warrior.id)
        .bind(&new.hill)
        .bind(&new.warrior.name)
        .bind(&new.warrior.author)
        .bind(new.owner.map(|owner| owner.0))
        .bind(new.is_public)
        .bind(Time::now())
        .bind(new.seed)
        .bind(&new.digest)
        .bind(&new.url)
        .bind(&new.strategy)
        .bind(Json(&new.code))
        .bind(new.source.text())
        .execute(&mut *self.0)
        .await?
        .last_insert_rowid();
        query(
            "INSERT INTO challenges (warrior, id, hill, state, is_test, sender, kills, warnings)
             VALUES (?, ?, ?, 'queued', ?, ?, ?, ?)",
        )
        .bind(number)
        .bind(new.id)
        .bind(&new.hill)
        .bind(new.is_test)
        .bind(&new.sender)
        .bind(Json(&new.kills))
        .bind(Json(&new.warnings))
        .execute(&mut *self.0)
        .await?;
        Ok(number)
    }

    /// Takes a challenge off the queue: done if it has a verdict, and failed if not.
    pub async fn settle(&mut self, warrior: i64, rule_set: i64, verdict: Option<&Verdict>) -> Result<()> {
        // Finding no row is an error, so that nothing can be judged twice.
        query("UPDATE challenges SET state = ?, verdict = ?, rule_set = ?, sender = NULL WHERE warrior = ? AND state = 'queued' RETURNING 1")
            .bind(if verdict.is_some() { State::Done } else { State::Failed })
            .bind(verdict.map(Json))
            .bind(rule_set)
            .bind(warrior)
            .fetch_one(&mut *self.0)
            .await
            .map(drop)
    }
}
