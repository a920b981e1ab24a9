//! The turns of a hill.

use std::ops::RangeInclusive;

use corehill_core::hill::{
    AuthorId, Departure, Entrant, Hill, Rank, Verdict, WarriorNumber, WarriorRef,
};
use corehill_core::redcode::Code;
use corehill_report::pictures::TurnSummary;
use sqlx::types::Json;
use sqlx::{Result, query, query_as, query_scalar};
use uuid::Uuid;

use super::connection::{Store, Transaction};
use super::hills::RuleSetId;
use super::time::Time;

/// The members after a turn, best first: each warrior's number, and its score for each 100 rounds.
type StoredRanking = Json<Vec<(i64, f64)>>;

/// How far a hill has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HillCounters {
    /// Its challenges and withdrawals so far.
    pub turn: u32,
    /// Its successful challenges so far.
    pub age: u32,
}

/// One change to a hill: a challenge, or else a withdrawal, in which members only leave.
#[derive(Debug)]
pub struct Turn {
    pub turn: u32,
    pub at: Time,
    pub challenge: Option<Uuid>,
    pub challenger: Option<WarriorNumber>,
    pub rule_set: RuleSetId,
    pub verdict: Option<Verdict>,
    pub departures: Vec<Departure>,
}

/// A turn that is to be stored.
pub struct NewTurn<'a> {
    pub key: &'a str,
    pub rule_set: RuleSetId,
    /// As the turn leaves it.
    pub hill: &'a Hill,
    pub counters: HillCounters,
    pub challenger: Option<WarriorNumber>,
    pub departures: &'a [Departure],
}

/// What turns can be sorted by.
#[derive(Clone, Copy, sqlx::Type)]
#[sqlx(rename_all = "lowercase")]
pub enum TurnKey {
    Turn,
    Challenger,
    Rank,
    /// The first warrior that went.
    Went,
}

/// `;kill` lines that were mailed with no warrior.
pub struct LoneKill {
    pub after_turn: u32,
    pub owner: AuthorId,
    pub prefixes: Vec<String>,
}

/// A warrior that has challenged a hill.
pub struct PastChallenger {
    pub entrant: Entrant,
    pub is_public: bool,
    pub verdict: Verdict,
}

impl Store {
    pub async fn challengers(
        &self,
        hill: &str,
        turns: RangeInclusive<u32>,
    ) -> Result<Vec<PastChallenger>> {
        query!(
            r#"SELECT w.number AS "number!", w.id AS "id: Uuid", w.name, w.author, w.owner, w.seed AS "seed: u32",
                   w.code AS "code: Json<Code>", w.is_public AS "is_public: bool",
                   c.verdict AS "verdict!: Json<Verdict>"
               FROM turns t JOIN challenges c ON c.warrior = t.challenge JOIN warriors w ON w.number = c.warrior
               WHERE t.hill = ? AND t.turn BETWEEN ? AND ? ORDER BY t.turn"#,
            hill,
            turns.start(),
            turns.end(),
        )
        .map(|row| PastChallenger {
            entrant: Entrant {
                number: WarriorNumber(row.number),
                warrior: WarriorRef { id: row.id, name: row.name, author: row.author },
                owner: row.owner.map(AuthorId),
                code: row.code.0,
                seed: row.seed,
            },
            is_public: row.is_public,
            verdict: row.verdict.0,
        })
        .fetch_all(&self.readers)
        .await
    }

    /// The king and the diversity after each of these turns at which the hill had members.
    pub async fn turn_summaries(&self, hill: &str, turns: &[u32]) -> Result<Vec<TurnSummary>> {
        query!(
            r#"SELECT t.turn AS "turn!: u32", t.diversity AS "diversity!", w.id AS "id!: Uuid", w.name AS "name!",
                   w.author AS "author!"
               FROM json_each(?) s CROSS JOIN turns t ON t.hill = ? AND t.turn = s.value
               JOIN warriors w ON w.number = t.ranking ->> '$[0][0]' ORDER BY t.turn"#,
            Json(turns),
            hill,
        )
        .map(|row| TurnSummary {
            turn: row.turn,
            diversity: row.diversity,
            king: WarriorRef { id: row.id, name: row.name, author: row.author },
        })
        .fetch_all(&self.readers)
        .await
    }

    /// A warrior's rank after each of these turns at which it was a member.
    pub async fn ranks(
        &self,
        hill: &str,
        warrior: WarriorNumber,
        turns: &[u32],
    ) -> Result<Vec<(u32, Rank)>> {
        let rows = query!(
            r#"SELECT t.turn AS "turn!: u32", t.ranking AS "ranking!: StoredRanking"
               FROM json_each(?) s CROSS JOIN turns t ON t.hill = ? AND t.turn = s.value"#,
            Json(turns),
            hill,
        )
        .fetch_all(&self.readers)
        .await?;
        let mut ranks = Vec::new();
        for row in rows {
            if let Some(place) = row
                .ranking
                .iter()
                .position(|&(number, _)| number == warrior.0)
            {
                ranks.push((row.turn, Rank(place + 1)));
            }
        }
        Ok(ranks)
    }

    /// The hill's counters after this turn, or after its last if it has not come so far.
    pub async fn counters(&self, hill: &str, turn: u32) -> Result<HillCounters> {
        let counters = query_as!(
            HillCounters,
            r#"SELECT turn AS "turn: u32", age AS "age: u32"
               FROM turns WHERE hill = ? AND turn <= ? ORDER BY turn DESC LIMIT 1"#,
            hill,
            turn,
        )
        .fetch_optional(&self.readers)
        .await?;
        Ok(counters.unwrap_or_default())
    }

