//! `admin` and `submit`, beside a server that runs.

use std::path::PathBuf;

use tempfile::TempDir;

use crate::app::{member_names, text};
use crate::authors::{ANN, NANO};
use crate::database::execute_sql;
use crate::process::{
    Server, admin_arguments, corehill, failure_with_input, output, output_with_input,
};
use crate::support::assert_contains;

const TEST_BY_BOB: &str = ";redcode-nano test\n;author Bob\njmp 0";

/// A server with a nano hill, and the commands that act on it.
struct Site {
    server: Server,
    folder: TempDir,
}

impl Site {
    fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self {
            server: Server::start(folder.path(), NANO),
            folder,
        }
    }

    fn data(&self) -> PathBuf {
        self.folder.path().join("data")
    }

    #[track_caller]
    fn admin(&self, chore: &str) -> String {
        output(&admin_arguments(chore, &self.data()))
    }

    fn submit_arguments(&self) -> String {
        format!("submit - --hill nano --server {}", self.server.url)
    }

    /// What `corehill submit` prints for a source that the server must accept.
    #[track_caller]
    fn submit(&self, source: &str) -> String {
        output_with_input(&self.submit_arguments(), source)
    }

    /// What `corehill submit` prints for a source that the server must refuse.
    #[track_caller]
    fn refusal_of(&self, source: &str) -> String {
        failure_with_input(&self.submit_arguments(), source)
    }
}

#[test]
fn submit_prints_the_verdict() {
    let site = Site::start();

    let verdict = site.submit(ANN);

    assert_contains(&verdict, "Gem enters at rank 1 of 1");
}

#[test]
fn submit_prints_why_a_warrior_does_not_assemble() {
    let site = Site::start();

    let refusal = site.refusal_of("jmp nowhere");

    assert_contains(&refusal, "`nowhere` is not defined");
}

#[test]
fn a_claimed_name_is_refused_while_it_is_banned() {
    let site = Site::start();
    site.submit(ANN);

    site.admin("ban annlee");
    assert_contains(&site.refusal_of(ANN), "has banned Ann Lee");

    site.admin("unban annlee");
    assert_contains(&site.submit(ANN), "Gem enters");
}

#[test]
fn a_name_that_nobody_has_claimed_is_refused_while_it_is_banned() {
    let site = Site::start();

    site.admin("ban Bob");
    assert_contains(&site.refusal_of(";author Bob\njmp 0"), "has banned Bob");

    site.admin("unban Bob");
    assert_contains(&site.submit(TEST_BY_BOB), "Only a test");
}

#[test]
fn a_reset_replaces_the_password() {
    let site = Site::start();
    site.submit(ANN);

    output_with_input(&admin_arguments("reset annlee", &site.data()), "fresh\n");

    assert_contains(&site.refusal_of(ANN), "not the password");
    let with_new_password = ANN.replace("ann's secret", "fresh");
    assert_contains(&site.submit(&with_new_password), "Gem enters");
}

#[test]
fn a_challenge_waits_while_its_hill_is_paused() {
    let site = Site::start();

    site.admin("pause nano");
    let id = site.server.submit("nano", "jmp 0");
    let waiting = site.server.get(&format!("/api/challenges/{id}?wait=1"));
    assert_eq!(waiting["state"], "queued");
    assert_eq!(waiting["paused"], true);

    site.admin("resume nano");
    assert_eq!(site.server.verdict(&id)["state"], "done");
}

/// Gem enters and Bob sends a test. Then the keeper removes Gem, while Next waits for its turn.
fn site_after_a_removal() -> Site {
    let site = Site::start();
    let gem = site.server.enter("nano", ANN);
    site.server.enter("nano", TEST_BY_BOB);
    site.admin("pause nano");
    let next = site.server.submit("nano", ";name Next\njmp 0");
    site.admin(&format!("remove {}", text(&gem["warrior"])));
    site.admin("resume nano");
    site.server.verdict(&next);
    site
}

#[test]
fn a_removed_warrior_leaves_its_hill() {
    let site = site_after_a_removal();

    let hill = site.server.get("/api/hills/nano");

    assert_eq!(member_names(&hill), ["Next"]);
}

#[test]
fn verify_fights_every_stored_result_again() {
    let site = site_after_a_removal();

    let report = site.admin("verify nano");

    assert_eq!(report, "all 4 results came out the same\n");
}

#[tokio::test]
async fn verify_fails_if_a_stored_result_is_wrong() {
    let site = site_after_a_removal();
    execute_sql(&site.data(), "UPDATE cells SET wins = 1 WHERE newer = 1").await;

    let (status, _, stderr) = corehill(&admin_arguments("verify nano", &site.data()), "");

    assert_eq!(status, 1, "{stderr}");
    assert_contains(&stderr, "1 of 4 results differ");
}
