//! No slip in a mail costs a player a secret, a warrior or its ownership.

use itertools::Itertools;

use crate::app::App;
use crate::mail::{CONFIG, MIXED, message_of_type, parts};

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
    let raw = message_of_type(kind, body);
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
    send_as(app, MIXED, &parts(&all)).await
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

#[tokio::test]
async fn a_typed_show_publishes_neither_warrior_of_one_file() {
    let app = empty_hill().await;
    let file = warrior("Secret", BY_ANN) + ";name Open\njmp 0\nend\n";
    let replies = send(&app, ";show source", &[("two.red", &file)]).await;
    assert_says(&replies, "The source stays secret");
    assert_eq!(members(&app).await, "Secret");
    assert_eq!(app.count_public_of_ann().await, 0);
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
    assert_eq!(app.count_public_of_ann().await, 1);
}

const KILL_OLD: &str = ";redcode-nano\n;author Ann\n;password hunter2\n;kill Old\n";
const KILL_WITHHELD: &str = "The typed ;kill was not obeyed, since";

fn quoted(text: &str) -> String {
    text.lines().map(|line| format!("> {line}")).join("\n")
}

#[tokio::test]
async fn a_typed_kill_is_withheld_beside_a_file_that_does_not_enter() {
    let for_no_hill = warrior("New", "").replace("nano", "nnao");
    for (name, text, reason) in [
        ("new.7z", "7z", "no warrior was read"),
        ("new.txt", "spl 2, 1\nmov 1, 1", "no warrior was read"),
        ("new.docx", "PK", "no warrior was read"),
        ("new.red", &for_no_hill, "a warrior was refused"),
        ("new.red", "mov 0, far", "a warrior was refused"),
    ] {
        let app = hill_with_old().await;
        let replies = send(&app, KILL_OLD, &[(name, text)]).await;
        assert_says(&replies, &format!("{KILL_WITHHELD} {reason}"));
        assert_eq!(members(&app).await, "Old");
    }
}

#[tokio::test]
async fn a_typed_kill_is_withheld_beside_a_quoted_or_forwarded_warrior() {
    let new = warrior("New", "");
    let forwarded =
        format!("---------- Forwarded message ---------\nFrom: Ann\nDate: Mon\n\n{new}");
    let html = format!("{KILL_OLD}<div class=gmail_quote>{new}</div>").replace('\n', "<br>");
    let attached = parts(&[
        ("text/plain", KILL_OLD),
        ("message/rfc822", &format!("From: ann@example.org\n\n{new}")),
    ]);
    for (kind, body) in [
        ("text/plain", format!("{KILL_OLD}\n{}", quoted(&new))),
        ("text/plain", format!("{KILL_OLD}\n{forwarded}")),
        ("text/html", html),
        (MIXED, attached),
    ] {
        let app = hill_with_old().await;
        assert_says(&send_as(&app, kind, &body).await, KILL_WITHHELD);
        assert_eq!(members(&app).await, "Old");
    }
}

#[tokio::test]
async fn a_typed_kill_is_withheld_though_another_warrior_enters() {
    let other = warrior("Other", "");
    for second_file in [("new.7z", "7z"), ("new.red", "mov 0, far")] {
        let app = hill_with_old().await;
        let replies = send(&app, KILL_OLD, &[("other.red", &other), second_file]).await;
        assert_says(&replies, KILL_WITHHELD);
        assert_eq!(members(&app).await, "Old, Other");
    }
}

#[tokio::test]
async fn a_typed_kill_is_withheld_if_the_queue_has_no_room_for_a_warrior() {
    let app = App::new(&format!("[limits]\nqueued = 1\n{}", roomy_config())).await;
    app.enter("nano", &warrior("Old", BY_ANN)).await;
    let other = warrior("Other", "");
    let new = warrior("New", "");
    let replies = send(&app, KILL_OLD, &[("other.red", &other), ("new.red", &new)]).await;
    assert_says(&replies, "New was not entered. The queue is full.");
    assert_says(&replies, KILL_WITHHELD);
    assert_eq!(members(&app).await, "Old, Other");
}

#[tokio::test]
async fn a_kill_inside_a_warrior_depends_on_that_warrior_alone() {
    let app = hill_with_old().await;
    let new = warrior("New", &format!("{BY_ANN};kill Old\n"));
    send(&app, &new, &[("notes.7z", "7z")]).await;
    assert_eq!(members(&app).await, "New");
}

