//! The queue, and the challenges that have left it.

use corehill_core::hill::{AuthorId, Entrant, Verdict, WarriorNumber, WarriorRef};
use corehill_core::redcode::{Code, Diagnostics, Source};
use sqlx::types::Json;
use sqlx::{Result, query, query_as, query_scalar};
use uuid::Uuid;

use super::connection::{Store, Transaction};
use super::hills::RuleSetId;
use super::time::Time;

#[derive(Clone, Copy, Debug, PartialEq, Eq, sqlx::Type, strum::Display)]
#[sqlx(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum ChallengeState {
    Queued,
    /// Never stored: a challenge that was cut short is simply still queued.
    Running,
    Done,
    Failed,
}

impl ChallengeState {
    pub fn is_final(self) -> bool {
        matches!(self, Self::Done | Self::Failed)
    }
}

pub struct NewChallenge {
    pub id: Uuid,
    pub hill: String,
    pub warrior: WarriorRef,
    pub owner: Option<AuthorId>,
    pub code: Code,
    pub seed: u32,
    pub source: Source,
    pub strategy: String,
    pub url: Option<String>,
    pub is_public: bool,
    pub is_test: bool,
    /// The prefixes of names that its `;kill` lines give.
    pub kills: Vec<String>,
    pub warnings: Diagnostics,
    /// Of an imported warrior's source. By this, an import that is run again knows what it has done.
    pub import_digest: Option<Vec<u8>>,
    /// A digest of the sender whose share of the queue it uses.
    pub sender: Option<String>,
}

#[derive(Debug)]
pub struct Challenge {
    pub id: Uuid,
    pub hill: String,
    pub state: ChallengeState,
    pub is_test: bool,
    pub seed: u32,
    pub number: WarriorNumber,
    pub warrior: WarriorRef,
    pub sent_at: Time,
    pub verdict: Option<Verdict>,
    /// Why it was answered as a test, though it was not sent as one.
    pub held_back: Option<String>,
}

impl Challenge {
    /// The verdict in words. If the challenge was held back, the reason for that comes first.
    pub fn summary(&self) -> Option<String> {
        let verdict = self.verdict.as_ref()?;
        Some(match &self.held_back {
            Some(reason) => format!("{reason} The verdict would have been: {verdict}"),
            None => verdict.to_string(),
        })
    }
}

struct ChallengeRow {
    id: Uuid,
    hill: String,
    state: ChallengeState,
    is_test: bool,
    verdict: Option<Json<Verdict>>,
    held_back: Option<String>,
    seed: u32,
    number: i64,
    warrior_id: Uuid,
    name: String,
    author: String,
    sent_at: Time,
}

impl From<ChallengeRow> for Challenge {
    fn from(row: ChallengeRow) -> Self {
        Self {
            id: row.id,
            hill: row.hill,
            state: row.state,
            is_test: row.is_test,
            seed: row.seed,
            number: WarriorNumber(row.number),
            warrior: WarriorRef {
                id: row.warrior_id,
                name: row.name,
                author: row.author,
            },
            sent_at: row.sent_at,
            verdict: row.verdict.map(|json| json.0),
            held_back: row.held_back,
        }
    }
}

/// A query for [`Challenge`]s, given all that follows its `FROM` clause. `c` is the challenge, and `w` its warrior.
macro_rules! select_challenges {
    ($rest:tt, $($argument:expr),* $(,)?) => {
        query_as!(
            ChallengeRow,
            r#"SELECT c.id AS "id!: Uuid", c.hill AS "hill!", c.state AS "state!: ChallengeState",
                   c.is_test AS "is_test!: bool", c.verdict AS "verdict?: Json<Verdict>", c.held_back,
                   w.seed AS "seed!: u32", w.number AS "number!", w.id AS "warrior_id!: Uuid", w.name AS "name!",
                   w.author AS "author!", w.sent_at AS "sent_at!: Time"
               FROM challenges c JOIN warriors w ON w.number = c.warrior "# + $rest,
            $($argument),*
        )
        .map(Challenge::from)
    };
}

