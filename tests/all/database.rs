//! Databases that a test prepares behind the server's back.

use std::path::{Path, PathBuf};

use tempfile::TempDir;

/// Has a folder for each released format, such as `format-2`.
/// None is ever changed: a new format adds another.
pub const STORED: &str = "tests/data/stored";

pub fn database_file(data: &Path) -> PathBuf {
    data.join("corehill.sqlite")
}

/// Runs SQL on the database of a data folder.
pub async fn execute_sql(data: &Path, sql: &'static str) {
    let url = format!("sqlite:{}", database_file(data).display());
    let pool = sqlx::SqlitePool::connect(&url).await.unwrap();
    sqlx::raw_sql(sql).execute(&pool).await.unwrap();
    pool.close().await;
}

/// A new data folder with a copy of the database of a released format.
pub fn stored_data(format: &str) -> TempDir {
    let data = tempfile::tempdir().unwrap();
    let stored = Path::new(STORED).join(format);
    std::fs::copy(database_file(&stored), database_file(data.path())).unwrap();
    data
}

/// The text of a file that is kept beside the database of a released format.
pub fn stored_text(format: &str, file: &str) -> String {
    std::fs::read_to_string(Path::new(STORED).join(format).join(file)).unwrap()
}
