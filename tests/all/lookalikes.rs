//! What the command line and the server say about a warrior's behaviour and standing.

use std::fs;

use axum::http::Method;
use serde_json::Value;

use crate::app::{App, SMALL, text};
use crate::process::output;
use crate::proof::Proof;
use crate::support::{files, tiny};

/// What a check of this source tells the viewer about its lookalikes.
async fn estimate(app: &App, viewer: Option<&Proof>, source: &str) -> Value {
    app.service.study.lookalikes.index_waiting().await.unwrap();
    let path = "/api/hills/small/checks";
    let reply = app
        .ask(viewer, Method::POST, path, "text/plain", source)
        .await;
    reply.json()["lookalikes"].take()
}

/// The names of the warriors that the viewer is told resemble Blotter.
async fn lookalikes_of_blotter(app: &App, viewer: Option<&Proof>) -> Vec<String> {
    let estimate = estimate(app, viewer, &secret_blotter()).await;
    let matches = estimate["matches"].as_array().unwrap();
    matches
        .iter()
        .map(|found| text(&found["warrior"]["name"]).to_owned())
        .collect()
}

/// A member's score moves with each newcomer, secret or not.
fn matches_without_scores(mut estimate: Value) -> Value {
    for found in estimate["matches"].as_array_mut().unwrap() {
        found["score"] = Value::Null;
    }
    estimate["matches"].take()
}

fn secret_blotter() -> String {
    tiny("paper-blotter").replace(";show source", "")
}

/// Enters Blotter as a secret warrior of Ann's, and gives the path of its page.
async fn enter_anns_blotter(app: &App) -> String {
    let source = format!("{};author Ann\n;password a", secret_blotter());
    let challenge = app.enter("small", &source).await;
    app.service.study.lookalikes.index_waiting().await.unwrap();
    warrior_page(&challenge)
}

fn warrior_page(challenge: &Value) -> String {
    format!("/warriors/{}", text(&challenge["warrior"]))
}

async fn hill_with(starters: &[&str]) -> App {
    let app = App::new(SMALL).await;
    for name in starters {
        app.enter("small", &tiny(name)).await;
    }
    app
}

/// A hill of one slot that is held by a warrior that only sits still. Also gives the path of that warrior's page.
async fn full_hill() -> (App, String) {
    let app = App::new(&SMALL.replace("slots = 3", "slots = 1")).await;
    let page = warrior_page(&app.enter("small", "jmp 0").await);
    (app, page)
}

#[test]
fn subfolders_name_the_strategies() {
    let folder = tempfile::tempdir().unwrap();
    for file in files("warriors/tiny") {
        let name = file.file_name().unwrap().to_str().unwrap();
        let (strategy, _) = name.split_once('-').unwrap();
        let subfolder = folder.path().join(strategy);
        fs::create_dir_all(&subfolder).unwrap();
        fs::copy(&file, subfolder.join(name)).unwrap();
    }
    let among = folder.path().display();
    let printed = output(&format!(
        "lookalikes {among}/paper/paper-blotter.red --among {among} --format json"
    ));
    let found: Value = serde_json::from_str(&printed).unwrap();
    assert_eq!(found["strategy"], "paper");
    assert_eq!(found["matches"][0]["name"], "Confetti");
}

#[tokio::test]
async fn a_check_names_the_strategy_and_the_nearest_member() {
    let app = hill_with(&["paper-confetti"]).await;
    let estimate = estimate(&app, None, &secret_blotter()).await;
    assert_eq!(estimate["strategy"], "paper");
    assert_eq!(estimate["nearest"]["name"], "Confetti");
}

#[tokio::test]
async fn a_secret_warrior_changes_nobody_elses_matches() {
    let app = hill_with(&["paper-confetti"]).await;
    let before = estimate(&app, None, &secret_blotter()).await;
    enter_anns_blotter(&app).await;
    let after = estimate(&app, None, &secret_blotter()).await;
    assert_eq!(
        matches_without_scores(after),
        matches_without_scores(before)
    );
}

#[tokio::test]
async fn an_author_finds_her_own_secret_warrior() {
    let app = hill_with(&["paper-confetti"]).await;
    enter_anns_blotter(&app).await;
    let ann = app.session("Ann", "a").await;
    assert_eq!(
        lookalikes_of_blotter(&app, Some(&ann)).await,
        ["Blotter", "Confetti"]
    );
}

#[tokio::test]
async fn a_secret_warrior_is_described_only_to_its_author() {
    let app = hill_with(&["paper-confetti"]).await;
    let page = enter_anns_blotter(&app).await;

    let from_api = app.get(&format!("/api{page}/lookalikes")).await;
    from_api.says(403, "secret");
    let for_strangers = app.get(&page).await;
    assert!(!for_strangers.text.contains("behaves as"));

    let ann = app.session("Ann", "a").await;
    let for_ann = app.get_as(Some(&ann), &page).await;
    for_ann.says(200, "behaves as <strong>paper");
}

