//! `admin backup` and `admin restore`.

use std::path::Path;
use std::process::{Child, Command};

use serde_json::Value;

use crate::authors::{ANN, NANO, app_with_gem};
use crate::database::{database_file, execute_sql};
use crate::process::{COREHILL, Server, admin_arguments, failure, output};
use crate::support::assert_contains;

fn backup_arguments(backup: &Path, data: &Path) -> String {
    admin_arguments(&format!("backup {}", backup.display()), data)
}

/// Restores to the data folder of a [`Server`] that is to start in `folder`.
fn restore_arguments(backup: &Path, folder: &Path) -> String {
    admin_arguments(
        &format!("restore {}", backup.display()),
        &folder.join("data"),
    )
}

#[test]
fn a_backup_taken_while_serving_restores_whole() {
    let old = tempfile::tempdir().unwrap();
    let new = tempfile::tempdir().unwrap();
    let backup = old.path().join("backup");
    let server = Server::start(old.path(), NANO);
    server.enter("nano", ANN);

    output(&backup_arguments(&backup, &old.path().join("data")));
    output(&restore_arguments(&backup, new.path()));

    let restored = Server::start(new.path(), NANO);
    assert_eq!(
        restored.get("/api/hills/nano"),
        server.get("/api/hills/nano")
    );
    let next_challenge = restored.enter("nano", ANN);
    assert_eq!(next_challenge["verdict"]["out_of"], 2);
}

#[tokio::test]
async fn a_backup_overwrites_no_file() {
    let app = app_with_gem().await;
    let folder = tempfile::tempdir().unwrap();
    let back_up = backup_arguments(&folder.path().join("backup"), app.data.path());
    output(&back_up);

    let error = failure(&back_up);

    assert_contains(&error, "exists");
}

#[tokio::test]
async fn a_restore_overwrites_no_database() {
    let app = app_with_gem().await;
    let folder = tempfile::tempdir().unwrap();
    let backup = folder.path().join("backup");
    output(&backup_arguments(&backup, app.data.path()));
    output(&restore_arguments(&backup, folder.path()));

    let error = failure(&restore_arguments(&backup, folder.path()));

    assert_contains(&error, "has a database already");
}

#[tokio::test]
async fn a_file_that_is_no_backup_is_refused_and_blocks_no_later_restore() {
    let app = app_with_gem().await;
    let folder = tempfile::tempdir().unwrap();
    let backup = folder.path().join("backup");
    output(&backup_arguments(&backup, app.data.path()));
    let config = folder.path().join("corehill.toml");
    std::fs::write(&config, NANO).unwrap();

    let error = failure(&restore_arguments(&config, folder.path()));

    assert_contains(&error, "not a sound backup");
    output(&restore_arguments(&backup, folder.path()));
}

/// Leaves a database whose latest changes are in its `-wal` file. Gives the hill as it was last served.
fn serve_and_kill(folder: &Path) -> Value {
    let server = Server::start(folder, NANO);
    for _ in 0..11 {
        server.enter("nano", "jmp 0");
    }
    server.get("/api/hills/nano")
}

#[test]
fn the_database_of_a_killed_server_restores_whole() {
    let old = tempfile::tempdir().unwrap();
    let new = tempfile::tempdir().unwrap();
    let hill = serve_and_kill(old.path());
    let database = database_file(&old.path().join("data"));

    output(&restore_arguments(&database, new.path()));

    let restored = Server::start(new.path(), NANO);
    assert_eq!(restored.get("/api/hills/nano"), hill);
}

#[test]
fn the_database_of_a_killed_server_is_refused_without_its_wal_file() {
    let old = tempfile::tempdir().unwrap();
    let new = tempfile::tempdir().unwrap();
    serve_and_kill(old.path());
    let database = database_file(&old.path().join("data"));
    let lone_copy = old.path().join("copy.sqlite");
    std::fs::copy(&database, &lone_copy).unwrap();

    // The first try must leave nothing behind that changes a later one.
    for _ in 0..2 {
        let error = failure(&restore_arguments(&lone_copy, new.path()));
        assert_contains(&error, "its latest changes are in a `-wal` file");
    }
    output(&restore_arguments(&database, new.path()));
}

/// Thirty megabytes, so that a backup takes long enough to be killed in the middle.
const ADD_BALLAST: &str = "
    CREATE TABLE ballast AS
    SELECT randomblob(1000000) FROM json_each('[1,2,3,4,5,6]'), json_each('[1,2,3,4,5]')";

fn kill_at_first_file(mut writer: Child, folder: &Path) {
    while std::fs::read_dir(folder).unwrap().next().is_none() {
        if let Some(status) = writer.try_wait().unwrap() {
            assert!(status.success(), "{status} before any file was written");
        }
    }
    writer.kill().unwrap();
    writer.wait().unwrap();
}

#[tokio::test]
async fn a_backup_that_is_killed_is_whole_or_absent() {
    let app = app_with_gem().await;
    execute_sql(app.data.path(), ADD_BALLAST).await;
    let folder = tempfile::tempdir().unwrap();
    let backup = folder.path().join("backup.sqlite");
    let back_up = backup_arguments(&backup, app.data.path());

    let writer = Command::new(COREHILL)
        .args(back_up.split_whitespace())
        .spawn()
        .unwrap();
    kill_at_first_file(writer, folder.path());

    if !backup.exists() {
        output(&back_up);
    }
    output(&restore_arguments(&backup, folder.path()));
    let restored = Server::start(folder.path(), NANO);
    assert_eq!(restored.get("/api/hills/nano")["members"], 1);
}
