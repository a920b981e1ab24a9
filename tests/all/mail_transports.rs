//! Letters that cannot go.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use corehill::config::Config;
use corehill::mail::MailSender;

use crate::app::App;
use crate::mail::{CONFIG, message};

/// An SMTP server on loopback, for one connection, that refuses one command. Gives its port.
fn relay(command: &'static str, refusal: &'static str) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        let (stream, _) = listener.accept().unwrap();
        write!(&stream, "220 relay\r\n").unwrap();
        for line in BufReader::new(&stream).lines().map_while(Result::ok) {
            let answer = if line.starts_with(command) {
                refusal
            } else {
                "250 ok"
            };
            // The client may have hung up already.
            let _ = write!(&stream, "{answer}\r\n");
        }
    });
    port
}

/// `settings` are lines of the `[mail]` table.
fn mail_sender(settings: &str) -> anyhow::Result<MailSender> {
    let config = Config::parse(&format!("[mail]\nfrom = 'hill@example.org'\n{settings}")).unwrap();
    MailSender::new(&config.mail, "", "unused".as_ref())
}

/// How many letters wait after one try at sending one.
async fn waiting_after_a_try(settings: &str) -> u32 {
    let app = App::new(CONFIG).await;
    app.mail(message("ann@example.org", "", ";help")).await;
    mail_sender(settings)
        .unwrap()
        .send_due(&app.service)
        .await
        .unwrap();
    app.service.mail.outbox.count_waiting().await.unwrap()
}

async fn waiting_after_refusal(command: &'static str, refusal: &'static str) -> u32 {
    let port = relay(command, refusal);
    waiting_after_a_try(&format!("smtp = 'smtp://127.0.0.1:{port}'")).await
}

#[tokio::test]
async fn a_refusal_of_the_recipient_is_final() {
    for refusal in [
        "550 5.1.1 <ann@example.org>: Recipient address rejected",
        "550 No such user here",
    ] {
        assert_eq!(waiting_after_refusal("RCPT", refusal).await, 0, "{refusal}");
    }
}

#[tokio::test]
async fn after_any_other_refusal_the_letter_is_kept() {
    for (command, refusal) in [
        (
            "MAIL",
            "550 The from address does not match a verified Sender Identity",
        ),
        ("MAIL", "553 5.1.8 Domain of your address does not exist"),
        (
            "RCPT",
            "550 5.1.1 <hill@example.org>: Sender address rejected: User unknown",
        ),
        (
            "RCPT",
            "550 5.7.1 <ann@example.org>: Recipient address rejected: Relay access denied",
        ),
        ("RCPT", "450 4.2.0 Try later"),
        ("DATA", "550 Your domain is not verified"),
    ] {
        assert_eq!(
            waiting_after_refusal(command, refusal).await,
            1,
            "{refusal}"
        );
    }
}

#[cfg(unix)]
#[tokio::test]
async fn a_sendmail_that_hangs_is_stopped_and_the_letter_kept() {
    let settings = "sendmail = 'tests/data/hanging-sendmail'\ntimeout_seconds = 1";
    assert_eq!(waiting_after_a_try(settings).await, 1);
}

#[test]
fn a_password_that_needs_percent_encoding_is_told_so_and_not_shown() {
    let with_password =
        |password: &str| mail_sender(&format!("smtp = 'smtps://user:{password}@127.0.0.1'"));
    for password in ["hun/ter", "25/hunter", "25#hunter", "?hunter"] {
        let error = format!("{:#}", with_password(password).err().unwrap());
        assert!(error.contains("write / as %2F"), "{error}");
        assert!(!error.contains("hun"), "{error}");
    }
    assert!(with_password("hun%2Fter").is_ok());
}
