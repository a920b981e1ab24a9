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
            let _ = write!(
                &stream,
                "{}\r\n",
                if line.starts_with(command) {
                    refusal
                } else {
                    "250 ok"
                }
            );
        }
    });
    port
}

/// How many letters wait after one try at sending one.
async fn waiting_after_a_try(settings: &str) -> u32 {
    let app = App::new(CONFIG).await;
    app.mail(message("ann@example.org", "", ";help")).await;
    let config = Config::parse(&format!("[mail]\nfrom = 'hill@example.org'\n{settings}"))
        .unwrap()
        .mail;
    MailSender::new(&config, "", app.data.path())
        .unwrap()
        .send_due(&app.service)
        .await
        .unwrap();
    app.service.mail.outbox.count_waiting().await.unwrap()
}

#[tokio::test]
async fn only_a_refusal_of_the_recipient_is_final() {
    for (command, refusal, waiting) in [
        (
            "MAIL",
            "550 The from address does not match a verified Sender Identity",
            1,
        ),
        ("MAIL", "553 5.1.8 Domain of your address does not exist", 1),
        (
            "RCPT",
            "550 5.1.1 <hill@example.org>: Sender address rejected: User unknown",
            1,
        ),
        (
            "RCPT",
            "550 5.7.1 <ann@example.org>: Recipient address rejected: Relay access denied",
            1,
        ),
        ("RCPT", "450 4.2.0 Try later", 1),
        ("DATA", "550 Your domain is not verified", 1),
        (
            "RCPT",
            "550 5.1.1 <ann@example.org>: Recipient address rejected",
            0,
        ),
        ("RCPT", "550 No such user here", 0),
    ] {
        let settings = format!("smtp = 'smtp://127.0.0.1:{}'", relay(command, refusal));
        assert_eq!(waiting_after_a_try(&settings).await, waiting, "{refusal}");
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
    let mail_sender = |password: &str| {
        let settings = format!(
            "[mail]\nfrom = 'hill@example.org'\nsmtp = 'smtps://user:{password}@127.0.0.1'"
        );
        MailSender::new(
            &Config::parse(&settings).unwrap().mail,
            "",
            "outbox".as_ref(),
        )
    };
    for password in ["hun/ter", "25/hunter", "25#hunter", "?hunter"] {
        let error = format!("{:#}", mail_sender(password).err().unwrap());
        assert!(
            error.contains("write / as %2F") && !error.contains("hun"),
            "{error}"
        );
    }
    assert!(mail_sender("hun%2Fter").is_ok());
}
