use serde_json::Value;

use crate::app::{App, SMALL};
use crate::support::files;

/// Enters the starters, and gives the hill after each.
pub async fn play(app: &App) -> Vec<Value> {
    let mut hills = Vec::new();
    for file in files("warriors/tiny") {
        app.enter("small", &std::fs::read_to_string(file).unwrap())
            .await;
        hills.push(app.get("/api/hills/small").await.json());
    }
    hills
}

#[tokio::test]
async fn a_hill_can_be_seen_as_it_stood_after_any_turn() {
    let app = App::new(SMALL).await;
    for (hill, turn) in play(&app).await.into_iter().zip(1..) {
        assert_eq!(
            app.get(&format!("/api/hills/small?turn={turn}"))
                .await
                .json(),
            hill
        );
    }
    app.get("/hills/small/matrix?turn=2")
        .await
        .says(200, "after turn 2 of");
    app.get("/hills/small?turn=99")
        .await
        .says(404, "no such turn");
    app.get("/hills/small/history")
        .await
        .says(200, "/hills/small?turn=1");
    app.get("/hills/small/feed.atom")
        .await
        .says(200, "<title>Squeegee enters at rank 1 of 1");
    let classic = app.get("/hills/small/classic.txt").await.text;
    assert!(classic.starts_with(
        " #  %W/ %L/ %T                      Name               Author   Score     Age\n 1 "
    ));
    assert!(classic.lines().all(|line| line.len() == 77));
}

#[tokio::test]
async fn a_past_turn_keeps_its_own_heading_and_rules() {
    let app = App::new(SMALL).await;
    let mut days = Vec::new();
    for file in &files("warriors/tiny")[..6] {
        app.enter("small", &std::fs::read_to_string(file).unwrap())
            .await;
        days.push((
            app.get("/api/hills/small").await.json(),
            app.get("/hills/small/classic.txt").await.text,
        ));
    }
    let app = app
        .restart(&SMALL.replace(
            "slots = 3",
            "slots = 4\nrule = 'score'\nscore_self_fight = false",
        ))
        .await;
    app.enter("small", "jmp 0").await;
    for ((hill, classic), turn) in days.into_iter().zip(1..) {
        assert_eq!(
            app.get(&format!("/api/hills/small?turn={turn}"))
                .await
                .json(),
            hill
        );
        assert_eq!(
            app.get(&format!("/hills/small/classic.txt?turn={turn}"))
                .await
                .text,
            classic
        );
    }
    app.get("/hills/small?turn=2")
        .await
        .says(200, "2 of 3 slots · age 2")
        .says(200, "classic.txt?turn=2");
    app.get("/hills/small?turn=6")
        .await
        .says(200, "<em>redundant</em>");
    app.get("/hills/small")
        .await
        .says(200, "4 of 4 slots")
        .says(200, "the lowest score goes");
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
    app.get("/api/hills/small/tables/standings?format=csv")
        .await
        .says(200, "1,'=SUM(A1)");
}
