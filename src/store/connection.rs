//! An open database. The other files of this module add the queries: reads to [`Store`], and writes to [`Transaction`].

use std::path::Path;
use std::time::Duration;

use sqlx::migrate::Migrator;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{Result, Sqlite, SqliteConnection, SqlitePool, query};

use super::secrets::DigestKey;

pub(super) static MIGRATIONS: Migrator = sqlx::migrate!();

pub(super) fn connect_options(file: &Path) -> SqliteConnectOptions {
    SqliteConnectOptions::new()
        .filename(file)
        .busy_timeout(Duration::from_secs(30))
        // A hardened server has no temporary folder for a large sort.
        .pragma("temp_store", "MEMORY")
}

/// A clone shares the connections.
#[derive(Clone)]
pub struct Store {
    pub(super) writer: SqlitePool,
    pub(super) readers: SqlitePool,
    pub(super) digest_key: DigestKey,
}

impl Store {
    /// It stays the same for the life of the database.
    pub fn digest_key(&self) -> &DigestKey {
        &self.digest_key
    }

    /// Waits until no other transaction is open, in this process or another.
    pub async fn begin(&self) -> Result<Transaction> {
        Transaction::begin(&self.writer).await
    }

    pub async fn ping(&self) -> Result<()> {
        query!("SELECT key FROM hills LIMIT 1")
            .fetch_optional(&self.readers)
            .await?;
        Ok(())
    }

    /// Notes whether a server is using the database. The note goes into the database's own file, not only into its log.
    pub async fn set_running(&self, is_running: bool) -> Result<()> {
        query!("UPDATE server SET is_running = ?", is_running)
            .execute(&self.writer)
            .await?;
        sqlx::raw_sql("PRAGMA wal_checkpoint")
            .execute(&self.writer)
            .await?;
        Ok(())
    }

    pub async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
    }
}

/// Changes that are stored together or not at all. Dropping it undoes them.
pub struct Transaction(sqlx::Transaction<'static, Sqlite>);

impl Transaction {
    pub(super) async fn begin(writer: &SqlitePool) -> Result<Self> {
        writer.begin_with("BEGIN IMMEDIATE").await.map(Self)
    }

    pub(super) fn connection(&mut self) -> &mut SqliteConnection {
        &mut self.0
    }

    pub async fn commit(self) -> Result<()> {
        self.0.commit().await
    }
}
