//! No slip in a mail costs a player a secret, a warrior or its ownership.

use itertools::Itertools;

use crate::app::App;
use crate::mail::{CONFIG, message};
use crate::mail_forms::parts;

const BY_ANN: &str = ";author Ann\n;password hunter2\n";

/// `lines` are its other directives.
fn warrior(name: &str, lines: &str) -> String {
    format!(";redcode-nano\n;name {name}\n{lines};assert 1\nmov 0, 1\nend\n")
}

fn roomy_config() -> String {
    CONFIG.replace("slots = 2", "slots = 9")
}

async fn empty_hill() -> App {
    App::new(&roomy_config()).await
}

/// Its only member is Ann's warrior Old.
async fn hill_with_old() -> App {
    let app = empty_hill().await;
    app.enter("nano", &warrior("Old", BY_ANN)).await;
    app
}

/// Gives the text of all the replies.
async fn send_as(app: &App, kind: &str, body: &str) -> String {
    let raw = message("ann@example.org", &format!("Content-Type: {kind}\n"), body);
    app.mail(raw).await.says(200, "stored");
    app.sent().await.iter().map(|sent| &sent.text).join("\n")
}

/// Each file is a name and a text. Gives the text of all the replies.
async fn send(app: &App, typed: &str, files: &[(&str, &str)]) -> String {
    let kinds: Vec<String> = files
        .iter()
        .map(|(name, _)| format!("application/octet-stream; name={name}"))
        .collect();
    let mut all = vec![("text/plain", typed)];
    for (kind, (_, text)) in kinds.iter().zip(files) {
        all.push((kind, text));
    }
    send_as(app, "multipart/mixed; boundary=edge", &parts(&all)).await
}

#[track_caller]
fn assert_says(replies: &str, wanted: &str) {
    assert!(replies.contains(wanted), "wanted {wanted:?} in {replies}");
}

async fn members(app: &App) -> String {
    app.names("nano").await.iter().sorted().join(", ")
}

#[tokio::test]
async fn a_misspelt_password_in_a_signature_keeps_the_warrior_out() {
    let app = empty_hill().await;
    let typed = warrior("New", ";author Jo\n") + "-- \n;passwd hunter2";
    assert_says(&send(&app, &typed, &[]).await, "Write `;password`");
    assert_eq!(members(&app).await, "");
}

#[tokio::test]
async fn a_test_in_a_signature_counts() {
    let plain = warrior("New", &format!("{BY_ANN};kill Old\n"));
    let html = plain.replace('\n', "<br>");
    for (kind, body) in [
        ("text/plain", format!("{plain}--\n;test")),
        (
            "text/html",
            format!("{html}<div class=gmail_signature>;test</div>"),
        ),
    ] {
        let app = hill_with_old().await;
        assert_says(&send_as(&app, kind, &body).await, "It was not entered");
        assert_eq!(members(&app).await, "Old");
    }
}

#[tokio::test]
async fn a_kill_in_a_signature_is_answered_and_not_obeyed() {
    let app = hill_with_old().await;
    let typed = format!(";redcode-nano\n{BY_ANN}-- \n;kill Old");
    assert_says(
        &send(&app, &typed, &[]).await,
        "in your signature was not obeyed",
    );
    assert_eq!(members(&app).await, "Old");
}

#[tokio::test]
async fn a_test_below_two_warriors_covers_both() {
    let app = hill_with_old().await;
    let first = warrior("First", &format!("{BY_ANN};kill Old\n"));
    let second = warrior("Second", BY_ANN);
    let replies = send(&app, &format!("{first}\n{second}\n;test"), &[]).await;
    assert_says(&replies, "First assembles");
    assert_says(&replies, "Second assembles");
    assert_eq!(members(&app).await, "Old");
}

#[tokio::test]
async fn a_test_of_a_pasted_copy_covers_the_attached_copy() {
    let new = warrior("New", &format!("{BY_ANN};kill Old\n"));
    for (typed, wanted) in [
        (format!("{new};test"), "It was not entered"),
        (new.replace("nano", "nano test"), "Only a test"),
    ] {
        let app = hill_with_old().await;
        assert_says(&send(&app, &typed, &[("new.red", &new)]).await, wanted);
        assert_eq!(members(&app).await, "Old");
    }
}

