//! The pages, the form and the API, as a player first meets them.

use axum::http::Request;
use serde_json::{Value, json};

use crate::app::{App, Reply, SMALL, text};
use crate::support::{files, tiny};

const OPENAPI_SNAPSHOT: &str = "tests/data/openapi.json";

/// The default hill, with a slot for each of its starters. They are not judged yet.
async fn default_hill() -> App {
    let slots = files("warriors/tiny").len();
    App::new(&format!(
        "[hills.diversity]\nstarters = true\nrounds = 4\nslots = {slots}"
    ))
    .await
}

async fn page_of_challenger(app: &App, challenge: &Value) -> Reply {
    let id = text(&challenge["warrior"]);
    app.get(&format!("/warriors/{id}")).await
}

#[tokio::test]
async fn the_starters_enter_through_the_queue() {
    let app = default_hill().await;
    app.get("/queue").await.says(200, "Blotter");
    app.judge().await;
    let members = app.names("diversity").await;
    assert_eq!(members.len(), files("warriors/tiny").len());
}

#[tokio::test]
async fn the_default_hill_has_every_table() {
    let app = default_hill().await;
    app.judge().await;
    app.get("/").await.says(200, "/hills/diversity");
    for tab in ["", "/distances", "/discriminants", "/matrix"] {
        let page = app.get(&format!("/hills/diversity{tab}")).await;
        page.says(200, "Weathervane");
    }
    let discriminants = app.get("/hills/diversity/discriminants").await;
    discriminants.says(200, "next to go");
}

#[tokio::test]
async fn the_stylesheet_is_served() {
    let app = App::new(SMALL).await;
    app.get("/static/style.css").await.says(200, "color-scheme");
}

#[tokio::test]
async fn a_sound_server_passes_its_health_check() {
    let app = App::new(SMALL).await;
    app.get("/healthz").await.says(200, "ok");
}

