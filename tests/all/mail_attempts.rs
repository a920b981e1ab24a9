//! Every attempt to play by mail is entered or answered.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;

use crate::app::App;
use crate::mail::{CONFIG, IMP, MIXED, Sent, message, message_of_type, parts};
use crate::support::zip_of;

/// A message with one file.
struct WithFile<'a> {
    typed: &'a str,
    kind: &'a str,
    name: &'a str,
    bytes: &'a [u8],
}

impl<'a> WithFile<'a> {
    fn new(name: &'a str, bytes: &'a [u8]) -> Self {
        Self {
            typed: "Hello",
            kind: "application/octet-stream",
            name,
            bytes,
        }
    }

    /// Gives the replies.
    async fn send(&self, app: &App) -> Vec<Sent> {
        let headers = format!(
            "{}\nContent-Disposition: attachment; filename={}\nContent-Transfer-Encoding: base64",
            self.kind, self.name
        );
        let body = parts(&[
            ("text/plain", self.typed),
            (&headers, &BASE64.encode(self.bytes)),
        ]);
        app.mail(message_of_type(MIXED, &body))
            .await
            .says(200, "stored");
        app.sent().await
    }

    async fn assert_imp_enters(&self) {
        let sent = self.send(&App::new(CONFIG).await).await;
        assert_eq!(sent.len(), 1, "{}: {sent:?}", self.name);
        sent[0].says("Imp enters");
    }
}

fn imp_in_utf_16() -> Vec<u8> {
    format!("\u{feff}{IMP}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

#[tokio::test]
async fn a_zip_file_is_known_by_its_name_or_its_type() {
    let zip = zip_of(&[
        ("imps/imp.war", IMP),
        ("__MACOSX/._imp.red", "junk"),
        ("README", "Have fun."),
    ]);
    WithFile::new("imps.ZIP", &zip).assert_imp_enters().await;
    let mut mail = WithFile::new("imps", &zip);
    mail.kind = "application/zip";
    mail.assert_imp_enters().await;
}

#[tokio::test]
async fn a_warrior_enters_from_a_txt_file() {
    let mut mail = WithFile::new("imp.red.txt", b";name Imp\nmov 0, 1");
    mail.typed = ";redcode-nano";
    mail.kind = "text/plain";
    mail.assert_imp_enters().await;
}

#[tokio::test]
async fn a_file_in_utf_16_enters_despite_a_wrong_charset() {
    let bytes = imp_in_utf_16();
    let mut mail = WithFile::new("imp.txt", &bytes);
    mail.kind = "text/plain; charset=us-ascii";
    mail.assert_imp_enters().await;
}

#[tokio::test]
async fn a_body_in_utf_16_enters_despite_a_wrong_charset() {
    let app = App::new(CONFIG).await;
    let kind = "text/plain; charset=us-ascii\nContent-Transfer-Encoding: base64";
    app.mail(message_of_type(kind, &BASE64.encode(imp_in_utf_16())))
        .await;
    app.sent().await[0].says("Imp enters");
}

#[tokio::test]
async fn a_file_that_cannot_be_read_is_named() {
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
        let sent = WithFile::new(name, &bytes).send(&app).await;
        sent[0].says(&format!("No warrior was read from: {name}."));
    }
    assert!(app.names("nano").await.is_empty());
}

#[tokio::test]
async fn a_zip_inside_a_zip_is_named() {
    let app = App::new(CONFIG).await;
    let nested = zip_of(&[("inner.zip", "PK")]);
    let sent = WithFile::new("outer.zip", &nested).send(&app).await;
    sent[0].says("No warrior was read from: inner.zip.");
}

#[tokio::test]
async fn code_with_no_heading_is_answered() {
    let app = App::new(CONFIG).await;
    for body in [
        "Here is mine:\n\nmov 0, 1\n",
        "top mov bomb, @bomb\njmp top\n",
    ] {
        app.answer(body).await.says("Start it with a ;redcode");
    }
    assert!(app.names("nano").await.is_empty());
}

#[tokio::test]
async fn a_picture_is_no_attempt() {
    let app = App::new(CONFIG).await;
    let mut mail = WithFile::new("holiday.png", b"PNG");
    mail.kind = "image/png";
    assert!(mail.send(&app).await.is_empty());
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
        app.mail(message_of_type(MIXED, &body)).await;
    }
    app.judge().await;
    let listed = app.get("/api/authors/Ann").await.text;
    assert_eq!(
        listed.matches(r#""is_public":false"#).count(),
        4,
        "{listed}"
    );
}
