//! The kinds of hill, and how a source picks one.

use axum::http::Request;
use corehill::config::Config;
use serde_json::{Value, json};

use crate::app::{App, Reply, items, text};
use crate::process::output;
use crate::support::{assert_contains, assert_starts_with, tiny, tiny_starters};

const THREE_HILLS: &str = "[hills.88]\n[hills.94nop]\n[hills.small]\npreset = 'tiny'";
const MELEE: &str =
    "[hills.m]\npreset = '94m'\nslots = 3\nrounds = 4\nmax_cycles = 50\nmelee = '12/S'";
const WITH_BENCHMARK: &str = "[hills.diversity]\nrounds = 5\nbenchmark = 'warriors/tiny'";

#[tokio::test]
async fn each_built_in_hill_has_starters() {
    let app = App::new("").await;

    let queue = app.get("/api/queue").await.json();

    for hill in Config::parse("").unwrap().hills {
        let starters = items(&queue)
            .iter()
            .filter(|row| row["hill"] == hill.key)
            .count();
        assert!(starters >= 5, "{} has {starters}", hill.key);
    }
}

/// Submits to the route that names no hill.
async fn submit_anywhere(app: &App, source: &'static str) -> Reply {
    app.send(Request::post("/api/challenges"), source).await
}

#[tokio::test]
async fn the_redcode_line_picks_a_hill_by_key_or_alias() {
    let app = App::new(THREE_HILLS).await;

    for (source, hill) in [
        (";redcode\njmp 0", "88"),
        (";REDCODE-94NOP quiet\njmp 0", "94nop"),
        (";redcode-x\njmp 0", "small"),
    ] {
        let challenge = submit_anywhere(&app, source).await.json();
        assert_eq!(challenge["hill"], hill, "{source}");
    }
}

#[tokio::test]
async fn a_source_that_picks_no_hill_is_told_the_hills() {
    let app = App::new(THREE_HILLS).await;

    let refusal = submit_anywhere(&app, "jmp 0").await;

    refusal.says(404, "88, 94nop, small");
}

#[tokio::test]
async fn a_hill_without_p_space_refuses_a_warrior_that_needs_it() {
    let app = App::new(THREE_HILLS).await;

    for source in [
        ";redcode-94nop\nldp 0, 1",
        ";redcode-94nop\nstp 0, 1",
        ";redcode-94nop\npin 1\njmp 0",
    ] {
        submit_anywhere(&app, source)
            .await
            .says(422, "needs P-space");
    }
}

/// Cobble's wins against Weathervane, in the fight that a challenge gives these pMARS options for.
fn wins_in_repeated_fight(options: &Value) -> u64 {
    let files = "warriors/tiny/stone-cobble.red warriors/tiny/switcher-weathervane.red";
    let arguments = text(options).replace("CHALLENGER OPPONENT", files);
    let scores = output(&format!("mars -bk {arguments}"));
    let (wins, _) = scores.split_once(' ').unwrap();
    wins.parse().unwrap()
}

#[tokio::test]
async fn a_seeded_fight_can_be_repeated_only_once_it_is_over() {
    for terms in [
        "preset = 'tiny'",
        "preset = 'tiny'\nrounds = 20",
        "preset = 'diversity'\nschedule = 'seeded'\nfights = 3\nrounds = 7",
    ] {
        let app = App::new(&format!("[hills.h]\n{terms}")).await;
        app.enter("h", &tiny("switcher-weathervane")).await;

        let queued = app.submit("h", &tiny("stone-cobble")).await;
        let judged = app.judge_accepted(&queued).await;

        assert_eq!(queued.json()["pmars"], json!([]), "{terms}");
        let result = items(&judged["results"])
            .iter()
            .find(|result| result["warrior"]["name"] == "Weathervane")
            .unwrap();
        let repeated_wins: u64 = items(&judged["pmars"])
            .iter()
            .map(wins_in_repeated_fight)
            .sum();
        assert_eq!(result["wins"], repeated_wins, "{terms}");
    }
}

/// A hill of one slot, which Ann's Dodo holds.
async fn hill_of_a_dodo() -> App {
    let app = App::new("[hills.diversity]\nslots = 1\nrounds = 5").await;
    app.enter("diversity", ";name Dodo\n;author Ann\n;password a\ndat 0")
        .await;
    app
}

#[tokio::test]
async fn a_test_shows_the_verdict_and_changes_nothing() {
    let app = hill_of_a_dodo().await;
    let before = app.get("/api/hills/diversity").await.json();

    let test = app
        .enter(
            "diversity",
            ";redcode-diversity test\n;author Bob\n;password b\njmp 0",
        )
        .await;

    assert_eq!(test["test"], true);
    assert_contains(text(&test["summary"]), "Dodo goes");
    assert_eq!(app.get("/api/hills/diversity").await.json(), before);
    app.get("/authors/Bob")
        .await
        .says(404, "There is no such author");
}

#[tokio::test]
async fn a_test_kills_nothing() {
    let app = hill_of_a_dodo().await;
    let before = app.get("/api/hills/diversity").await.json();

    app.enter(
        "diversity",
        ";redcode test\n;author Ann\n;password a\n;kill Dodo\njmp 0",
    )
    .await;

    assert_eq!(app.get("/api/hills/diversity").await.json(), before);
}

/// Three warriors that never die have pushed off one that dies at once.
async fn melee_hill() -> App {
    let app = App::new(MELEE).await;
    app.enter("m", ";name Dodo\ndat 0").await;
    for name in ["A", "B", "C"] {
        app.enter("m", &format!(";name {name}\njmp 0")).await;
    }
    app
}

