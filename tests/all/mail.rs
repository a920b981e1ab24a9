//! Commands by mail, and what is sent back. The other tests of mail use the helpers that come first.

use axum::http::Request;
use corehill::config::Config;
use corehill::mail::MailSender;

use crate::app::{App, Reply};

pub const CONFIG: &str =
    "[mail]\nsecret = 'mail-secret'\n[hills.nano]\nslots = 2\n[hills.tiny]\nrounds = 2\n";
pub const IMP: &str =
    ";redcode-nano\n;name Imp\n;author Ann\n;password hunter2\n;assert 1\nmov 0, 1\n";

const ANN: &str = "ann@example.org";
pub const MIXED: &str = "multipart/mixed; boundary=edge";

pub fn message(from: &str, headers: &str, body: &str) -> String {
    let id = uuid::Uuid::new_v4();
    format!("From: <{from}>\nTo: hill@example.org\nSubject: koth\nMessage-ID: <{id}@example.org>\n{headers}\n{body}")
        .replace('\n', "\r\n")
}

/// A message from Ann, with this `Content-Type`.
pub fn message_of_type(kind: &str, body: &str) -> String {
    message(ANN, &format!("Content-Type: {kind}\n"), body)
}

/// The body of a multipart message whose boundary is `edge`. Each part is a content type and a body.
pub fn parts(parts: &[(&str, &str)]) -> String {
    let mut text = String::new();
    for (kind, body) in parts {
        text += &format!("--edge\nContent-Type: {kind}\n\n{body}\n");
    }
    text + "--edge--\n"
}

/// A mail that the server has sent.
#[derive(Debug)]
pub struct Sent {
    raw: String,
    pub text: String,
}

impl Sent {
    fn read(file: &std::path::Path) -> Self {
        let raw = std::fs::read_to_string(file).unwrap();
        let parsed = mail_parser::MessageParser::default().parse(&raw).unwrap();
        let text = parsed.body_text(0).unwrap().replace('\r', "");
        Self { raw, text }
    }

    /// Whether one of its headers starts so.
    pub fn has(&self, header: &str) -> bool {
        let unfolded = self.raw.replace("\r\n ", " ");
        unfolded.lines().any(|line| line.starts_with(header))
    }

    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(self.text.contains(text), "wanted {text:?} in {}", self.text);
        self
    }

    /// The path of the link that ends it.
    pub fn notices(&self) -> &str {
        self.text[self.text.find("/notices/").unwrap()..].trim()
    }
}

impl App {
    pub async fn mail(&self, raw: impl Into<Vec<u8>>) -> Reply {
        let request = Request::post("/mail/raw").header("authorization", "Bearer mail-secret");
        self.send(request, raw.into()).await
    }

    /// Judges what waits, and gives the mail that has gone out since the last call. Every password in these tests has
    /// `hunter` in it, so this also checks that none is sent or stored.
    pub async fn sent(&self) -> Vec<Sent> {
        self.judge().await;
        let folder = tempfile::tempdir().unwrap();
        let sender =
            MailSender::new(&Default::default(), "https://hill.example", folder.path()).unwrap();
        sender.send_due(&self.service).await.unwrap();
        let files = std::fs::read_dir(folder.path()).unwrap();
        let sent: Vec<Sent> = files
            .map(|file| Sent::read(&file.unwrap().path()))
            .collect();
        for mail in &sent {
            assert!(!mail.text.contains("hunter"), "{}", mail.text);
            assert!(!mail.raw.contains("hunter"), "{}", mail.raw);
        }
        assert!(!self.has_stored("hunter"));
        sent
    }

    /// The answers to a message from Ann.
    pub async fn answers(&self, body: &str) -> Vec<Sent> {
        self.mail(message(ANN, "", body)).await.says(200, "stored");
        self.sent().await
    }

    /// The one answer to a message from Ann.
    pub async fn answer(&self, body: &str) -> Sent {
        let mut sent = self.answers(body).await;
        assert_eq!(sent.len(), 1, "{body}: {sent:?}");
        sent.remove(0)
    }

