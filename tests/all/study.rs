//! Pictures, replays and trials.

use axum::http::{Method, Request};
use corehill_core::hill::{Distance, Record, Rule};
use corehill_report::Clusters;
use serde_json::Value;

use crate::app::{App, SMALL, text};
use crate::hill::{rules, run, seats};
use crate::support::tiny;

/// Paper, stone and scissors in turn, each a little unlike the last of its kind.
fn three_kinds(newer: usize, older: usize) -> Record {
    let noise = (newer + older) as u32 % 4;
    match (newer + 3 - older % 3) % 3 {
        0 => Record::new(5, 5, 90),
        1 => Record::new(90 - noise, 10 + noise, 0),
        _ => Record::new(10 + noise, 90 - noise, 0),
    }
}

#[test]
fn paper_stone_and_scissors_come_out_as_three_blocks() {
    let (hill, _) = run(rules(20, Rule::Score, Distance::One), 12, three_kinds);
    let Clusters { groups, order, .. } =
        Clusters::of(hill.duels().unwrap(), &seats(&hill), Distance::One);
    assert!((0..12).all(|a| (0..12).all(|b| (groups[a] == groups[b]) == (a % 3 == b % 3))));
    assert_eq!(
        order
            .iter()
            .map(|&warrior| groups[warrior])
            .collect::<Vec<_>>(),
        [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2]
    );
}

#[test]
fn a_map_of_three_keeps_their_distances() {
    let (hill, _) = run(rules(20, Rule::Score, Distance::One), 7, three_kinds);
    let points =
        corehill_report::map_points(hill.duels().unwrap(), &seats(&hill)[..3], Distance::Two);
    for (a, b) in [(0, 1), (0, 2), (1, 2)] {
        let drawn = (points[a][0] - points[b][0]).hypot(points[a][1] - points[b][1]);
        assert!(
            (drawn
                - hill
                    .duels()
                    .unwrap()
                    .distance(seats(&hill)[a], seats(&hill)[b], Distance::Two))
            .abs()
                < 1e-6
        );
    }
}

#[tokio::test]
async fn every_picture_is_drawn_for_few_and_identical_warriors() {
    let app = App::new(SMALL).await;
    for _ in 0..5 {
        let challenge = app.enter("small", "dat 0").await;
        let own = [
            format!("/challenges/{}", text(&challenge["id"])),
            format!("/warriors/{}", text(&challenge["warrior"])),
        ];
        let tabs = [
            "",
            "/map",
            "/discriminants",
            "/distances",
            "/matrix?clustered=false",
            "/history",
        ]
        .map(|tab| format!("/hills/small{tab}"));
        for path in own.into_iter().chain(tabs).chain(["/".to_owned()]) {
            let page = app.get(&path).await;
            assert!(
                !page.says(200, "").text.contains("NaN") && !page.text.contains("inf\""),
                "{path}"
            );
        }
    }
    app.get("/hills/small/map")
        .await
        .says(200, "(next to go)")
        .says(200, "Family tree");
}

fn pair(a: &Value, b: &Value) -> String {
    format!("a={}&b={}", text(&a["warrior"]), text(&b["warrior"]))
}

#[tokio::test]
async fn the_rounds_and_their_recordings_are_those_that_made_the_cell() {
    let app = App::new(SMALL).await;
    let (older, newer) = (
        app.enter("small", &tiny("switcher-weathervane")).await,
        app.enter("small", &tiny("clear-squeegee")).await,
    );
    let rounds = app
        .get(&format!("/api/rounds?{}", pair(&older, &newer)))
        .await
        .json();
    let result = newer["results"]
        .as_array()
        .unwrap()
        .iter()
        .find(|result| result["warrior"]["id"] == older["warrior"])
        .unwrap();
    let won = |by: &Value| {
        rounds
            .as_array()
            .unwrap()
            .iter()
            .filter(|round| round["winner"] == *by)
            .count()
    };
    assert_eq!(
        [
            won(&newer["warrior"]),
            won(&older["warrior"]),
            won(&Value::Null)
        ],
        ["wins", "losses", "ties"].map(|kind| result[kind].as_u64().unwrap() as usize)
    );

    let ids = [&older, &newer].map(|challenge| text(&challenge["warrior"]).parse().unwrap());
    let (bout, sender) = (
        app.service.study.replays.pairing(ids, None).await.unwrap(),
        std::net::IpAddr::from([127, 0, 0, 1]).into(),
    );
    for (round, number) in rounds.as_array().unwrap().iter().zip(1..) {
        let bytes = app
            .service
            .study
            .replays
            .recording(&bout, number, &sender)
            .await
            .unwrap();
        let words: Vec<usize> = bytes
            .chunks(2)
            .map(|pair| u16::from_le_bytes([pair[0], pair[1]]).into())
            .collect();
        let (mut at, mut processes) = (3 + 4 * (words[1] + words[2]), [1, 1]);
        while at < words.len() {
            let flags = words[at + 1];
            processes[flags & 1] = processes[flags & 1] + (flags >> 1 & 3) - 1;
            at += 2 + 4 * (flags >> 3);
        }
        let winner = processes
            .iter()
            .position(|&count| count == 0)
            .map(|dead| bout.warriors_in_round(number).unwrap()[1 - dead].id);
        assert_eq!(round["winner"], serde_json::json!(winner), "round {number}");
    }
    app.get(&format!("/api/rounds/21?{}", pair(&older, &newer)))
        .await
        .says(404, "no such round");
}

#[tokio::test]
async fn a_fight_is_shown_only_to_whoever_may_read_both_sources() {
    let app = App::new(SMALL).await;
    let public = app.enter("small", &tiny("imp-pilgrim")).await;
    let secret = app
        .enter("small", ";name Hidden\n;author Ann\n;password a\njmp 0")
        .await;
    let other = app.enter("small", ";author Eve\n;password e\njmp 0").await;
    let (ann, eve) = (app.session("Ann", "a").await, app.session("Eve", "e").await);
    for (viewer, opponent, status) in [
        (None, &public, 403),
        (Some(&eve), &public, 403),
        (Some(&eve), &other, 403),
        (Some(&ann), &other, 403),
        (Some(&ann), &public, 200),
    ] {
        for query in [pair(&secret, opponent), pair(opponent, &secret)] {
            for route in ["/replay", "/api/rounds", "/api/rounds/1"] {
                app.get_as(viewer, &format!("{route}?{query}"))
                    .await
                    .says(status, "");
            }
            let page = app.get_as(viewer, &format!("/compare?{query}")).await;
            assert_eq!(
                page.says(200, "Opponent by opponent")
                    .text
                    .contains("each placement"),
                status == 200
            );
        }
    }
    let trial = app
        .ask(
            None,
            Method::POST,
            "/api/hills/small/trials",
            "text/plain",
            "mov 0, 1",
        )
        .await
        .json();
    assert_eq!(
        trial["results"]
            .as_array()
            .unwrap()
            .iter()
            .map(|result| text(&result["warrior"]["name"]))
            .collect::<Vec<_>>(),
        ["Pilgrim"]
    );
    app.send(Request::post("/api/hills/small/checks"), "mov 0, 1")
        .await
        .says(200, "MOV.I");
    assert_eq!(app.names("small").await.len(), 3);
}
