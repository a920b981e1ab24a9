//! Who sent the challenges of the last day, and how many of other people's warriors each pushed off.

use std::time::Duration;

use corehill_core::hill::WarriorNumber;
use sqlx::{Result, query, query_as, query_scalar};
use uuid::Uuid;

use super::authors::Author;
use super::connection::Transaction;
use super::time::Time;

pub const DAY: Duration = Duration::from_secs(24 * 3600);

/// The warriors of other people that one sender has pushed off a hill in the last day.
pub struct PushOffs {
    pub count: u32,
    pub first_at: Option<Time>,
}

impl Transaction {
    /// Notes who sent a warrior. `sender` is a digest.
    pub async fn add_recent_entry(
        &mut self,
        warrior: WarriorNumber,
        hill: &str,
        sender: &str,
    ) -> Result<()> {
        query!(
            "INSERT INTO recent_entries (warrior, hill, sender) VALUES (?, ?, ?)",
            warrior.0,
            hill,
            sender
        )
        .execute(self.connection())
        .await?;
        Ok(())
    }

    pub async fn forget_old_entries(&mut self) -> Result<()> {
        query!(
            "DELETE FROM recent_entries WHERE judged_at < ?",
            Time::now().minus(DAY)
        )
        .execute(self.connection())
        .await?;
        Ok(())
    }

    /// Whether it would cost other people if this challenger pushed that member off. It would not if the member is a
    /// starter, has the same owner, or came from the same sender that day. A challenger that the keeper imported has
    /// no sender, and never costs anything.
    pub async fn costs_others(&mut self, challenger: WarriorNumber, member: Uuid) -> Result<bool> {
        query_scalar!(
            r#"SELECT EXISTS (
                   SELECT 1 FROM recent_entries e JOIN warriors c ON c.number = e.warrior, warriors m
                   WHERE e.warrior = ? AND m.id = ?
                   AND (m.owner IS NULL OR m.owner != ? AND m.owner IS NOT c.owner)
                   AND e.sender IS NOT (SELECT sender FROM recent_entries WHERE warrior = m.number)
               ) AS "found!: bool""#,
            challenger.0,
            member,
            Author::PROJECT.0,
        )
        .fetch_one(self.connection())
        .await
    }

    /// Those of this challenger's sender, on its hill.
    pub async fn push_offs(&mut self, challenger: WarriorNumber) -> Result<PushOffs> {
        query_as!(
            PushOffs,
            r#"SELECT coalesce(sum(o.pushed_off), 0) AS "count!: u32", min(o.judged_at) AS "first_at?: Time"
               FROM recent_entries e JOIN recent_entries o USING (sender, hill)
               WHERE e.warrior = ? AND o.pushed_off > 0"#,
            challenger.0,
        )
        .fetch_one(self.connection())
        .await
    }

    /// Notes what a challenge has cost other people. It counts for a day from now.
    pub async fn set_push_offs(&mut self, challenger: WarriorNumber, count: u32) -> Result<()> {
        query!(
            "UPDATE recent_entries SET judged_at = ?, pushed_off = ? WHERE warrior = ?",
            Time::now(),
            count,
            challenger.0,
        )
        .execute(self.connection())
        .await?;
        Ok(())
    }
}
