//! A hill's past, and the pages that tell it.

use serde_json::Value;

use crate::app::{App, SMALL, text};
use crate::support::{assert_starts_with, tiny_starters};

/// Enters the tiny starters on the hill `small`, and gives the hill after each.
pub async fn play(app: &App) -> Vec<Value> {
    let mut hills = Vec::new();
    for source in tiny_starters() {
        app.enter("small", &source).await;
        hills.push(app.get("/api/hills/small").await.json());
    }
    hills
}

/// A hill of three slots, which the first `turns` starters have challenged.
async fn hill_after(turns: usize) -> App {
    let app = App::new(SMALL).await;
    for source in &tiny_starters()[..turns] {
        app.enter("small", source).await;
    }
    app
}

#[tokio::test]
async fn a_hill_can_be_seen_as_it_stood_after_any_turn() {
    let app = App::new(SMALL).await;

    let hills = play(&app).await;

    for (turn, hill) in (1..).zip(hills) {
        let past = app.get(&format!("/api/hills/small?turn={turn}")).await;
        assert_eq!(past.json(), hill, "turn {turn}");
    }
}

#[tokio::test]
async fn a_page_of_the_past_names_its_turn() {
    let app = hill_after(3).await;

    let page = app.get("/hills/small/matrix?turn=2").await;

    page.says(200, "after turn 2 of");
}

#[tokio::test]
async fn a_turn_that_has_not_come_is_not_found() {
    let app = hill_after(1).await;

    let page = app.get("/hills/small?turn=99").await;

    page.says(404, "no such turn");
}

#[tokio::test]
async fn the_history_and_the_feed_reach_back_to_the_first_turn() {
    let app = App::new(SMALL).await;
    play(&app).await;

    let history = app.get("/hills/small/history").await;
    let feed = app.get("/hills/small/feed.atom").await;

    history.says(200, "/hills/small?turn=1");
    feed.says(200, "<title>Squeegee enters at rank 1 of 1");
}

#[tokio::test]
async fn the_classic_table_has_fixed_columns() {
    let app = App::new(SMALL).await;
    play(&app).await;

    let table = app.get("/hills/small/classic.txt").await.text;

    let heading = " #  %W/ %L/ %T                      Name               Author   Score     Age";
    assert_starts_with(&table, &format!("{heading}\n 1 "));
    for line in table.lines() {
        assert_eq!(line.len(), 77, "{line:?}");
    }
}

/// Restarts with a fourth slot and the rule `score`, and plays one turn under those.
async fn change_the_rules(app: App) -> App {
    let new_rules = "slots = 4\nrule = 'score'\nscore_self_fight = false";
    let app = app.restart(&SMALL.replace("slots = 3", new_rules)).await;
    app.enter("small", "jmp 0").await;
    app
}

#[derive(Debug, PartialEq)]
struct Tables {
    json: Value,
    classic: String,
}

async fn tables(app: &App, query: &str) -> Tables {
    let json = app.get(&format!("/api/hills/small{query}")).await.json();
    let classic = app
        .get(&format!("/hills/small/classic.txt{query}"))
        .await
        .text;
    Tables { json, classic }
}

#[tokio::test]
async fn a_past_turn_keeps_its_tables_when_the_rules_change() {
    let app = App::new(SMALL).await;
    let mut tables_by_turn = Vec::new();
    for source in &tiny_starters()[..6] {
        app.enter("small", source).await;
        tables_by_turn.push(tables(&app, "").await);
    }

    let app = change_the_rules(app).await;

    for (turn, expected) in (1..).zip(tables_by_turn) {
        let past = tables(&app, &format!("?turn={turn}")).await;
        assert_eq!(past, expected, "turn {turn}");
    }
}

#[tokio::test]
async fn the_page_of_a_past_turn_keeps_its_heading_when_the_rules_change() {
    let app = hill_after(6).await;

    let app = change_the_rules(app).await;

    let second_turn = app.get("/hills/small?turn=2").await;
    second_turn.says(200, "2 of 3 slots · age 2");
    second_turn.says(200, "classic.txt?turn=2");
    let sixth_turn = app.get("/hills/small?turn=6").await;
    sixth_turn.says(200, "<em>redundant</em>");
    let present = app.get("/hills/small").await;
    present.says(200, "4 of 4 slots");
    present.says(200, "the lowest score goes");
}

/// Its comments would act on a spreadsheet, a browser and a terminal, if they were passed on as they are.
const HOSTILE: &str = ";name =SUM(A1)<script>\x1b[2J\n\
                       ;author </a>\u{202e}\"x\n\
                       ;password p\n\
                       ;url javascript:alert(1)\n\
                       ;strategy <script>\n\
                       jmp 0";

#[tokio::test]
async fn a_name_stays_text_on_every_page() {
    let app = App::new(SMALL).await;
    let hostile = app.enter("small", HOSTILE).await;
    let later = app.enter("small", "dat 0").await;
    let warrior_page = format!("/warriors/{}", text(&hostile["warrior"]));
    let challenge_page = format!("/challenges/{}", text(&later["id"]));

    for path in [
        "/",
        "/queue",
        "/hills/small",
        "/hills/small/matrix",
        "/hills/small/history",
        "/hills/small/feed.atom",
        "/authors/%3C%2Fa%3E%20%22x",
        &warrior_page,
        &challenge_page,
    ] {
        let page = app.get(path).await;
        page.says(200, "=SUM(A1)");
        for raw in ["<script>", "\x1b", "\u{202e}", "javascript:"] {
            assert!(!page.text.contains(raw), "{path} has {raw:?}");
        }
    }
}

#[tokio::test]
async fn a_name_stays_text_in_a_spreadsheet() {
    let app = App::new(SMALL).await;
    app.enter("small", HOSTILE).await;

    let csv = app
        .get("/api/hills/small/tables/standings?format=csv")
        .await;

    csv.says(200, "1,'=SUM(A1)");
}
