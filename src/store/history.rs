//! The turns of a hill, and who was a member when.

use std::ops::RangeInclusive;
use std::sync::Arc;

use sqlx::types::Json;
use sqlx::{FromRow, Row, query, query_as, query_scalar};
use uuid::Uuid;

use super::{Result, Store, Time, Writing};
use crate::hill::{Departure, Entrant, Hill, Member, Named, Owner, Reason, Verdict};

/// Warriors by number, best first, each with its percent score.
type Ranking = Json<Vec<(i64, f64)>>;

/// How far a hill has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, FromRow)]
pub struct Clock {
    /// Its challenges and withdrawals so far.
    pub turn: u32,
    /// Its successful challenges so far.
    pub age: u32,
}

/// A challenge, or else a withdrawal.
#[derive(Debug, FromRow, serde::Serialize, utoipa::ToSchema)]
pub struct Turn {
    pub turn: u32,
    pub at: Time,
    pub challenge: Option<Uuid>,
    #[serde(skip)]
    pub challenger: Option<i64>,
    #[serde(skip)]
    pub rule_set: i64,
    #[sqlx(json(nullable))]
    pub verdict: Option<Verdict>,
    #[sqlx(json)]
    pub departures: Vec<Departure>,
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

/// `;kill` lines that came with no warrior.
pub struct LoneKill {
    pub after_turn: u32,
    pub owner: Owner,
    pub starts: Vec<String>,
}

/// A warrior that has gone, and the age that it reached.
#[derive(FromRow)]
pub struct Famous {
    #[sqlx(flatten)]
    pub named: Named,
    pub final_age: u64,
}

/// A hill after a turn at which it had members.
#[derive(FromRow)]
pub struct Moment {
    pub turn: u32,
    pub diversity: f64,
    #[sqlx(flatten)]
    pub king: Named,
}

/// A warrior that has challenged a hill.
#[derive(FromRow)]
pub struct Challenger {
    #[sqlx(flatten)]
    pub entrant: Entrant,
    pub is_public: bool,
    #[sqlx(json)]
    pub verdict: Verdict,
}

impl Store {
    pub async fn challengers(&self, hill: &str, turns: RangeInclusive<u32>) -> Result<Vec<Challenger>> {
        query_as(
            "SELECT w.number, w.id, w.name, w.author, w.owner, w.seed, w.code, w.is_public, c.verdict
             FROM turns t JOIN challenges c ON c.warrior = t.challenge JOIN warriors w ON w.number = c.warrior
             WHERE t.hill = ? AND t.turn BETWEEN ? AND ? ORDER BY t.turn",
        )
        .bind(hill)
        .bind(turns.start())
        .bind(turns.end())
        .fetch_all(&self.readers)
        .await
    }

    pub async fn moments(&self, hill: &str, turns: &[u32]) -> Result<Vec<Moment>> {
        // The king's number is read off the front of the ranking, which may be long.
        query_as(
            "SELECT t.turn, t.diversity, w.id, w.name, w.author
             FROM json_each(?) s CROSS JOIN turns t ON t.hill = ? AND t.turn = s.value
             JOIN warriors w ON w.number = CAST(substr(t.ranking, 3, 20) AS INTEGER) ORDER BY t.turn",
        )
        .bind(Json(turns))
        .bind(hill)
        .fetch_all(&self.readers)
        .await
    }

    /// A warrior's rank after each of these turns at which it was a member.
    pub async fn ranks(&self, hill: &str, warrior: i64, turns: &[u32]) -> Result<Vec<(u32, usize)>> {
        let rankings: Vec<(u32, Ranking)> =
            query_as("SELECT turn, ranking FROM json_each(?) s CROSS JOIN turns t ON t.hill = ? AND t.turn = s.value")
                .bind(Json(turns))
                .bind(hill)
                .fetch_all(&self.readers)
                .await?;
        let rank =
            |(turn, ranking): (u32, Ranking)| Some((turn, ranking.iter().position(|place| place.0 == warrior)? + 1));
        Ok(rankings.into_iter().filter_map(rank).collect())
    }

