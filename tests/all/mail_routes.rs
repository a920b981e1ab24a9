//! Each way in: the providers' routes, and the bridge.

use std::collections::BTreeSet;
use std::path::Path;

use axum::http::Request;
use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use ring::signature::{ECDSA_P256_SHA256_ASN1_SIGNING, EcdsaKeyPair, KeyPair};
use ring::{hmac, rand};
use serde_json::{Value, json};

use crate::app::{App, Reply, multipart};
use crate::mail::{CONFIG, message};
use crate::process::{COREHILL, Server, corehill, run};

fn warrior(name: &str) -> String {
    message(
        "ann@example.org",
        "",
        &format!(";redcode-nano\n;name {name}\nmov 0, 1\n"),
    )
}

fn config_with(setting: &str) -> String {
    CONFIG.replace("[mail]", &format!("[mail]\n{setting}"))
}

async fn entered(app: &App) -> Vec<String> {
    app.judge().await;
    app.names("nano").await
}

#[tokio::test]
async fn the_routes_are_off_until_there_is_a_secret() {
    let app = App::new("[hills.nano]").await;
    app.mail(warrior("A")).await.says(404, "");
}

#[tokio::test]
async fn a_wrong_secret_gets_a_status_on_which_the_provider_tries_again() {
    let app = App::new(CONFIG).await;
    for (route, status, text) in [
        ("raw", 401, "credentials are wrong"),
        ("postmark", 401, "credentials are wrong"),
        ("sendgrid", 503, "credentials are wrong"),
        ("mailgun/mime", 401, "no mailgun_key"),
    ] {
        let request =
            Request::post(format!("/mail/{route}")).header("authorization", "Bearer guess");
        app.send(request, warrior("A")).await.says(status, text);
    }
    assert!(entered(&app).await.is_empty());
}

#[tokio::test]
async fn a_message_that_is_too_large_is_refused() {
    let app = App::new(CONFIG).await;
    app.mail(vec![b'x'; 10_240_001]).await.says(413, "at most");
}

async fn post_as_postmark(app: &App, body: Value) -> Reply {
    let credentials = format!("Basic {}", BASE64.encode("postmark:mail-secret"));
    let request = Request::post("/mail/postmark").header("authorization", credentials);
    app.send(request, body.to_string()).await
}

#[tokio::test]
async fn postmark_sends_json_with_basic_credentials() {
    let app = App::new(CONFIG).await;
    post_as_postmark(&app, json!({"RawEmail": warrior("A")}))
        .await
        .says(200, "stored");
    assert_eq!(entered(&app).await, ["A"]);
}

#[tokio::test]
async fn postmark_must_send_the_raw_message() {
    let app = App::new(CONFIG).await;
    post_as_postmark(&app, json!({"TextBody": "x"}))
        .await
        .says(422, "RawEmail");
}

fn with_return_paths(addresses: &[&str]) -> Value {
    let headers: Vec<Value> = addresses
        .iter()
        .map(|address| json!({"Name": "Return-Path", "Value": address}))
        .collect();
    json!({"RawEmail": warrior("B"), "Headers": headers})
}

#[tokio::test]
async fn postmark_gives_the_sender_in_its_first_return_path() {
    let app = App::new(CONFIG).await;
    post_as_postmark(&app, with_return_paths(&["<>"]))
        .await
        .says(200, "ignored");
    let body = with_return_paths(&["<real@example.org>", "<forged@example.org>"]);
    post_as_postmark(&app, body).await.says(200, "stored");
    assert!(app.sent().await[0].has("To: real@example.org"));
}

async fn post_as_mailgun(app: &App, key: &str, timestamp: i64, raw: &str) -> Reply {
    let key = hmac::Key::new(hmac::HMAC_SHA256, key.as_bytes());
    let signature = hex::encode(hmac::sign(&key, format!("{timestamp}token").as_bytes()));
    let fields = [
        ("timestamp", &*timestamp.to_string()),
        ("token", "token"),
        ("signature", &signature),
        ("sender", "ann@example.org"),
        ("body-mime", raw),
    ];
    let body = serde_urlencoded::to_string(fields).unwrap();
    app.send(Request::post("/mail/mailgun/mime"), body).await
}

#[tokio::test]
async fn mailgun_must_have_signed_lately_with_its_key() {
    let app = App::new(&config_with("mailgun_key = 'signing-key'")).await;
    let now = jiff::Timestamp::now().as_second();
    for (key, timestamp) in [("wrong", now), ("signing-key", now - 100_000)] {
        post_as_mailgun(&app, key, timestamp, &warrior("A"))
            .await
            .says(401, "credentials are wrong");
    }
    assert!(entered(&app).await.is_empty());
}

#[tokio::test]
async fn mailgun_signs_a_token_that_is_good_for_one_message() {
    let app = App::new(&config_with("mailgun_key = 'signing-key'")).await;
    let now = jiff::Timestamp::now().as_second();
    let first = warrior("A + B");
    for _ in 0..2 {
        post_as_mailgun(&app, "signing-key", now, &first)
            .await
            .says(200, "stored");
    }
    post_as_mailgun(&app, "signing-key", now, &warrior("Forged"))
        .await
        .says(401, "another message");
    assert_eq!(entered(&app).await, ["A + B"]);
}