#[tokio::test]
async fn a_typed_kill_works_in_a_reply_to_the_hill() {
    let app = hill_with_old().await;
    send(&app, &warrior("Add 3", ""), &[]).await;
    let with_warnings = ";help\n;redcode-nano\n;name Dat 2\nx mov 0, 1\nx dat 0, 1\n";
    let earlier = send(&app, with_warnings, &[]).await;
    assert_says(&earlier, "| x dat 0, 1");
    let replies = send(&app, &format!("{KILL_OLD}\n{}", quoted(&earlier)), &[]).await;
    assert_says(&replies, "Killed: Old.");
}

#[tokio::test]
async fn a_typed_kill_works_beside_a_picture_and_a_digital_signature() {
    let app = hill_with_old().await;
    let body = parts(&[
        ("text/plain", KILL_OLD),
        ("image/png; name=logo.png", "PNG"),
        ("application/pgp-signature; name=signature.asc", "abc"),
    ]);
    let replies = send_as(&app, MIXED, &body).await;
    assert_says(&replies, "Killed: Old.");
}

#[tokio::test]
async fn a_typed_kill_spares_the_warriors_of_another_author() {
    let app = hill_with_old().await;
    let by_zed = ";author Zed\n;password hunter3\n";
    app.enter("nano", &warrior("Old Zed", by_zed)).await;
    send(
        &app,
        KILL_OLD,
        &[("friend.red", &warrior("Friend", by_zed))],
    )
    .await;
    assert_eq!(members(&app).await, "Friend, Old Zed");
}

#[tokio::test]
async fn a_bare_redcode_line_in_a_file_yields_to_the_typed_hill() {
    let app = hill_with_old().await;
    let new = warrior("New", "").replace("-nano", "");
    send(&app, KILL_OLD, &[("new.red", &new)]).await;
    assert_eq!(members(&app).await, "New");
}

#[tokio::test]
async fn a_show_below_the_last_of_two_warriors_publishes_neither() {
    let app = empty_hill().await;
    let typed =
        warrior("Open", BY_ANN) + &warrior("Secret", BY_ANN) + "\nThe first one:\n;show source";
    assert_says(&send(&app, &typed, &[]).await, "stays secret");
    assert_eq!(app.count_public_of_ann().await, 0);
}

#[tokio::test]
async fn a_show_below_the_only_warrior_needs_there_to_be_nothing_unread() {
    let typed = warrior("Secret", BY_ANN) + ";show source";
    for (files, public) in [(&[][..], 1), (&[("open.pdf", "%PDF")], 0)] {
        let app = empty_hill().await;
        send(&app, &typed, files).await;
        assert_eq!(app.count_public_of_ann().await, public);
    }
}

#[tokio::test]
async fn a_kill_below_a_warrior_waits_for_an_attached_replacement() {
    let typed = warrior("Other", BY_ANN) + "The file replaces it:\n;kill Old";
    let good = warrior("New", BY_ANN);
    let bad = good.replace("mov", "mvo");
    for (file, wanted) in [(good, "New, Other"), (bad, "Old, Other")] {
        let app = hill_with_old().await;
        send(&app, &typed, &[("new.red", &file)]).await;
        assert_eq!(members(&app).await, wanted);
    }
}

#[tokio::test]
async fn an_imp_in_a_farewell_does_not_stand_in_for_a_refused_replacement() {
    let app = hill_with_old().await;
    let typed = format!(";redcode-nano\n{BY_ANN};kill Old\n\nCheers\nAnn\nMOV 0, 1");
    let bad = warrior("New", BY_ANN).replace("mov", "mvo");
    send(&app, &typed, &[("new.red", &bad)]).await;
    assert!(members(&app).await.contains("Old"));
}

#[tokio::test]
async fn a_quote_with_no_marks_does_not_enter_again() {
    let app = empty_hill().await;
    let lines = format!("{BY_ANN};kill Yo\n");
    let introduction =
        "  On Monday, January 4, 2027 at 10:00:00 AM GMT, koth@example.org wrote:\n\n";
    let typed = warrior("Yo v2", &lines) + introduction + &warrior("Yo v1", &lines);
    send(&app, &typed, &[]).await;
    assert_eq!(members(&app).await, "Yo v2");
}