    /// The hill's clock after this turn, or after its last if it has not come so far.
    pub async fn clock(&self, hill: &str, turn: u32) -> Result<Clock> {
        let latest = query_as("SELECT turn, age FROM turns WHERE hill = ? AND turn <= ? ORDER BY turn DESC LIMIT 1");
        Ok(latest.bind(hill).bind(turn).fetch_optional(&self.readers).await?.unwrap_or_default())
    }

    /// These turns, in the order given.
    pub async fn turns(&self, hill: &str, turns: &[u32]) -> Result<Vec<Turn>> {
        query_as(
            "SELECT t.turn, t.at, t.rule_set, t.departures, t.challenge AS challenger, c.id AS challenge, c.verdict
             FROM json_each(?) s CROSS JOIN turns t ON t.hill = ? AND t.turn = s.value
             LEFT JOIN challenges c ON c.warrior = t.challenge ORDER BY s.key",
        )
        .bind(Json(turns))
        .bind(hill)
        .fetch_all(&self.readers)
        .await
    }

    /// The numbers of all the turns up to `last`, by a key. Those that have no such thing come last.
    pub async fn sorted_turns(&self, hill: &str, last: u32, key: TurnKey, is_falling: bool) -> Result<Vec<u32>> {
        query_scalar(
            "SELECT turn FROM (
                SELECT t.turn, CASE ?1
                    WHEN 'challenger' THEN lower(c.verdict ->> '$.challenger.name')
                    WHEN 'rank' THEN iif(s.went IS t.turn, NULL, c.verdict ->> 'rank')
                    WHEN 'went' THEN lower(t.departures ->> '$[0].warrior.name')
                    ELSE t.turn END AS key
                FROM turns t LEFT JOIN challenges c ON c.warrior = t.challenge LEFT JOIN seats s ON s.warrior = t.challenge
                WHERE t.hill = ?2 AND t.turn <= ?3
             ) ORDER BY key IS NULL, iif(?4, key, NULL) DESC, key, turn DESC",
        )
        .bind(key)
        .bind(hill)
        .bind(last)
        .bind(is_falling)
        .fetch_all(&self.readers)
        .await
    }

    /// Those that came before the turn after this one, in order.
    pub async fn lone_kills(&self, hill: &str, turn: u32) -> Result<Vec<LoneKill>> {
        let kills = query_as(
            "SELECT after_turn, owner, kills FROM lone_kills WHERE hill = ? AND after_turn <= ? ORDER BY number",
        );
        let kills = kills.bind(hill).bind(turn).fetch_all(&self.readers).await?;
        let kill = |(after_turn, owner, Json(starts))| LoneKill { after_turn, owner: Owner(owner), starts };
        Ok(kills.into_iter().map(kill).collect())
    }

    /// The number of the last challenger up to a turn.
    pub async fn last_challenger(&self, hill: &str, turn: u32) -> Result<Option<i64>> {
        query_scalar("SELECT challenge FROM turns WHERE hill = ? AND turn <= ? AND challenge IS NOT NULL ORDER BY turn DESC LIMIT 1")
            .bind(hill)
            .bind(turn)
            .fetch_optional(&self.readers)
            .await
    }

    /// The members after a turn, best first.
    pub async fn ranking(&self, hill: &str, turn: u32) -> Result<Vec<Named>> {
        let members = query_as(
            "SELECT w.id, w.name, w.author FROM turns t, json_each(t.ranking) r JOIN warriors w ON w.number = r.value ->> 0
             WHERE t.hill = ? AND t.turn = ? ORDER BY r.key",
        );
        members.bind(hill).bind(turn).fetch_all(&self.readers).await
    }

