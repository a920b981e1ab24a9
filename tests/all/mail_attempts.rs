//! Every attempt to play by mail is entered or answered.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;

use crate::app::App;
use crate::mail::{CONFIG, IMP, Sent, message};
use crate::mail_forms::parts;
use crate::support::zip_of;

/// The replies to a message with one file.
async fn attach(app: &App, kind: &str, name: &str, bytes: &[u8]) -> Vec<Sent> {
    let file = format!(
        "{kind}\nContent-Disposition: attachment; filename={name}\nContent-Transfer-Encoding: base64"
    );
    let body = parts(&[
        ("text/plain", ";redcode-nano"),
        (&file, &BASE64.encode(bytes)),
    ]);
    let body = if name.ends_with(".red.txt") {
        body
    } else {
        body.replace(";redcode-nano", "Hello")
    };
    app.mail(message(
        "ann@example.org",
        "Content-Type: multipart/mixed; boundary=edge\n",
        &body,
    ))
    .await
    .says(200, "stored");
    app.sent().await
}

#[tokio::test]
async fn a_warrior_enters_from_a_zip_a_txt_or_utf_16() {
    let utf16: Vec<u8> = format!("\u{feff}{IMP}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let zip = zip_of(&[
        ("imps/imp.war", IMP),
        ("__MACOSX/._imp.red", "junk"),
        ("README", "Have fun."),
    ]);
    for (kind, name, bytes) in [
        ("application/octet-stream", "imps.ZIP", zip.clone()),
        ("application/zip", "imps", zip),
        ("text/plain", "imp.red.txt", b";name Imp\nmov 0, 1".to_vec()),
        ("text/plain; charset=us-ascii", "imp.txt", utf16.clone()),
    ] {
        let app = App::new(CONFIG).await;
        let sent = attach(&app, kind, name, &bytes).await;
        assert_eq!(sent.len(), 1, "{name}: {sent:?}");
        sent[0].says("Imp enters");
    }
    let app = App::new(CONFIG).await;
    let headers = "Content-Type: text/plain; charset=us-ascii\nContent-Transfer-Encoding: base64\n";
    app.mail(message("ann@example.org", headers, &BASE64.encode(utf16)))
        .await;
    app.sent().await[0].says("Imp enters");
}

#[tokio::test]
async fn what_cannot_be_read_is_named() {
    let app = App::new(CONFIG).await;
    let padded = format!("{IMP}{}", " ".repeat(1 << 20));
    let names: Vec<String> = (0..20).map(|number| format!("{number}.red")).collect();
    let bomb: Vec<(&str, &str)> = names
        .iter()
        .map(|name| (name.as_str(), padded.as_str()))
        .collect();
    for (name, bytes) in [
        ("imp.7z", b"7z".to_vec()),
        ("cut.zip", zip_of(&[("imp.red", IMP)])[..40].to_vec()),
        ("empty.zip", zip_of(&[("notes.txt", "Hello")])),
        ("bomb.zip", zip_of(&bomb)),
        ("imp.red.docx", b"PK".to_vec()),
        ("imp.asm", b"mov 0, 1".to_vec()),
    ] {
        attach(&app, "application/octet-stream", name, &bytes).await[0]
            .says(&format!("No warrior was read from: {name}."));
    }
    app.answer("Here is mine:\n\nmov 0, 1\n")
        .await
        .says("Start it with a ;redcode");
    app.answer("top mov bomb, @bomb\njmp top\n")
        .await
        .says("Start it with a ;redcode");
    let nested = zip_of(&[("inner.zip", "PK")]);
    attach(&app, "application/zip", "outer.zip", &nested).await[0]
        .says("No warrior was read from: inner.zip.");
    assert!(
        attach(&app, "image/png", "holiday.png", b"PNG")
            .await
            .is_empty()
    );
    assert!(app.names("nano").await.is_empty());
}

#[tokio::test]
async fn all_twenty_warriors_of_a_mail_are_taken() {
    let app = App::new(&CONFIG.replace("slots = 2", "slots = 30")).await;
    let body: String = (0..20)
        .map(|number| IMP.replace("Imp", &format!("Imp {number}")))
        .collect();
    app.mail(message("ann@example.org", "", &body)).await;
    app.judge().await;
    assert_eq!(app.names("nano").await.len(), 20);
}

#[tokio::test]
async fn a_curled_quote_in_a_password_is_a_straight_one() {
    for passwords in [
        ["it's \"hunter\"", "it’s “hunter”"],
        ["it’s hunter", "it's hunter"],
    ] {
        let app = App::new(CONFIG).await;
        for password in passwords {
            app.answer(&IMP.replace("hunter2", password))
                .await
                .says("Imp enters");
        }
        app.answer(&IMP.replace("hunter2", "its hunter"))
            .await
            .says("not the password");
    }
}

#[tokio::test]
async fn a_typed_show_that_may_be_meant_for_another_file_publishes_nothing() {
    let app = App::new(CONFIG).await;
    let closing = format!("{IMP}end\nThe attached one may be shown:\n;show source");
    let other = IMP.replace("Imp", "Other");
    for body in [
        parts(&[
            ("text/plain", &closing),
            ("text/plain; name=other.red", &other),
        ]),
        parts(&[
            ("text/plain", &closing),
            ("application/gzip; name=open.red.gz", "x"),
        ]),
        parts(&[
            ("text/plain", ";show source"),
            ("application/gzip; name=open.red.gz", "x"),
            ("text/plain; name=a.red", IMP),
        ]),
    ] {
        app.mail(message(
            "ann@example.org",
            "Content-Type: multipart/mixed; boundary=edge\n",
            &body,
        ))
        .await;
    }
    app.judge().await;
    let listed = app.get("/api/authors/Ann").await.text;
    assert_eq!(
        listed.matches(r#""is_public":false"#).count(),
        4,
        "{listed}"
    );
}
