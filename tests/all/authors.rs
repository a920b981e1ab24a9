//! Nobody can read, kill or pose as another author's warrior.

use axum::http::{Method, Request};
use axum_extra::headers::{Authorization, HeaderMapExt};
use futures_util::StreamExt;
use serde_json::{Value, json};

use crate::app::{App, Reply, text};

pub const NANO: &str = "[limits]\nsubmissions_per_hour = 1000\n[hills.nano]\n";
pub const ANN: &str =
    ";name Gem\n;author Ann Lee\n;password ann's secret\njmp 0, 37 ; hidden-marker";

/// A header that says who is asking.
pub type Proof = (&'static str, String);

impl App {
    pub async fn sign_in(&self, name: &str, password: &str) -> Reply {
        self.post(
            None,
            "/account/sign-in",
            &serde_urlencoded::to_string([("name", name), ("password", password)]).unwrap(),
        )
        .await
    }

    pub async fn session(&self, name: &str, password: &str) -> Proof {
        (
            "cookie",
            self.sign_in(name, password)
                .await
                .header("set-cookie")
                .split(';')
                .next()
                .unwrap()
                .to_owned(),
        )
    }

    async fn post(&self, proof: Option<&Proof>, path: &str, form: &str) -> Reply {
        self.ask(
            proof,
            Method::POST,
            path,
            "application/x-www-form-urlencoded",
            form,
        )
        .await
    }

    async fn call(&self, proof: Option<&Proof>, method: Method, path: &str, body: Value) -> Reply {
        self.ask(proof, method, path, "application/json", &body.to_string())
            .await
    }

    pub async fn ask(
        &self,
        proof: Option<&Proof>,
        method: Method,
        path: &str,
        kind: &str,
        body: &str,
    ) -> Reply {
        let request = Request::builder()
            .method(method)
            .uri(path)
            .header("content-type", kind);
        self.send(
            proof.into_iter().fold(request, |request, (name, value)| {
                request.header(*name, value)
            }),
            body.to_owned(),
        )
        .await
    }

    pub async fn get_as(&self, proof: Option<&Proof>, path: &str) -> Reply {
        self.ask(proof, Method::GET, path, "text/plain", "").await
    }

    async fn token(&self, proof: &Proof) -> (Proof, String) {
        let token = self
            .call(
                Some(proof),
                Method::POST,
                "/api/account/tokens",
                json!({"label": "test"}),
            )
            .await
            .json();
        (
            (
                "authorization",
                format!("Bearer {}", text(&token["secret"])),
            ),
            text(&token["id"]).to_owned(),
        )
    }
}

pub fn basic(name: &str, password: &str) -> Proof {
    let mut headers = axum::http::HeaderMap::new();
    headers.typed_insert(Authorization::basic(name, password));
    (
        "authorization",
        headers["authorization"].to_str().unwrap().to_owned(),
    )
}

#[tokio::test]
async fn a_claimed_name_needs_its_password_however_it_is_written() {
    let app = App::new(NANO).await;
    app.enter("nano", ANN).await;
    for name in [
        "Ann Lee",
        "ANN  LEE",
        "annlee",
        "Ann\u{a0}Lee.",
        "\u{410}nn Lee",
        "Ann\u{200d} Lee",
        "Ａnn Lee",
        "Ann lee",
        "corehill",
        "corehiII",
    ] {
        app.submit("nano", &format!(";author {name}\njmp 0"))
            .await
            .says(403, "has been claimed");
        app.submit("nano", &format!(";author {name}\n;password guess\njmp 0"))
            .await
            .says(401, "not the password");
        app.form(&[
            ("hill", b"nano"),
            ("source", b"jmp 0"),
            ("author", name.as_bytes()),
        ])
        .await
        .says(403, "has been claimed");
    }
    assert_eq!(
        app.enter("nano", ";author annlee\n;password ann's secret\njmp 0")
            .await["author"],
        "Ann Lee"
    );
    app.form(&[
        ("hill", b"nano"),
        ("source", b";author Bob\njmp 0"),
        ("password", b"bob's secret"),
    ])
    .await
    .says(303, "");
    app.submit("nano", ";password x\njmp 0")
        .await
        .says(422, "needs a name");
    let bob = app.session("bob", "bob's secret").await;
    let submit = async |source| {
        app.ask(
            Some(&bob),
            Method::POST,
            "/api/hills/nano/challenges",
            "text/plain",
            source,
        )
        .await
    };
    submit(";author Ann Lee\njmp 0")
        .await
        .says(403, "You are Bob");
    assert_eq!(submit("jmp 0").await.json()["author"], "Bob");
    assert!(!app.has_stored("s secret") && !app.has_stored(bob.1.trim_start_matches("corehill=")));
}

#[tokio::test]
async fn no_route_lets_a_stranger_read_or_change_a_warrior() {
    let app = App::new(NANO).await;
    let challenge = app.enter("nano", ANN).await;
    let (id, challenge) = (text(&challenge["warrior"]), text(&challenge["id"]));
    app.enter("nano", ";author Eve\n;password eve\n;kill Gem\njmp 0")
        .await;
    app.enter("nano", ";kill Gem\njmp 0").await;
    let eve = app.session("Eve", "eve").await;
    let document = app.get("/api/openapi.json").await.json();
    let api = document["paths"]
        .as_object()
        .unwrap()
        .keys()
        .map(|path| format!("/api{path}"));
    let pages = [
        "/",
        "/queue",
        "/account",
        "/warriors/{id}",
        "/challenges/{id}",
        "/authors/{name}",
        "/hills/nano",
        "/hills/nano/history",
        "/hills/nano/feed.atom",
    ];
    let paths: Vec<String> = api.chain(pages.map(String::from)).collect();
    for stranger in [
        None,
        Some(&eve),
        Some(&app.token(&eve).await.0),
        Some(&basic("Eve", "eve")),
    ] {
        for (path, id) in paths
            .iter()
            .flat_map(|path| [(path, id), (path, challenge)])
        {
            let path = path
                .replace("{id}", id)
                .replace("{key}", "nano")
                .replace("{name}", "Ann%20Lee")
                .replace("{table}", "standings");
            assert!(
                !app.get_as(stranger, &path)
                    .await
                    .text
                    .contains("hidden-marker"),
                "{path}"
            );
        }
        let status = if stranger.is_some() { 403 } else { 401 };
        app.call(
            stranger,
            Method::PATCH,
            &format!("/api/warriors/{id}"),
            json!({"is_public": true}),
        )
        .await
        .says(status, "");
        app.call(
            stranger,
            Method::DELETE,
            &format!("/api/warriors/{id}"),
            json!({}),
        )
        .await
        .says(status, "");
        app.post(
            stranger,
            &format!("/warriors/{id}/visibility"),
            "public=true",
        )
        .await
        .says(status, "");
        app.post(stranger, &format!("/warriors/{id}/retire"), "")
            .await
            .says(status, "");
    }
    app.judge().await;
    assert!(app.names("nano").await.contains(&"Gem".to_owned()));
}

#[tokio::test]
async fn an_author_reads_publishes_and_retires_their_own() {
    let app = App::new(NANO).await;
    let page = format!(
        "/warriors/{}",
        text(&app.enter("nano", ANN).await["warrior"])
    );
    let cookie = app
        .sign_in("ann lee", "ann's secret")
        .await
        .header("set-cookie")
        .to_owned();
    assert!(cookie.contains("HttpOnly") && cookie.contains("SameSite=Lax"));
    let ann = app.session("Ann Lee", "ann's secret").await;
    assert!(
        app.get_as(Some(&ann), &page)
            .await
            .says(200, "hidden-marker")
            .header("cache-control")
            .contains("private")
    );
    app.post(Some(&ann), &format!("{page}/visibility"), "public=true")
        .await
        .says(303, "");
    app.get(&page).await.says(200, "hidden-marker");
    app.post(Some(&ann), &format!("{page}/retire"), "")
        .await
        .says(303, "");
    app.judge().await;
    assert!(app.names("nano").await.is_empty());
    app.get(&page).await.says(200, "was retired by its author");
    app.post(Some(&ann), "/account/password", "old=wrong&new=fresh")
        .await
        .says(401, "Your password is unchanged");
    app.post(Some(&ann), "/account/sign-out", "")
        .await
        .says(303, "");
    app.get_as(Some(&ann), "/account")
        .await
        .says(200, "Sign in");
}

#[tokio::test]
async fn a_warrior_sent_without_a_password_stays_nobodys() {
    let app = App::new(NANO).await;
    let early = app
        .enter("nano", ";name Gem\n;author Ann Lee\njmp 0 ; early-marker")
        .await;
    app.enter("nano", &format!(";kill Gem\n{ANN}")).await;
    assert_eq!(app.names("nano").await, ["Gem", "Gem"]);
    let ann = basic("Ann Lee", "ann's secret");
    assert!(
        app.get_as(
            Some(&ann),
            &format!("/api/warriors/{}", text(&early["warrior"]))
        )
        .await
        .json()["source"]
            .is_null()
    );
    assert_eq!(
        app.get("/api/authors/annlee").await.json()["warriors"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
}

#[tokio::test]
async fn a_kill_needs_the_command_and_a_warrior_that_assembles() {
    let app = App::new(NANO).await;
    app.enter("nano", &ANN.replace("Gem", "Gem V1.0")).await;
    app.submit("nano", &format!(";kill gem\n{ANN}\nnonsense 1"))
        .await
        .says(422, "");
    app.enter(
        "nano",
        &format!(
            ";killed by Gem\n; kill Gem\n;kill\n;kill V1\n{}",
            ANN.replace("Gem", "Other")
        ),
    )
    .await;
    assert_eq!(app.names("nano").await.len(), 2);
    app.submit("nano", ";redcode test\n;kill Gem\njmp 0")
        .await
        .says(202, "`;kill Gem` matches none of your warriors");
    let killer = app.enter("nano", &format!(";kill gem\n{ANN}")).await;
    assert!(text(&killer["summary"]).contains("Gem V1.0 goes, because it was killed"));
    assert_eq!(app.names("nano").await, ["Other", "Gem"]);
}

#[tokio::test]
async fn tokens_end_when_revoked_or_when_the_password_changes() {
    let app = App::new(NANO).await;
    app.enter("nano", ANN).await;
    let ann = app.session("Ann Lee", "ann's secret").await;
    let ((first, id), (second, _)) = (app.token(&ann).await, app.token(&ann).await);
    app.get_as(Some(&first), "/api/account")
        .await
        .says(200, "Ann Lee");
    app.call(
        Some(&first),
        Method::POST,
        "/api/account/tokens",
        json!({"label": "more"}),
    )
    .await
    .says(403, "");
    app.post(Some(&ann), &format!("/account/tokens/{id}/revoke"), "")
        .await
        .says(303, "");
    app.get_as(Some(&first), "/api/account")
        .await
        .says(401, "revoked");
    let change = async |old| {
        app.call(
            Some(&second),
            Method::PUT,
            "/api/account/password",
            json!({"old": old, "new": "fresh"}),
        )
        .await
    };
    change("wrong").await.says(401, "");
    change("ann's secret").await.says(204, "");
    for stale in [&ann, &second, &basic("Ann Lee", "ann's secret")] {
        app.get_as(Some(stale), "/api/account").await.says(401, "");
    }
    app.get_as(Some(&basic("Ann Lee", "fresh")), "/api/account")
        .await
        .says(200, "");
}

#[tokio::test]
async fn guessing_is_throttled() {
    let app = App::new(NANO).await;
    app.enter("nano", ANN).await;
    for guess in 0..20 {
        app.sign_in("Ann Lee", &guess.to_string())
            .await
            .says(401, "");
    }
    app.sign_in("Ann Lee", "ann's secret")
        .await
        .says(429, "too many wrong passwords");
    app.submit("nano", ANN)
        .await
        .says(429, "too many wrong passwords");
}

#[tokio::test]
async fn right_passwords_at_once_are_no_guesses() {
    let app = App::new(NANO).await;
    app.enter("nano", ANN).await;
    let ann = basic("Ann Lee", "ann's secret");
    let asked = futures_util::stream::iter(0..24).for_each_concurrent(None, async |_| {
        app.get_as(Some(&ann), "/api/account")
            .await
            .says(200, "Ann Lee");
    });
    asked.await;
}
