//! Hills and their rules.

use sqlx::types::Json;
use sqlx::{query, query_scalar};

use super::{Result, Store, Writing};
use crate::hill::Rules;

impl Store {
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
    pub async fn set_rules(&mut self, hill: &str, rules: &Rules) -> Result<()> {
        query("INSERT INTO hills (key, rules) VALUES (?, ?) ON CONFLICT DO UPDATE SET rules = excluded.rules")
            .bind(hill)
            .bind(Json(rules))
            .execute(&mut *self.0)
            .await
            .map(drop)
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
