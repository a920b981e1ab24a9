//! Tables: their keys in JSON, their marks, and large ones.

use itertools::Itertools;

use crate::app::{App, Reply, SMALL, text};
use crate::support::files;

const UNLIMITED: &str =
    "[limits]\nsubmissions_per_hour = 999\n[hills.nano]\nunlimited = true\nrounds = 3\n";
const MELEE: &str = "[hills.melee]\npreset = 'nano'\nmelee = 'W/S'\nslots = 2\nrounds = 4\n";

/// More than fit on a page, or in one piece of a download.
const MANY: usize = 260;
const EARLIER_TURN: usize = 120;

async fn nano_table(app: &App, name_and_query: &str) -> Reply {
    app.get(&format!("/api/hills/nano/tables/{name_and_query}"))
        .await
}

fn count_json_rows(table: &Reply) -> usize {
    table.json().as_array().unwrap().len()
}

/// Enters warriors named `W001`, `W002` and so on, each with other code.
async fn enter_numbered(app: &App, numbers: impl Iterator<Item = usize>) {
    for number in numbers {
        let target = number / 7;
        let source = format!(";name W{number:03}\nadd #{number}, 1\nmov 2, {target}\njmp -2");
        app.enter("nano", &source).await;
    }
}

/// A large hill is slow to fill, so one hill serves all these checks.
#[tokio::test]
async fn a_large_hill_is_whole_in_downloads_in_sorting_and_in_the_past() {
    let app = App::new(UNLIMITED).await;
    enter_numbered(&app, 1..=EARLIER_TURN).await;
    let earlier_standings = nano_table(&app, "standings?format=csv").await.text;
    enter_numbered(&app, EARLIER_TURN + 1..=MANY).await;

    assert_downloads_have_every_row(&app).await;
    assert_tables_of_pairs_have_every_column(&app).await;
    assert_sorting_and_search_reach_every_member(&app).await;
    assert_the_earlier_turn_is_shown_whole(&app, &earlier_standings).await;
    let discriminants = app.get("/hills/nano/discriminants").await;
    assert!(!discriminants.text.contains("would go"));
}

async fn assert_downloads_have_every_row(app: &App) {
    for name in ["matrix", "distance1", "summary"] {
        let csv = nano_table(app, &format!("{name}?format=csv")).await;
        assert_eq!(csv.text.lines().count(), 1 + MANY, "{name}");
        let json = nano_table(app, name).await;
        assert_eq!(count_json_rows(&json), MANY, "{name}");
    }
}

async fn assert_tables_of_pairs_have_every_column(app: &App) {
    for name in ["matrix", "distance1"] {
        let csv = nano_table(app, &format!("{name}?format=csv")).await;
        for line in csv.text.lines() {
            assert_eq!(line.split(',').count(), 2 + MANY, "{name}");
        }
    }
}

async fn assert_sorting_and_search_reach_every_member(app: &App) {
    let last_by_name = nano_table(app, "standings?format=csv&sort=1&falling=true&limit=1").await;
    last_by_name.says(200, "W260");
    let found = nano_table(app, "standings?q=%20w017%20").await;
    assert_eq!(count_json_rows(&found), 1);
}

async fn assert_the_earlier_turn_is_shown_whole(app: &App, earlier_standings: &str) {
    let standings = nano_table(app, &format!("standings?format=csv&turn={EARLIER_TURN}")).await;
    assert_eq!(standings.text, earlier_standings);
    for tab in [
        "",
        "/recursive",
        "/map",
        "/discriminants",
        "/distances",
        "/matrix",
    ] {
        let page = app
            .get(&format!("/hills/nano{tab}?turn={EARLIER_TURN}"))
            .await;
        page.says(200, &format!("{EARLIER_TURN} warriors, no limit"));
    }
}

