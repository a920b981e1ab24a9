//! Forms that are sent twice, late or wrong.

use axum::http::{Method, Request};

use crate::app::{App, Reply, multipart};
use crate::authors::{ANN, NANO, Proof};

const FORM: &str = "application/x-www-form-urlencoded";

impl Reply {
    fn hidden_field(&self, name: &str) -> &str {
        let (_, rest) = self
            .text
            .split_once(&format!("name=\"{name}\" value=\""))
            .unwrap();
        rest.split('"').next().unwrap()
    }

    /// The cookies that it sets, as the next request sends them.
    fn cookies(&self) -> String {
        let set = self.headers.get_all("set-cookie").iter();
        set.map(|cookie| cookie.to_str().unwrap().split(';').next().unwrap())
            .collect::<Vec<_>>()
            .join("; ")
    }
}

impl App {
    async fn form_as(&self, proof: &Proof, fields: &[(&str, &[u8])]) -> Reply {
        let (kind, body) = multipart(fields);
        self.send(
            Request::post("/submit")
                .header("content-type", kind)
                .header(proof.0, &proof.1),
            body,
        )
        .await
    }

    async fn with_ann() -> (Self, Proof) {
        let app = App::new(NANO).await;
        app.enter("nano", ANN).await;
        let ann = app.session("Ann Lee", "ann's secret").await;
        (app, ann)
    }
}

