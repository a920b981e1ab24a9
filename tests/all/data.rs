//! The data folder and its copies.

use std::path::Path;
use std::process::Command;

use corehill::config::Config;
use corehill::service::Service;

use crate::app::App;
use crate::authors::{ANN, NANO};
use crate::process::{COREHILL, Server, corehill, output};
use crate::support::files;

async fn execute(database: &Path, sql: &'static str) {
    let pool = sqlx::SqlitePool::connect(&format!("sqlite:{}", database.display()))
        .await
        .unwrap();
    sqlx::raw_sql(sql).execute(&pool).await.unwrap();
    pool.close().await;
}

#[test]
fn the_database_of_a_killed_server_restores_whole_or_not_at_all() {
    let (old, new) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let server = Server::start(old.path(), NANO);
    for _ in 0..11 {
        server.verdict(&server.submit("nano", "jmp 0"));
    }
    let before = server.get("/api/hills/nano");
    drop(server);
    let restore = |file: &Path| {
        corehill(
            &format!(
                "admin restore {} --data {}/data",
                file.display(),
                new.path().display()
            ),
            "",
        )
    };

    let (database, lone_copy) = (
        old.path().join("data/corehill.sqlite"),
        old.path().join("copy.sqlite"),
    );
    std::fs::copy(&database, &lone_copy).unwrap();
    for _ in 0..2 {
        assert!(
            restore(&lone_copy)
                .2
                .contains("its latest changes are in a `-wal` file")
        );
    }
    assert_eq!(restore(&database).0, 0);
    assert_eq!(
        Server::start(new.path(), NANO).get("/api/hills/nano"),
        before
    );
}

#[tokio::test]
async fn a_backup_that_is_killed_is_whole_or_absent() {
    let app = App::new(NANO).await;
    app.enter("nano", ANN).await;
    let ballast = "CREATE TABLE ballast AS SELECT randomblob(1000000) FROM json_each('[1,2,3,4,5,6]'), json_each('[1,2,3,4,5]')";
    execute(&app.data.path().join("corehill.sqlite"), ballast).await;
    let backups = tempfile::tempdir().unwrap();
    let backup = backups.path().join("backup.sqlite");
    let mut command = Command::new(COREHILL);
    let mut child = command
        .args(["admin", "backup"])
        .arg(&backup)
        .arg("--data")
        .arg(app.data.path())
        .spawn()
        .unwrap();
    while std::fs::read_dir(backups.path()).unwrap().next().is_none() {
        assert!(
            child
                .try_wait()
                .unwrap()
                .is_none_or(|status| status.success())
        );
    }
    child.kill().unwrap();
    child.wait().unwrap();
    if !backup.exists() {
        output(&format!(
            "admin backup {} --data {}",
            backup.display(),
            app.data.path().display()
        ));
    }
    output(&format!(
        "admin restore {} --data {}/data",
        backup.display(),
        backups.path().display()
    ));
    assert_eq!(
        Server::start(backups.path(), NANO).get("/api/hills/nano")["members"],
        1
    );
}

#[test]
fn of_two_imports_at_once_one_waits() {
    for is_served in [false, true] {
        let folder = tempfile::tempdir().unwrap();
        let _server = is_served.then(|| Server::start(folder.path(), NANO));
        let import = format!(
            "import nano warriors/nano --data {}/data",
            folder.path().display()
        );
        let mut said = std::thread::scope(|scope| {
            [
                scope.spawn(|| output(&import)),
                scope.spawn(|| output(&import)),
            ]
            .map(|run| run.join().unwrap())
        });
        said.sort();
        assert!(
            said[0].starts_with(&format!(
                "0 entered, {} imported before",
                files("warriors/nano").len()
            )),
            "{said:?}"
        );
    }
}