#[tokio::test]
async fn a_warrior_is_found_only_while_it_is_public() {
    let app = hill_with(&["paper-confetti"]).await;
    let path = format!("{}/visibility", enter_anns_blotter(&app).await);
    let ann = app.session("Ann", "a").await;
    let post = async |form| {
        let kind = "application/x-www-form-urlencoded";
        app.ask(Some(&ann), Method::POST, &path, kind, form).await
    };

    post("public=true").await;
    assert_eq!(
        lookalikes_of_blotter(&app, None).await,
        ["Blotter", "Confetti"]
    );
    post("public=false").await;
    assert_eq!(lookalikes_of_blotter(&app, None).await, ["Confetti"]);
}

#[tokio::test]
async fn a_warrior_that_dies_at_once_has_no_strategy_and_no_score() {
    let app = hill_with(&["paper-confetti", "stone-cobble"]).await;
    for source in [
        "dat 0, 0",
        "spl 1\nspl 1\ndat 0, 0",
        "bomb dat 0\nadd #4, bomb\nmov bomb, @bomb\njmp -2",
    ] {
        let estimate = estimate(&app, None, source).await;
        assert_eq!(estimate["dies_at_once"], true, "{source}");
        assert_eq!(estimate["strategy"], Value::Null, "{source}");
        assert_eq!(estimate["score"], Value::Null, "{source}");
    }
}

#[tokio::test]
async fn a_warrior_like_no_other_has_no_strategy() {
    let app = hill_with(&["paper-confetti", "stone-cobble"]).await;
    let estimate = estimate(&app, None, "mul 1, 2\nslt 3, 4\ndiv #1, 5\njmp -3").await;
    assert_eq!(estimate["dies_at_once"], false);
    assert_eq!(estimate["strategy"], Value::Null);
}

#[tokio::test]
async fn a_score_is_never_guessed_from_a_lookalike() {
    let app = hill_with(&["paper-confetti", "stone-cobble"]).await;
    let estimate = estimate(&app, None, &tiny("paper-blotter")).await;
    assert_eq!(estimate["score"], Value::Null);
}

#[tokio::test]
async fn a_members_code_is_given_that_members_score() {
    let app = hill_with(&["paper-confetti", "stone-cobble"]).await;
    let standings = app
        .get("/api/hills/small/tables/standings?q=Confetti")
        .await;
    let rounded_score = standings.json()[0]["score_percent"].as_f64().unwrap();
    let estimate = estimate(&app, None, &tiny("paper-confetti")).await;
    let score = estimate["score"].as_f64().unwrap();
    assert!(
        (score - rounded_score).abs() < 0.06,
        "{score} is not {rounded_score}"
    );
}

#[tokio::test]
async fn a_members_page_has_no_note_on_its_standing() {
    let (app, members_page) = full_hill().await;
    let reply = app.get(&members_page).await;
    assert_eq!(reply.status, 200);
    assert!(!reply.text.contains("id=\"standing\""));
}

#[tokio::test]
async fn a_page_says_that_its_warrior_never_entered() {
    let (app, _) = full_hill().await;
    let page = warrior_page(&app.enter("small", "dat 0").await);
    app.get(&page)
        .await
        .says(200, "It never entered, because it");
}

#[tokio::test]
async fn a_page_says_that_its_warrior_was_only_a_test() {
    let (app, _) = full_hill().await;
    let page = warrior_page(&app.enter("small", ";redcode-small test\nmov 0, 1").await);
    app.get(&page).await.says(200, "It was only a test");
}

#[tokio::test]
async fn a_page_says_that_its_warrior_is_waiting() {
    let (app, _) = full_hill().await;
    let page = warrior_page(&app.submit("small", "spl 0").await.json());
    app.get(&page)
        .await
        .says(200, "It is waiting to challenge the hill");
}

#[tokio::test]
async fn a_warrior_that_met_nobody_in_its_challenge_has_no_score() {
    let app = App::new(&SMALL.replace("slots = 3", "slots = 1\nrule = 'score'")).await;
    let page = warrior_page(&app.enter("small", ";show source\ndat 0").await);
    app.enter("small", "jmp 0").await;

    let reply = app.get(&page).await;
    reply.says(200, "It went at the age");
    assert!(!reply.text.contains("scored"));
    let estimate = app.get(&format!("/api{page}/lookalikes")).await.json();
    assert_eq!(estimate["score"], Value::Null);
}