#[tokio::test]
async fn sendgrid_must_send_the_raw_message() {
    let app = App::new(CONFIG).await;
    let request = Request::post("/mail/sendgrid").header("authorization", "Bearer mail-secret");
    app.send(request, "to=a").await.says(503, "raw");
}

fn new_key_pair(random: &rand::SystemRandom) -> EcdsaKeyPair {
    let algorithm = &ECDSA_P256_SHA256_ASN1_SIGNING;
    let pkcs8 = EcdsaKeyPair::generate_pkcs8(algorithm, random).unwrap();
    EcdsaKeyPair::from_pkcs8(algorithm, pkcs8.as_ref(), random).unwrap()
}

/// The public key as SendGrid shows it: a DER structure, in base64.
fn shown_key(pair: &EcdsaKeyPair) -> String {
    let mut der = hex::decode("3059301306072a8648ce3d020106082a8648ce3d030107034200").unwrap();
    der.extend(pair.public_key().as_ref());
    BASE64.encode(der)
}

#[tokio::test]
async fn sendgrid_signs_the_whole_form() {
    let random = rand::SystemRandom::new();
    let pair = new_key_pair(&random);
    let app = App::new(&config_with(&format!(
        "sendgrid_key = '{}'",
        shown_key(&pair)
    )))
    .await;
    let latin = message(
        "a@example.org",
        "Content-Type: text/plain; charset=iso-8859-1\n",
        ";redcode-nano\n;name É\njmp 0",
    );
    let (kind, body) = multipart(&[
        ("envelope", br#"{"from": "a@example.org"}"#),
        ("email", &encoding_rs::WINDOWS_1252.encode(&latin).0),
    ]);
    let signature = BASE64.encode(pair.sign(&random, &[b"123", &body[..]].concat()).unwrap());
    for (timestamp, status, text) in [
        ("124", 503, "credentials are wrong"),
        ("123", 200, "stored"),
    ] {
        let request = Request::post("/mail/sendgrid")
            .header("content-type", kind)
            .header("x-twilio-email-event-webhook-timestamp", timestamp)
            .header("x-twilio-email-event-webhook-signature", &signature);
        app.send(request, body.clone()).await.says(status, text);
    }
    assert_eq!(entered(&app).await, ["É"]);
}

const TRY_AGAIN: i32 = 75;

/// Gives the exit status of `corehill mail`, for a warrior named A as a local delivery has it.
fn bridge(url: &str, options: &str) -> i32 {
    let message = warrior("A").replace('\r', "");
    let raw = format!("From ann@example.org Sat Jan  2 10:00:00 2027\n{message}");
    corehill(&format!("mail --server {url} {options}"), &raw).0
}

fn config_option(folder: &Path) -> String {
    format!("--config {}/corehill.toml", folder.display())
}

#[test]
fn the_bridge_delivers_a_warrior() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), CONFIG);
    assert_eq!(bridge(&server.url, &config_option(folder.path())), 0);
    // Challenges are judged in order, so this waits for the mailed one too.
    server.verdict(&server.submit("nano", "dat 0"));
    assert_eq!(server.get("/api/hills/nano")["warriors"][0]["name"], "A");
}

#[test]
fn the_bridge_asks_for_a_retry_whenever_one_could_help() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), CONFIG);
    let url = server.url.clone();
    let wrong_secret = folder.path().join("wrong");
    std::fs::write(&wrong_secret, "guess\n").unwrap();
    for options in [
        &format!("--secret-file {}", wrong_secret.display()),
        "--typo",
        "",
    ] {
        assert_eq!(bridge(&url, options), TRY_AGAIN, "{options}");
    }
    drop(server);
    assert_eq!(bridge(&url, &config_option(folder.path())), TRY_AGAIN);
}

/// The addresses of the letters that have been written to a folder so far.
fn recipients_in(outbox: &Path) -> BTreeSet<String> {
    let mut recipients = BTreeSet::new();
    for letter in std::fs::read_dir(outbox).into_iter().flatten() {
        let text = std::fs::read_to_string(letter.unwrap().path()).unwrap();
        if let Some(address) = text.lines().find_map(|line| line.strip_prefix("To: ")) {
            recipients.insert(address.to_owned());
        }
    }
    recipients
}

#[tokio::test]
async fn the_bridge_prefers_the_return_path_to_the_environment() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), CONFIG);
    let arguments = format!(
        "mail --server {} {}",
        server.url,
        config_option(folder.path())
    );
    for (sender, headers) in [
        ("o_x@example.org", "Return-Path: <o'x@example.org>\n"),
        ("env@example.org", ""),
    ] {
        let mut command = std::process::Command::new(COREHILL);
        command.env("SENDER", sender);
        let raw = message("from@example.org", headers, ";help");
        assert_eq!(run(command, &arguments, &raw).0, 0);
    }
    let outbox = folder.path().join("data/outbox");
    while recipients_in(&outbox).len() < 2 {
        tokio::time::sleep(std::time::Duration::from_millis(10)).await;
    }
    assert_eq!(
        Vec::from_iter(recipients_in(&outbox)),
        ["env@example.org", "o'x@example.org"]
    );
}