#[tokio::test]
async fn a_melee_hill_scores_by_its_formula() {
    let app = melee_hill().await;

    let hill = app.get("/api/hills/m").await.json();

    assert_eq!(app.names("m").await, ["A", "B", "C"]);
    // In each of four rounds, three survivors share 12 points.
    assert_eq!(hill["warriors"][0]["score"], 16);
}

#[tokio::test]
async fn the_pages_of_a_melee_hill_show_its_formula_and_no_matrix() {
    let app = melee_hill().await;
    let hill = app.get("/api/hills/m").await.json();
    let warrior_page = format!("/warriors/{}", text(&hill["warriors"][0]["id"]));

    app.get("/hills/m").await.says(200, "12/S");
    app.get("/hills/m/matrix")
        .await
        .says(404, "There is no such table on this hill");
    app.get(&warrior_page).await.says(200, "Standings");
}

#[tokio::test]
async fn a_melee_hill_is_the_same_after_a_restart() {
    let app = melee_hill().await;
    let before = app.get("/api/hills/m").await.json();

    let app = app.restart(MELEE).await;

    assert_eq!(app.get("/api/hills/m").await.json(), before);
}

const AGED_AND_CAPPED: &str = "[hills.nano]\nmax_age = 3\nmax_per_author = 1";
const OLD: &str = ";name Old\n;author Eve\njmp 0";
const WEAK: &str = ";name Weak\n;author Ann\n;password a\ndat 0";
const BETTER: &str = ";name Better\n;author Ann\n;password a\njmp 0";
const POSER: &str = ";name Poser\n;author eve\nmov 0, 1";

#[tokio::test]
async fn an_author_over_the_cap_loses_their_weakest_warrior() {
    let app = App::new(AGED_AND_CAPPED).await;
    app.enter("nano", WEAK).await;

    let better = app.enter("nano", BETTER).await;

    assert_contains(
        text(&better["summary"]),
        "Weak goes, because it was one too many",
    );
}

#[tokio::test]
async fn a_name_without_a_password_cannot_use_the_cap_to_push_a_warrior_off() {
    let app = App::new(AGED_AND_CAPPED).await;
    app.enter("nano", OLD).await;

    let poser = app.enter("nano", POSER).await;

    assert_starts_with(text(&poser["summary"]), "Poser does not enter");
}

#[tokio::test]
async fn a_warrior_of_the_greatest_age_retires_to_the_hall_of_fame() {
    let app = App::new(AGED_AND_CAPPED).await;
    // Poser does not enter, and so ages nobody.
    for source in [OLD, WEAK, BETTER, POSER] {
        app.enter("nano", source).await;
    }

    let last = app.enter("nano", ";name Last\n;author Bob\njmp 0").await;

    assert_contains(
        text(&last["summary"]),
        "Old goes, because it reached the age",
    );
    app.get("/hills/nano/hall-of-fame").await.says(200, "Old");
}

/// The numbers in Squeegee's row of the table of distances.
async fn distances_from_squeegee(app: &App) -> Vec<f64> {
    let table = app
        .get("/api/hills/diversity/tables/distance1?q=Squeegee")
        .await
        .json();
    let row = table[0].as_object().unwrap();
    row.values()
        .filter(|value| value.is_f64())
        .filter_map(Value::as_f64)
        .collect()
}

#[tokio::test]
async fn distances_against_a_benchmark_do_not_move_with_the_hill() {
    let app = App::new(WITH_BENCHMARK).await;
    app.enter("diversity", &tiny("clear-squeegee")).await;
    app.enter("diversity", &tiny("paper-blotter")).await;
    let before = distances_from_squeegee(&app).await;

    app.enter("diversity", &tiny("imp-pilgrim")).await;

    let after = distances_from_squeegee(&app).await;
    assert!(after.contains(&before[0]), "{before:?} became {after:?}");
}

#[tokio::test]
async fn a_hill_with_a_benchmark_is_the_same_after_a_restart() {
    let app = App::new(WITH_BENCHMARK).await;
    for name in ["clear-squeegee", "paper-blotter", "imp-pilgrim"] {
        app.enter("diversity", &tiny(name)).await;
    }
    let before = app.get("/api/hills/diversity").await.json();

    let app = app.restart(WITH_BENCHMARK).await;

    assert_eq!(app.get("/api/hills/diversity").await.json(), before);
}

const UNLIMITED: &str = "[hills.all]\npreset = 'diversity'\nrounds = 2\nunlimited = true";

#[tokio::test]
async fn an_unlimited_hill_pushes_nobody_off() {
    let app = App::new(UNLIMITED).await;
    let starters = tiny_starters();

    for source in &starters {
        let challenge = app.enter("all", source).await;
        assert_eq!(challenge["pushed_off"], Value::Null);
    }

    assert_eq!(app.names("all").await.len(), starters.len());
}

#[tokio::test]
async fn an_unlimited_hill_is_read_in_pages() {
    let app = App::new(UNLIMITED).await;
    for source in tiny_starters() {
        app.enter("all", &source).await;
    }
    let whole = app.get("/api/hills/all").await.json();

    let page = app
        .get("/api/hills/all?offset=4&limit=3&column_offset=1")
        .await
        .json();

    assert_eq!(page["warriors"][0], whole["warriors"][4]);
    assert_eq!(page["matrix"][2][1], whole["matrix"][6][2]);
    app.get("/hills/all/recursive?limit=5")
        .await
        .says(200, "offset=5");
}
