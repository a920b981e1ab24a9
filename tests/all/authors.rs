//! Nobody can read, kill or pose as another author's warrior.

use axum::http::Method;
use serde_json::{Value, json};

use crate::app::{App, items, text};
use crate::process::{admin_arguments, output};
use crate::proof::{Proof, basic};
use crate::support::assert_contains;

pub const NANO: &str = "[limits]\nsubmissions_per_hour = 1000\n[hills.nano]\n";
/// A secret warrior, Gem, which claims the name Ann Lee. Only its source has the words `hidden-marker`.
pub const ANN: &str =
    ";name Gem\n;author Ann Lee\n;password ann's secret\njmp 0, 37 ; hidden-marker";

/// A nano hill whose one member is Ann's Gem.
pub async fn app_with_gem() -> App {
    let app = App::new(NANO).await;
    app.enter("nano", ANN).await;
    app
}

/// The id of Gem, while it leads the hill.
pub async fn gem_id(app: &App) -> String {
    let hill = app.get("/api/hills/nano").await.json();
    assert_eq!(hill["warriors"][0]["name"], "Gem");
    text(&hill["warriors"][0]["id"]).to_owned()
}

pub async fn ann_session(app: &App) -> Proof {
    app.session("Ann Lee", "ann's secret").await
}

/// Claims the name Eve, and gives a proof of each kind that she can have.
async fn proofs_of_eve(app: &App) -> [Proof; 3] {
    app.enter("nano", ";author Eve\n;password eve\njmp 0").await;
    let session = app.session("Eve", "eve").await;
    let token = app.new_api_token(&session).await;
    [session, token.proof, basic("Eve", "eve")]
}

#[tokio::test]
async fn a_claimed_name_needs_its_password_however_it_is_written() {
    let app = app_with_gem().await;
    let spellings = [
        "Ann Lee",
        "ANN  LEE",
        "annlee",
        "Ann\u{a0}Lee.",
        "\u{410}nn Lee",
        "Ann\u{200d} Lee",
        "Ａnn Lee",
        "Ann lee",
        // The server claims its own name, for the starters.
        "corehill",
        "corehiII",
    ];
    for name in spellings {
        let without_password = format!(";author {name}\njmp 0");
        app.submit("nano", &without_password)
            .await
            .says(403, "has been claimed");

        let with_wrong_password = format!(";author {name}\n;password guess\njmp 0");
        app.submit("nano", &with_wrong_password)
            .await
            .says(401, "not the password");

        let by_form = app
            .form(&[
                ("hill", b"nano"),
                ("source", b"jmp 0"),
                ("author", name.as_bytes()),
            ])
            .await;
        by_form.says(403, "has been claimed");
    }
}

#[tokio::test]
async fn a_name_is_shown_as_it_was_first_written() {
    let app = app_with_gem().await;

    let challenge = app
        .enter("nano", ";author annlee\n;password ann's secret\njmp 0")
        .await;

    assert_eq!(challenge["author"], "Ann Lee");
}

#[tokio::test]
async fn the_password_field_of_the_form_claims_the_name_in_the_source() {
    let app = App::new(NANO).await;

    let sent = app
        .form(&[
            ("hill", b"nano"),
            ("source", b";author Bob\njmp 0"),
            ("password", b"bob's secret"),
        ])
        .await;

    sent.redirects_to("/challenges/");
    app.sign_in("bob", "bob's secret")
        .await
        .redirects_to("/account");
    assert!(!app.has_stored("s secret"));
}

#[tokio::test]
async fn a_password_without_a_name_is_refused() {
    let app = App::new(NANO).await;

    let refusal = app.submit("nano", ";password x\njmp 0").await;

    refusal.says(422, "needs a name");
}

#[tokio::test]
async fn a_signed_in_author_submits_only_under_their_own_name() {
    let app = app_with_gem().await;
    app.enter("nano", ";author Bob\n;password b\njmp 0").await;
    let bob = app.session("bob", "b").await;

    let as_ann = app
        .submit_with_proof(&bob, "nano", ";author Ann Lee\njmp 0")
        .await;
    let unsigned = app.submit_with_proof(&bob, "nano", "jmp 0").await;

    as_ann.says(403, "You are Bob");
    assert_eq!(unsigned.json()["author"], "Bob");
}