/// The names of the warriors that an author owns.
async fn owned_by(app: &App, author: &str) -> String {
    let page = app.get(&format!("/api/authors/{author}")).await.json();
    let warriors = page["warriors"].as_array().unwrap();
    let names = warriors
        .iter()
        .map(|warrior| warrior["name"].as_str().unwrap());
    names.sorted().join(", ")
}

#[tokio::test]
async fn a_password_below_two_warriors_covers_both() {
    let app = empty_hill().await;
    let first = warrior("First", ";author Bea\n");
    let second = warrior("Second", ";author Bea\n");
    send(&app, &format!("{first}\n{second}\n;password hunter2"), &[]).await;
    assert_eq!(owned_by(&app, "Bea").await, "First, Second");
}

#[tokio::test]
async fn a_password_in_one_file_covers_its_authors_other_files() {
    let app = empty_hill().await;
    let first = warrior("First", ";author ann\n");
    let second = warrior("Second", BY_ANN);
    send(&app, "Hi", &[("a.red", &first), ("b.red", &second)]).await;
    assert_eq!(owned_by(&app, "ann").await, "First, Second");
}

#[tokio::test]
async fn a_misspelt_password_in_one_file_keeps_the_other_files_out() {
    let app = empty_hill().await;
    let first = warrior("First", ";author Bea\n");
    let second = warrior("Second", ";author Bea\n;passwd hunter2\n");
    let replies = send(&app, "Hi", &[("a.red", &first), ("b.red", &second)]).await;
    assert_says(
        &replies,
        "First was not entered. A line seems to hold a password",
    );
    assert_eq!(members(&app).await, "");
}

#[tokio::test]
async fn a_typed_password_claims_only_the_typed_author() {
    let friends = warrior("Friend", ";author Zed\n");
    for typed in [BY_ANN.to_owned(), format!("Hi\n-- \n{BY_ANN}")] {
        let app = empty_hill().await;
        let replies = send(&app, &typed, &[("friend.red", &friends)]).await;
        assert_says(&replies, "none for this warrior's author");
        assert_eq!(members(&app).await, "");
        app.get("/api/authors/Zed").await.says(404, "");
    }
}

#[tokio::test]
async fn a_password_with_no_author_covers_the_only_author() {
    let app = empty_hill().await;
    let new = warrior("New", ";author Gil\n");
    send(&app, ";password hunter2", &[("new.red", &new)]).await;
    assert_eq!(owned_by(&app, "Gil").await, "New");
}

#[tokio::test]
async fn a_password_with_no_author_claims_none_of_several() {
    let app = empty_hill().await;
    let lus = warrior("First", ";author Lu\n");
    let mos = warrior("Second", ";author Mo\n");
    let typed = format!(";password hunter2\n{lus}\n;password hunter3\n{mos}");
    assert_says(&send(&app, &typed, &[]).await, "names several authors");
    assert_eq!(members(&app).await, "");
}

async fn count_public(app: &App) -> usize {
    let listed = app.get("/api/authors/Ann").await.text;
    listed.matches(r#""is_public":true"#).count()
}

#[tokio::test]
async fn a_typed_show_publishes_neither_warrior_of_one_file() {
    let app = empty_hill().await;
    let file = warrior("Secret", BY_ANN) + ";name Open\njmp 0\nend\n";
    let replies = send(&app, ";show source", &[("two.red", &file)]).await;
    assert_says(&replies, "The source stays secret");
    assert_eq!(members(&app).await, "Secret");
    assert_eq!(count_public(&app).await, 0);
}

#[tokio::test]
async fn a_typed_show_publishes_the_only_warrior() {
    let app = empty_hill().await;
    send(
        &app,
        ";show source",
        &[("one.red", &warrior("Open", BY_ANN))],
    )
    .await;
    assert_eq!(count_public(&app).await, 1);
}