/// Whose tests a list of challenges shows.
#[derive(Clone, Copy)]
pub enum VisibleTests {
    None,
    Of(AuthorId),
    All,
}

/// A challenge as its referee needs it.
pub struct QueuedChallenge {
    pub id: Uuid,
    pub is_imported: bool,
    pub entrant: Entrant,
    pub is_test: bool,
    /// The prefixes of names that its `;kill` lines give.
    pub kills: Vec<String>,
}

impl Store {
    pub async fn challenge(&self, id: Uuid) -> Result<Option<Challenge>> {
        select_challenges!("WHERE c.id = ?", id)
            .fetch_optional(&self.readers)
            .await
    }

    /// The prefixes of names that a warrior's `;kill` lines give.
    pub async fn kills(&self, warrior: WarriorNumber) -> Result<Vec<String>> {
        query!(
            r#"SELECT kills AS "kills: Json<Vec<String>>" FROM challenges WHERE warrior = ?"#,
            warrior.0
        )
        .map(|row| row.kills.0)
        .fetch_one(&self.readers)
        .await
    }

    pub async fn warnings(&self, warrior: WarriorNumber) -> Result<Diagnostics> {
        query!(
            r#"SELECT warnings AS "warnings: Json<Diagnostics>" FROM challenges WHERE warrior = ?"#,
            warrior.0
        )
        .map(|row| row.warnings.0)
        .fetch_one(&self.readers)
        .await
    }

    /// The first challenges that wait for a hill.
    pub async fn queue(
        &self,
        hill: &str,
        tests: VisibleTests,
        limit: u32,
    ) -> Result<Vec<Challenge>> {
        let shows_all_tests = matches!(tests, VisibleTests::All);
        let author_of_tests = match tests {
            VisibleTests::Of(author) => Some(author.0),
            VisibleTests::None | VisibleTests::All => None,
        };
        select_challenges!(
            "WHERE c.hill = ? AND c.state = 'queued' AND (NOT c.is_test OR ? OR w.owner = ?) ORDER BY c.warrior LIMIT ?",
            hill,
            shows_all_tests,
            author_of_tests,
            limit,
        )
        .fetch_all(&self.readers)
        .await
    }

    /// The latest challenges that have been judged, newest first.
    pub async fn recently_judged(&self, limit: u32) -> Result<Vec<Challenge>> {
        select_challenges!(
            "WHERE c.state != 'queued' AND NOT c.is_test ORDER BY c.warrior DESC LIMIT ?",
            limit
        )
        .fetch_all(&self.readers)
        .await
    }

    /// How many challenges wait for a hill.
    pub async fn queue_length(&self, hill: &str) -> Result<u32> {
        self.queued_before(hill, WarriorNumber(i64::MAX)).await
    }

    /// How many of a hill's challenges wait ahead of this warrior's.
    pub async fn queued_before(&self, hill: &str, warrior: WarriorNumber) -> Result<u32> {
        query_scalar!(
            r#"SELECT count(*) AS "count!: u32" FROM challenges WHERE hill = ? AND state = 'queued' AND warrior < ?"#,
            hill,
            warrior.0,
        )
        .fetch_one(&self.readers)
        .await
    }

    /// The challenge that has waited longest for a hill.
    pub async fn next_challenge(&self, hill: &str) -> Result<Option<QueuedChallenge>> {
        let row = query!(
            r#"SELECT c.id AS "id: Uuid", c.warrior AS "warrior!", c.is_test AS "is_test: bool",
                   c.kills AS "kills: Json<Vec<String>>", w.digest
               FROM challenges c JOIN warriors w ON w.number = c.warrior
               WHERE c.hill = ? AND c.state = 'queued' ORDER BY c.warrior LIMIT 1"#,
            hill,
        )
        .fetch_optional(&self.readers)
        .await?;
        let Some(row) = row else { return Ok(None) };
        Ok(Some(QueuedChallenge {
            id: row.id,
            is_imported: row.digest.is_some(),
            entrant: self.entrant(WarriorNumber(row.warrior)).await?,
            is_test: row.is_test,
            kills: row.kills.0,
        }))
    }
}

