//! What goes wrong in ten years, short of a crash.

use std::sync::Arc;

use corehill::config::Config;
use corehill::service::Service;
use corehill_core::hill::{Fighter, LocalFighter, OnRecord, Pairing, Record, Terms, Urgency};
use corehill_core::mars::FightError;

use crate::app::{App, text};
use crate::authors::{ANN, NANO};
use crate::process::{Server, corehill, output};

/// Panics on a warrior of three instructions.
struct Fragile;

impl Fighter for Fragile {
    fn play(
        &self,
        terms: &Terms,
        pairings: &[Pairing],
        urgency: Urgency,
        on_record: OnRecord,
    ) -> Result<Vec<Record>, FightError> {
        rayon::join(
            || assert_ne!(pairings[0].challenger.len(), 3),
            || LocalFighter.play(terms, pairings, urgency, on_record),
        )
        .1
    }
}

#[tokio::test]
async fn a_panic_fails_one_challenge_only() {
    let app = App::fighting_with(tempfile::tempdir().unwrap(), NANO, Arc::new(Fragile)).await;
    let failed = app.enter("nano", "nop 0\nnop 0\njmp 0").await;
    assert_eq!(
        (&failed["state"], &app.enter("nano", "jmp 0").await["state"]),
        (&"failed".into(), &"done".into())
    );
    assert_eq!(app.names("nano").await.len(), 1);
    app.get(&format!("/challenges/{}", text(&failed["id"])))
        .await
        .says(200, "could not finish");
}

#[cfg(unix)]
#[test]
fn sigterm_lets_a_request_under_way_finish() {
    use std::io::{Read, Write};
    let folder = tempfile::tempdir().unwrap();
    let mut server = Server::start(folder.path(), NANO);
    let connect = || std::net::TcpStream::connect(server.url.trim_start_matches("http://"));
    let (mut stream, mut answer) = (connect().unwrap(), [0; 25]);
    stream
        .write_all(
            b"POST /api/hills/nano/challenges HTTP/1.1\r\nHost: x\r\nExpect: 100-continue\r\nContent-Length: 5\r\n\r\n",
        )
        .unwrap();
    stream.read_exact(&mut answer).unwrap();
    rustix::process::kill_process(
        rustix::process::Pid::from_child(&server.child),
        rustix::process::Signal::TERM,
    )
    .unwrap();
    while connect().is_ok() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    stream.write_all(b"jmp 0").unwrap();
    stream.read_exact(&mut answer).unwrap();
    assert!(answer.starts_with(b"HTTP/1.1 202") && server.child.wait().unwrap().success());
    let server = Server::start(folder.path(), NANO);
    assert_eq!(
        server.verdict(&server.submit("nano", "jmp 0"))["verdict"]["out_of"],
        2
    );
}

#[tokio::test]
async fn a_second_server_and_an_older_build_refuse_to_start() {
    let (data, config) = (tempfile::tempdir().unwrap(), Config::parse(NANO).unwrap());
    let refusal = async || {
        format!(
            "{:#}",
            Service::open(data.path(), &config).await.err().unwrap()
        )
    };
    let first = Service::open(data.path(), &config).await.unwrap();
    assert!(refusal().await.contains("another corehill is using"));
    drop(first);
    let pool =
        sqlx::SqlitePool::connect(&format!("sqlite:{}/corehill.sqlite", data.path().display()))
            .await
            .unwrap();
    let future = "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time) VALUES (9999, '', 1, x'', 0)";
    sqlx::query(future).execute(&pool).await.unwrap();
    assert!(refusal().await.contains("written by a newer corehill"));
}

#[test]
fn a_backup_taken_while_serving_restores_whole() {
    let (old, new) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let server = Server::start(old.path(), NANO);
    server.verdict(&server.submit("nano", ANN));
    let (from, to) = (old.path().display(), new.path().display());
    let [backup, restore] = [
        format!("admin backup {from}/copy --data {from}/data"),
        format!("admin restore {from}/copy --data {to}/data"),
    ];
    output(&backup);
    assert!(
        corehill(&restore.replace("/copy", "/corehill.toml"), "")
            .2
            .contains("not a sound backup")
    );
    output(&restore);
    assert!(
        corehill(&backup, "").2.contains("exists")
            && corehill(&restore, "").2.contains("has a database already")
    );
    let restored = Server::start(new.path(), NANO);
    assert_eq!(
        restored.get("/api/hills/nano"),
        server.get("/api/hills/nano")
    );
    assert_eq!(
        restored.verdict(&restored.submit("nano", ANN))["verdict"]["out_of"],
        2
    );
}

/// `tests/data/stored` has a database from each released format. None is ever changed: a new format adds another.
#[tokio::test]
async fn the_data_of_every_release_opens_whole() {
    for folder in std::fs::read_dir("tests/data/stored")
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let data = tempfile::tempdir().unwrap();
        std::fs::copy(
            folder.join("corehill.sqlite"),
            data.path().join("corehill.sqlite"),
        )
        .unwrap();
        let read = |name| std::fs::read_to_string(folder.join(name)).unwrap();
        let app = App::open(data, &read("corehill.toml")).await;
        let ann = app.session("Ann", "sample").await;
        for (path, answer) in
            serde_json::from_str::<serde_json::Map<_, _>>(&read("answers.json")).unwrap()
        {
            assert!(
                includes(&app.get_as(Some(&ann), &path).await.json(), &answer),
                "{path}"
            );
        }
        assert!(
            output(&format!(
                "admin verify duels --data {}",
                app.data.path().display()
            ))
            .contains("the same")
        );
        output(&format!(
            "admin resume duels --data {}",
            app.data.path().display()
        ));
        assert!(
            app.sent()
                .await
                .iter()
                .any(|sent| sent.text.contains("Waiting"))
        );
    }
}

/// Later releases may add fields.
fn includes(new: &serde_json::Value, old: &serde_json::Value) -> bool {
    use serde_json::Value::{Array, Object};
    match (new, old) {
        (_, Object(old)) => old.iter().all(|(key, old)| includes(&new[key], old)),
        (Array(new), Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| includes(new, old))
        }
        _ => new == old,
    }
}