    /// These turns, in the order given.
    pub async fn turns(&self, hill: &str, turns: &[u32]) -> Result<Vec<Turn>> {
        query!(
            r#"SELECT t.turn AS "turn!: u32", t.at AS "at!: Time", t.rule_set AS "rule_set!",
                   t.departures AS "departures!: Json<Vec<Departure>>", t.challenge AS "challenger?",
                   c.id AS "challenge?: Uuid", c.verdict AS "verdict?: Json<Verdict>"
               FROM json_each(?) s CROSS JOIN turns t ON t.hill = ? AND t.turn = s.value
               LEFT JOIN challenges c ON c.warrior = t.challenge ORDER BY s.key"#,
            Json(turns),
            hill,
        )
        .map(|row| Turn {
            turn: row.turn,
            at: row.at,
            challenge: row.challenge,
            challenger: row.challenger.map(WarriorNumber),
            rule_set: RuleSetId(row.rule_set),
            verdict: row.verdict.map(|json| json.0),
            departures: row.departures.0,
        })
        .fetch_all(&self.readers)
        .await
    }

    /// The numbers of all the turns up to `last`, sorted by a key. Turns that have no value for it come last.
    pub async fn sorted_turns(
        &self,
        hill: &str,
        last: u32,
        key: TurnKey,
        is_falling: bool,
    ) -> Result<Vec<u32>> {
        query_scalar!(
            r#"SELECT turn AS "turn!: u32" FROM (
                   SELECT t.turn, CASE ?1
                       WHEN 'challenger' THEN lower(c.verdict ->> '$.challenger.name')
                       WHEN 'rank' THEN iif(s.went IS t.turn, NULL, c.verdict ->> 'rank')
                       WHEN 'went' THEN lower(t.departures ->> '$[0].warrior.name')
                       ELSE t.turn END AS key
                   FROM turns t
                   LEFT JOIN challenges c ON c.warrior = t.challenge LEFT JOIN seats s ON s.warrior = t.challenge
                   WHERE t.hill = ?2 AND t.turn <= ?3
               ) ORDER BY key IS NULL, iif(?4, key, NULL) DESC, key, turn DESC"#,
            key,
            hill,
            last,
            is_falling,
        )
        .fetch_all(&self.readers)
        .await
    }

    /// In order, those that were mailed before the hill's turn after this one.
    pub async fn lone_kills(&self, hill: &str, turn: u32) -> Result<Vec<LoneKill>> {
        query!(
            r#"SELECT after_turn AS "after_turn: u32", owner, kills AS "kills: Json<Vec<String>>"
               FROM lone_kills WHERE hill = ? AND after_turn <= ? ORDER BY number"#,
            hill,
            turn,
        )
        .map(|row| LoneKill {
            after_turn: row.after_turn,
            owner: AuthorId(row.owner),
            prefixes: row.kills.0,
        })
        .fetch_all(&self.readers)
        .await
    }

    /// The last challenger up to a turn.
    pub async fn last_challenger(&self, hill: &str, turn: u32) -> Result<Option<WarriorNumber>> {
        query!(
            r#"SELECT challenge AS "challenge!" FROM turns
               WHERE hill = ? AND turn <= ? AND challenge IS NOT NULL ORDER BY turn DESC LIMIT 1"#,
            hill,
            turn,
        )
        .map(|row| WarriorNumber(row.challenge))
        .fetch_optional(&self.readers)
        .await
    }
}

impl Transaction {
    /// Stores a turn, with who came and who went in it.
    pub async fn add_turn(&mut self, turn: NewTurn<'_>) -> Result<()> {
        query!(
            "INSERT INTO turns (hill, rule_set, turn, age, at, challenge, diversity, departures, ranking)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            turn.key,
            turn.rule_set.0,
            turn.counters.turn,
            turn.counters.age,
            Time::now(),
            turn.challenger.map(|number| number.0),
            turn.hill.standings().diversity(turn.hill.rules().distance),
            Json(turn.departures),
            stored_ranking(turn.hill),
        )
        .execute(self.connection())
        .await?;
        if let Some(challenger) = turn.challenger {
            query!(
                "INSERT INTO seats (warrior, hill, came, born) VALUES (?, ?, ?, ?)",
                challenger.0,
                turn.key,
                turn.counters.turn,
                turn.counters.age,
            )
            .execute(self.connection())
            .await?;
        }
        for departure in turn.departures {
            query!(
                "UPDATE seats SET leaving = NULL, went = ?, final_age = ?, departure = ?
                 WHERE warrior = (SELECT number FROM warriors WHERE id = ?)",
                turn.counters.turn,
                departure.age as i64,
                Json(departure),
                departure.warrior.id,
            )
            .execute(self.connection())
            .await?;
        }
        Ok(())
    }

    pub async fn add_lone_kill(
        &mut self,
        hill: &str,
        owner: AuthorId,
        prefixes: &[String],
    ) -> Result<()> {
        query!(
            "INSERT INTO lone_kills (hill, after_turn, owner, kills)
             SELECT ?1, coalesce(max(turn), 0), ?2, ?3 FROM turns WHERE hill = ?1",
            hill,
            owner.0,
            Json(prefixes),
        )
        .execute(self.connection())
        .await?;
        Ok(())
    }
}

fn stored_ranking(hill: &Hill) -> StoredRanking {
    let mut ranking = Vec::new();
    for &seat in hill.ranking() {
        let score_to_two_decimals = (hill.figures(seat).percent_score() * 100.0).round() / 100.0;
        ranking.push((hill.member(seat).entrant.number.0, score_to_two_decimals));
    }
    Json(ranking)
}
