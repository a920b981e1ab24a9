//! What goes wrong around a server, short of a crash: a panic, or a config that has lost something.

use std::sync::Arc;

use corehill_core::hill::{LocalRunner, OnRecord, Pairing, PairingRunner, Record, Terms, Urgency};
use corehill_core::mars::FightError;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::app::{App, text};
use crate::authors::NANO;
use crate::mail;
use crate::process::{Server, admin_arguments, failure, output, server_log};
use crate::support::assert_contains;

/// Panics on a challenger of three instructions.
struct FragileRunner;

impl PairingRunner for FragileRunner {
    fn play(
        &self,
        terms: &Terms,
        pairings: &[Pairing],
        urgency: Urgency,
        on_record: OnRecord,
    ) -> Result<Vec<Record>, FightError> {
        // The panic comes from within the thread pool, as that of a real fight would.
        let ((), records) = rayon::join(
            || assert_ne!(pairings[0].challenger.len(), 3),
            || LocalRunner.play(terms, pairings, urgency, on_record),
        );
        records
    }
}

#[tokio::test]
async fn a_panic_fails_one_challenge_only() {
    let data = tempfile::tempdir().unwrap();
    let app = App::fighting_with(data, NANO, Arc::new(FragileRunner)).await;

    let failed = app.enter("nano", "nop 0\nnop 0\njmp 0").await;
    let next = app.enter("nano", ";name Next\njmp 0").await;

    assert_eq!(failed["state"], "failed");
    let page = format!("/challenges/{}", text(&failed["id"]));
    app.get(&page).await.says(200, "could not finish");
    assert_eq!(next["state"], "done");
    assert_eq!(app.names("nano").await, ["Next"]);
}

#[tokio::test]
async fn a_start_without_the_mail_config_leaves_the_letters_waiting() {
    let app = App::new(mail::CONFIG).await;
    app.mail(mail::message("ann@example.org", "", ";help"))
        .await;
    let data = app.stop().await;
    let folder = tempfile::tempdir().unwrap();

    let data_option = format!("--data {}", data.path().display());
    let server = Server::start_with(folder.path(), "[hills.nano]", &data_option);
    server.enter("nano", "jmp 0");
    drop(server);

    assert_contains(&server_log(folder.path()), "letters wait");
    let reopened = App::open(data, NANO).await;
    assert_eq!(reopened.sent().await.len(), 1);
}

/// A server whose config has dropped the hill `nano`, and has `small` in its place.
/// The queue has room for one challenge, and one still waits for `nano`.
struct DroppedHill {
    server: Server,
    folder: TempDir,
    /// A challenge that was judged on `nano`.
    old_challenge: Value,
}

impl DroppedHill {
    fn new() -> Self {
        let limits = "[limits]\nqueued_per_sender = 1\nqueued = 1\n";
        let folder = tempfile::tempdir().unwrap();
        let old_server = Server::start(folder.path(), &format!("{limits}[hills.nano]"));
        // The 79 lies outside the core of the hill that comes next.
        let old_challenge = old_server.enter("nano", ";name Relic\n;show source\njmp 0, 79");
        output(&admin_arguments("pause nano", &folder.path().join("data")));
        old_server.submit("nano", "jmp 0");
        drop(old_server);

        let config = format!("{limits}[hills.small]\npreset = 'nano'\ncore_size = 40");
        Self {
            server: Server::start(folder.path(), &config),
            folder,
            old_challenge,
        }
    }
}

#[test]
fn a_challenge_that_waits_for_a_dropped_hill_takes_no_room_in_the_queue() {
    let dropped = DroppedHill::new();

    let challenge = dropped.server.enter("nano", "jmp 0");

    assert_eq!(challenge["hill"], "small");
}

#[test]
fn the_challenges_and_warriors_of_a_dropped_hill_can_still_be_read() {
    let dropped = DroppedHill::new();
    let old = &dropped.old_challenge;

    let challenge = dropped.server.verdict(text(&old["id"]));
    let warrior_page = dropped
        .server
        .page(&format!("/warriors/{}", text(&old["warrior"])));

    assert_eq!(challenge["pmars"], json!([]));
    assert_contains(&warrior_page, "Relic");
}

#[test]
fn an_import_to_a_dropped_hill_is_refused() {
    let dropped = DroppedHill::new();
    let data = dropped.folder.path().join("data");

    let error = failure(&format!(
        "import nano warriors/nano --data {}",
        data.display()
    ));

    assert_contains(&error, "config does not have this hill");
}
