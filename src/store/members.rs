//! Who is on a hill, or was after some turn.

use std::sync::Arc;

use corehill_core::hill::{AuthorId, Entrant, Member, Reason, WarriorNumber, WarriorRef};
use corehill_core::redcode::Code;
use sqlx::types::Json;
use sqlx::{Result, query, query_as};
use uuid::Uuid;

use super::connection::{Store, Transaction};
use super::history::HillCounters;

/// A warrior, and the age that it has reached.
pub struct HallOfFameEntry {
    pub warrior: WarriorRef,
    pub age: u64,
    pub is_member: bool,
}

impl Store {
    /// The members after a turn, best first.
    pub async fn ranking(&self, hill: &str, turn: u32) -> Result<Vec<WarriorRef>> {
        query_as!(
            WarriorRef,
            r#"SELECT w.id AS "id!: Uuid", w.name AS "name!", w.author AS "author!"
               FROM turns t, json_each(t.ranking) r JOIN warriors w ON w.number = r.value ->> 0
               WHERE t.hill = ? AND t.turn = ? ORDER BY r.key"#,
            hill,
            turn,
        )
        .fetch_all(&self.readers)
        .await
    }

    /// The members when the hill had these counters, from the oldest.
    pub async fn members(&self, hill: &str, counters: HillCounters) -> Result<Vec<Member>> {
        query!(
            r#"SELECT w.number AS "number!", w.id AS "id!: Uuid", w.name AS "name!", w.author AS "author!",
                   w.owner AS "owner?", w.seed AS "seed!: u32", w.code AS "code!: Json<Code>", s.born AS "born!: u32"
               FROM turns t, json_each(t.ranking) r
               JOIN warriors w ON w.number = r.value ->> 0 JOIN seats s ON s.warrior = w.number
               WHERE t.hill = ? AND t.turn = ? ORDER BY w.number"#,
            hill,
            counters.turn,
        )
        .map(|row| Member {
            entrant: Arc::new(Entrant {
                number: WarriorNumber(row.number),
                warrior: WarriorRef { id: row.id, name: row.name, author: row.author },
                owner: row.owner.map(AuthorId),
                code: row.code.0,
                seed: row.seed,
            }),
            age: u64::from(counters.age - row.born),
        })
        .fetch_all(&self.readers)
        .await
    }

    /// The members whose sources everyone may read.
    pub async fn public_members(&self, hill: &str) -> Result<Vec<WarriorNumber>> {
        query!(
            r#"SELECT s.warrior AS "warrior!" FROM seats s JOIN warriors w ON w.number = s.warrior
               WHERE s.hill = ? AND s.went IS NULL AND w.is_public"#,
            hill,
        )
        .map(|row| WarriorNumber(row.warrior))
        .fetch_all(&self.readers)
        .await
    }

    /// The members that have been asked to leave, and why.
    pub async fn leaving_members(&self, hill: &str) -> Result<Vec<(Uuid, Reason)>> {
        query!(
            r#"SELECT w.id AS "id: Uuid", s.leaving AS "leaving!: Json<Reason>"
               FROM seats s JOIN warriors w ON w.number = s.warrior WHERE s.hill = ? AND s.leaving IS NOT NULL"#,
            hill,
        )
        .map(|row| (row.id, row.leaving.0))
        .fetch_all(&self.readers)
        .await
    }

    /// Of the warriors that have left a hill, those that reached the greatest ages.
    pub async fn oldest_former_members(
        &self,
        hill: &str,
        limit: u32,
    ) -> Result<Vec<HallOfFameEntry>> {
        query!(
            r#"SELECT w.id AS "id: Uuid", w.name, w.author, s.final_age AS "age!: u64"
               FROM seats s JOIN warriors w ON w.number = s.warrior
               WHERE s.hill = ? AND s.final_age > 0 ORDER BY s.final_age DESC LIMIT ?"#,
            hill,
            limit,
        )
        .map(|row| HallOfFameEntry {
            warrior: WarriorRef {
                id: row.id,
                name: row.name,
                author: row.author,
            },
            age: row.age,
            is_member: false,
        })
        .fetch_all(&self.readers)
        .await
    }
}

impl Transaction {
    /// Asks the referee to take a warrior off its hill. Tells whether it is on one.
    pub async fn ask_to_leave(&mut self, warrior: WarriorNumber, reason: &Reason) -> Result<bool> {
        let updated = query!(
            "UPDATE seats SET leaving = ? WHERE warrior = ? AND went IS NULL",
            Json(reason),
            warrior.0
        )
        .execute(self.connection())
        .await?;
        Ok(updated.rows_affected() > 0)
    }
}
