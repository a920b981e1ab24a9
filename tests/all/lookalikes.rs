use axum::http::Method;
use corehill::lab::lookalikes::Behaviour;
use corehill::redcode::Settings;
use serde_json::Value;

use crate::app::{App, SMALL, text};
use crate::process::output;
use crate::support::{code, files, tiny};

#[test]
fn constants_decoys_and_shifts_do_not_matter() {
    let behaviour = |text| Behaviour::of(&code(text, Settings::default()), &Settings::default()).unwrap();
    let plain = behaviour("add #4, 3\nmov 2, @2\njmp -2\ndat 0, 0");
    assert_eq!(plain, behaviour("spl 5, 5\ndat 1\ngo add #3044, 3\nmov 2, @2\njmp -2\ndat 0, 0\nmul 1, 2\nend go"));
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
    assert_eq!((text(&found["strategy"]), text(&found["matches"][0]["name"])), ("paper", "Confetti"));
}

#[tokio::test]
async fn only_sources_that_the_viewer_may_read_are_searched_or_described() {
    let app = App::new(SMALL).await;
    let paper = tiny("paper-blotter").replace(";show source", "");
    app.enter("small", &tiny("paper-confetti")).await;
    let check = async |viewer| {
        app.service.index_waiting().await.unwrap();
        app.ask(viewer, Method::POST, "/api/hills/small/checks", "text/plain", &paper).await.json()["lookalikes"].take()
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
    assert_eq!((text(&before["strategy"]), text(&before["nearest"]["name"])), ("paper", "Confetti"));

    let page = format!(
        "/warriors/{}",
        text(&app.enter("small", &format!("{paper};author Ann\n;password a")).await["warrior"])
    );
    let ann = app.session("Ann", "a").await;
    assert_eq!(check(None).await["matches"], before["matches"]);
    assert_eq!(names(check(Some(&ann)).await), ["Blotter", "Confetti"]);
    app.get(&format!("/api{page}/lookalikes")).await.says(403, "secret");
    assert!(!app.get(&page).await.text.contains("behaves as"));
    app.get_as(Some(&ann), &page).await.says(200, "behaves as <strong>paper");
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
