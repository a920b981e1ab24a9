//! The results of fights: cells, and melees.

use sqlx::sqlite::SqliteRow;
use sqlx::types::Json;
use sqlx::{FromRow, Row, query, query_as, query_scalar};

use super::{Result, Store, Writing};
use crate::hill::{Cell, MeleeScore, Named};

impl FromRow<'_, SqliteRow> for Cell {
    fn from_row(row: &SqliteRow) -> Result<Self> {
        Ok(Self::new(row.try_get("wins")?, row.try_get("losses")?, row.try_get("ties")?))
    }
}

/// A challenger's results against this warrior; or in a melee, this warrior's own.
#[derive(Clone, Debug, FromRow, serde::Serialize, serde::Deserialize, utoipa::ToSchema)]
pub struct Outcome {
    #[sqlx(flatten)]
    pub warrior: Named,
    #[sqlx(flatten)]
    #[serde(flatten)]
    pub cell: Cell,
    pub score: u64,
}

impl Outcome {
    pub fn of(opponent: &Named, cell: Cell) -> Self {
        Self { warrior: opponent.clone(), cell, score: cell.score() }
    }
}

impl Store {
    /// The results of a warrior's own challenge, best first.
    pub async fn outcomes(&self, challenger: i64) -> Result<Vec<Outcome>> {
        query_as(
            "SELECT w.id, w.name, w.author, wins, losses, ties, 3 * wins + ties AS score
             FROM cells JOIN warriors w ON w.number = older WHERE newer = ?1 AND NOT is_extra
             UNION ALL
             SELECT w.id, w.name, w.author, wins, losses, ties, points
             FROM melees JOIN warriors w ON w.number = warrior WHERE challenger = ?1
             ORDER BY score DESC",
        )
        .bind(challenger)
        .fetch_all(&self.readers)
        .await
    }

    /// The numbers of the warriors that a challenger met, from the oldest, and last its own.
    pub async fn opponents(&self, challenger: i64) -> Result<Vec<i64>> {
        let opponents =
            query_scalar("SELECT older FROM cells WHERE newer = ? AND older > 0 AND NOT is_extra ORDER BY older");
        opponents.bind(challenger).fetch_all(&self.readers).await
    }

    /// All of a warrior's cells against older ones, by their numbers, which rise.
    pub async fn row(&self, newer: i64) -> Result<Vec<(i64, Cell)>> {
        // A row of the matrix comes as one value, which is many times quicker than a result row for each cell.
        let Json(mut row): Json<Vec<(i64, u32, u32, u32)>> =
            query_scalar("SELECT json_group_array(json_array(older, wins, losses, ties)) FROM cells WHERE newer = ?")
                .bind(newer)
                .fetch_one(&self.readers)
                .await?;
        row.sort_unstable();
        Ok(row.into_iter().map(|(older, wins, losses, ties)| (older, Cell::new(wins, losses, ties))).collect())
    }

    /// A warrior's cells against these older ones, where they have met.
    pub async fn cells(&self, newer: i64, older: &[i64]) -> Result<Vec<Option<Cell>>> {
        let row = self.row(newer).await?;
        Ok(older.iter().map(|older| row.binary_search_by_key(older, |cell| cell.0).ok().map(|at| row[at].1)).collect())
    }

    /// Each warrior's number and score in a challenger's melee, from the oldest.
    pub async fn melee(&self, challenger: i64) -> Result<Vec<(i64, MeleeScore)>> {
        let rows = query("SELECT * FROM melees WHERE challenger = ? ORDER BY warrior")
            .bind(challenger)
            .fetch_all(&self.readers)
            .await?;
        let score = |row: &SqliteRow| {
            Ok((row.try_get("warrior")?, MeleeScore { total: Cell::from_row(row)?, points: row.try_get("points")? }))
        };
        rows.iter().map(score).collect()
    }
}

impl Writing {
    /// A cell that is there already stays: it is the same.
    pub async fn add_cells(
        &mut self,
        newer: i64,
        cells: impl Iterator<Item = (i64, Cell)>,
        is_extra: bool,
    ) -> Result<()> {
        let cells: Vec<_> = cells.map(|(older, cell)| (older, cell.wins, cell.losses, cell.ties)).collect();
        query(
            "INSERT INTO cells SELECT ?, value ->> 0, value ->> 1, value ->> 2, value ->> 3, ? FROM json_each(?) WHERE true
             ON CONFLICT DO NOTHING",
        )
        .bind(newer)
        .bind(is_extra)
        .bind(Json(cells))
        .execute(&mut *self.0)
        .await
        .map(drop)
    }

    pub async fn add_melee(&mut self, challenger: i64, scores: impl Iterator<Item = (i64, MeleeScore)>) -> Result<()> {
        let scores: Vec<_> = scores
            .map(|(warrior, MeleeScore { total, points })| (warrior, total.wins, total.losses, total.ties, points))
            .collect();
        query("INSERT INTO melees SELECT ?, value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4 FROM json_each(?)")
            .bind(challenger)
            .bind(Json(scores))
            .execute(&mut *self.0)
            .await
            .map(drop)
    }
}
