//! Pictures, replays and trials.

use std::net::IpAddr;

use axum::http::Request;
use corehill::service::Sender;
use serde_json::{Value, json};
use uuid::Uuid;

use crate::app::{App, SMALL, text};
use crate::support::tiny;

#[tokio::test]
async fn every_picture_is_drawn_for_few_and_identical_warriors() {
    let app = App::new(SMALL).await;
    for _ in 0..5 {
        let challenge = app.enter("small", "dat 0").await;
        for path in [
            "/",
            "/hills/small",
            "/hills/small/map",
            "/hills/small/discriminants",
            "/hills/small/distances",
            "/hills/small/matrix?clustered=false",
            "/hills/small/history",
            &format!("/challenges/{}", text(&challenge["id"])),
            &format!("/warriors/{}", warrior_id(&challenge)),
        ] {
            let page = app.get(path).await;
            page.says(200, "</html>");
            assert!(!page.text.contains("NaN"), "{path}");
            assert!(!page.text.contains("inf\""), "{path}");
        }
    }
    let map = app.get("/hills/small/map").await;
    map.says(200, "(next to go)");
    map.says(200, "Family tree");
}

fn warrior_id(challenge: &Value) -> Uuid {
    text(&challenge["warrior"]).parse().unwrap()
}

/// The query that names the warriors of two challenges.
fn pair(a: &Value, b: &Value) -> String {
    format!("a={}&b={}", warrior_id(a), warrior_id(b))
}

/// A hill on which two public warriors have fought.
struct Duel {
    app: App,
    older: Value,
    newer: Value,
}

impl Duel {
    async fn fought() -> Self {
        let app = App::new(SMALL).await;
        let older = app.enter("small", &tiny("switcher-weathervane")).await;
        let newer = app.enter("small", &tiny("clear-squeegee")).await;
        Self { app, older, newer }
    }

    async fn rounds(&self) -> Vec<Value> {
        let path = format!("/api/rounds?{}", pair(&self.older, &self.newer));
        serde_json::from_value(self.app.get(&path).await.json()).unwrap()
    }
}

fn count_won_by(rounds: &[Value], winner: &Value) -> usize {
    rounds
        .iter()
        .filter(|round| round["winner"] == *winner)
        .count()
}

#[tokio::test]
async fn the_listed_rounds_add_up_to_the_record() {
    let duel = Duel::fought().await;
    let rounds = duel.rounds().await;
    let older = &duel.older["warrior"];
    let newer = &duel.newer["warrior"];
    let results = duel.newer["results"].as_array().unwrap();
    let record = results
        .iter()
        .find(|result| result["warrior"]["id"] == *older)
        .unwrap();
    assert_eq!(record["wins"], count_won_by(&rounds, newer));
    assert_eq!(record["losses"], count_won_by(&rounds, older));
    assert_eq!(record["ties"], count_won_by(&rounds, &Value::Null));
}

/// Follows a recording, in the format that `docs/api.md` gives, to find which of its two warriors died.
fn loser_in(recording: &[u8]) -> Option<usize> {
    const HEADER_WORDS: usize = 3;
    const WORDS_PER_TURN: usize = 2;
    const WORDS_PER_CELL: usize = 4;
    let words: Vec<usize> = recording
        .chunks(2)
        .map(|bytes| u16::from_le_bytes([bytes[0], bytes[1]]).into())
        .collect();
    let loaded_cells = words[1] + words[2];
    let mut turn = HEADER_WORDS + WORDS_PER_CELL * loaded_cells;
    let mut processes = [1, 1];
    while turn < words.len() {
        let flags = words[turn + 1];
        let warrior = flags & 1;
        let processes_queued = (flags >> 1) & 3;
        let changed_cells = flags >> 3;
        processes[warrior] += processes_queued;
        processes[warrior] -= 1;
        turn += WORDS_PER_TURN + WORDS_PER_CELL * changed_cells;
    }
    processes.iter().position(|&count| count == 0)
}

#[tokio::test]
async fn each_recording_ends_as_its_listed_round_does() {
    let duel = Duel::fought().await;
    let replays = &duel.app.service.study.replays;
    let ids = [warrior_id(&duel.older), warrior_id(&duel.newer)];
    let pairing = replays.pairing(ids, None).await.unwrap();
    let sender = Sender::from(IpAddr::from([127, 0, 0, 1]));
    for (number, round) in (1..).zip(duel.rounds().await) {
        let recording = replays.recording(&pairing, number, &sender).await.unwrap();
        let warriors = pairing.warriors_in_round(number).unwrap();
        let winner = loser_in(&recording).map(|loser| warriors[1 - loser].id);
        assert_eq!(round["winner"], json!(winner), "round {number}");
    }
}

#[tokio::test]
async fn there_is_no_recording_after_the_last_round() {
    let duel = Duel::fought().await;
    let path = format!("/api/rounds/21?{}", pair(&duel.older, &duel.newer));
    duel.app.get(&path).await.says(404, "no such round");
}

const ANNS_SECRET: &str = ";name Hidden\n;author Ann\n;password a\njmp 0";
const EVES_SECRET: &str = ";author Eve\n;password e\njmp 0";

#[tokio::test]
async fn a_fight_is_shown_only_to_whoever_may_read_both_sources() {
    let app = App::new(SMALL).await;
    let public = app.enter("small", &tiny("imp-pilgrim")).await;
    let anns = app.enter("small", ANNS_SECRET).await;
    let eves = app.enter("small", EVES_SECRET).await;
    let ann = app.session("Ann", "a").await;
    let eve = app.session("Eve", "e").await;
    for (viewer, opponent, status) in [
        (None, &public, 403),
        (Some(&eve), &public, 403),
        (Some(&eve), &eves, 403),
        (Some(&ann), &eves, 403),
        (Some(&ann), &public, 200),
    ] {
        let is_shown = status == 200;
        for query in [pair(&anns, opponent), pair(opponent, &anns)] {
            for route in ["/replay", "/api/rounds", "/api/rounds/1"] {
                let reply = app.get_as(viewer, &format!("{route}?{query}")).await;
                assert_eq!(reply.status, status, "{route}");
                assert_eq!(reply.text.contains("is secret"), !is_shown, "{route}");
            }
            let comparison = app.get_as(viewer, &format!("/compare?{query}")).await;
            comparison.says(200, "Opponent by opponent");
            assert_eq!(comparison.text.contains("each placement"), is_shown);
        }
    }
}

#[tokio::test]
async fn a_trial_fights_only_public_warriors_and_enters_nothing() {
    let app = App::new(SMALL).await;
    app.enter("small", &tiny("imp-pilgrim")).await;
    app.enter("small", ANNS_SECRET).await;
    let request = Request::post("/api/hills/small/trials");
    let trial = app.send(request, "mov 0, 1").await.json();
    let results = trial["results"].as_array().unwrap();
    let opponents: Vec<&str> = results
        .iter()
        .map(|result| text(&result["warrior"]["name"]))
        .collect();
    assert_eq!(opponents, ["Pilgrim"]);
    app.judge().await;
    assert_eq!(app.names("small").await.len(), 2);
}

#[tokio::test]
async fn a_check_gives_the_listing_and_enters_nothing() {
    let app = App::new(SMALL).await;
    let request = Request::post("/api/hills/small/checks");
    app.send(request, "mov 0, 1").await.says(200, "MOV.I");
    app.judge().await;
    assert_eq!(app.names("small").await.len(), 0);
}
