//! Who sent the challenges of the last day, and what each cost other people.

use std::time::Duration;

use sqlx::{FromRow, query, query_as, query_scalar};
use uuid::Uuid;

use super::{Author, Result, Time, Writing};

pub const DAY: Duration = Duration::from_secs(24 * 3600);

/// The warriors of other people that one sender has pushed off a hill in the last day.
#[derive(FromRow)]
pub struct PushOffs {
    pub count: u32,
    pub first_at: Option<Time>,
}

impl Writing {
    pub async fn add_entry(&mut self, warrior: i64, hill: &str, sender: &str) -> Result<()> {
        let add = query("INSERT INTO recent_entries (warrior, hill, sender) VALUES (?, ?, ?)");
        add.bind(warrior).bind(hill).bind(sender).execute(&mut *self.0).await.map(drop)
    }

    pub async fn forget_old_entries(&mut self) -> Result<()> {
        let forget = query("DELETE FROM recent_entries WHERE judged_at < ?").bind(Time::now().minus(DAY));
        forget.execute(&mut *self.0).await.map(drop)
    }

    /// Whether it would cost other people if this challenger pushed that member off. A challenger that the keeper
    /// entered has no sender, and never does.
    pub async fn costs_others(&mut self, challenger: i64, member: Uuid) -> Result<bool> {
        query_scalar(
            "SELECT EXISTS (
                SELECT 1 FROM recent_entries e JOIN warriors c ON c.number = e.warrior, warriors m
                WHERE e.warrior = ? AND m.id = ?
                AND (m.owner IS NULL OR m.owner != ? AND m.owner IS NOT c.owner)
                AND e.sender IS NOT (SELECT sender FROM recent_entries WHERE warrior = m.number)
             )",
        )
        .bind(challenger)
        .bind(member)
        .bind(Author::PROJECT.0)
        .fetch_one(&mut *self.0)
        .await
    }

    /// Those of this challenger's sender, on its hill.
    pub async fn push_offs(&mut self, challenger: i64) -> Result<PushOffs> {
        query_as(
            "SELECT coalesce(sum(o.pushed_off), 0) AS count, min(o.judged_at) AS first_at
             FROM recent_entries e JOIN recent_entries o USING (sender, hill)
             WHERE e.warrior = ? AND o.pushed_off > 0",
        )
        .bind(challenger)
        .fetch_one(&mut *self.0)
        .await
    }

    pub async fn settle_entry(&mut self, challenger: i64, pushed_off: u32) -> Result<()> {
        let settle = query("UPDATE recent_entries SET judged_at = ?, pushed_off = ? WHERE warrior = ?");
        settle.bind(Time::now()).bind(pushed_off).bind(challenger).execute(&mut *self.0).await.map(drop)
    }
}
