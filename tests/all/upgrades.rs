//! Data that an earlier release has written.

use std::fs::File;
use std::path::Path;

use serde_json::{Map, Value};
use tempfile::TempDir;

use crate::app::App;
use crate::authors::NANO;
use crate::database::{STORED, execute_sql, stored_data, stored_text};
use crate::process::{admin_arguments, failure, output};
use crate::support::assert_contains;

fn released_formats() -> Vec<String> {
    std::fs::read_dir(STORED)
        .unwrap()
        .map(|folder| folder.unwrap().file_name().into_string().unwrap())
        .collect()
}

async fn open_released(format: &str) -> App {
    App::open(stored_data(format), &stored_text(format, "corehill.toml")).await
}

/// Like `assert_eq!`, except that an object may have gained fields.
/// `place` says where in the JSON the two are.
fn assert_includes(new: &Value, old: &Value, place: &str) {
    match (new, old) {
        (_, Value::Object(old_fields)) => {
            for (name, old_field) in old_fields {
                assert_includes(&new[name], old_field, &format!("{place}.{name}"));
            }
        }
        (Value::Array(new_items), Value::Array(old_items)) => {
            assert_eq!(new_items.len(), old_items.len(), "the length of {place}");
            for (index, old_item) in old_items.iter().enumerate() {
                assert_includes(&new_items[index], old_item, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(new, old, "{place}"),
    }
}

#[tokio::test]
async fn the_data_of_every_release_gives_the_answers_that_it_gave_then() {
    for format in released_formats() {
        let old_answers: Map<String, Value> =
            serde_json::from_str(&stored_text(&format, "answers.json")).unwrap();

        let app = open_released(&format).await;

        let ann = app.session("Ann", "sample").await;
        for (path, old_answer) in old_answers {
            let answer = app.get_as(Some(&ann), &path).await.json();
            assert_includes(&answer, &old_answer, &format!("{format} {path} "));
        }
    }
}

#[tokio::test]
async fn the_results_of_every_release_come_out_the_same_again() {
    for format in released_formats() {
        let app = open_released(&format).await;

        let report = output(&admin_arguments("verify duels", app.data.path()));

        assert_contains(&report, "the same");
    }
}

#[tokio::test]
async fn a_challenge_that_waits_in_the_data_of_any_release_is_answered() {
    for format in released_formats() {
        let app = open_released(&format).await;

        output(&admin_arguments("resume duels", app.data.path()));

        let sent = app.sent().await;
        let is_answered = sent.iter().any(|mail| mail.text.contains("Waiting"));
        assert!(is_answered, "{format}: {sent:?}");
    }
}

/// Upgrades a database of format 2 that `sql` has changed first.
async fn upgrade_after(sql: &'static str) -> App {
    let data = stored_data("format-2");
    execute_sql(data.path(), sql).await;
    App::open(data, NANO).await.restart(NANO).await
}

#[tokio::test]
async fn an_upgrade_cuts_out_stored_passwords() {
    let leak_passwords = "
        UPDATE warriors SET source = source || char(10) || ';passwd hunter2';
        UPDATE warriors SET strategy = 'Password cracker ;passwd hunter2';
        UPDATE warriors SET name = 'Imp ;passwd hunter2' WHERE number = 1";

    let app = upgrade_after(leak_passwords).await;

    assert!(!app.has_stored("hunter2"));
    assert!(app.has_stored("Password cracker"));
}

#[tokio::test]
async fn an_upgrade_forgets_the_addresses_of_senders() {
    let store_an_address = "UPDATE challenges SET sender = '192.0.2.1' WHERE state = 'queued'";

    let app = upgrade_after(store_an_address).await;

    assert!(!app.has_stored("192.0.2.1"));
}

#[tokio::test]
async fn an_author_whose_name_was_stored_garbled_can_still_submit() {
    let add_garbled_author = "
        INSERT INTO authors (key, name, verifier)
        SELECT 'ren', 'Ren\u{fffd}', verifier FROM authors WHERE name = 'Ann'";
    let app = upgrade_after(add_garbled_author).await;

    let accepted = app
        .submit("nano", ";author Ren\u{fffd}\n;password sample\njmp 0")
        .await;

    accepted.says(202, "\"author\":\"Ren\u{fffd}\"");
}

/// Holds the data folder as a running server does, until the file is unlocked.
fn lock_as_a_server(data: &TempDir) -> File {
    let lock = File::create(data.path().join("corehill.lock")).unwrap();
    lock.lock().unwrap();
    lock
}

fn pause_arguments(data: &Path) -> String {
    admin_arguments("pause duels", data)
}

#[test]
fn an_upgrade_waits_for_the_old_server_to_stop() {
    let data = stored_data("format-2");
    let old_server = lock_as_a_server(&data);

    let error = failure(&pause_arguments(data.path()));
    assert_contains(&error, "an older corehill is using");

    old_server.unlock().unwrap();
    output(&pause_arguments(data.path()));
}

#[test]
fn a_backup_works_while_the_old_server_runs() {
    let data = stored_data("format-2");
    let _old_server = lock_as_a_server(&data);
    let elsewhere = tempfile::tempdir().unwrap();
    let chore = format!("backup {}/backup", elsewhere.path().display());

    let report = output(&admin_arguments(&chore, data.path()));

    assert_contains(&report, "wrote");
}
