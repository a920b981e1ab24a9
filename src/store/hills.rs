//! Hills and their rules.

use corehill_core::hill::{Rules, WarriorNumber};
use sqlx::types::Json;
use sqlx::{Result, query, query_scalar};

use super::connection::{Store, Transaction};

/// Names one `RuleSet`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RuleSetId(pub(super) i64);

/// The rules that a hill had at some time.
pub struct RuleSet {
    pub rules: Rules,
    /// They stand in for the rules of turns from before rules were stored, which may have been different.
    pub is_assumed: bool,
}

impl Store {
    pub async fn rule_set(&self, id: RuleSetId) -> Result<RuleSet> {
        query!(
            r#"SELECT rules AS "rules: Json<Rules>", is_assumed AS "is_assumed: bool" FROM rule_sets WHERE number = ?"#,
            id.0,
        )
        .map(|row| RuleSet { rules: row.rules.0, is_assumed: row.is_assumed })
        .fetch_one(&self.readers)
        .await
    }

    /// The rules that a warrior's challenge was judged under.
    pub async fn rule_set_of_challenge(&self, warrior: WarriorNumber) -> Result<RuleSetId> {
        query!(
            r#"SELECT rule_set AS "rule_set!" FROM challenges WHERE warrior = ?"#,
            warrior.0
        )
        .map(|row| RuleSetId(row.rule_set))
        .fetch_one(&self.readers)
        .await
    }

    /// `None` for turn 0.
    pub async fn rule_set_of_turn(&self, hill: &str, turn: u32) -> Result<Option<RuleSetId>> {
        query!(
            r#"SELECT rule_set AS "rule_set!" FROM turns WHERE hill = ? AND turn = ?"#,
            hill,
            turn
        )
        .map(|row| RuleSetId(row.rule_set))
        .fetch_optional(&self.readers)
        .await
    }

    /// The rules under which the hill was last served, or `None` if it is new.
    pub async fn rules(&self, hill: &str) -> Result<Option<Rules>> {
        query!(
            r#"SELECT rules AS "rules: Json<Rules>" FROM hills WHERE key = ?"#,
            hill
        )
        .map(|row| row.rules.0)
        .fetch_optional(&self.readers)
        .await
    }

    pub async fn hill_keys(&self) -> Result<Vec<String>> {
        query_scalar!(r#"SELECT key AS "key!" FROM hills ORDER BY rowid"#)
            .fetch_all(&self.readers)
            .await
    }

    pub async fn has_warriors(&self, hill: &str) -> Result<bool> {
        query_scalar!(
            r#"SELECT EXISTS (SELECT 1 FROM challenges WHERE hill = ?) AS "found!: bool""#,
            hill
        )
        .fetch_one(&self.readers)
        .await
    }

    pub async fn is_served(&self, hill: &str) -> Result<bool> {
        query_scalar!(
            r#"SELECT is_served AS "is_served: bool" FROM hills WHERE key = ?"#,
            hill
        )
        .fetch_one(&self.readers)
        .await
    }

    pub async fn is_paused(&self, hill: &str) -> Result<bool> {
        query_scalar!(
            r#"SELECT is_paused AS "is_paused: bool" FROM hills WHERE key = ?"#,
            hill
        )
        .fetch_one(&self.readers)
        .await
    }
}

impl Transaction {
    /// Creates the hill if it is new.
    pub async fn set_rules(&mut self, hill: &str, rules: &Rules) -> Result<RuleSetId> {
        let rules = Json(rules);
        query!(
            "INSERT INTO hills (key, rules) VALUES (?, ?) ON CONFLICT DO UPDATE SET rules = excluded.rules",
            hill,
            rules,
        )
        .execute(self.connection())
        .await?;
        let known = query_scalar!(
            r#"SELECT number AS "number!" FROM rule_sets WHERE hill = ? AND rules = ? AND NOT is_assumed"#,
            hill,
            rules,
        )
        .fetch_optional(self.connection())
        .await?;
        if let Some(number) = known {
            return Ok(RuleSetId(number));
        }
        let inserted = query!(
            "INSERT INTO rule_sets (hill, rules, is_assumed) VALUES (?, ?, false)",
            hill,
            rules
        )
        .execute(self.connection())
        .await?;
        Ok(RuleSetId(inserted.last_insert_rowid()))
    }

    /// Marks these hills as served, and all others as not.
    pub async fn set_served(&mut self, hills: &[&str]) -> Result<()> {
        query!(
            "UPDATE hills SET is_served = key IN (SELECT value FROM json_each(?))",
            Json(hills)
        )
        .execute(self.connection())
        .await?;
        Ok(())
    }

    pub async fn set_paused(&mut self, hill: &str, is_paused: bool) -> Result<()> {
        query!(
            "UPDATE hills SET is_paused = ? WHERE key = ?",
            is_paused,
            hill
        )
        .execute(self.connection())
        .await?;
        Ok(())
    }
}
