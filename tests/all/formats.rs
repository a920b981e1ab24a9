//! The kinds of hill, and the directives.

use axum::http::Request;
use corehill::config::Config;

use crate::app::{App, text};
use crate::process::output;
use crate::support::{files, tiny};

#[tokio::test]
async fn each_built_in_hill_has_starters() {
    let app = App::new("").await;
    let queue = app.get("/api/queue").await.json();
    for hill in Config::parse("").unwrap().hills {
        assert!(
            queue
                .as_array()
                .unwrap()
                .iter()
                .filter(|row| row["hill"] == hill.key)
                .count()
                >= 5,
            "{}",
            hill.key
        );
    }
}

#[tokio::test]
async fn the_redcode_line_picks_a_hill_by_key_or_alias() {
    let app = App::new("[hills.88]\n[hills.94nop]\n[hills.small]\npreset = 'tiny'").await;
    let send =
        async |source: &'static str| app.send(Request::post("/api/challenges"), source).await;
    for (source, hill) in [
        (";redcode\njmp 0", "88"),
        (";REDCODE-94NOP quiet\njmp 0", "94nop"),
        (";redcode-x\njmp 0", "small"),
    ] {
        assert_eq!(send(source).await.json()["hill"], hill);
    }
    send("jmp 0").await.says(404, "88, 94nop, small");
    for source in [
        ";redcode-94nop\nldp 0, 1",
        ";redcode-94nop\nstp 0, 1",
        ";redcode-94nop\npin 1\njmp 0",
    ] {
        send(source).await.says(422, "needs P-space");
    }
}

#[tokio::test]
async fn a_seeded_fight_can_be_repeated_once_it_is_over() {
    for config in [
        "preset = 'tiny'",
        "preset = 'tiny'\nrounds = 20",
        "preset = 'diversity'\nschedule = 'seeded'\nfights = 3\nrounds = 7",
    ] {
        let app = App::new(&format!("[hills.h]\n{config}")).await;
        app.enter("h", &tiny("switcher-weathervane")).await;
        let queued = app.submit("h", &tiny("stone-cobble")).await;
        assert_eq!(queued.json()["pmars"], serde_json::json!([]));
        app.judge().await;
        let challenge = app.get(queued.header("location")).await.json();
        let files = "warriors/tiny/stone-cobble.red warriors/tiny/switcher-weathervane.red";
        let wins = |options| {
            output(&format!(
                "mars -bk {}",
                text(options).replace("CHALLENGER OPPONENT", files)
            ))
            .split(' ')
            .next()
            .unwrap()
            .parse::<u64>()
            .unwrap()
        };
        let result = challenge["results"]
            .as_array()
            .unwrap()
            .iter()
            .find(|result| result["warrior"]["name"] == "Weathervane")
            .unwrap();
        assert_eq!(
            result["wins"],
            challenge["pmars"]
                .as_array()
                .unwrap()
                .iter()
                .map(wins)
                .sum::<u64>()
        );
    }
}

#[tokio::test]
async fn a_test_shows_the_verdict_and_changes_nothing() {
    let app = App::new("[hills.diversity]\nslots = 1\nrounds = 5").await;
    app.enter("diversity", ";name Dodo\n;author Ann\n;password a\ndat 0")
        .await;
    let before = app.get("/api/hills/diversity").await.json();
    let test = app
        .enter(
            "diversity",
            ";redcode-diversity test\n;author Bob\n;password b\njmp 0",
        )
        .await;
    assert!(test["test"] == true && text(&test["summary"]).contains("Dodo goes"));
    app.enter(
        "diversity",
        ";redcode test\n;author Ann\n;password a\n;kill Dodo\njmp 0",
    )
    .await;
    assert_eq!(app.get("/api/hills/diversity").await.json(), before);
    app.get("/authors/Bob").await.says(404, "");
}

