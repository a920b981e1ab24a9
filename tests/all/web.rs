use axum::http::Request;

use crate::app::{App, SMALL, text};
use crate::support::{files, tiny};

#[tokio::test]
async fn the_default_hill_has_its_starters_and_every_page() {
    let slots = files("warriors/tiny").len();
    let app = App::new(&format!(
        "[hills.diversity]\nstarters = true\nrounds = 4\nslots = {slots}"
    ))
    .await;
    app.get("/queue").await.says(200, "Blotter");
    app.judge().await;
    assert_eq!(
        app.names("diversity").await.len(),
        files("warriors/tiny").len()
    );
    for table in ["", "/distances", "/discriminants", "/matrix"] {
        app.get(&format!("/hills/diversity{table}"))
            .await
            .says(200, "Weathervane");
    }
    app.get("/hills/diversity/discriminants")
        .await
        .says(200, "next to go");
    app.get("/").await.says(200, "/hills/diversity");
    app.get("/static/style.css").await.says(200, "color-scheme");
    app.get("/healthz").await.says(200, "ok");
}

#[tokio::test]
async fn the_form_takes_text_or_a_file_to_a_verdict() {
    let app = App::new(SMALL).await;
    let pasted = app
        .form(&[
            ("hill", b"small"),
            ("source", tiny("stone-cobble").as_bytes()),
            ("file", b""),
        ])
        .await;
    let file: Vec<u8> = format!("\u{feff}{}", tiny("paper-blotter"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let uploaded = app
        .form(&[("hill", b"small"), ("source", b"stale"), ("file", &file)])
        .await;
    app.get(uploaded.header("location"))
        .await
        .says(200, "with 1 ahead of it");
    app.judge().await;
    app.get(pasted.header("location"))
        .await
        .says(200, "Cobble enters at rank 1 of 1");
    app.get(uploaded.header("location"))
        .await
        .says(200, "Blotter enters at rank 1 of 2")
        .says(200, "Cobble");
}

#[tokio::test]
async fn a_faulty_warrior_comes_back_with_its_text_and_the_error() {
    let app = App::new(SMALL).await;
    let source = ";password hunter2\nmov 0, 1\njmp nowhere ; </textarea>";
    let reply = app
        .form(&[("hill", b"small"), ("source", source.as_bytes())])
        .await;
    reply
        .says(
            422,
            "mov 0, 1\njmp nowhere ; &#60;/textarea&#62;</textarea>",
        )
        .says(422, "jmp <mark>nowhere</mark>");
    assert!(!reply.says(422, "line 3, column 5").text.contains("hunter2"));
    let error = &app.submit("small", source).await.says(422, "").json()["diagnostics"][0];
    assert_eq!((&error["line"], &error["column"]), (&3.into(), &5.into()));
    app.submit("small", "; only a comment")
        .await
        .says(422, "no instructions");
    assert_eq!(app.get("/api/queue").await.text, "[]");
}

#[tokio::test]
async fn a_source_is_secret_unless_its_author_says_otherwise() {
    let app = App::new(SMALL).await;
    let secret = app
        .enter(
            "small",
            ";author Ann\n;password hunter2-hunter2\nmov 0, 1 ; marker",
        )
        .await;
    let shown = app.enter("small", ";show source\nmov 0, 1 ; marker").await;
    let page = async |challenge: &serde_json::Value| {
        app.get(&format!("/warriors/{}", text(&challenge["warrior"])))
            .await
    };
    assert!(
        !page(&secret)
            .await
            .says(200, "secret")
            .text
            .contains("marker")
    );
    page(&shown).await.says(200, "marker");
    let ticked = app
        .form(&[
            ("hill", b"small"),
            ("source", b"jmp 0 ; marker"),
            ("public", b"on"),
        ])
        .await;
    page(
        &app.get(&format!("/api{}", ticked.header("location")))
            .await
            .json(),
    )
    .await
    .says(200, "marker");
    assert!(app.has_stored("marker") && !app.has_stored("hunter2"));
}

#[tokio::test]
async fn a_full_hill_pushes_one_off_and_is_the_same_after_a_restart() {
    let app = App::new(SMALL).await;
    for name in ["paper-blotter", "stone-cobble", "scanner-lookout"] {
        assert!(app.enter("small", &tiny(name)).await["pushed_off"].is_null());
    }
    let suicide = app.enter("small", "dat 0").await;
    assert_eq!(suicide["pushed_off"], suicide["warrior"]);
    assert!(app.enter("small", &tiny("clear-squeegee")).await["pushed_off"].is_string());
    let before = app.get("/api/hills/small").await.json();
    assert_eq!(before["matrix"].as_array().unwrap().len(), 3);
    assert_eq!(
        app.restart(SMALL)
            .await
            .get("/api/hills/small")
            .await
            .json(),
        before
    );
}

#[tokio::test]
async fn requests_past_a_limit_or_for_nothing_are_refused_in_words() {
    let app = App::new(&format!(
        "[limits]\nsubmissions_per_hour = 5\nqueued_per_sender = 2\n{SMALL}"
    ))
    .await;
    app.submit("big", "jmp 0")
        .await
        .says(404, "The hills are: small");
    app.submit("small", &";".repeat(300_000))
        .await
        .says(413, "at most");
    app.submit("small", "jmp 0").await.says(202, "queued");
    app.submit("small", "jmp 0").await.says(202, "queued");
    app.submit("small", "jmp 0")
        .await
        .says(429, "2 challenges waiting");
    assert_ne!(
        app.submit("small", "jmp 0")
            .await
            .says(429, "5 submissions an hour")
            .header("retry-after"),
        "0"
    );
    app.get("/warriors/7").await.says(404, "<html");
    app.get("/api/challenges/7").await.says(404, "{\"error\"");
    let cross_site =
        Request::post("/api/hills/small/challenges").header("sec-fetch-site", "cross-site");
    app.send(cross_site, "jmp 0").await.says(403, "");
}

#[tokio::test]
async fn a_search_leaves_the_same_columns_of_the_matrix_as_rows() {
    let app = App::new(SMALL).await;
    app.enter("small", ";name Duck\njmp 0").await;
    app.enter("small", ";name Dodo\ndat 0").await;
    assert_eq!(
        app.get("/api/hills/small?q=dodo").await.json()["matrix"],
        serde_json::json!([[[10, 10, 0]]])
    );
}

#[tokio::test]
async fn the_form_follows_the_source_unless_a_hill_is_chosen() {
    let app = App::new("[hills.tiny]\n[hills.nano]").await;
    assert!(!app.get("/submit").await.text.contains("selected"));
    for (chosen, marker, hill) in [
        ("", ";redcode-nano", "nano"),
        ("", "", "tiny"),
        ("tiny", ";redcode-nano", "tiny"),
    ] {
        let source = format!("{marker}\njmp 0");
        let fields = [("hill", chosen), ("source", &source), ("intent", "check")];
        app.form(&fields.map(|(name, value)| (name, value.as_bytes())))
            .await
            .says(200, &format!("assembles for {hill}"));
    }
}

#[tokio::test]
async fn a_mistyped_option_enters_nothing() {
    let app = App::new(SMALL).await;
    app.send(
        axum::http::Request::post("/api/hills/small/challenges?tset=true"),
        "jmp 0",
    )
    .await
    .says(400, "`tset`");
}
