use serde_json::Value;

use crate::app::{App, SMALL};
use crate::support::files;

/// Enters the starters, and gives the hill after each.
async fn play(app: &App) -> Vec<Value> {
    let mut hills = Vec::new();
    for file in files("warriors/tiny") {
        app.enter("small", &std::fs::read_to_string(file).unwrap()).await;
        hills.push(app.get("/api/hills/small").await.json());
    }
    hills
}

#[tokio::test]
async fn a_hill_can_be_seen_as_it_stood_after_any_turn() {
    let app = App::new(SMALL).await;
    for (hill, turn) in play(&app).await.into_iter().zip(1..) {
        assert_eq!(app.get(&format!("/api/hills/small?turn={turn}")).await.json(), hill);
    }
    app.get("/hills/small/matrix?turn=2").await.says(200, "after turn 2 of");
    app.get("/hills/small?turn=99").await.says(404, "no such turn");
    app.get("/hills/small/history").await.says(200, "/hills/small?turn=1");
    app.get("/hills/small/feed.atom").await.says(200, "<title>Squeegee enters at rank 1 of 1");
    let classic = app.get("/hills/small/classic.txt").await.text;
    assert!(classic.starts_with(" #  %W/ %L/ %T                      Name               Author   Score     Age\n 1 "));
    assert!(classic.lines().all(|line| line.len() == 77));
}

#[tokio::test]
async fn a_what_if_is_the_hill_that_those_rules_would_have_left() {
    let (app, other) = (
        App::new(SMALL).await,
        App::new(&SMALL.replace("slots = 3", "slots = 6\nrule = 'closest-pair'\ndistance = 2")).await,
    );
    let (real, wanted) = (play(&app).await.pop().unwrap(), play(&other).await.pop().unwrap());
    let supposed = loop {
        let answer = app.get("/api/hills/small/what-if?slots=6&rule=closest-pair&distance=2").await.json();
        if !answer["hill"].is_null() {
            break answer;
        }
    };
    assert_eq!(supposed["hill"]["matrix"], wanted["matrix"]);
    app.get("/hills/small/what-if?slots=6&rule=closest-pair&distance=2").await.says(200, "not on the real hill");
    assert_eq!(app.restart(SMALL).await.get("/api/hills/small").await.json(), real);
}

#[tokio::test]
async fn names_stay_text_everywhere() {
    let app = App::new(SMALL).await;
    app.enter("small", ";name =SUM(A1)<script>\x1b[2J\n;author </a>\u{202e}\"x\n;password p\n;url javascript:alert(1)\n;strategy <script>\njmp 0").await;
    let challenge = app.enter("small", "dat 0").await;
    let warrior = &app.get("/api/hills/small").await.json()["warriors"][0];
    let pages = [
        "/",
        "/queue",
        "/hills/small",
        "/hills/small/matrix",
        "/hills/small/history",
        "/hills/small/feed.atom",
        "/authors/%3C%2Fa%3E%20%22x",
    ];
    let own = [
        format!("/warriors/{}", warrior["id"].as_str().unwrap()),
        format!("/challenges/{}", challenge["id"].as_str().unwrap()),
    ];
    for path in pages.map(String::from).into_iter().chain(own) {
        let page = app.get(&path).await;
        assert!(
            !["<script>", "\x1b", "\u{202e}", "javascript:"]
                .iter()
                .any(|raw| page.says(200, "=SUM(A1)").text.contains(raw)),
            "{path}"
        );
    }
    app.get("/api/hills/small/tables/standings?format=csv").await.says(200, "1,'=SUM(A1)");
}
