//! Makes the empty database that sqlx checks each query against, so that a build needs no set-up.

use std::error::Error;
use std::path::{Path, PathBuf};

use sqlx::migrate::Migrator;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection};

fn main() -> Result<(), Box<dyn Error>> {
    // Macros embed these folders, and do not notice when a file is added to one.
    for folder in ["migrations", "static", "warriors"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    let database = PathBuf::from(std::env::var("OUT_DIR")?).join("schema.sqlite");
    if database.exists() {
        std::fs::remove_file(&database)?;
    }
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    runtime.block_on(create_database(&database))?;

    let path_in_url = database
        .display()
        .to_string()
        .replace('%', "%25")
        .replace('?', "%3F")
        .replace('#', "%23");
    println!("cargo::rustc-env=DATABASE_URL=sqlite:{path_in_url}");
    println!("cargo::rustc-env=SQLX_OFFLINE=false");
    Ok(())
}

async fn create_database(file: &Path) -> Result<(), sqlx::Error> {
    let mut connection = SqliteConnectOptions::new()
        .filename(file)
        .create_if_missing(true)
        .connect()
        .await?;
    Migrator::new(Path::new("migrations"))
        .await?
        .run(&mut connection)
        .await?;
    connection.close().await
}
