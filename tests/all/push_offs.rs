//! No one sender can empty a hill of other people's warriors.

use axum::http::Request;
use serde_json::Value;

use crate::app::{App, text};
use crate::database::execute_sql;
use crate::mail::message;
use crate::support::assert_starts_with;

const SLOTS: usize = 8;
const HILL: &str = "[mail]\nsecret = 'mail-secret'\n[hills.nano]\nslots = 8\n";
const WEAK: &str = ";name Weak\n;author Ann\n;password a\ndat 0";
const STRONG: &str = ";name Strong\njmp 0";

const ANNS_ADDRESS: &str = "192.0.2.1";
const EVES_ADDRESS: &str = "192.0.2.66";
const ANOTHER_ADDRESS: &str = "192.0.2.67";

/// Submits through a proxy on loopback, and gives the challenge once it is judged.
async fn enter_from(app: &App, address: &str, source: &str) -> Value {
    let request = Request::post("/api/hills/nano/challenges").header("x-forwarded-for", address);
    let accepted = app.send(request, source.to_owned()).await;
    app.judge_accepted(&accepted).await
}

async fn enter_once_for_each_slot(app: &App, address: &str, source: &str) {
    for _ in 0..SLOTS {
        enter_from(app, address, source).await;
    }
}

/// Every slot holds one of Ann's weak warriors.
async fn full_hill(config: &str) -> App {
    let app = App::new(config).await;
    enter_once_for_each_slot(&app, ANNS_ADDRESS, WEAK).await;
    app
}

/// Eve has pushed off two of Ann's warriors, under two names. That is her quarter of the slots.
async fn hill_where_eve_has_had_her_share() -> App {
    let app = full_hill(HILL).await;
    for author in ["Eve", "Mallory"] {
        let source = format!(";author {author}\n{STRONG}");
        let challenge = enter_from(&app, EVES_ADDRESS, &source).await;
        assert_eq!(challenge["test"], false);
    }
    app
}

async fn members_named(app: &App, name: &str) -> usize {
    let names = app.names("nano").await;
    names.iter().filter(|member| *member == name).count()
}

#[tokio::test]
async fn a_warrior_beyond_the_senders_share_is_answered_as_a_test_even_after_a_restart() {
    let app = hill_where_eve_has_had_her_share().await.restart(HILL).await;
    let before = app.get("/api/hills/nano").await.json();

    let held = enter_from(&app, EVES_ADDRESS, STRONG).await;

    assert_eq!(held["test"], true);
    assert_starts_with(
        text(&held["summary"]),
        "One sender may push off 2 of other people's warriors",
    );
    let page = format!("/challenges/{}", text(&held["id"]));
    app.get(&page).await.says(200, "answered as a test");
    assert_eq!(app.get("/api/hills/nano").await.json(), before);
}

#[tokio::test]
async fn a_used_up_share_holds_back_neither_a_harmless_warrior_nor_another_sender() {
    let app = hill_where_eve_has_had_her_share().await;

    let harmless = enter_from(&app, EVES_ADDRESS, "dat 0").await;
    let of_another_sender = enter_from(&app, ANOTHER_ADDRESS, STRONG).await;

    assert_eq!(harmless["test"], false);
    assert_eq!(of_another_sender["test"], false);
    assert_eq!(members_named(&app, "Weak").await, SLOTS - 3);
}

#[tokio::test]
async fn a_share_is_whole_again_after_a_day() {
    let app = hill_where_eve_has_had_her_share().await;
    let let_a_day_pass = "UPDATE recent_entries SET judged_at = judged_at - 86401";
    execute_sql(app.data.path(), let_a_day_pass).await;

    let challenge = enter_from(&app, EVES_ADDRESS, STRONG).await;

    assert_eq!(challenge["test"], false);
    assert_eq!(members_named(&app, "Weak").await, SLOTS - 3);
}

#[tokio::test]
async fn shares_are_counted_without_storing_an_address() {
    let app = hill_where_eve_has_had_her_share().await;

    enter_from(&app, EVES_ADDRESS, STRONG).await;

    assert!(!app.has_stored("192.0.2"));
}

#[tokio::test]
async fn pushing_off_warriors_from_the_same_address_costs_nothing() {
    let app = full_hill(HILL).await;

    enter_once_for_each_slot(&app, ANNS_ADDRESS, STRONG).await;

    assert_eq!(members_named(&app, "Strong").await, SLOTS);
}

#[tokio::test]
async fn pushing_off_warriors_of_the_same_author_costs_nothing() {
    let app = full_hill(HILL).await;
    let by_ann = format!(";author Ann\n;password a\n{STRONG}");

    enter_once_for_each_slot(&app, ANOTHER_ADDRESS, &by_ann).await;

    assert_eq!(members_named(&app, "Strong").await, SLOTS);
}

#[tokio::test]
async fn pushing_off_starters_costs_nothing() {
    let app = App::new("[hills.nano]\nslots = 4\nmax_age = 4\nstarters = true").await;
    app.judge().await;
    let mayfly = include_str!("../../warriors/nano/evolved-mayfly.red");

    for _ in 0..6 {
        let challenge = app.enter("nano", mayfly).await;
        assert_eq!(challenge["test"], false);
    }

    let mayflies = members_named(&app, "Mayfly").await;
    assert!(mayflies > 1, "{mayflies} entered");
}

#[tokio::test]
async fn ageing_other_warriors_off_counts_as_pushing_them_off() {
    let app = full_hill(&format!("{HILL}max_age = 8")).await;
    let kills_its_forerunner = format!(";author Eve\n;password e\n;kill Strong\n{STRONG}");

    enter_once_for_each_slot(&app, EVES_ADDRESS, &kills_its_forerunner).await;

    assert_eq!(members_named(&app, "Weak").await, SLOTS - 2);
}

#[tokio::test]
async fn the_keeper_sets_the_share() {
    for (percent, entered) in [(50, 4), (100, 8)] {
        let app = full_hill(&format!("[limits]\npush_off_percent = {percent}\n{HILL}")).await;

        enter_once_for_each_slot(&app, EVES_ADDRESS, STRONG).await;

        assert_eq!(members_named(&app, "Strong").await, entered, "{percent}%");
    }
}

fn strong_by_mail() -> String {
    format!(";redcode-nano\n{STRONG}")
}

async fn mail_from_five_addresses(app: &App) {
    for number in 0..5 {
        let address = format!("{number}@example.org");
        app.mail(message(&address, "", &strong_by_mail())).await;
    }
}

#[tokio::test]
async fn all_unconfirmed_mail_addresses_have_one_share() {
    let app = full_hill(HILL).await;

    mail_from_five_addresses(&app).await;

    let answers = app.sent().await;
    let held = answers
        .iter()
        .filter(|answer| answer.text.contains("answered as a test"));
    assert_eq!(held.count(), 3, "{answers:?}");
    assert_eq!(members_named(&app, "Strong").await, 2);
}

#[tokio::test]
async fn a_confirmed_mail_address_has_a_share_of_its_own() {
    let app = full_hill(HILL).await;
    mail_from_five_addresses(&app).await;
    app.sent().await;
    let held = app.answer(&strong_by_mail()).await;
    held.says("Confirm yours by the link");

    let confirm = Request::post(format!("{}/start", held.notices()));
    app.send(confirm, ()).await;
    app.answer(&strong_by_mail()).await;

    assert_eq!(members_named(&app, "Strong").await, 3);
}
