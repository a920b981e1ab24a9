//! Hills and their rules.

use sqlx::types::Json;
use sqlx::{FromRow, query, query_as, query_scalar};

use super::{Result, Store, Writing};
use crate::hill::Rules;

/// The rules of a hill at some time.
#[derive(FromRow)]
pub struct RuleSet {
    #[sqlx(json)]
    pub rules: Rules,
    /// They are from before rules were stored with each turn, and so may have been changed since it.
    pub is_assumed: bool,
}

impl Store {
    pub async fn rule_set(&self, number: i64) -> Result<RuleSet> {
        query_as("SELECT rules, is_assumed FROM rule_sets WHERE number = ?").bind(number).fetch_one(&self.readers).await
    }

    /// The number of the rules that a warrior's challenge was judged under.
    pub async fn rule_set_of_challenge(&self, warrior: i64) -> Result<i64> {
        query_scalar("SELECT rule_set FROM challenges WHERE warrior = ?").bind(warrior).fetch_one(&self.readers).await
    }

    /// `None` for turn 0.
    pub async fn rule_set_of_turn(&self, hill: &str, turn: u32) -> Result<Option<i64>> {
        let number = query_scalar("SELECT rule_set FROM turns WHERE hill = ? AND turn = ?");
        number.bind(hill).bind(turn).fetch_optional(&self.readers).await
    }

    /// The rules under which the hill was last served, or `None` if it is new.
    pub async fn rules(&self, hill: &str) -> Result<Option<Rules>> {
        let rules =
            query_scalar("SELECT rules FROM hills WHERE key = ?").bind(hill).fetch_optional(&self.readers).await?;
        Ok(rules.map(|Json(rules)| rules))
    }

    pub async fn hill_keys(&self) -> Result<Vec<String>> {
        query_scalar("SELECT key FROM hills ORDER BY rowid").fetch_all(&self.readers).await
    }

    pub async fn has_warriors(&self, hill: &str) -> Result<bool> {
        query_scalar("SELECT EXISTS (SELECT 1 FROM challenges WHERE hill = ?)")
            .bind(hill)
            .fetch_one(&self.readers)
            .await
    }

    pub async fn is_served(&self, hill: &str) -> Result<bool> {
        query_scalar("SELECT is_served FROM hills WHERE key = ?").bind(hill).fetch_one(&self.readers).await
    }

    pub async fn is_paused(&self, hill: &str) -> Result<bool> {
        query_scalar("SELECT is_paused FROM hills WHERE key = ?").bind(hill).fetch_one(&self.readers).await
    }
}

impl Writing {
    /// Gives the number of the set of rules.
    pub async fn set_rules(&mut self, hill: &str, rules: &Rules) -> Result<i64> {
        query("INSERT INTO hills (key, rules) VALUES (?, ?) ON CONFLICT DO UPDATE SET rules = excluded.rules")
            .bind(hill)
            .bind(Json(rules))
            .execute(&mut *self.0)
            .await?;
        let known = query_scalar("SELECT number FROM rule_sets WHERE hill = ? AND rules = ? AND NOT is_assumed");
        if let Some(number) = known.bind(hill).bind(Json(rules)).fetch_optional(&mut *self.0).await? {
            return Ok(number);
        }
        let add = query_scalar("INSERT INTO rule_sets (hill, rules, is_assumed) VALUES (?, ?, false) RETURNING number");
        add.bind(hill).bind(Json(rules)).fetch_one(&mut *self.0).await
    }

    pub async fn set_served(&mut self, hills: &[&String]) -> Result<()> {
        let set = query("UPDATE hills SET is_served = key IN (SELECT value FROM json_each(?))");
        set.bind(Json(hills)).execute(&mut *self.0).await.map(drop)
    }

    pub async fn set_paused(&mut self, hill: &str, is_paused: bool) -> Result<()> {
        query("UPDATE hills SET is_paused = ? WHERE key = ?")
            .bind(is_paused)
            .bind(hill)
            .execute(&mut *self.0)
            .await
            .map(drop)
    }
}