#[tokio::test]
async fn a_melee_hill_scores_by_its_formula() {
    const CONFIG: &str =
        "[hills.m]\npreset = '94m'\nslots = 3\nrounds = 4\nmax_cycles = 50\nmelee = '12/S'";
    let app = App::new(CONFIG).await;
    for (name, code) in [
        ("Dodo", "dat 0"),
        ("A", "jmp 0"),
        ("B", "jmp 0"),
        ("C", "jmp 0"),
    ] {
        app.enter("m", &format!(";name {name}\n{code}")).await;
    }
    let hill = app.get("/api/hills/m").await.json();
    assert_eq!(
        (app.names("m").await, &hill["warriors"][0]["score"]),
        (["A", "B", "C"].map(String::from).into(), &16.into())
    );
    app.get("/hills/m").await.says(200, "12/S");
    app.get("/hills/m/matrix").await.says(404, "");
    app.get(&format!("/warriors/{}", text(&hill["warriors"][0]["id"])))
        .await
        .says(200, "Standings");
    assert_eq!(
        app.restart(CONFIG).await.get("/api/hills/m").await.json(),
        hill
    );
}

#[tokio::test]
async fn warriors_retire_by_age_and_authors_are_capped() {
    let app = App::new("[hills.nano]\nmax_age = 3\nmax_per_author = 1").await;
    let enter = async |name: &str, author: &str, code: &str| {
        app.enter("nano", &format!(";name {name}\n;author {author}\n{code}"))
            .await
    };
    enter("Old", "Eve", "jmp 0").await;
    enter("Weak", "Ann\n;password a", "dat 0").await;
    assert!(
        text(&enter("Better", "Ann\n;password a", "jmp 0").await["summary"])
            .contains("Weak goes, because it was one too many")
    );
    // With no password, a name must not be a way to push off another's warrior.
    assert!(
        text(&enter("Poser", "eve", "mov 0, 1").await["summary"])
            .starts_with("Poser does not enter")
    );
    assert!(
        text(&enter("Last", "Bob", "jmp 0").await["summary"])
            .contains("Old goes, because it reached the age")
    );
    app.get("/hills/nano/hall-of-fame").await.says(200, "Old");
}

#[tokio::test]
async fn distances_against_a_benchmark_do_not_move_with_the_hill() {
    const CONFIG: &str = "[hills.diversity]\nrounds = 5\nbenchmark = 'warriors/tiny'";
    let app = App::new(CONFIG).await;
    let mut distances = Vec::new();
    for name in ["clear-squeegee", "paper-blotter", "imp-pilgrim"] {
        app.enter("diversity", &tiny(name)).await;
        distances.push(
            app.get("/api/hills/diversity/tables/distance1?q=Squeegee")
                .await
                .json()[0]
                .take(),
        );
    }
    let values = |row: &serde_json::Value| {
        row.as_object()
            .unwrap()
            .values()
            .filter(|value| value.is_f64())
            .cloned()
            .collect::<Vec<_>>()
    };
    assert!(values(&distances[2]).contains(&values(&distances[1])[0]));
    let before = app.get("/api/hills/diversity").await.json();
    assert_eq!(
        app.restart(CONFIG)
            .await
            .get("/api/hills/diversity")
            .await
            .json(),
        before
    );
}

#[tokio::test]
async fn an_unlimited_hill_keeps_all_and_pages() {
    let app = App::new("[hills.all]\npreset = 'diversity'\nrounds = 2\nunlimited = true").await;
    for file in files("warriors/tiny") {
        assert!(
            app.enter("all", &std::fs::read_to_string(file).unwrap())
                .await["pushed_off"]
                .is_null()
        );
    }
    let (whole, part) = (
        app.get("/api/hills/all").await.json(),
        app.get("/api/hills/all?offset=4&limit=3&column_offset=1")
            .await
            .json(),
    );
    assert_eq!(
        (&part["warriors"][0], &part["matrix"][2][1]),
        (&whole["warriors"][4], &whole["matrix"][6][2])
    );
    app.get("/hills/all/recursive?limit=5")
        .await
        .says(200, "offset=5");
}