/// Every route of the API, and every page that can mention a warrior, with `id` wherever a route takes one.
async fn paths_with_id(app: &App, id: &str) -> Vec<String> {
    let mut paths = vec![
        "/".to_owned(),
        "/queue".to_owned(),
        "/account".to_owned(),
        format!("/warriors/{id}"),
        format!("/challenges/{id}"),
        "/authors/Ann%20Lee".to_owned(),
        "/hills/nano".to_owned(),
        "/hills/nano/history".to_owned(),
        "/hills/nano/feed.atom".to_owned(),
    ];
    let document = app.get("/api/openapi.json").await.json();
    for route in document["paths"].as_object().unwrap().keys() {
        let path = route
            .replace("{id}", id)
            .replace("{key}", "nano")
            .replace("{name}", "Ann%20Lee")
            .replace("{table}", "standings");
        paths.push(format!("/api{path}"));
    }
    paths
}

#[tokio::test]
async fn no_route_shows_a_secret_source_to_a_stranger() {
    let app = App::new(NANO).await;
    let challenge = app.enter("nano", ANN).await;
    let proofs = proofs_of_eve(&app).await;
    let mut paths = paths_with_id(&app, text(&challenge["warrior"])).await;
    paths.extend(paths_with_id(&app, text(&challenge["id"])).await);

    for path in &paths {
        let anonymous = app.get(path).await;
        assert!(!anonymous.text.contains("hidden-marker"), "{path}");
        for eve in &proofs {
            let reply = app.get_as(Some(eve), path).await;
            assert!(!reply.text.contains("hidden-marker"), "{path} with {eve:?}");
        }
    }
}

/// Tries to publish and to retire Gem, by the API and by the pages.
async fn assert_changes_to_gem_are_refused(
    app: &App,
    proof: Option<&Proof>,
    status: u16,
    reason: &str,
) {
    let id = gem_id(app).await;
    let api = format!("/api/warriors/{id}");
    let page = format!("/warriors/{id}");

    app.send_json_as(proof, Method::PATCH, &api, json!({"is_public": true}))
        .await
        .says(status, reason);
    app.send_json_as(proof, Method::DELETE, &api, json!({}))
        .await
        .says(status, reason);
    app.post_form_as(proof, &format!("{page}/visibility"), "public=true")
        .await
        .says(status, reason);
    app.post_form_as(proof, &format!("{page}/retire"), "")
        .await
        .says(status, reason);

    app.judge().await;
    assert_eq!(gem_id(app).await, id);
    assert_eq!(app.get(&api).await.json()["is_public"], false);
}

#[tokio::test]
async fn an_anonymous_visitor_cannot_publish_or_retire_a_warrior() {
    let app = app_with_gem().await;

    assert_changes_to_gem_are_refused(&app, None, 401, "Sign in first").await;
}

#[tokio::test]
async fn another_author_cannot_publish_or_retire_a_warrior() {
    let app = app_with_gem().await;

    for eve in proofs_of_eve(&app).await {
        assert_changes_to_gem_are_refused(&app, Some(&eve), 403, "That warrior is not yours").await;
    }
}

#[tokio::test]
async fn an_author_reads_their_own_secret_source() {
    let app = app_with_gem().await;
    let ann = ann_session(&app).await;
    let page = format!("/warriors/{}", gem_id(&app).await);

    let reply = app.get_as(Some(&ann), &page).await;

    reply.says(200, "hidden-marker");
    assert_contains(reply.header("cache-control"), "private");
}

#[tokio::test]
async fn an_author_publishes_their_warrior() {
    let app = app_with_gem().await;
    let ann = ann_session(&app).await;
    let page = format!("/warriors/{}", gem_id(&app).await);

    let published = app
        .post_form_as(Some(&ann), &format!("{page}/visibility"), "public=true")
        .await;

    published.redirects_to(&page);
    app.get(&page).await.says(200, "hidden-marker");
}