#[cfg(unix)]
#[tokio::test]
async fn only_its_owner_may_read_the_data() {
    use std::os::unix::fs::PermissionsExt;
    let set_mode = |path: &Path, mode| {
        std::fs::set_permissions(path, std::fs::Permissions::from_mode(mode)).unwrap()
    };
    for has_database in [false, true] {
        let data = tempfile::tempdir().unwrap();
        set_mode(data.path(), 0o755);
        if has_database {
            std::fs::copy(
                "tests/data/stored/format-2/corehill.sqlite",
                data.path().join("corehill.sqlite"),
            )
            .unwrap();
            set_mode(&data.path().join("corehill.sqlite"), 0o644);
        }
        let app = App::open(data, NANO).await;
        app.enter("nano", ANN).await;
        output(&format!(
            "admin backup {0}/backup --data {0}",
            app.data.path().display()
        ));
        for file in std::fs::read_dir(app.data.path())
            .unwrap()
            .map(Result::unwrap)
        {
            assert_eq!(
                file.metadata().unwrap().permissions().mode() & 0o077,
                0,
                "{file:?}"
            );
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_program_is_loaded_at_a_random_address() {
    const POSITION_INDEPENDENT: u16 = 3;
    let program = std::fs::read(COREHILL).unwrap();
    assert_eq!(
        u16::from_ne_bytes([program[16], program[17]]),
        POSITION_INDEPENDENT
    );
}

#[tokio::test]
async fn an_upgrade_cuts_out_stored_passwords_and_waits_for_the_old_server_to_stop() {
    let data = tempfile::tempdir().unwrap();
    let database = data.path().join("corehill.sqlite");
    std::fs::copy("tests/data/stored/format-2/corehill.sqlite", &database).unwrap();
    let leak = "UPDATE warriors SET source = source || char(10) || ';passwd hunter2';
                UPDATE warriors SET strategy = 'Password cracker ;passwd hunter2';
                UPDATE warriors SET name = 'Imp ;passwd hunter2' WHERE number = 1;
                INSERT INTO authors (key, name, verifier) SELECT 'ren', 'Ren\u{fffd}', verifier FROM authors WHERE name = 'Ann';
                UPDATE challenges SET sender = '192.0.2.1' WHERE state = 'queued'";
    execute(&database, leak).await;

    let old_server = std::fs::File::create(data.path().join("corehill.lock")).unwrap();
    old_server.lock().unwrap();
    let admin = |chore: &str| {
        corehill(
            &format!("admin {chore} --data {}", data.path().display()),
            "",
        )
    };
    assert!(
        admin("pause duels")
            .2
            .contains("an older corehill is using")
    );
    let elsewhere = tempfile::tempdir().unwrap();
    assert_eq!(
        admin(&format!("backup {}/backup", elsewhere.path().display())).0,
        0
    );
    old_server.unlock().unwrap();

    let service = Service::open(data.path(), &Config::parse(NANO).unwrap())
        .await
        .unwrap();
    service.close().await;
    drop(service);
    let app = App::open(data, NANO).await;
    assert!(!app.has_stored("hunter2"));
    assert!(app.has_stored("Password cracker"));
    assert!(!app.has_stored("192.0.2.1"));
    app.submit("nano", ";author Ren\u{fffd}\n;password sample\njmp 0")
        .await
        .says(202, "");
}

#[tokio::test]
async fn a_start_without_its_config_leaves_the_letters_waiting() {
    let folder = tempfile::tempdir().unwrap();
    let data = tempfile::tempdir_in(folder.path()).unwrap();
    let app = App::open(data, crate::mail::CONFIG).await;
    app.mail(crate::mail::message("ann@example.org", "", ";help"))
        .await;
    let data = app.stop().await;
    let server = Server::start_with(
        folder.path(),
        "[hills.nano]",
        &format!("--data {}", data.path().display()),
    );
    server.verdict(&server.submit("nano", "jmp 0"));
    drop(server);
    assert!(
        std::fs::read_to_string(folder.path().join("log"))
            .unwrap()
            .contains("letters wait")
    );
    assert_eq!(App::open(data, NANO).await.sent().await.len(), 1);
}
