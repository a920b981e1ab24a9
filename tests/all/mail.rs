//! Commands by mail, and what is sent back.

use axum::http::Request;
use corehill::config::Config;
use corehill::mail::MailSender;

use crate::app::{App, Reply};

pub const CONFIG: &str =
    "[mail]\nsecret = 'mail-secret'\n[hills.nano]\nslots = 2\n[hills.tiny]\nrounds = 2\n";
pub const IMP: &str =
    ";redcode-nano\n;name Imp\n;author Ann\n;password hunter2\n;assert 1\nmov 0, 1\n";

pub fn message(from: &str, headers: &str, body: &str) -> String {
    let id = uuid::Uuid::new_v4();
    format!("From: <{from}>\nTo: hill@example.org\nSubject: koth\nMessage-ID: <{id}@example.org>\n{headers}\n{body}")
        .replace('\n', "\r\n")
}

/// A mail that the server has sent.
#[derive(Debug)]
pub struct Sent {
    raw: String,
    pub text: String,
}

impl Sent {
    pub fn has(&self, header: &str) -> bool {
        self.raw
            .replace("\r\n ", " ")
            .lines()
            .any(|line| line.starts_with(header))
    }

    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(self.text.contains(text), "wanted {text:?} in {}", self.text);
        self
    }

    pub fn notices(&self) -> &str {
        self.text[self.text.find("/notices/").unwrap()..].trim()
    }
}

impl App {
    pub async fn mail(&self, raw: impl Into<Vec<u8>>) -> Reply {
        self.send(
            Request::post("/mail/raw").header("authorization", "Bearer mail-secret"),
            raw.into(),
        )
        .await
    }

    /// Judges what waits, and gives the mail that has gone out since the last call.
    pub async fn sent(&self) -> Vec<Sent> {
        self.judge().await;
        let folder = tempfile::tempdir().unwrap();
        MailSender::new(&Default::default(), "https://hill.example", folder.path())
            .unwrap()
            .send_due(&self.service)
            .await
            .unwrap();
        let read = |raw: String| Sent {
            text: mail_parser::MessageParser::default()
                .parse(&raw)
                .unwrap()
                .body_text(0)
                .unwrap()
                .replace('\r', ""),
            raw,
        };
        let sent: Vec<Sent> = std::fs::read_dir(folder.path())
            .unwrap()
            .map(|file| read(std::fs::read_to_string(file.unwrap().path()).unwrap()))
            .collect();
        assert!(
            sent.iter()
                .all(|sent| !sent.text.contains("hunter") && !sent.raw.contains("hunter"))
                && !self.has_stored("hunter")
        );
        sent
    }

    /// The one answer to a message.
    pub async fn answer(&self, body: &str) -> Sent {
        self.mail(message("ann@example.org", "", body))
            .await
            .says(200, "stored");
        let mut sent = self.sent().await;
        assert_eq!(sent.len(), 1, "{body}: {sent:?}");
        sent.remove(0)
    }
}

#[tokio::test]
async fn a_warrior_is_answered_with_its_verdict_and_enters_once() {
    let app = App::new(CONFIG).await;
    let raw = message("ann@example.org", "References: <first@example.org>\n", IMP)
        .replace("koth", "koth ;password hunter2");
    for trace in ["", "Received: by a second try\r\n"] {
        app.mail(format!("{trace}{raw}")).await.says(200, "");
    }
    let sent = app.sent().await;
    assert_eq!((sent.len(), app.names("nano").await.len()), (1, 1));
    for header in [
        "To: ann@example.org",
        "Subject: Re: koth",
        "In-Reply-To: <",
        "References: <first@example.org> <",
        "Auto-Submitted: auto-replied",
    ] {
        assert!(sent[0].has(header), "{header}");
    }
    for text in [
        "Imp enters at rank 1",
        "https://hill.example/challenges/",
        "Wins Losses",
        "%W/ %L/ %T",
    ] {
        assert!(sent[0].text.contains(text), "{text}");
    }
    for page in [
        "/queue",
        "/hills/nano",
        "/authors/Ann",
        "/api/hills/nano/turns",
        sent[0].notices(),
    ] {
        assert!(
            !app.get(page)
                .await
                .says(200, "")
                .text
                .contains("example.org")
        );
    }
}