#[tokio::test]
async fn an_author_retires_their_warrior() {
    let app = app_with_gem().await;
    let ann = ann_session(&app).await;
    let page = format!("/warriors/{}", gem_id(&app).await);

    let retired = app
        .post_form_as(Some(&ann), &format!("{page}/retire"), "")
        .await;
    app.judge().await;

    retired.redirects_to("/account");
    assert_eq!(app.names("nano").await, Vec::<String>::new());
    app.get(&page).await.says(200, "was retired by its author");
}

#[tokio::test]
async fn a_warrior_sent_without_a_password_does_not_go_to_whoever_claims_the_name() {
    let app = App::new(NANO).await;
    let unowned = app.enter("nano", ";name Gem\n;author Ann Lee\njmp 0").await;

    app.enter("nano", &format!(";kill Gem\n{ANN}")).await;

    assert_eq!(app.names("nano").await, ["Gem", "Gem"]);
    let ann = basic("Ann Lee", "ann's secret");
    let path = format!("/api/warriors/{}", text(&unowned["warrior"]));
    let warrior = app.get_as(Some(&ann), &path).await.json();
    assert_eq!(warrior["source"], Value::Null);
    let profile = app.get("/api/authors/annlee").await.json();
    assert_eq!(items(&profile["warriors"]).len(), 1);
}

#[tokio::test]
async fn a_stranger_cannot_kill_a_warrior() {
    let app = app_with_gem().await;

    app.enter(
        "nano",
        ";name ByEve\n;author Eve\n;password eve\n;kill Gem\njmp 0",
    )
    .await;
    app.enter("nano", ";name ByNobody\n;kill Gem\njmp 0").await;

    assert_eq!(app.names("nano").await, ["Gem", "ByEve", "ByNobody"]);
}

#[tokio::test]
async fn a_kill_that_matches_nothing_draws_a_warning() {
    let app = app_with_gem().await;

    let accepted = app.submit("nano", ";redcode test\n;kill Gem\njmp 0").await;

    accepted.says(202, "`;kill Gem` matches none of your warriors");
}

#[tokio::test]
async fn a_kill_matches_the_start_of_a_name_in_any_case() {
    let app = App::new(NANO).await;
    app.enter("nano", &ANN.replace("Gem", "Gem V1.0")).await;
    app.enter("nano", &ANN.replace("Gem", "Other")).await;

    let killer = app.enter("nano", &format!(";kill gem\n{ANN}")).await;

    assert_contains(
        text(&killer["summary"]),
        "Gem V1.0 goes, because it was killed",
    );
    assert_eq!(app.names("nano").await, ["Other", "Gem"]);
}

#[tokio::test]
async fn a_warrior_that_does_not_assemble_kills_nothing() {
    let app = app_with_gem().await;

    let refusal = app
        .submit("nano", &format!(";kill gem\n{ANN}\nnonsense 1"))
        .await;
    app.judge().await;

    refusal.says(422, "does not assemble");
    assert_eq!(app.names("nano").await, ["Gem"]);
}

#[tokio::test]
async fn lines_that_only_resemble_a_kill_of_a_warrior_kill_nothing() {
    let app = App::new(NANO).await;
    app.enter("nano", &ANN.replace("Gem", "Gem V1.0")).await;
    let near_misses = ";killed by Gem\n; kill Gem\n;kill\n;kill V1";
    let other = ANN.replace("Gem", "Other");

    app.enter("nano", &format!("{near_misses}\n{other}")).await;

    assert_eq!(app.names("nano").await, ["Gem V1.0", "Other"]);
}

#[tokio::test]
async fn a_waiting_test_is_listed_only_for_its_author_and_the_keeper() {
    let app = app_with_gem().await;
    let ann = ann_session(&app).await;
    let draft = format!(";redcode test\n{}", ANN.replace("Gem", "Draft"));

    let test = app.submit("nano", &draft).await.json();

    app.get("/queue")
        .await
        .says(200, "Queue")
        .does_not_say("Draft");
    app.get("/api/queue")
        .await
        .says(200, "[]")
        .does_not_say("Draft");
    app.get_as(Some(&ann), "/queue").await.says(200, "Draft");
    app.get_as(Some(&ann), "/api/queue")
        .await
        .says(200, "Draft");
    let for_the_keeper = output(&admin_arguments("queue", app.data.path()));
    assert_contains(
        &for_the_keeper,
        &format!("/challenges/{}", text(&test["id"])),
    );
}