#[tokio::test]
async fn an_ended_session_enters_nothing_and_keeps_the_text() {
    let (app, ann) = App::with_ann().await;
    assert_eq!(
        app.get_as(Some(&ann), "/submit")
            .await
            .hidden_field("signed_in_as"),
        "Ann Lee"
    );
    app.ask(Some(&ann), Method::POST, "/account/sign-out", FORM, "")
        .await;
    let source: (&str, &[u8]) = ("source", b"jmp 0 ; my draft");
    let with_no_cookie = app.form(&[source, ("signed_in_as", b"Ann Lee")]).await;
    with_no_cookie.says(401, r#"name="author" value="Ann Lee""#);
    for refusal in [with_no_cookie, app.form_as(&ann, &[source]).await] {
        refusal
            .says(401, "You were signed out")
            .says(401, "jmp 0 ; my draft</textarea>");
    }
    let by_api = app
        .ask(
            Some(&ann),
            Method::POST,
            "/api/hills/nano/challenges",
            "text/plain",
            "jmp 0",
        )
        .await;
    by_api.says(401, "You were signed out");
    app.form_as(
        &ann,
        &[source, ("signed_in_as", b"Ann Lee"), ("intent", b"check")],
    )
    .await
    .says(200, "assembles");
    assert_eq!(app.get("/api/queue").await.text, "[]");
    app.form_as(&ann, &[source, ("signed_in_as", b"")])
        .await
        .says(303, "");
}

#[tokio::test]
async fn a_form_sent_twice_enters_once_and_an_edit_enters_again() {
    let app = App::new(NANO).await;
    let page = app.get("/submit").await;
    let send = async |source: &str| {
        let fields = [
            ("form_id", page.hidden_field("form_id")),
            ("source", source),
            ("author", "Bob"),
            ("password", "b"),
        ];
        app.form(&fields.map(|(name, value)| (name, value.as_bytes())))
            .await
            .header("location")
            .to_owned()
    };
    let (first, second) = tokio::join!(send("jmp 0"), send("jmp 0"));
    app.judge().await;
    assert_eq!(second, first);
    assert_eq!(send("jmp 0").await, first);
    assert_ne!(send("jmp 0, 1").await, first);
    app.judge().await;
    assert_eq!(app.names("nano").await.len(), 2);
}

#[tokio::test]
async fn a_token_is_made_once_and_shown_once() {
    let (app, ann) = App::with_ann().await;
    let form = format!(
        "label=script&form_id={}",
        app.get_as(Some(&ann), "/account")
            .await
            .hidden_field("form_id")
    );
    let make = async || {
        app.ask(Some(&ann), Method::POST, "/account/tokens", FORM, &form)
            .await
            .says(303, "")
            .cookies()
    };
    let news = make().await;
    assert_eq!(make().await, news);
    let page = app
        .get_as(Some(&("cookie", format!("{}; {news}", ann.1))), "/account")
        .await;
    let secret = page
        .text
        .split("<code>")
        .nth(1)
        .unwrap()
        .split('<')
        .next()
        .unwrap();
    assert_eq!(page.cookies(), "corehill-news=");
    let account = app
        .get_as(
            Some(&("authorization", format!("Bearer {secret}"))),
            "/api/account",
        )
        .await
        .json();
    assert_eq!(account["tokens"].as_array().unwrap().len(), 1);
    assert!(!app.has_stored(secret));
    let revoke = format!(
        "/account/tokens/{}/revoke",
        account["tokens"][0]["id"].as_str().unwrap()
    );
    for _ in 0..2 {
        app.ask(Some(&ann), Method::POST, &revoke, FORM, "")
            .await
            .says(303, "");
    }
}

#[tokio::test]
async fn a_change_of_password_sent_twice_says_that_it_is_changed() {
    let (app, ann) = App::with_ann().await;
    for _ in 0..2 {
        let form = "name=Ann+Lee&old=ann%27s+secret&new=fresh";
        let changed = app
            .ask(Some(&ann), Method::POST, "/account/password", FORM, form)
            .await;
        let cookies = ("cookie", changed.says(303, "").cookies());
        app.get_as(Some(&cookies), "/account")
            .await
            .says(200, "Your password is changed");
    }
    app.get_as(Some(&ann), "/api/account").await.says(401, "");
}

#[tokio::test]
async fn warnings_reach_whoever_sent_the_form_and_nobody_else() {
    let (app, ann) = App::with_ann().await;
    let sent = app
        .form(&[(
            "source",
            format!(";kill Nothing\n{ANN}\nsecretlabel").as_bytes(),
        )])
        .await;
    app.judge().await;
    let page = sent.header("location");
    for reader in [("cookie", sent.cookies()), ann] {
        app.get_as(Some(&reader), page)
            .await
            .says(200, "`;kill Nothing` matches none")
            .says(200, "secretlabel");
    }
    for stranger in [None, Some(&("cookie", "corehill-receipt=guess".to_owned()))] {
        assert!(
            !app.get_as(stranger, page)
                .await
                .says(200, "enters")
                .text
                .contains("secretlabel")
        );
    }
}

#[tokio::test]
async fn a_field_means_what_it_says_or_is_refused() {
    let app = App::new(NANO).await;
    for (value, is_public) in [
        ("false", false),
        ("0", false),
        ("off", false),
        ("on", true),
        ("true", true),
    ] {
        let sent = app
            .form(&[("source", b"jmp 0"), ("public", value.as_bytes())])
            .await;
        let challenge = app
            .get(&format!("/api{}", sent.header("location")))
            .await
            .json();
        assert_eq!(
            app.warrior_of(&challenge).await["is_public"],
            is_public,
            "{value}"
        );
    }
    app.judge().await;
    for (name, value) in [
        ("intent", "chek"),
        ("intent", ""),
        ("public", "maybe"),
        ("test", "ture"),
        ("tset", "on"),
    ] {
        let refusal = app
            .form(&[(name, value.as_bytes()), ("source", b"jmp 0 ; kept")])
            .await;
        refusal
            .says(422, &format!("the field `{name}`"))
            .says(422, "; kept</textarea>");
    }
    assert_eq!(app.get("/api/queue").await.text, "[]");
}

#[tokio::test]
async fn a_browser_may_not_keep_what_is_shown_to_an_author() {
    let (app, ann) = App::with_ann().await;
    let id = app.get("/api/hills/nano").await.json()["warriors"][0]["id"]
        .as_str()
        .unwrap()
        .to_owned();
    for path in [
        format!("/warriors/{id}"),
        format!("/api/warriors/{id}"),
        "/account".to_owned(),
    ] {
        assert_eq!(
            app.get_as(Some(&ann), &path).await.header("cache-control"),
            "private, no-store"
        );
    }
    assert_eq!(
        app.get_as(Some(&ann), "/hills/nano")
            .await
            .header("cache-control"),
        "private, no-cache"
    );
}
