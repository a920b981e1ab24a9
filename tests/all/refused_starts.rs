//! A server does not start if that would harm its data. A slip in the config must not empty a hill.

use std::path::Path;

use corehill::config::Config;
use corehill::service::Service;
use tempfile::TempDir;

use crate::app::{App, start_error};
use crate::authors::NANO;
use crate::database::execute_sql;
use crate::process::{Server, admin_arguments, corehill, failure};
use crate::support::assert_contains;

fn config(text: &str) -> Config {
    Config::parse(text).unwrap()
}

async fn assert_starts(data: &Path, config: &Config) {
    Service::open(data, config).await.unwrap();
}

#[tokio::test]
async fn a_second_server_on_the_same_data_is_refused() {
    let first = App::new(NANO).await;

    let error = start_error(first.data.path(), &config(NANO)).await;

    assert_contains(&error, "another corehill is using");
}

#[tokio::test]
async fn the_data_of_a_newer_release_is_refused() {
    let data = App::new(NANO).await.stop().await;
    let add_unknown_migration = "
        INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time)
        VALUES (9999, '', 1, x'', 0)";
    execute_sql(data.path(), add_unknown_migration).await;

    let error = start_error(data.path(), &config(NANO)).await;

    assert_contains(&error, "written by a newer corehill");
}

#[tokio::test]
async fn the_terms_of_a_fight_may_change_until_a_hill_has_warriors() {
    let data = App::new("[hills.diversity]\nrounds = 10")
        .await
        .stop()
        .await;

    assert_starts(data.path(), &config("[hills.diversity]\nstarters = true")).await;
}

/// A diversity hill of the usual 250 rounds, whose starters wait in the queue.
async fn data_with_starters() -> TempDir {
    App::new("[hills.diversity]\nstarters = true")
        .await
        .stop()
        .await
}

#[tokio::test]
async fn the_slots_and_the_rule_may_change_on_a_hill_with_warriors() {
    let data = data_with_starters().await;

    assert_starts(
        data.path(),
        &config("[hills.diversity]\nslots = 5\nrule = 'score'"),
    )
    .await;
}

#[tokio::test]
async fn results_under_different_terms_are_never_mixed() {
    let data = data_with_starters().await;

    let error = start_error(data.path(), &config("[hills.diversity]\nrounds = 100")).await;

    assert_contains(&error, "rounds was 250 and is now 100");
}

/// The data of an unlimited hill, `nano`.
async fn data_with_six_members() -> TempDir {
    let app = App::new("[hills.nano]\nunlimited = true\nrounds = 2").await;
    for _ in 0..6 {
        app.enter("nano", "jmp 0").await;
    }
    app.stop().await
}

/// Adds a hill, `tiny`, and gives `nano` a limit such as `slots = 4`.
fn config_with_limit(limit: &str) -> Config {
    config(&format!("[hills.tiny]\n[hills.nano]\nrounds = 2\n{limit}"))
}

#[tokio::test]
async fn too_few_slots_are_refused_even_if_another_hill_may_push_off() {
    let data = data_with_six_members().await;
    let mut config = config_with_limit("slots = 4");
    config.may_push_off = vec!["tiny".to_owned()];

    let error = start_error(data.path(), &config).await;

    assert_contains(&error, "would push off 2 of its 6 members");
    assert_contains(&error, "--allow-push-off nano");
}

#[tokio::test]
async fn an_age_limit_that_would_retire_members_is_refused() {
    let data = data_with_six_members().await;

    let error = start_error(data.path(), &config_with_limit("max_age = 3")).await;

    assert_contains(&error, "would retire 3 of its 6");
}

#[tokio::test]
async fn a_refused_start_stores_nothing_of_its_config() {
    let data = data_with_six_members().await;

    start_error(data.path(), &config_with_limit("slots = 4")).await;

    let error = failure(&admin_arguments("pause tiny", data.path()));
    assert_contains(&error, "there is no hill `tiny`");
}

#[tokio::test]
async fn as_many_slots_as_members_are_enough() {
    let data = data_with_six_members().await;

    assert_starts(data.path(), &config_with_limit("slots = 6")).await;
}

#[tokio::test]
async fn the_keeper_has_to_allow_a_push_off_only_once() {
    let data = data_with_six_members().await;
    let folder = tempfile::tempdir().unwrap();
    let options = format!("--allow-push-off nano --data {}", data.path().display());

    let server = Server::start_with(
        folder.path(),
        "[hills.nano]\nrounds = 2\nslots = 4",
        &options,
    );
    drop(server);

    assert_starts(data.path(), &config_with_limit("slots = 4")).await;
}

#[tokio::test]
async fn the_challengers_that_wait_need_slots_too() {
    let app = App::new("[hills.nano]\nunlimited = true").await;
    app.enter("nano", "jmp 0").await;
    app.submit("nano", "jmp 0").await;
    let data = app.stop().await;

    let error = start_error(data.path(), &config("[hills.nano]\nslots = 1")).await;

    assert_contains(&error, "too few for its 1 members and the 1 challengers");
}

#[test]
fn an_unlimited_hill_is_not_served_without_its_config() {
    const BUILT_IN_SLOTS: usize = 50;
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), "[hills.nano]\nunlimited = true");
    for _ in 0..BUILT_IN_SLOTS + 1 {
        server.enter("nano", "dat 0");
    }
    drop(server);
    let data = folder.path().join("data");

    let serve = format!("serve --listen 127.0.0.1:0 --data {}", data.display());
    let (status, _, stderr) = corehill(&serve, "");

    assert_eq!(status, 1, "{stderr}");
    assert_contains(&stderr, "Is --config missing?");
}
