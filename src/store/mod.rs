//! All SQL. One connection writes, and each write is on disk before it returns.

mod authors;
mod challenges;
mod entries;
mod file;
mod hills;
mod history;
mod mail;
mod results;
pub mod secrets;
mod upgrade;
mod warriors;

use std::path::Path;
use std::time::Duration;

use jiff::Timestamp;
use sqlx::migrate::Migrator;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{Connection, Sqlite, SqlitePool, Transaction};

pub use authors::{Author, Token};
pub use challenges::{Challenge, NewChallenge, Queued, State, Tests};
pub use entries::DAY;
pub use file::DatabaseFile;
pub use history::{Clock, Famous, LoneKill, Moment, Turn, TurnKey};
pub use mail::{Follower, Letter, Outgoing, Recipient, Thread};
pub use results::Outcome;
pub use warriors::{Listed, StoredWarrior};

use secrets::DigestKey;

pub type Error = sqlx::Error;
pub type Result<T> = std::result::Result<T, Error>;

const READERS: u32 = 4;
static MIGRATIONS: Migrator = sqlx::migrate!();

#[derive(Clone)]
pub struct Store {
    writer: SqlitePool,
    readers: SqlitePool,
    digest_key: DigestKey,
}

/// Changes that are stored together or not at all.
pub struct Writing(Transaction<'static, Sqlite>);

fn connect_options(file: &Path) -> SqliteConnectOptions {
    // A hardened server has no temporary folder for a large sort.
    SqliteConnectOptions::new().filename(file).busy_timeout(Duration::from_secs(30)).pragma("temp_store", "MEMORY")
}

impl Store {
    /// Creates the file if need be, and brings it up to date.
    pub async fn open(file: &Path) -> Result<Self> {
        let options = connect_options(file);
        // What is deleted is overwritten, since it may be an address or a password.
        let writing = (options.clone().create_if_missing(true))
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Full)
            .pragma("secure_delete", "ON");
        let pool = |size| SqlitePoolOptions::new().max_connections(size).test_before_acquire(false);
        // On a full disk SQLite rolls back by itself, and sqlx would take the transaction for open ever after.
        let writer = pool(1).after_release(|connection, _| {
            Box::pin(async { Ok(connection.ping().await.is_ok() && !connection.is_in_transaction()) })
        });
        let writer = writer.connect_with(writing).await?;
        MIGRATIONS.run(&writer).await?;
        let readers = pool(READERS).connect_lazy_with(options.read_only(true));
        let mut writing = Writing::begin(&writer).await?;
        let digest_key = writing.finish_upgrade().await?;
        writing.commit().await?;
        Ok(Self { writer, readers, digest_key })
    }

    /// It stays the same for the life of the database.
    pub fn digest_key(&self) -> &DigestKey {
        &self.digest_key
    }

    pub async fn write(&self) -> Result<Writing> {
        Writing::begin(&self.writer).await
    }

    pub async fn ping(&self) -> Result<()> {
        sqlx::query("SELECT 1 FROM hills LIMIT 1").execute(&self.readers).await.map(drop)
    }

    /// Notes in the database's own file, and not only in its log, whether a server is using it.
    pub async fn set_running(&self, is_running: bool) -> Result<()> {
        sqlx::query("UPDATE server SET is_running = ?").bind(is_running).execute(&self.writer).await?;
        sqlx::query("PRAGMA wal_checkpoint").execute(&self.writer).await.map(drop)
    }

    pub async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
    }
}

impl Writing {
    async fn begin(writer: &SqlitePool) -> Result<Self> {
        writer.begin_with("BEGIN IMMEDIATE").await.map(Self)
    }

    pub async fn commit(self) -> Result<()> {
        self.0.commit().await
    }
}

/// A time as it is stored: seconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, sqlx::Type, utoipa::ToSchema)]
#[schema(value_type = String, format = DateTime)]
#[sqlx(transparent)]
pub struct Time(i64);

impl Time {
    pub fn now() -> Self {
        Self(Timestamp::now().as_second())
    }

    pub fn plus(self, time: Duration) -> Self {
        Self(self.0 + time.as_secs() as i64)
    }

    pub fn minus(self, time: Duration) -> Self {
        Self(self.0 - time.as_secs() as i64)
    }

    pub fn timestamp(self) -> Timestamp {
        Timestamp::from_second(self.0).unwrap_or_default()
    }
}

impl serde::Serialize for Time {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        self.timestamp().serialize(serializer)
    }
}

impl std::fmt::Display for Time {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.timestamp().strftime("%Y-%m-%d %H:%M UTC").fmt(f)
    }
}

/// Whether opening failed because the file has had a migration that this build lacks.
pub fn is_from_the_future(error: &Error) -> bool {
    matches!(error, Error::Migrate(error) if matches!(**error, sqlx::migrate::MigrateError::VersionMissing(_)))
}