#[tokio::test]
async fn commands_are_answered_and_only_the_password_grants_rights() {
    let app = App::new(CONFIG).await;
    let ann = |password: &str, command: &str| {
        format!(";redcode-nano\n;author Ann\n;password {password}\n{command}\n")
    };
    for (body, wanted) in [
        (";help".to_owned(), ";redcode-tiny"),
        (
            IMP.replace("nano", "mega"),
            "no hill `mega`. The hills are: nano, tiny",
        ),
        (IMP.replace(";redcode-nano", ""), "No hill is named"),
        (
            format!("{IMP};test"),
            "Imp assembles for nano, with a length of 1. It was not entered",
        ),
        (IMP.replace("nano", "nano test"), "Only a test: Imp enters"),
        (IMP.replace("0, 1", "0, far"), "`far` is not defined"),
        (IMP.replace("mov 0, 1", ""), "no instructions"),
        (IMP.to_owned(), "Imp enters"),
        (";status".to_owned(), "Imp"),
        (IMP.replace(";password hunter2\n", ""), "has been claimed"),
        (
            ";redcode-nano\n;author Ann\n;kill Imp".to_owned(),
            "Nothing was killed",
        ),
        (ann("hunter3", ";kill Imp"), "not the password"),
        (
            ann("hunter3", ";newpasswd hunter4"),
            "The password is unchanged",
        ),
        (
            ann("hunter2", ";newpasswd hunter4"),
            "The password of Ann is changed",
        ),
        (
            format!("---------- Forwarded message ---------\nFrom: Bob\nTo: Ann\n\n{IMP}"),
            "forwarded text is not read",
        ),
        ("Help\n\nSent from my phone".to_owned(), ";redcode-tiny"),
        (format!(";kill Imp\n{}", ann("hunter4", "")), "Killed: Imp."),
    ] {
        let answer = app.answer(&body).await;
        assert!(answer.text.contains(wanted), "{body}: {}", answer.text);
    }
    assert!(app.names("nano").await.is_empty());
}