#[tokio::test]
async fn nobody_is_next_to_go_while_a_slot_is_free() {
    let app = App::new(SMALL).await;
    for (members, file) in (1..=3).zip(files("warriors/tiny")) {
        let source = std::fs::read_to_string(file).unwrap();
        app.enter("small", &source).await;
        for tab in ["", "/discriminants"] {
            let page = app.get(&format!("/hills/small{tab}")).await.text;
            let is_full = members == 3;
            assert_eq!(page.contains("next to go"), is_full, "{members}{tab}");
            assert!(!page.contains("(challenger)"));
        }
    }
}

#[tokio::test]
async fn a_melee_explains_no_stars() {
    let app = App::new(MELEE).await;
    for source in ["jmp 0", "mov 0, 1", "dat 0"] {
        app.enter("melee", source).await;
    }
    let page = app.get("/hills/melee/history").await;
    page.says(200, "Each turn links");
    assert!(!page.text.contains("A star"));
    assert!(!page.text.contains("nearest"));
}

#[tokio::test]
async fn a_star_in_the_summary_is_explained() {
    let app = App::new("[hills.nano]\nrule = 'nearest'\nslots = 1").await;
    app.enter("nano", ";name Dodo\ndat 0").await;
    app.enter("nano", ";name Duck\njmp 0").await;
    let page = app.get("/hills/nano/history").await;
    page.says(200, "Dodo *");
    page.says(200, "A star marks");
}

#[tokio::test]
async fn a_star_in_a_name_is_not_explained() {
    let app = App::new("[hills.nano]\nrule = 'score'\nslots = 1").await;
    app.enter("nano", ";name Dodo *\ndat 0").await;
    app.enter("nano", ";name Duck\njmp 0").await;
    let page = app.get("/hills/nano/history").await;
    page.says(200, "Dodo *");
    assert!(!page.text.contains("A star marks"));
}

/// `keys` are those of the table's first row, in order, with spaces between them.
async fn assert_keys(app: &App, path: &str, keys: &str) {
    let table = app.get(&format!("/api/{path}")).await.json();
    let Some(first_row) = table[0].as_object() else {
        panic!("{path} has no rows: {table}");
    };
    assert_eq!(first_row.keys().join(" "), keys, "{path}");
}

/// The OpenAPI document does not name these keys, but programs rely on them.
#[tokio::test]
async fn every_table_keeps_its_json_keys() {
    let app = App::new(&format!("{UNLIMITED}{MELEE}")).await;
    app.enter("nano", ";author Ann\n;password a\njmp 0").await;
    let duels = app.enter("nano", "dat 0").await;
    app.enter("melee", "jmp 0").await;
    let melee = app.enter("melee", "mov 0, 1").await;
    app.submit("melee", "jmp 0").await;

    let results = "score score_percent w_percent l_percent t_percent wins losses ties";
    let melee_standings = format!("rank warrior author {results} age");
    let standings = format!("{melee_standings} nearest_1 distance_1 nearest_2 distance_2");
    let discriminants = "place warrior discriminant score nearest distance";
    let pairs = "rank warrior 1 2";
    for (name, keys) in [
        ("standings", standings.as_str()),
        ("recursive", "place warrior author recursive flat"),
        ("discriminant1", discriminants),
        ("discriminant2", discriminants),
        ("distance1", pairs),
        ("distance2", pairs),
        ("matrix", pairs),
        ("summary", "turn challenger rank went when"),
        ("hall-of-fame", "place warrior author age now"),
    ] {
        assert_keys(&app, &format!("hills/nano/tables/{name}"), keys).await;
    }

    let duel_results = format!("challenges/{}/results", text(&duels["id"]));
    let melee_results = format!("challenges/{}/results", text(&melee["id"]));
    for (path, keys) in [
        ("hills/melee/tables/standings", melee_standings.as_str()),
        (
            "hills/nano/what-if?slots=1&table=standings",
            &format!("{standings} real_member"),
        ),
        (
            "hills/nano/what-if?slots=1&table=gone",
            "real_rank warrior author turn why",
        ),
        (&duel_results, &format!("opponent author {results}")),
        (&melee_results, &format!("warrior author {results}")),
        ("queue", "challenger author hill state sent"),
        ("authors/Ann/warriors", "warrior hill now source sent"),
    ] {
        assert_keys(&app, path, keys).await;
    }
}