#[tokio::test]
async fn an_editors_backup_is_named_and_does_not_enter() {
    let lines = format!("{BY_ANN};kill Zap\n");
    let new = warrior("Zap v2", &lines);
    let old = warrior("Zap v1", &lines);
    for backup in ["zap.red~", "zap.red.bak", "zap.BAK"] {
        let app = empty_hill().await;
        let replies = send(&app, "", &[("zap.red", &new), (backup, &old)]).await;
        assert_says(&replies, backup);
        assert_eq!(members(&app).await, "Zap v2");
    }
}

#[tokio::test]
async fn a_password_in_a_pasted_copy_covers_the_attached_one() {
    let app = empty_hill().await;
    let file = warrior("New", ";author Ann\n");
    send(&app, &warrior("New", BY_ANN), &[("new.red", &file)]).await;
    assert_eq!(owned_by(&app, "Ann").await, "New");
    assert_eq!(members(&app).await, "New");
}

#[tokio::test]
async fn a_test_line_changes_nothing_through_the_api_either() {
    let app = hill_with_old().await;
    let source = warrior("New", &format!("{BY_ANN};test\n;kill Old\n"));
    app.submit("nano", &source)
        .await
        .says(202, "makes this a test");
    app.judge().await;
    assert_eq!(members(&app).await, "Old");
}

#[tokio::test]
async fn a_kill_below_two_warriors_takes_off_neither() {
    let app = hill_with_old().await;
    let typed =
        warrior("Old 2", BY_ANN) + &warrior("Old 3", BY_ANN) + "Both replace it:\n;kill Old";
    send(&app, &typed, &[]).await;
    assert_eq!(members(&app).await, "Old 2, Old 3");
}

#[tokio::test]
async fn commands_quoted_in_html_are_not_obeyed() {
    let app = hill_with_old().await;
    let quoted = format!(";redcode-nano\n{BY_ANN};show source\n;kill Old").replace('\n', "<br>");
    let html = format!(
        "<p>Noch einer.</p>Um 10:00 schrieb Ann:<blockquote type=cite>{quoted}</blockquote>"
    );
    let file = warrior("New", BY_ANN);
    let body = parts(&[
        ("text/html", &html),
        ("application/octet-stream; name=new.red", &file),
    ]);
    send_as(&app, MIXED, &body).await;
    assert_eq!(members(&app).await, "New, Old");
    assert_eq!(app.count_public_of_ann().await, 0);
}

#[tokio::test]
async fn another_author_below_a_warrior_does_not_take_it() {
    let app = empty_hill().await;
    let typed = warrior("Typed", ";author Zed\n;password hunter3\n") + "For my file:\n" + BY_ANN;
    send(&app, &typed, &[("new.red", &warrior("Attached", ""))]).await;
    assert_eq!(owned_by(&app, "Zed").await, "Typed");
    assert_eq!(owned_by(&app, "Ann").await, "Attached");
}

#[tokio::test]
async fn with_two_typed_authors_no_warrior_goes_to_the_wrong_one() {
    let app = empty_hill().await;
    let typed = format!(
        "{BY_ANN}\n{}\nFrom my friend:\n;author Zed\n;password hunter3",
        warrior("Mine", "")
    );
    let named = warrior("Named", ";author Zed\n");
    let unnamed = warrior("Unnamed", "");
    let replies = send(&app, &typed, &[("a.red", &named), ("b.red", &unnamed)]).await;
    assert_says(&replies, "this warrior names none");
    assert_eq!(owned_by(&app, "Ann").await, "Mine");
    assert_eq!(owned_by(&app, "Zed").await, "Named");
}

#[tokio::test]
async fn a_show_that_names_another_warrior_publishes_none() {
    let app = hill_with_old().await;
    let typed = format!(";redcode-nano\n;name Old\n{BY_ANN};show source");
    let replies = send(&app, &typed, &[("new.red", &warrior("New", BY_ANN))]).await;
    assert_says(&replies, "The source stays secret");
    assert_eq!(app.count_public_of_ann().await, 0);
}

#[tokio::test]
async fn a_kill_below_a_test_kills_nothing() {
    let app = hill_with_old().await;
    let test = warrior("Trial", BY_ANN).replace("nano", "nano test");
    send(&app, &(warrior("Real", BY_ANN) + &test + ";kill Old"), &[]).await;
    assert_eq!(members(&app).await, "Old, Real");
}
