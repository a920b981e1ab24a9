//! Opening a database, and bringing it up to date.

use std::path::Path;

use sqlx::migrate::MigrateError;
use sqlx::sqlite::{SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{Connection, Error, Result, SqliteConnection, SqlitePool};

use super::connection::{MIGRATIONS, Store, Transaction, connect_options};
use super::upgrade::finish_upgrade;

const READERS: u32 = 4;

/// Creates the file if need be.
pub(super) async fn open_store(file: &Path) -> Result<Store> {
    let writer = connect_writer(file).await?;
    MIGRATIONS.run(&writer).await?;
    let mut transaction = Transaction::begin(&writer).await?;
    let digest_key = finish_upgrade(&mut transaction).await?;
    transaction.commit().await?;
    let readers = pool_of(READERS).connect_lazy_with(connect_options(file).read_only(true));
    Ok(Store {
        writer,
        readers,
        digest_key,
    })
}

/// Whether opening failed because the file has had a migration that this build lacks.
pub(super) fn is_from_a_newer_build(error: &Error) -> bool {
    matches!(error, Error::Migrate(error) if matches!(**error, MigrateError::VersionMissing(_)))
}

fn pool_of(connections: u32) -> SqlitePoolOptions {
    SqlitePoolOptions::new()
        .max_connections(connections)
        .test_before_acquire(false)
}

async fn connect_writer(file: &Path) -> Result<SqlitePool> {
    let options = connect_options(file)
        .create_if_missing(true)
        .journal_mode(SqliteJournalMode::Wal)
        .synchronous(SqliteSynchronous::Full)
        // What is deleted is overwritten, since it may be an address or a password.
        .pragma("secure_delete", "ON");
    let pool = pool_of(1).after_release(|connection, _| Box::pin(can_be_used_again(connection)));
    pool.connect_with(options).await
}

/// On a full disk SQLite rolls back by itself, and sqlx would take the transaction for open ever after.
async fn can_be_used_again(connection: &mut SqliteConnection) -> Result<bool> {
    let is_alive = connection.ping().await.is_ok();
    Ok(is_alive && !connection.is_in_transaction())
}