#[tokio::test]
async fn the_form_takes_text_or_a_file_to_a_verdict() {
    let app = App::new(SMALL).await;
    let stone = tiny("stone-cobble");
    let pasted = app
        .form(&[
            ("hill", b"small"),
            ("source", stone.as_bytes()),
            ("file", b""),
        ])
        .await;
    let paper_in_utf16: Vec<u8> = format!("\u{feff}{}", tiny("paper-blotter"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let uploaded = app
        .form(&[
            ("hill", b"small"),
            ("source", b"stale"),
            ("file", &paper_in_utf16),
        ])
        .await;
    let waiting = app.get(uploaded.header("location")).await;
    waiting.says(200, "with 1 ahead of it");

    app.judge().await;
    let first = app.get(pasted.header("location")).await;
    first.says(200, "Cobble enters at rank 1 of 1");
    let second = app.get(uploaded.header("location")).await;
    second.says(200, "Blotter enters at rank 1 of 2");
    second.says(200, "Cobble");
}

#[tokio::test]
async fn the_form_follows_the_source_unless_a_hill_is_chosen() {
    let app = App::new("[hills.tiny]\n[hills.nano]").await;
    assert!(!app.get("/submit").await.text.contains("selected"));
    for (chosen, redcode_line, expected) in [
        ("", ";redcode-nano", "nano"),
        ("", "", "tiny"),
        ("tiny", ";redcode-nano", "tiny"),
    ] {
        let source = format!("{redcode_line}\njmp 0");
        let fields: [(&str, &[u8]); 3] = [
            ("hill", chosen.as_bytes()),
            ("source", source.as_bytes()),
            ("intent", b"check"),
        ];
        let page = app.form(&fields).await;
        page.says(200, &format!("assembles for {expected}"));
    }
}

const FAULTY: &str = ";password hunter2\nmov 0, 1\njmp nowhere ; </textarea>";

#[tokio::test]
async fn the_form_gives_a_faulty_warrior_back_with_its_error_and_no_password() {
    let app = App::new(SMALL).await;
    let page = app
        .form(&[("hill", b"small"), ("source", FAULTY.as_bytes())])
        .await;
    page.says(
        422,
        "mov 0, 1\njmp nowhere ; &#60;/textarea&#62;</textarea>",
    );
    page.says(422, "jmp <mark>nowhere</mark>");
    page.says(422, "line 3, column 5");
    assert!(!page.text.contains("hunter2"));
    assert_eq!(app.get("/api/queue").await.text, "[]");
}

#[tokio::test]
async fn the_api_says_where_a_warrior_is_faulty() {
    let app = App::new(SMALL).await;
    let reply = app.submit("small", FAULTY).await;
    let refusal = reply.says(422, "does not assemble").json();
    assert_eq!(refusal["diagnostics"][0]["line"], 3);
    assert_eq!(refusal["diagnostics"][0]["column"], 5);
    assert_eq!(app.get("/api/queue").await.text, "[]");
}

#[tokio::test]
async fn a_source_with_no_instructions_is_refused() {
    let app = App::new(SMALL).await;
    let reply = app.submit("small", "; only a comment").await;
    reply.says(422, "no instructions");
    assert_eq!(app.get("/api/queue").await.text, "[]");
}

#[tokio::test]
async fn a_source_is_secret_by_default_and_its_password_is_not_stored() {
    let app = App::new(SMALL).await;
    let source = ";author Ann\n;password hunter2-hunter2\nmov 0, 1 ; marker";
    let challenge = app.enter("small", source).await;
    let page = page_of_challenger(&app, &challenge).await;
    page.says(200, "secret");
    assert!(!page.text.contains("marker"));
    assert!(app.has_stored("marker"));
    assert!(!app.has_stored("hunter2"));
}

#[tokio::test]
async fn show_source_publishes_a_source() {
    let app = App::new(SMALL).await;
    let challenge = app.enter("small", ";show source\nmov 0, 1 ; marker").await;
    page_of_challenger(&app, &challenge)
        .await
        .says(200, "marker");
}

#[tokio::test]
async fn a_tick_in_the_form_publishes_a_source() {
    let app = App::new(SMALL).await;
    let sent = app
        .form(&[
            ("hill", b"small"),
            ("source", b"jmp 0 ; marker"),
            ("public", b"on"),
        ])
        .await;
    let path = format!("/api{}", sent.header("location"));
    let challenge = app.get(&path).await.json();
    page_of_challenger(&app, &challenge)
        .await
        .says(200, "marker");
}

#[tokio::test]
async fn a_full_hill_pushes_one_off_and_is_the_same_after_a_restart() {
    let app = App::new(SMALL).await;
    for name in ["paper-blotter", "stone-cobble", "scanner-lookout"] {
        let challenge = app.enter("small", &tiny(name)).await;
        assert_eq!(challenge["pushed_off"], Value::Null);
    }
    let hopeless = app.enter("small", "dat 0").await;
    assert_eq!(hopeless["pushed_off"], hopeless["warrior"]);
    let sound = app.enter("small", &tiny("clear-squeegee")).await;
    assert!(sound["pushed_off"].is_string());
    let before = app.get("/api/hills/small").await.json();
    assert_eq!(before["matrix"].as_array().unwrap().len(), 3);

    let app = app.restart(SMALL).await;
    assert_eq!(app.get("/api/hills/small").await.json(), before);
}

#[tokio::test]
async fn submissions_past_a_limit_are_refused_in_words() {
    let limits = "[limits]\nsubmissions_per_hour = 5\nqueued_per_sender = 2";
    let app = App::new(&format!("{limits}\n{SMALL}")).await;
    let to_unknown_hill = app.submit("big", "jmp 0").await;
    to_unknown_hill.says(404, "The hills are: small");
    let too_large = app.submit("small", &";".repeat(300_000)).await;
    too_large.says(413, "at most");
    app.submit("small", "jmp 0").await.says(202, "queued");
    app.submit("small", "jmp 0").await.says(202, "queued");
    let too_many_waiting = app.submit("small", "jmp 0").await;
    too_many_waiting.says(429, "2 challenges waiting");
    let too_often = app.submit("small", "jmp 0").await;
    too_often.says(429, "5 submissions an hour");
    assert_ne!(too_often.header("retry-after"), "0");
}

#[tokio::test]
async fn a_page_refuses_in_html_and_the_api_in_json() {
    let app = App::new(SMALL).await;
    app.get("/warriors/7").await.says(404, "<html");
    app.get("/api/challenges/7").await.says(404, "{\"error\"");
}

#[tokio::test]
async fn another_sites_form_cannot_submit() {
    let app = App::new(SMALL).await;
    let request =
        Request::post("/api/hills/small/challenges").header("sec-fetch-site", "cross-site");
    assert_eq!(app.send(request, "jmp 0").await.status, 403);
    assert_eq!(app.get("/api/queue").await.text, "[]");
}

#[tokio::test]
async fn a_mistyped_option_enters_nothing() {
    let app = App::new(SMALL).await;
    let request = Request::post("/api/hills/small/challenges?tset=true");
    app.send(request, "jmp 0").await.says(400, "`tset`");
    assert_eq!(app.get("/api/queue").await.text, "[]");
}

#[tokio::test]
async fn a_mistyped_link_is_explained() {
    let app = App::new(SMALL).await;
    for (path, cause) in [
        ("/hills/small?turn=4x", "`turn` must be a whole number"),
        (
            "/api/hills/small?limit=-1",
            "`limit` must be a whole number",
        ),
        ("/hills/small/what-if?rule=best", "there is no `best`"),
        ("/compare?a=1&b=2", "must be the whole id of a warrior"),
    ] {
        let reply = app.get(path).await;
        reply.says(400, "The link is mistyped");
        reply.says(400, cause);
    }
}

#[tokio::test]
async fn a_search_leaves_the_same_columns_of_the_matrix_as_rows() {
    let app = App::new(SMALL).await;
    app.enter("small", ";name Duck\njmp 0").await;
    app.enter("small", ";name Dodo\ndat 0").await;
    let hill = app.get("/api/hills/small?q=dodo").await.json();
    assert_eq!(hill["matrix"], json!([[[10, 10, 0]]]));
}

/// Programs rely on the API, so any change to it must show in a review of the snapshot.
#[tokio::test]
async fn the_openapi_document_matches_its_snapshot() {
    let app = App::new(SMALL).await;
    let mut document = app.get("/api/openapi.json").await.json();
    // A new release alone must not change the snapshot.
    assert_eq!(document["info"]["version"], env!("CARGO_PKG_VERSION"));
    document["info"]["version"] = json!("any");
    let served = format!("{document:#}\n");
    if std::env::var_os("UPDATE_SNAPSHOT").is_some() {
        std::fs::write(OPENAPI_SNAPSHOT, &served).unwrap();
    }
    let snapshot = std::fs::read_to_string(OPENAPI_SNAPSHOT).unwrap();

    // Both texts end with the only unindented `}`, so neither can be just the start of the other.
    let line_pairs = snapshot.lines().zip(served.lines());
    for (number, (snapshot_line, served_line)) in (1..).zip(line_pairs) {
        assert_eq!(
            snapshot_line, served_line,
            "line {number} of {OPENAPI_SNAPSHOT} (left) is not what the server gives (right). \
             If the change is meant, run `UPDATE_SNAPSHOT=1 cargo test openapi`."
        );
    }
}
