//! Each way in: the providers' routes, and the bridge.

use axum::http::Request;
use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use ring::signature::{ECDSA_P256_SHA256_ASN1_SIGNING, EcdsaKeyPair, KeyPair};
use ring::{hmac, rand};

use crate::app::{App, multipart};
use crate::mail::{CONFIG, message};
use crate::process::{COREHILL, Server, corehill, run};

fn warrior(name: &str) -> String {
    message(
        "ann@example.org",
        "",
        &format!(";redcode-nano\n;name {name}\nmov 0, 1\n"),
    )
}

fn with(setting: &str) -> String {
    CONFIG.replace("[mail]", &format!("[mail]\n{setting}"))
}

async fn entered(app: &App) -> Vec<String> {
    app.judge().await;
    app.names("nano").await
}

#[tokio::test]
async fn the_routes_are_off_until_there_is_a_secret() {
    App::new("[hills.nano]")
        .await
        .mail(warrior("A"))
        .await
        .says(404, "");
    let app = App::new(CONFIG).await;
    for (route, status) in [
        ("raw", 401),
        ("postmark", 401),
        ("sendgrid", 503),
        ("mailgun/mime", 401),
    ] {
        app.send(
            Request::post(format!("/mail/{route}")).header("authorization", "Bearer guess"),
            warrior("A"),
        )
        .await
        .says(status, "");
    }
    app.send(
        Request::post("/mail/sendgrid").header("authorization", "Bearer mail-secret"),
        "to=a",
    )
    .await
    .says(503, "raw");
    app.mail(vec![b'x'; 10_240_001]).await.says(413, "at most");
    assert!(entered(&app).await.is_empty());
}

#[tokio::test]
async fn postmark_sends_json_with_basic_credentials() {
    let app = App::new(CONFIG).await;
    let post = || {
        Request::post("/mail/postmark").header(
            "authorization",
            format!("Basic {}", BASE64.encode("postmark:mail-secret")),
        )
    };
    app.send(post(), serde_json::json!({"TextBody": "x"}).to_string())
        .await
        .says(422, "RawEmail");
    app.send(
        post(),
        serde_json::json!({"RawEmail": warrior("A")}).to_string(),
    )
    .await
    .says(200, "stored");
    assert_eq!(entered(&app).await, ["A"]);
    app.sent().await;

    let return_path = |address| serde_json::json!({"Name": "Return-Path", "Value": address});
    let inbound =
        |headers| serde_json::json!({"RawEmail": warrior("B"), "Headers": headers}).to_string();
    app.send(post(), inbound(vec![return_path("<>")]))
        .await
        .says(200, "ignored");
    app.send(
        post(),
        inbound(vec![
            return_path("<real@example.org>"),
            return_path("<forged@example.org>"),
        ]),
    )
    .await;
    assert!(app.sent().await[0].has("To: real@example.org"));
}

#[tokio::test]
async fn mailgun_signs_a_token_that_is_good_for_one_message() {
    let app = App::new(&with("mailgun_key = 'signing-key'")).await;
    let now = jiff::Timestamp::now().as_second();
    let post = async |key: &str, timestamp: i64, raw: &str| {
        let signature = hex::encode(hmac::sign(
            &hmac::Key::new(hmac::HMAC_SHA256, key.as_bytes()),
            format!("{timestamp}token").as_bytes(),
        ));
        let fields = [
            ("timestamp", &*timestamp.to_string()),
            ("token", "token"),
            ("signature", &signature),
            ("sender", "ann@example.org"),
            ("body-mime", raw),
        ];
        app.send(
            Request::post("/mail/mailgun/mime"),
            serde_urlencoded::to_string(fields).unwrap(),
        )
        .await
        .status
    };
    let first = warrior("A + B");
    assert_eq!(
        [
            post("wrong", now, &first).await,
            post("signing-key", now - 100_000, &first).await
        ],
        [401, 401]
    );
    assert_eq!(
        [
            post("signing-key", now, &first).await,
            post("signing-key", now, &first).await
        ],
        [200, 200]
    );
    assert_eq!(post("signing-key", now, &warrior("Forged")).await, 401);
    assert_eq!(entered(&app).await, ["A + B"]);
}

