use axum::http::Method;
use corehill_core::redcode::Settings;
use corehill_lab::lookalikes::Behaviour;
use serde_json::Value;

use crate::app::{App, SMALL, text};
use crate::process::output;
use crate::support::{code, files, tiny};

#[test]
fn constants_decoys_and_shifts_do_not_matter() {
    let behaviour =
        |text| Behaviour::of(&code(text, Settings::default()), &Settings::default()).unwrap();
    let plain = behaviour("add #4, 3\nmov 2, @2\njmp -2\ndat 0, 0");
    assert_eq!(
        plain,
        behaviour(
            "spl 5, 5\ndat 1\ngo add #3044, 3\nmov 2, @2\njmp -2\ndat 0, 0\nmul 1, 2\nend go"
        )
    );
    assert_ne!(plain, behaviour("mov 0, 1"));
}

#[test]
fn subfolders_name_the_strategies() {
    let folder = tempfile::tempdir().unwrap();
    for file in files("warriors/tiny") {
        let name = file.file_name().unwrap().to_str().unwrap();
        let subfolder = folder.path().join(name.split('-').next().unwrap());
        std::fs::create_dir_all(&subfolder).unwrap();
        std::fs::copy(&file, subfolder.join(name)).unwrap();
    }
    let among = folder.path().display();
    let found: Value = serde_json::from_str(&output(&format!(
        "lookalikes {among}/paper/paper-blotter.red --among {among} --format json"
    )))
    .unwrap();
    assert_eq!(
        (text(&found["strategy"]), text(&found["matches"][0]["name"])),
        ("paper", "Confetti")
    );
}

#[tokio::test]
async fn only_sources_that_the_viewer_may_read_are_searched_or_described() {
    let app = App::new(SMALL).await;
    let paper = tiny("paper-blotter").replace(";show source", "");
    app.enter("small", &tiny("paper-confetti")).await;
    let check = async |viewer| {
        app.service.study.lookalikes.index_waiting().await.unwrap();
        app.ask(
            viewer,
            Method::POST,
            "/api/hills/small/checks",
            "text/plain",
            &paper,
        )
        .await
        .json()["lookalikes"]
            .take()
    };
    let names = |estimate: Value| {
        estimate["matches"]
            .as_array()
            .unwrap()
            .iter()
            .map(|found| text(&found["warrior"]["name"]).to_owned())
            .collect::<Vec<_>>()
    };
    let before = check(None).await;
    assert_eq!(
        (text(&before["strategy"]), text(&before["nearest"]["name"])),
        ("paper", "Confetti")
    );

    let page = format!(
        "/warriors/{}",
        text(
            &app.enter("small", &format!("{paper};author Ann\n;password a"))
                .await["warrior"]
        )
    );
    let ann = app.session("Ann", "a").await;
    // A member's score moves with each newcomer, secret or not.
    let without_scores = |mut estimate: Value| {
        for found in estimate["matches"].as_array_mut().unwrap() {
            found["score"].take();
        }
        estimate["matches"].take()
    };
    assert_eq!(without_scores(check(None).await), without_scores(before));
    assert_eq!(names(check(Some(&ann)).await), ["Blotter", "Confetti"]);
    app.get(&format!("/api{page}/lookalikes"))
        .await
        .says(403, "secret");
    assert!(!app.get(&page).await.text.contains("behaves as"));
    app.get_as(Some(&ann), &page)
        .await
        .says(200, "behaves as <strong>paper");
    for (public, wanted) in [(true, 2), (false, 1)] {
        app.ask(
            Some(&ann),
            Method::POST,
            &format!("{page}/visibility"),
            "application/x-www-form-urlencoded",
            &format!("public={public}"),
        )
        .await;
        assert_eq!(names(check(None).await).len(), wanted);
    }
}

#[tokio::test]
async fn no_guess_is_shown_as_a_fact() {
    let app = App::new(SMALL).await;
    let check = async |source: &str| {
        app.service.study.lookalikes.index_waiting().await.unwrap();
        app.ask(
            None,
            Method::POST,
            "/api/hills/small/checks",
            "text/plain",
            source,
        )
        .await
        .json()["lookalikes"]
            .take()
    };
    for name in ["paper-confetti", "stone-cobble"] {
        app.enter("small", &tiny(name)).await;
    }
    for dead in [
        "dat 0, 0",
        "spl 1\nspl 1\ndat 0, 0",
        "bomb dat 0\nadd #4, bomb\nmov bomb, @bomb\njmp -2",
    ] {
        let estimate = check(dead).await;
        assert_eq!(estimate["dies_at_once"], true);
        assert!(
            estimate["strategy"].is_null() && estimate["score"].is_null(),
            "{estimate}"
        );
    }
    let odd = check("mul 1, 2\nslt 3, 4\ndiv #1, 5\njmp -3").await;
    assert!(
        odd["dies_at_once"] == false && odd["strategy"].is_null(),
        "{odd}"
    );
    assert!(check(&tiny("paper-blotter")).await["score"].is_null());

    let standings = app
        .get("/api/hills/small/tables/standings?q=Confetti")
        .await
        .json();
    let known = check(&tiny("paper-confetti")).await["score"]
        .as_f64()
        .unwrap();
    assert!((known - standings[0]["score_percent"].as_f64().unwrap()).abs() < 0.06);
}

#[tokio::test]
async fn a_warriors_page_says_how_it_stands() {
    let app = App::new(&SMALL.replace("slots = 3", "slots = 1")).await;
    let page = async |challenge: Value| {
        app.get(&format!("/warriors/{}", text(&challenge["warrior"])))
            .await
    };
    assert!(
        !page(app.enter("small", "jmp 0").await)
            .await
            .text
            .contains("id=\"standing\"")
    );
    page(app.enter("small", "dat 0").await)
        .await
        .says(200, "It never entered, because it");
    page(app.enter("small", ";redcode-small test\nmov 0, 1").await)
        .await
        .says(200, "It was only a test");
    let alone = App::new(&SMALL.replace("slots = 3", "slots = 1\nrule = 'score'")).await;
    let first = format!(
        "/warriors/{}",
        text(&alone.enter("small", ";show source\ndat 0").await["warrior"])
    );
    alone.enter("small", "jmp 0").await;
    assert!(
        !alone
            .get(&first)
            .await
            .says(200, "It went at the age")
            .text
            .contains("scored")
    );
    assert!(alone.get(&format!("/api{first}/lookalikes")).await.json()["score"].is_null());
    page(app.submit("small", "spl 0").await.json())
        .await
        .says(200, "It is waiting to challenge the hill");
}