    /// How many of Ann's warriors have a public source.
    pub async fn count_public_of_ann(&self) -> usize {
        let listed = self.get("/api/authors/Ann").await.text;
        listed.matches(r#""is_public":true"#).count()
    }
}

async fn hill_with_imp() -> App {
    let app = App::new(CONFIG).await;
    app.answer(IMP).await.says("Imp enters");
    app
}

fn as_ann(password: &str, command: &str) -> String {
    format!(";redcode-nano\n;author Ann\n;password {password}\n{command}\n")
}

#[tokio::test]
async fn a_warrior_is_answered_with_its_verdict() {
    let app = App::new(CONFIG).await;
    app.answer(IMP)
        .await
        .says("Imp enters at rank 1")
        .says("https://hill.example/challenges/")
        .says("Wins Losses")
        .says("%W/ %L/ %T");
}

#[tokio::test]
async fn a_message_that_is_delivered_twice_enters_once() {
    let app = App::new(CONFIG).await;
    let raw = message(ANN, "", IMP);
    for trace in ["", "Received: by a second try\r\n"] {
        app.mail(format!("{trace}{raw}")).await.says(200, "stored");
    }
    assert_eq!(app.sent().await.len(), 1);
    assert_eq!(app.names("nano").await, ["Imp"]);
}

#[tokio::test]
async fn a_reply_joins_the_thread_without_a_password_from_the_subject() {
    let app = App::new(CONFIG).await;
    let raw = message(ANN, "References: <first@example.org>\n", IMP);
    app.mail(raw.replace("koth", "koth ;password hunter2"))
        .await;
    let sent = app.sent().await;
    for header in [
        "To: ann@example.org",
        "Subject: Re: koth",
        "In-Reply-To: <",
        "References: <first@example.org> <",
        "Auto-Submitted: auto-replied",
    ] {
        assert!(sent[0].has(header), "{header}");
    }
}

#[tokio::test]
async fn no_page_shows_an_address() {
    let app = App::new(CONFIG).await;
    let reply = app.answer(IMP).await;
    for path in [
        "/queue",
        "/hills/nano",
        "/authors/Ann",
        "/api/hills/nano/turns",
        reply.notices(),
    ] {
        let page = app.get(path).await;
        assert_eq!(page.status, 200, "{path}");
        assert!(!page.text.contains("example.org"), "{path}");
    }
}

#[tokio::test]
async fn help_lists_the_hills() {
    let app = App::new(CONFIG).await;
    for body in [";help", "Help\n\nSent from my phone"] {
        app.answer(body).await.says(";redcode-tiny");
    }
}

#[tokio::test]
async fn status_lists_the_members() {
    hill_with_imp().await.answer(";status").await.says("Imp");
}

#[tokio::test]
async fn a_warrior_that_cannot_enter_is_told_why() {
    let app = App::new(CONFIG).await;
    let forwarded = format!("---------- Forwarded message ---------\nFrom: Bob\nTo: Ann\n\n{IMP}");
    for (body, reason) in [
        (
            IMP.replace("nano", "mega"),
            "no hill `mega`. The hills are: nano, tiny",
        ),
        (IMP.replace(";redcode-nano", ""), "No hill is named"),
        (IMP.replace("0, 1", "0, far"), "`far` is not defined"),
        (IMP.replace("mov 0, 1", ""), "no instructions"),
        (forwarded, "forwarded text is not read"),
    ] {
        app.answer(&body).await.says(reason);
    }
    assert!(app.names("nano").await.is_empty());
}

#[tokio::test]
async fn a_test_enters_nothing() {
    let app = App::new(CONFIG).await;
    app.answer(&format!("{IMP};test"))
        .await
        .says("Imp assembles for nano, with a length of 1. It was not entered");
    app.answer(&IMP.replace("nano", "nano test"))
        .await
        .says("Only a test: Imp enters");
    assert!(app.names("nano").await.is_empty());
}

#[tokio::test]
async fn only_the_password_grants_rights() {
    let app = hill_with_imp().await;
    for (body, refusal) in [
        (IMP.replace(";password hunter2\n", ""), "has been claimed"),
        (
            ";redcode-nano\n;author Ann\n;kill Imp".to_owned(),
            "Nothing was killed",
        ),
        (as_ann("hunter3", ";kill Imp"), "not the password"),
        (
            as_ann("hunter3", ";newpasswd hunter4"),
            "The password is unchanged",
        ),
    ] {
        app.answer(&body).await.says(refusal);
    }
    assert_eq!(app.names("nano").await, ["Imp"]);
}

#[tokio::test]
async fn a_new_password_grants_the_right_to_kill() {
    let app = hill_with_imp().await;
    app.answer(&as_ann("hunter2", ";newpasswd hunter4"))
        .await
        .says("The password of Ann is changed");
    app.answer(&format!(";kill Imp\n{}", as_ann("hunter4", "")))
        .await
        .says("Killed: Imp.");
    assert!(app.names("nano").await.is_empty());
}

#[tokio::test]
async fn one_message_may_hold_several_warriors() {
    let app = App::new(CONFIG).await;
    let tiny = IMP.replace("nano", "tiny");
    let body = format!("Two for you.\n{IMP}\nAnd the other one, for tiny:\n\n{tiny}");
    assert_eq!(app.answers(&body).await.len(), 2);
    let ann = app.get("/api/authors/Ann").await.json();
    assert_eq!(ann["warriors"].as_array().unwrap().len(), 2);
}

#[tokio::test]
async fn programs_and_lists_are_not_answered() {
    let app = App::new(CONFIG).await;
    for (from, header) in [
        (ANN, "Return-Path: <>\n"),
        ("MAILER-DAEMON@example.org", ""),
        (ANN, "Auto-Submitted: auto-replied\n"),
        (ANN, "Auto-Submitted: auto-generated\n"),
        (ANN, "List-Id: <koth.example.org>\n"),
        (ANN, "Precedence: bulk\n"),
        ("koth-request@example.org", ""),
    ] {
        app.mail(message(from, header, ";help")).await.says(200, "");
        assert!(app.sent().await.is_empty(), "{from} {header}");
    }
}

#[tokio::test]
async fn junk_is_not_answered() {
    let app = App::new(CONFIG).await;
    assert!(app.answers("Cheap watches").await.is_empty());
    app.mail(b"\xff\x00 not a message")
        .await
        .says(200, "ignored");
    assert!(app.sent().await.is_empty());
}

#[tokio::test]
async fn only_so_many_replies_go_and_only_to_the_envelope_sender() {
    let app = App::new(&format!("[limits]\nmails_per_hour = 3\n{CONFIG}")).await;
    let headers = "Return-Path: <real@example.org>\nReply-To: victim@example.org\n";
    for _ in 0..5 {
        app.mail(message(ANN, headers, ";help")).await;
    }
    let sent = app.sent().await;
    assert_eq!(sent.len(), 3);
    for mail in sent {
        assert!(mail.has("To: real@example.org"), "{mail:?}");
    }
}

/// Mails a warrior that dies after 20 cycles. Gives the path of its sender's link for notices.
async fn mail_slow_warrior(app: &App, notice_level: &str) -> String {
    let source = format!(";redcode-nano {notice_level}\n;name Slow\ndjn 0, #20\n");
    app.answer(&source).await.notices().to_owned()
}

async fn start_notices(app: &App, link: &str) {
    app.send(Request::post(format!("{link}/start")), ())
        .await
        .says(200, "Notices are on");
}

#[tokio::test]
async fn no_notice_goes_to_an_unconfirmed_address() {
    for notice_level in ["quiet", "", "verbose"] {
        let app = App::new(CONFIG).await;
        let link = mail_slow_warrior(&app, notice_level).await;
        app.get(&link).await.says(200, "Notices are off");
        app.enter("nano", "dat 0").await;
        assert!(app.sent().await.is_empty(), "{notice_level}");
    }
}

#[tokio::test]
async fn the_notice_level_picks_the_challenges_that_are_told() {
    // The first of these enters, the second fails, and the third pushes Slow off.
    let challengers = ["jmp 0", "dat 0", "jmp 0"];
    for (notice_level, counts) in [
        ("quiet", [0, 0, 1]),
        ("", [1, 0, 1]),
        ("verbose", [1, 1, 1]),
    ] {
        let app = App::new(CONFIG).await;
        let link = mail_slow_warrior(&app, notice_level).await;
        app.enter("nano", "dat 0").await;
        start_notices(&app, &link).await;
        let mut notices = Vec::new();
        for (source, count) in challengers.into_iter().zip(counts) {
            app.enter("nano", source).await;
            notices = app.sent().await;
            assert_eq!(notices.len(), count, "{notice_level} {source}");
        }
        notices[0].says("Slow goes");
    }
}

#[tokio::test]
async fn notices_stop_in_one_click() {
    let app = App::new(CONFIG).await;
    let link = mail_slow_warrior(&app, "").await;
    start_notices(&app, &link).await;
    app.enter("nano", "jmp 0").await;
    let notices = app.sent().await;
    assert!(notices[0].has("Auto-Submitted: auto-generated"));
    assert!(notices[0].has(&format!("List-Unsubscribe: <https://hill.example{link}>")));
    app.send(Request::post(&link), "List-Unsubscribe=One-Click")
        .await
        .says(200, "Notices are off");
}

#[tokio::test]
async fn a_letter_that_cannot_go_survives_a_restart() {
    let app = App::new(CONFIG).await;
    app.mail(message(ANN, "", ";help")).await;
    let broken =
        Config::parse("[mail]\nfrom = 'hill@example.org'\nsendmail = 'no-such-program'").unwrap();
    let sender = MailSender::new(&broken.mail, "", app.data.path()).unwrap();
    sender.send_due(&app.service).await.unwrap();
    let app = app.restart(CONFIG).await;
    app.service.mail.outbox.make_all_due().await.unwrap();
    assert_eq!(app.sent().await.len(), 1);
    assert_eq!(app.sent().await.len(), 0);
}

#[tokio::test]
async fn a_password_after_another_directive_is_kept_nowhere() {
    let app = App::new(CONFIG).await;
    for directive in [
        "strategy a stone",
        "url https://example.org/",
        "kill Old",
        "name Imp",
        "status nano",
    ] {
        for code in ["mov 0, 1", "mov 0, far"] {
            let body = format!(";redcode-nano\n;{directive} ;password hunter2\n{code}");
            app.mail(message(ANN, "", &body)).await;
            assert!(!app.has_stored("hunter"), "{directive}");
            assert!(!app.sent().await.is_empty(), "{directive}");
        }
    }
}

fn imp(number: u32) -> String {
    IMP.replace("Imp", &format!("Imp {number}"))
}

fn kill_imps(key: &str) -> String {
    format!(";redcode-{key}\n;author Ann\n;password hunter2\n;kill Imp\n")
}

async fn imp_on_each_hill() -> App {
    let app = App::new(CONFIG).await;
    app.answers(&(imp(1) + &imp(1).replace("nano", "tiny")))
        .await;
    app
}

#[tokio::test]
async fn a_test_kills_nothing() {
    let app = imp_on_each_hill().await;
    for body in [
        kill_imps("tiny test"),
        format!(";test\n{}", kill_imps("tiny")),
        format!(";redcode-tiny test\n{}", imp(2)),
    ] {
        app.answers(&body).await;
        assert_eq!(app.names("nano").await, ["Imp 1"], "{body}");
        assert_eq!(app.names("tiny").await, ["Imp 1"], "{body}");
    }
}

#[tokio::test]
async fn a_kill_reaches_only_its_own_hill() {
    let app = imp_on_each_hill().await;
    app.answers(&(kill_imps("tiny") + &imp(2))).await;
    assert_eq!(app.names("nano").await, ["Imp 1", "Imp 2"]);
    assert!(app.names("tiny").await.is_empty());
}

#[tokio::test]
async fn a_kill_reaches_no_warrior_of_its_own_message() {
    let app = imp_on_each_hill().await;
    app.answers(&format!(";kill Imp\n{}{}", imp(2), imp(3)))
        .await;
    assert_eq!(app.names("nano").await, ["Imp 2", "Imp 3"]);
}

#[tokio::test]
async fn a_show_above_two_warriors_publishes_neither() {
    let app = App::new(CONFIG).await;
    app.answers(&format!(";show source\n{}{}", imp(1), imp(2)))
        .await;
    assert_eq!(app.names("nano").await, ["Imp 1", "Imp 2"]);
    assert_eq!(app.count_public_of_ann().await, 0);
}

#[tokio::test]
async fn too_many_kills_are_refused() {
    let app = App::new(CONFIG).await;
    let kills: String = (0..101).map(|number| format!(";kill {number}\n")).collect();
    app.answer(&(kills + IMP))
        .await
        .says("at most 100 ;kill lines");
}