impl Transaction {
    pub async fn has_challenge(&mut self, id: Uuid) -> Result<bool> {
        query_scalar!(
            r#"SELECT EXISTS (SELECT 1 FROM challenges WHERE id = ?) AS "found!: bool""#,
            id
        )
        .fetch_one(self.connection())
        .await
    }

    /// Turns a challenge into a test, and notes why.
    pub async fn hold_back(&mut self, warrior: WarriorNumber, reason: &str) -> Result<()> {
        query!(
            "UPDATE challenges SET is_test = true, held_back = ? WHERE warrior = ?",
            reason,
            warrior.0
        )
        .execute(self.connection())
        .await?;
        Ok(())
    }

    /// How many challenges wait for all the hills that are being served.
    pub async fn count_queued(&mut self) -> Result<u32> {
        query_scalar!(
            r#"SELECT count(*) AS "count!: u32" FROM hills CROSS JOIN challenges ON hill = key
               WHERE is_served AND state = 'queued'"#
        )
        .fetch_one(self.connection())
        .await
    }

    /// How many of those came from the sender with this digest.
    pub async fn count_queued_by(&mut self, sender: &str) -> Result<u32> {
        query_scalar!(
            r#"SELECT count(*) AS "count!: u32" FROM challenges JOIN hills ON key = hill
               WHERE sender = ? AND is_served"#,
            sender,
        )
        .fetch_one(self.connection())
        .await
    }

    /// Stores a warrior, and puts its challenge at the end of the queue.
    pub async fn enqueue(&mut self, new: &NewChallenge) -> Result<WarriorNumber> {
        let inserted = query!(
            "INSERT INTO warriors
                 (id, hill, name, author, owner, is_public, sent_at, seed, digest, url, strategy, code, source)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            new.warrior.id,
            new.hill,
            new.warrior.name,
            new.warrior.author,
            new.owner.map(|owner| owner.0),
            new.is_public,
            Time::now(),
            new.seed,
            new.import_digest,
            new.url,
            new.strategy,
            Json(&new.code),
            new.source.text(),
        )
        .execute(self.connection())
        .await?;
        let number = inserted.last_insert_rowid();
        query!(
            "INSERT INTO challenges (warrior, id, hill, state, is_test, sender, kills, warnings)
             VALUES (?, ?, ?, 'queued', ?, ?, ?, ?)",
            number,
            new.id,
            new.hill,
            new.is_test,
            new.sender,
            Json(&new.kills),
            Json(&new.warnings),
        )
        .execute(self.connection())
        .await?;
        Ok(WarriorNumber(number))
    }

    /// Takes a challenge off the queue. It is done if it has a verdict, and has failed if not.
    pub async fn finish_challenge(
        &mut self,
        warrior: WarriorNumber,
        rule_set: RuleSetId,
        verdict: Option<&Verdict>,
    ) -> Result<()> {
        let state = if verdict.is_some() {
            ChallengeState::Done
        } else {
            ChallengeState::Failed
        };
        let updated = query!(
            "UPDATE challenges SET state = ?, verdict = ?, rule_set = ?, sender = NULL
             WHERE warrior = ? AND state = 'queued'",
            state,
            verdict.map(Json),
            rule_set.0,
            warrior.0,
        )
        .execute(self.connection())
        .await?;
        // So that nothing can be judged twice.
        if updated.rows_affected() == 0 {
            return Err(sqlx::Error::RowNotFound);
        }
        Ok(())
    }
}