#[tokio::test]
async fn one_message_may_hold_several_warriors() {
    let app = App::new(CONFIG).await;
    app.mail(message(
        "ann@example.org",
        "",
        &format!(
            "Two for you.\n{IMP}\nAnd the other one, for tiny:\n\n{}",
            IMP.replace("nano", "tiny")
        ),
    ))
    .await;
    assert_eq!(app.sent().await.len(), 2);
    assert_eq!(
        app.get("/api/authors/Ann").await.json()["warriors"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
}

#[tokio::test]
async fn no_loop_can_start() {
    let app = App::new(&format!("[limits]\nmails_per_hour = 3\n{CONFIG}")).await;
    for (from, header) in [
        ("a@example.org", "Return-Path: <>\n"),
        ("MAILER-DAEMON@example.org", ""),
        ("a@example.org", "Auto-Submitted: auto-replied\n"),
        ("a@example.org", "Auto-Submitted: auto-generated\n"),
        ("a@example.org", "List-Id: <koth.example.org>\n"),
        ("a@example.org", "Precedence: bulk\n"),
        ("koth-request@example.org", ""),
    ] {
        app.mail(message(from, header, ";help")).await.says(200, "");
    }
    app.mail(message("a@example.org", "", "Cheap watches"))
        .await
        .says(200, "");
    app.mail(b"\xff\x00 not a message").await.says(200, "");
    assert!(app.sent().await.is_empty());
    for _ in 0..5 {
        app.mail(message(
            "a@example.org",
            "Return-Path: <real@example.org>\nReply-To: victim@example.org\n",
            ";help",
        ))
        .await;
    }
    let sent = app.sent().await;
    assert!(sent.len() == 3 && sent.iter().all(|sent| sent.has("To: real@example.org")));
}

#[tokio::test]
async fn notices_go_only_to_a_confirmed_address_and_stop_in_one_click() {
    for (notice_level, wanted) in [
        ("quiet", [0, 0, 1]),
        ("", [1, 0, 1]),
        ("verbose", [1, 1, 1]),
    ] {
        let app = App::new(CONFIG).await;
        let link = app
            .answer(&format!(
                ";redcode-nano {notice_level}\n;name Slow\ndjn 0, #20\n"
            ))
            .await
            .notices()
            .to_owned();
        app.get(&link).await.says(200, "Notices are off");
        app.enter("nano", "dat 0").await;
        assert!(app.sent().await.is_empty());
        app.send(Request::post(format!("{link}/start")), ())
            .await
            .says(200, "Notices are on");
        let mut notices = Vec::new();
        for (source, wanted) in ["jmp 0", "dat 0", "jmp 0"].into_iter().zip(wanted) {
            app.enter("nano", source).await;
            notices = app.sent().await;
            assert_eq!(notices.len(), wanted, "{notice_level} {source}");
        }
        assert!(
            notices[0].text.contains("Slow goes")
                && notices[0].has("Auto-Submitted: auto-generated")
        );
        assert!(notices[0].has(&format!("List-Unsubscribe: <https://hill.example{link}>")));
        app.send(Request::post(&link), "List-Unsubscribe=One-Click")
            .await
            .says(200, "Notices are off");
    }
}

#[tokio::test]
async fn a_letter_that_cannot_go_survives_a_restart() {
    let app = App::new(CONFIG).await;
    app.mail(message("ann@example.org", "", ";help")).await;
    let broken = Config::parse("[mail]\nfrom = 'hill@example.org'\nsendmail = 'no-such-program'")
        .unwrap()
        .mail;
    MailSender::new(&broken, "", app.data.path())
        .unwrap()
        .send_due(&app.service)
        .await
        .unwrap();
    let app = app.restart(CONFIG).await;
    app.service.mail.outbox.make_all_due().await.unwrap();
    assert_eq!((app.sent().await.len(), app.sent().await.len()), (1, 0));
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
            app.mail(message(
                "ann@example.org",
                "",
                &format!(";redcode-nano\n;{directive} ;password hunter2\n{code}"),
            ))
            .await;
            assert!(
                !app.has_stored("hunter") && !app.sent().await.is_empty(),
                "{directive}"
            );
        }
    }
}

#[tokio::test]
async fn a_kill_reaches_its_own_hill_and_no_warrior_of_its_message() {
    let app = App::new(CONFIG).await;
    let imp = |number: u32| IMP.replace("Imp", &format!("Imp {number}"));
    let send = async |body: String| {
        app.mail(message("ann@example.org", "", &body)).await;
        app.sent().await;
        [app.names("nano").await, app.names("tiny").await].map(|names| names.join(", "))
    };
    let kill = |key: &str| format!(";redcode-{key}\n;author Ann\n;password hunter2\n;kill Imp\n");
    assert_eq!(
        send(imp(1) + &imp(1).replace("nano", "tiny")).await,
        ["Imp 1", "Imp 1"]
    );
    assert_eq!(send(kill("tiny test")).await, ["Imp 1", "Imp 1"]);
    assert_eq!(
        send(format!(";test\n{}", kill("tiny"))).await,
        ["Imp 1", "Imp 1"]
    );
    assert_eq!(
        send(format!(";redcode-tiny test\n{}", imp(2))).await,
        ["Imp 1", "Imp 1"]
    );
    assert_eq!(send(kill("tiny") + &imp(2)).await, ["Imp 1, Imp 2", ""]);
    assert_eq!(
        send(format!(";kill Imp\n{}{}", imp(3), imp(4))).await,
        ["Imp 3, Imp 4", ""]
    );
    send(format!(";show source\n{}{}", imp(5), imp(6))).await;
    assert!(
        !app.get("/api/authors/Ann")
            .await
            .text
            .contains(r#""is_public":true"#)
    );
    let kills: String = (0..101).map(|number| format!(";kill {number}\n")).collect();
    assert!(
        app.answer(&(kills + IMP))
            .await
            .text
            .contains("at most 100 ;kill lines")
    );
}
