//! A what-if has the members that a second hill with those rules would have.

use serde_json::Value;

use crate::app::{App, SMALL, text};
use crate::history::play;
use crate::mail::message;
use crate::support::files;

async fn query(app: &App, query: &str) -> Value {
    loop {
        let answer = app
            .get(&format!("/api/hills/small/what-if?{query}"))
            .await
            .json();
        if !answer["hill"].is_null() {
            return answer;
        }
    }
}

fn names(warriors: &Value) -> Vec<&str> {
    warriors
        .as_array()
        .unwrap()
        .iter()
        .map(|warrior| text(&warrior["name"]))
        .collect()
}

#[tokio::test]
async fn it_is_the_hill_that_those_rules_would_have_left() {
    const QUERY: &str = "slots=6&rule=closest-pair&distance=2";
    let app = App::new(SMALL).await;
    let other = App::new(&SMALL.replace(
        "slots = 3",
        "slots = 6\nrule = 'closest-pair'\ndistance = 2",
    ))
    .await;
    let real = play(&app).await.pop().unwrap();
    let wanted = play(&other).await.pop().unwrap();
    assert_eq!(query(&app, QUERY).await["hill"]["matrix"], wanted["matrix"]);
    app.get(&format!("/hills/small/what-if?{QUERY}"))
        .await
        .says(200, "not on the real hill");
    assert_eq!(
        app.restart(SMALL)
            .await
            .get("/api/hills/small")
            .await
            .json(),
        real
    );
}

/// Three authors send the starters. Some kill an earlier warrior of theirs, with a warrior or by a mail alone.
async fn play_with_kills(app: &App) {
    for (number, file) in files("warriors/tiny").iter().enumerate() {
        let login = format!(
            ";author {}\n;password hunter2",
            ["Ann", "Bob", "Cy"][number % 3]
        );
        let text = std::fs::read_to_string(file).unwrap();
        let code: Vec<&str> = text.lines().filter(|line| !line.starts_with(';')).collect();
        let kill = format!(";kill W{}", number.saturating_sub(3));
        let own_kill = if number % 4 == 3 { kill.as_str() } else { "" };
        app.enter(
            "small",
            &format!(";name W{number}\n{login}\n{own_kill}\n{}", code.join("\n")),
        )
        .await;
        if number % 4 == 1 && number > 3 {
            app.mail(message(
                "a@example.org",
                "",
                &format!(";redcode-small\n{login}\n{kill}"),
            ))
            .await;
        }
    }
}

#[tokio::test]
async fn kills_ages_caps_and_benchmarks_act_as_they_would_have() {
    for extra in [
        "",
        "max_age = 5",
        "max_per_author = 2",
        "benchmark = 'warriors/tiny'",
    ] {
        let config = format!(
            "[mail]\nsecret = 'mail-secret'\n[limits]\npush_off_percent = 100\n{SMALL}{extra}"
        );
        let app = App::new(&config.replace("slots = 3", "slots = 2")).await;
        let other = App::new(&config.replace("slots = 3", "slots = 8")).await;
        play_with_kills(&app).await;
        play_with_kills(&other).await;
        let result = query(&app, "slots=8").await;
        assert_eq!(
            names(&result["hill"]["warriors"]),
            other.names("small").await,
            "{extra}"
        );
        let result = query(&other, "slots=2").await;
        assert_eq!(
            names(&result["hill"]["warriors"]),
            app.names("small").await,
            "{extra}"
        );
    }
}

#[tokio::test]
async fn it_lists_who_would_be_gone_and_offers_csv() {
    let app = App::new(SMALL).await;
    play(&app).await;
    let result = query(&app, "slots=1").await;
    let kept = names(&result["hill"]["warriors"]);
    let mut wanted = app.names("small").await;
    wanted.retain(|name| !kept.contains(&name.as_str()));
    let gone: Vec<&str> = result["gone"]
        .as_array()
        .unwrap()
        .iter()
        .map(|gone| text(&gone["warrior"]["name"]))
        .collect();
    assert_eq!(gone, wanted);
    app.get("/hills/small/what-if?slots=1")
        .await
        .says(200, "Would be gone")
        .says(200, "format=csv");
    let csv = app
        .get("/api/hills/small/what-if?slots=1&table=gone&format=csv")
        .await;
    assert_eq!(
        csv.says(200, &wanted[0]).text.lines().count(),
        1 + wanted.len()
    );
    app.get("/api/hills/small/what-if?slots=1&table=standings&format=csv")
        .await
        .says(200, kept[0]);
}

#[tokio::test]
async fn rules_that_were_not_recorded_are_said_to_be_assumed() {
    for (format, is_assumed) in [("format-2", true), ("format-3", false)] {
        let stored = std::path::Path::new("tests/data/stored").join(format);
        let data = tempfile::tempdir().unwrap();
        std::fs::copy(
            stored.join("corehill.sqlite"),
            data.path().join("corehill.sqlite"),
        )
        .unwrap();
        let app = App::open(
            data,
            &std::fs::read_to_string(stored.join("corehill.toml")).unwrap(),
        )
        .await;
        app.get("/api/hills/duels/what-if?slots=2&table=gone")
            .await
            .says(200, "");
        for path in ["/hills/duels/what-if?slots=2", "/hills/duels?turn=1"] {
            assert_eq!(
                app.get(path).await.text.contains("were not recorded"),
                is_assumed,
                "{format} {path}"
            );
        }
    }
}