    /// The members after a turn, from the oldest.
    pub async fn members(&self, hill: &str, clock: Clock) -> Result<Vec<Member>> {
        let rows = query(
            "SELECT w.number, w.id, w.name, w.author, w.owner, w.seed, w.code, s.born
             FROM turns t, json_each(t.ranking) r
             JOIN warriors w ON w.number = r.value ->> 0 JOIN seats s ON s.warrior = w.number
             WHERE t.hill = ? AND t.turn = ? ORDER BY w.number",
        );
        let rows = rows.bind(hill).bind(clock.turn).fetch_all(&self.readers).await?;
        let member = |row| {
            let age = clock.age - Row::try_get::<u32, _>(row, "born")?;
            Ok(Member { entrant: Arc::new(Entrant::from_row(row)?), age: age.into() })
        };
        rows.iter().map(member).collect()
    }

    /// The members that have been asked to go, and why.
    pub async fn leavers(&self, hill: &str) -> Result<Vec<(Uuid, Json<Reason>)>> {
        query_as("SELECT w.id, s.leaving FROM seats s JOIN warriors w ON w.number = s.warrior WHERE s.hill = ? AND s.leaving IS NOT NULL")
            .bind(hill)
            .fetch_all(&self.readers)
            .await
    }

    /// The oldest of those that have gone.
    pub async fn famous(&self, hill: &str, limit: u32) -> Result<Vec<Famous>> {
        query_as(
            "SELECT w.id, w.name, w.author, s.final_age FROM seats s JOIN warriors w ON w.number = s.warrior
             WHERE s.hill = ? AND s.final_age > 0 ORDER BY s.final_age DESC LIMIT ?",
        )
        .bind(hill)
        .bind(limit)
        .fetch_all(&self.readers)
        .await
    }
}

impl Writing {
    /// Records the turn that left `hill` as it is, at `clock`.
    pub async fn add_turn(
        &mut self,
        key: &str,
        rule_set: i64,
        hill: &Hill,
        clock: Clock,
        challenger: Option<i64>,
        departures: &[Departure],
    ) -> Result<()> {
        let score = |member: usize| (hill.table().figures[member].percent_score() * 100.0).round() / 100.0;
        let ranking: Vec<_> =
            hill.table().ranking.iter().map(|&member| (hill.members()[member].entrant.number, score(member))).collect();
        query(
            "INSERT INTO turns (hill, rule_set, turn, age, at, challenge, diversity, departures, ranking)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        )
        .bind(key)
        .bind(rule_set)
        .bind(clock.turn)
        .bind(clock.age)
        .bind(Time::now())
        .bind(challenger)
        .bind(hill.table().diversity(hill.rules().distance))
        .bind(Json(departures))
        .bind(Json(ranking))
        .execute(&mut *self.0)
        .await?;
        if let Some(challenger) = challenger {
            let seat = query("INSERT INTO seats (warrior, hill, came, born) VALUES (?, ?, ?, ?)");
            seat.bind(challenger).bind(key).bind(clock.turn).bind(clock.age).execute(&mut *self.0).await?;
        }
        for departure in departures {
            query(
                "UPDATE seats SET leaving = NULL, went = ?, final_age = ?, departure = ?
                 WHERE warrior = (SELECT number FROM warriors WHERE id = ?)",
            )
            .bind(clock.turn)
            .bind(departure.age as i64)
            .bind(Json(departure))
            .bind(departure.warrior.id)
            .execute(&mut *self.0)
            .await?;
        }
        Ok(())
    }

    pub async fn add_lone_kill(&mut self, hill: &str, owner: Owner, starts: &[String]) -> Result<()> {
        let add = query(
            "INSERT INTO lone_kills (hill, after_turn, owner, kills)
             SELECT ?1, coalesce(max(turn), 0), ?2, ?3 FROM turns WHERE hill = ?1",
        );
        add.bind(hill).bind(owner.0).bind(Json(starts)).execute(&mut *self.0).await.map(drop)
    }

    /// Asks the referee to take a warrior off. Tells whether it is on a hill.
    pub async fn ask_to_leave(&mut self, warrior: i64, reason: &Reason) -> Result<bool> {
        let ask =
            query("UPDATE seats SET leaving = ? WHERE warrior = ? AND went IS NULL").bind(Json(reason)).bind(warrior);
        Ok(ask.execute(&mut *self.0).await?.rows_affected() > 0)
    }
}
