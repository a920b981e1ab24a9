//! A database file, looked at without being changed or brought up to date.
//!
//! It may be of any format, so these queries cannot be checked against today's tables.

use std::path::Path;

use sqlx::{ConnectOptions, Result, SqliteConnection, query, query_scalar};

use super::connection::{MIGRATIONS, connect_options};

pub struct DatabaseFile(SqliteConnection);

impl DatabaseFile {
    /// What is in a `-wal` file beside it counts as part of it.
    pub async fn open(path: &Path) -> Result<Self> {
        connect_options(path)
            .read_only(true)
            .connect()
            .await
            .map(Self)
    }

    /// Writes all of it, as it is at one moment, to a file that is empty or not there.
    pub async fn copy_to(&mut self, file: &str) -> Result<()> {
        query("VACUUM INTO ?")
            .bind(file)
            .execute(&mut self.0)
            .await?;
        Ok(())
    }

    /// Checks that it is one of our databases, and undamaged.
    pub async fn check(&mut self) -> anyhow::Result<()> {
        // Counting the hills fails for a database that is not ours.
        let finding: String =
            query_scalar("SELECT (SELECT * FROM pragma_integrity_check), count(*) FROM hills")
                .fetch_one(&mut self.0)
                .await?;
        anyhow::ensure!(finding == "ok", finding);
        Ok(())
    }

    /// Whether an older build wrote it.
    pub async fn needs_upgrade(&mut self) -> Result<bool> {
        if !self.has_table("_sqlx_migrations").await? {
            return Ok(false);
        }
        let applied: i64 = query_scalar("SELECT count(*) FROM _sqlx_migrations")
            .fetch_one(&mut self.0)
            .await?;
        Ok(applied < MIGRATIONS.iter().count() as i64)
    }

    /// Whether a server may have been writing to it, and so had its latest changes in a `-wal` file.
    pub async fn needs_its_log(&mut self) -> Result<bool> {
        let journal: String = query_scalar("PRAGMA journal_mode")
            .fetch_one(&mut self.0)
            .await?;
        if journal != "wal" {
            return Ok(false);
        }
        // The second format has no table that says whether a server was running.
        if !self.has_table("server").await? {
            return Ok(true);
        }
        query_scalar("SELECT EXISTS (SELECT 1 FROM server WHERE is_running)")
            .fetch_one(&mut self.0)
            .await
    }

    async fn has_table(&mut self, name: &str) -> Result<bool> {
        query_scalar("SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE name = ?)")
            .bind(name)
            .fetch_one(&mut self.0)
            .await
    }
}