#[tokio::test]
async fn sendgrid_signs_the_whole_form() {
    let (random, algorithm) = (rand::SystemRandom::new(), &ECDSA_P256_SHA256_ASN1_SIGNING);
    let pair = EcdsaKeyPair::from_pkcs8(
        algorithm,
        EcdsaKeyPair::generate_pkcs8(algorithm, &random)
            .unwrap()
            .as_ref(),
        &random,
    )
    .unwrap();
    let der = [
        &hex::decode("3059301306072a8648ce3d020106082a8648ce3d030107034200").unwrap(),
        pair.public_key().as_ref(),
    ]
    .concat();
    let app = App::new(&with(&format!("sendgrid_key = '{}'", BASE64.encode(der)))).await;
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
    for (timestamp, status) in [("124", 503), ("123", 200)] {
        let request = Request::post("/mail/sendgrid")
            .header("content-type", kind)
            .header("x-twilio-email-event-webhook-timestamp", timestamp);
        app.send(
            request.header("x-twilio-email-event-webhook-signature", &signature),
            body.clone(),
        )
        .await
        .says(status, "");
    }
    assert_eq!(entered(&app).await, ["É"]);
}

#[test]
fn the_bridge_asks_for_a_retry_whenever_one_could_help() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), CONFIG);
    std::fs::write(folder.path().join("wrong"), "guess\n").unwrap();
    let (url, folder_name) = (server.url.clone(), folder.path().display());
    let raw = format!(
        "From ann@example.org Sat Jan  2 10:00:00 2027\n{}",
        warrior("A").replace('\r', "")
    );
    let bridge = |options: &str| corehill(&format!("mail --server {url} {options}"), &raw).0;
    let config = format!("--config {folder_name}/corehill.toml");
    assert_eq!(
        [
            bridge(&format!("--secret-file {folder_name}/wrong")),
            bridge("--typo"),
            bridge(""),
            bridge(&config)
        ],
        [75, 75, 75, 0]
    );
    server.verdict(&server.submit("nano", "dat 0"));
    assert_eq!(server.get("/api/hills/nano")["warriors"][0]["name"], "A");
    drop(server);
    assert_eq!(bridge(&config), 75);
}

#[tokio::test]
async fn the_bridge_prefers_the_return_path_to_the_environment() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), CONFIG);
    let arguments = format!(
        "mail --server {} --config {}/corehill.toml",
        server.url,
        folder.path().display()
    );
    for (sender, headers) in [
        ("o_x@example.org", "Return-Path: <o'x@example.org>\n"),
        ("env@example.org", ""),
    ] {
        let mut command = std::process::Command::new(COREHILL);
        command.env("SENDER", sender);
        assert_eq!(
            run(
                command,
                &arguments,
                &message("from@example.org", headers, ";help")
            )
            .0,
            0
        );
    }
    let recipients = || {
        let letters = std::fs::read_dir(folder.path().join("data/outbox"))
            .into_iter()
            .flatten();
        let texts = letters.map(|letter| std::fs::read_to_string(letter.unwrap().path()).unwrap());
        let recipient = |text: String| {
            text.lines()
                .find_map(|line| Some(line.strip_prefix("To: ")?.to_owned()))
        };
        texts
            .filter_map(recipient)
            .collect::<std::collections::BTreeSet<_>>()
    };
    while recipients().len() < 2 {
        tokio::time::sleep(std::time::Duration::from_millis(10)).await;
    }
    assert_eq!(
        Vec::from_iter(recipients()),
        ["env@example.org", "o'x@example.org"]
    );
}
