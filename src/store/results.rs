//! The results of fights. The table `cells` has a row for each pairing, and `melees` one for each warrior of a melee.

use corehill_core::hill::{MeleeScore, Opponent, Record, WarriorNumber, WarriorRef};
use sqlx::types::Json;
use sqlx::{Result, query, query_scalar};
use uuid::Uuid;

use super::connection::{Store, Transaction};

/// A challenger's results against one warrior. In a melee, they are that warrior's own results.
#[derive(Clone, Debug)]
pub struct OpponentResult {
    pub warrior: WarriorRef,
    pub record: Record,
    pub score: u64,
}

impl OpponentResult {
    pub fn of_duel(opponent: &WarriorRef, record: Record) -> Self {
        Self {
            warrior: opponent.clone(),
            record,
            score: record.score(),
        }
    }
}

/// Why a pairing was played.
#[derive(Clone, Copy, PartialEq)]
pub enum PlayedFor {
    Challenge,
    WhatIf,
}

/// The columns `older`, `wins`, `losses` and `ties` of the table `cells`.
type CellRow = (i64, u32, u32, u32);

/// The column `older` numbers the warriors of a benchmark down from -1.
fn encode_opponent(opponent: Opponent) -> i64 {
    match opponent {
        Opponent::Benchmark(place) => -1 - place as i64,
        Opponent::Warrior(number) => number.0,
    }
}

fn decode_opponent(older: i64) -> Opponent {
    if older < 0 {
        Opponent::Benchmark((-1 - older) as usize)
    } else {
        Opponent::Warrior(WarriorNumber(older))
    }
}

impl Store {
    /// The results of a warrior's own challenge, best first.
    pub async fn challenge_results(
        &self,
        challenger: WarriorNumber,
    ) -> Result<Vec<OpponentResult>> {
        query!(
            r#"SELECT id AS "id!: Uuid", name AS "name!", author AS "author!", wins AS "wins!: u32",
                   losses AS "losses!: u32", ties AS "ties!: u32", score AS "score!: u64"
               FROM (
                   SELECT w.id, w.name, w.author, wins, losses, ties, 3 * wins + ties AS score
                   FROM cells JOIN warriors w ON w.number = older WHERE newer = ?1 AND NOT is_extra
                   UNION ALL
                   SELECT w.id, w.name, w.author, wins, losses, ties, points
                   FROM melees JOIN warriors w ON w.number = warrior WHERE challenger = ?1
               ) ORDER BY score DESC"#,
            challenger.0,
        )
        .map(|row| OpponentResult {
            warrior: WarriorRef {
                id: row.id,
                name: row.name,
                author: row.author,
            },
            record: Record::new(row.wins, row.losses, row.ties),
            score: row.score,
        })
        .fetch_all(&self.readers)
        .await
    }

    /// The warriors that a challenger met in its challenge, from the oldest, and last itself.
    pub async fn warriors_met(&self, challenger: WarriorNumber) -> Result<Vec<WarriorNumber>> {
        query!(
            "SELECT older FROM cells WHERE newer = ? AND older > 0 AND NOT is_extra ORDER BY older",
            challenger.0
        )
        .map(|row| WarriorNumber(row.older))
        .fetch_all(&self.readers)
        .await
    }

    /// All of a warrior's records against the benchmark, older warriors and itself.
    pub async fn all_records(&self, newer: WarriorNumber) -> Result<Vec<(Opponent, Record)>> {
        let mut records = Vec::new();
        for (older, wins, losses, ties) in self.sorted_cells(newer).await? {
            records.push((decode_opponent(older), Record::new(wins, losses, ties)));
        }
        Ok(records)
    }

    /// A warrior's record against each of these opponents, or `None` where they have not met.
    pub async fn records(
        &self,
        newer: WarriorNumber,
        opponents: &[Opponent],
    ) -> Result<Vec<Option<Record>>> {
        let cells = self.sorted_cells(newer).await?;
        let find = |&opponent: &Opponent| {
            let place = cells
                .binary_search_by_key(&encode_opponent(opponent), |&(older, ..)| older)
                .ok()?;
            let (_, wins, losses, ties) = cells[place];
            Some(Record::new(wins, losses, ties))
        };
        Ok(opponents.iter().map(find).collect())
    }

    async fn sorted_cells(&self, newer: WarriorNumber) -> Result<Vec<CellRow>> {
        // They come as one value, which is many times quicker than a result row for each.
        let Json(mut cells) = query_scalar!(
            r#"SELECT json_group_array(json_array(older, wins, losses, ties)) AS "cells!: Json<Vec<CellRow>>"
               FROM cells WHERE newer = ?"#,
            newer.0,
        )
        .fetch_one(&self.readers)
        .await?;
        cells.sort_unstable();
        Ok(cells)
    }

    /// The score of each warrior in a challenger's melee, from the oldest.
    pub async fn melee(
        &self,
        challenger: WarriorNumber,
    ) -> Result<Vec<(WarriorNumber, MeleeScore)>> {
        query!(
            r#"SELECT warrior, wins AS "wins: u32", losses AS "losses: u32", ties AS "ties: u32",
                   points AS "points: u64"
               FROM melees WHERE challenger = ? ORDER BY warrior"#,
            challenger.0,
        )
        .map(|row| {
            let total = Record::new(row.wins, row.losses, row.ties);
            (
                WarriorNumber(row.warrior),
                MeleeScore {
                    total,
                    points: row.points,
                },
            )
        })
        .fetch_all(&self.readers)
        .await
    }
}

impl Transaction {
    /// A record that is there already stays, since fights are deterministic.
    pub async fn add_records(
        &mut self,
        newer: WarriorNumber,
        records: &[(Opponent, Record)],
        played_for: PlayedFor,
    ) -> Result<()> {
        let cells: Vec<CellRow> = records
            .iter()
            .map(|&(opponent, record)| {
                (
                    encode_opponent(opponent),
                    record.wins,
                    record.losses,
                    record.ties,
                )
            })
            .collect();
        // Without `WHERE true`, SQLite would read ON CONFLICT as part of a join.
        query!(
            "INSERT INTO cells (newer, older, wins, losses, ties, is_extra)
             SELECT ?, value ->> 0, value ->> 1, value ->> 2, value ->> 3, ? FROM json_each(?) WHERE true
             ON CONFLICT DO NOTHING",
            newer.0,
            played_for == PlayedFor::WhatIf,
            Json(cells),
        )
        .execute(self.connection())
        .await?;
        Ok(())
    }

    pub async fn add_melee(
        &mut self,
        challenger: WarriorNumber,
        scores: &[(WarriorNumber, MeleeScore)],
    ) -> Result<()> {
        for (warrior, score) in scores {
            query!(
                "INSERT INTO melees (challenger, warrior, wins, losses, ties, points) VALUES (?, ?, ?, ?, ?, ?)",
                challenger.0,
                warrior.0,
                score.total.wins,
                score.total.losses,
                score.total.ties,
                score.points as i64,
            )
            .execute(self.connection())
            .await?;
        }
        Ok(())
    }
}
