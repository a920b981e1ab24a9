//! A warrior comes out the same from each form in which mail programs send it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use corehill::mail::Message;
use corehill_core::redcode::{Settings, Source, Target, Warrior, assemble};

use crate::app::App;
use crate::mail::{CONFIG, MIXED, Sent, message, message_of_type, parts};

const LONG: &str = ";strategy A stone that drops a bomb on every fourth cell of the core, and so, in the end, wins";
const SOURCE: &str = ";redcode-tiny\n;name Écho\n;strategy\nstep equ 4\n\ntop  add #step, 3 \n     mov <2, @bomb\n     jmp top, >1\nbomb dat #0, #0\n";

fn source() -> String {
    SOURCE.replace(";strategy", LONG)
}

/// The sources of a message's warriors.
fn sources(raw: &str) -> Vec<Source> {
    let items = Message::read(raw.as_bytes(), None).unwrap().contents.items;
    let warriors = items.into_iter().filter(|item| item.is_warrior);
    warriors.map(|item| item.source).collect()
}

fn assembled(source: &Source) -> Warrior {
    match assemble(source, &Target::duel(Settings::default(), 1)) {
        Ok(assembly) => assembly.warrior,
        Err(errors) => panic!("{errors}\n{}", source.text()),
    }
}

fn warriors(kind: &str, body: &str) -> Vec<Warrior> {
    sources(&message_of_type(kind, body))
        .iter()
        .map(assembled)
        .collect()
}

#[track_caller]
fn gives_the_warrior(kind: &str, body: &str) {
    assert_eq!(warriors(kind, body), warriors("text/plain", &source()));
}

/// The source, with each line between `open` and `close`, and with `empty` for the text of an empty line.
fn html_lines(open: &str, close: &str, empty: &str) -> String {
    let mut html = String::new();
    for line in source().lines() {
        let escaped = line
            .replace('<', "&lt;")
            .replace('>', "&gt;")
            .replace("  ", "&nbsp; ")
            .replace('É', "&Eacute;");
        let text = if line.is_empty() { empty } else { &escaped };
        html += &format!("{open}{text}{close}");
    }
    html
}

fn as_gmail_writes_it() -> String {
    html_lines("<div>", "</div>", "<br>")
}

fn wrapped() -> String {
    source().replace(
        "the core, and so, in the end, wins",
        "the core, and so,\nin the end, wins",
    )
}

#[test]
fn from_plain_text() {
    let plain = warriors("text/plain", &source());
    assert_eq!(plain.len(), 1);
    assert_eq!(plain[0].name, "Écho");
    assert_eq!(plain[0].code.len(), 4);
}

#[test]
fn from_quoted_printable() {
    let body = source()
        .replace('É', "=C9")
        .replace("3 \n", "3=20\n")
        .replace("@bomb", "@bo=\nmb");
    gives_the_warrior(
        "text/plain; charset=iso-8859-1\nContent-Transfer-Encoding: quoted-printable",
        &body,
    );
}

#[test]
fn from_base64_in_any_declared_charset() {
    let utf16: Vec<u8> = source().encode_utf16().flat_map(u16::to_be_bytes).collect();
    let text = source();
    for (charset, bytes) in [
        ("utf-8", text.as_bytes()),
        ("utf-16be", &utf16),
        ("gb18030", &encoding_rs::GB18030.encode(&text).0),
    ] {
        gives_the_warrior(
            &format!("text/plain; charset={charset}\nContent-Transfer-Encoding: base64"),
            &BASE64.encode(bytes),
        );
    }
}

#[test]
fn from_flowed_text() {
    let stuffed = source().replace("3 \n", "3\n").replace("\n ", "\n  ");
    gives_the_warrior(
        "text/plain; format=flowed",
        &stuffed.replace("and so, ", "and so, \n"),
    );
    gives_the_warrior(
        "text/plain; format=Flowed; delsp=yes",
        &stuffed.replace("@bomb", "@bo \nmb"),
    );
}

const EARLIER_HTML: &str = "<div>;redcode-tiny</div><div>dat 0</div>";

#[test]
fn from_gmail_html() {
    let lines = as_gmail_writes_it();
    let quote = format!("<div class=\"gmail_quote\"><blockquote>{EARLIER_HTML}</blockquote></div>");
    gives_the_warrior(
        "text/html",
        &format!("<div dir=\"ltr\">Hi!{lines}</div>{quote}"),
    );
}

#[test]
fn from_outlook_html() {
    let head = "<head><style>p { margin:0; }</style></head>";
    let lines = html_lines(
        "<p class=MsoNormal><span\nlang=EN>",
        "<o:p></o:p></span></p>\n",
        "&nbsp;",
    );
    let lines = lines.replace("every fourth", "every\nfourth");
    let quote = format!("<hr><div id=\"divRplyFwdMsg\">From: x</div>{EARLIER_HTML}");
    gives_the_warrior("text/html", &format!("<html>{head}<body>{lines}{quote}"));
}

#[test]
fn from_preformatted_html() {
    let escaped = source().replace('<', "&lt;");
    gives_the_warrior("text/html", &format!("<p>Hi</p><pre>{escaped}</pre>"));
}

#[test]
fn from_html_with_line_breaks() {
    gives_the_warrior("text/html", &html_lines("", "<br>\n", ""));
}

#[test]
fn from_alternatives_even_if_the_plain_one_is_wrapped() {
    for plain in [source(), wrapped(), String::new()] {
        gives_the_warrior(
            "multipart/alternative; boundary=edge",
            &parts(&[("text/plain", &plain), ("text/html", &as_gmail_writes_it())]),
        );
    }
}

#[test]
fn from_an_attached_file() {
    let utf16: Vec<u8> = format!("\u{feff}{}", source())
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for (kind, bytes) in [
        ("application/octet-stream", source().into_bytes()),
        ("text/plain", utf16),
    ] {
        let file = format!(
            "{kind}\nContent-Disposition: attachment; filename=echo.red\nContent-Transfer-Encoding: base64"
        );
        for typed in ["See the file.", &source()] {
            gives_the_warrior(
                MIXED,
                &parts(&[("text/plain", typed), (&file, &BASE64.encode(&bytes))]),
            );
        }
    }
}

#[test]
fn between_a_greeting_and_a_farewell_with_no_end() {
    for farewell in [
        "Thanks for running the hill, please add me to the list!\nAnn",
        "\nCheers,\nAnn Lee\n+44 20 7946 0000\nann@example.org",
        "Ann Lee\nTel 555 1234\nFax 555-4321\nMob 07700 900123",
        "\nOn Jan 4, 2027, at 2:21 PM, hill <k@x> wrote:\n> dat 0",
        "On Sun, Nov 8, 2026 at 9:00 AM Bob <b@example.org> wrote:",
        "See you, Jo",
        "Jo Doe, PhD",
        "see you, Jo",
        "Div. of Physics\nOrg: ACME\nApt #4\nRue 12, 75001",
        "Jo\nPO Box 12\nApt 4, 12 Main\nSep 9, 2026",
        "Add me to the list\nEnd of message",
        "-- \nAnn, who likes\nmov 0, 1",
        "\nSent from my phone\n\nOn Sat, 2 Jan 2027 at 10:00, Bob <b@example.org> wrote:\n> ;redcode-tiny\n> dat 0",
        "\n-----Original Message-----\nFrom: Bob\nSent: Saturday\n\n;redcode-tiny\ndat 0",
        "\nFrom: Bob <b@example.org>\nDate: Mon, Jan 5, 2026 at 6:40 PM\nTo: Ann\n\n;redcode-tiny\ndat 0",
        "\n*De :* Bob\n*Envoyé :* samedi\n*À :* Ann\n\n;redcode-tiny\ndat 0",
        "\nFrom: Bob Lee, Esq <b@example.org>\nSent: Monday, May 4, 2026 10:00 AM\n\n;redcode-tiny\ndat 0",
        "---------- Forwarded message ---------\nFrom: Bob\nDate: Mon, Jan 5, 2026 at 10:00 AM\n\n;redcode-tiny\ndat 0",
        "________________________________\nVon: Bob\nGesendet: Samstag\n\n;redcode-tiny\ndat 0",
    ] {
        gives_the_warrior(
            "text/plain",
            &format!(
                "Dear keeper,\n\nhere is one for you: 100% new.\n\n{}{farewell}\n",
                source()
            ),
        );
    }
}

#[test]
fn with_no_blank_after_the_label_of_its_last_line() {
    gives_the_warrior(
        "text/plain",
        &format!(
            "{}See you, Jo\nhttps://mov.example.org",
            source().replace("bomb dat", "bomb:dat")
        ),
    );
}

#[test]
fn what_follows_the_end_is_no_part_of_the_source() {
    let body = format!("{}end\n\nann@example.org\nApt 12\n;show source\n", source());
    let sources = sources(&message("a@example.org", "", &body));
    assert_eq!(sources, [Source::new(&format!("{}end\n", source()))]);
}

#[tokio::test]
async fn a_mistyped_last_line_is_an_error_and_not_a_farewell() {
    let app = App::new(CONFIG).await;
    for (line, cause) in [
        ("mvo 0, 1", "`mvo` is not an opcode"),
        ("jpm 1+step", "`jpm` is not an opcode"),
        ("jmo -2000", "`jmo` is not an opcode"),
        ("dta x, y", "is not an opcode"),
        ("mon 0, 1", "`mon` is not an opcode"),
        ("move 0, 1", "`move` is not an opcode"),
        ("last mvo last, bmob", "is not an opcode"),
        ("xyz #1, CORESIZE", "`xyz` is not an opcode"),
    ] {
        app.answer(&format!("{}\n{line}\n", source()))
            .await
            .says("does not assemble")
            .says(cause);
    }
    app.answer(&format!("{}\njpm top\n", source()))
        .await
        .says("`jpm` labels nothing");
}

#[tokio::test]
async fn hard_wrapping_is_named_in_the_reply() {
    let app = App::new(CONFIG).await;
    let harmless = source().replace("and so, in the end, wins", "and so,\nquite slowly");
    let punctuated = source().replace("and so, in the end, wins", "and so,\nslowly, wins");
    for (body, outcome) in [
        (wrapped(), "Nothing was done"),
        (punctuated, "does not assemble"),
        (harmless, "enters"),
    ] {
        app.answer(&body)
            .await
            .says(outcome)
            .says("wrapped line 3. Send the warrior as an attachment");
    }
    assert!(!app.answer(&source()).await.text.contains("wrapped"));
}

const LONG_COMMENT: &str =
    "; This comment is so long that a mail program moves the word at its very";

/// `middle` starts at line 5.
fn warrior_around(middle: &str) -> String {
    format!(";redcode-nano\n;name Cut\n;author Ann\ntop spl 0\n{middle}\n  jmp top\n")
}

#[tokio::test]
async fn nothing_enters_where_wrapping_may_have_changed_it() {
    let app = App::new(CONFIG).await;
    let password = ";password hunter the longest words that anyone could think of for it and";
    let kill = ";kill A warrior whose name is so very long that only a part stays here in";
    let two_more_lines =
        "and then it goes on with many other words that do no harm until the very\nend";
    for (line, rest) in [
        (LONG_COMMENT, "end"),
        (LONG_COMMENT, "dat 0, 0"),
        (LONG_COMMENT, "top"),
        (&LONG_COMMENT[..58], "top"),
        (LONG_COMMENT, two_more_lines),
        (password, "hunterhalf"),
        (kill, "place"),
        (&password[..58], "hunterhalf"),
        (
            " mov 2, @2 ; drop a bomb, and keep on dropping them until the",
            "end",
        ),
        ("\t\t\tmov 2, @2\t\t; and so on to the", "end"),
    ] {
        app.answer(&warrior_around(&format!("{line}\n{rest}")))
            .await
            .says("Nothing was done")
            .says("wrapped line 5");
    }
    assert!(app.names("nano").await.is_empty());
    app.get("/api/authors/Ann").await.says(404, "");
}

#[tokio::test]
async fn a_warrior_enters_where_it_is_plain_that_no_line_was_broken() {
    let app = App::new(CONFIG).await;
    let longer = format!("{LONG_COMMENT} end, and so this line shows that it breaks none");
    for middle in [
        format!("{LONG_COMMENT}\n  dat 0"),
        format!(";{}\ndat 0", "-".repeat(70)),
        format!("{LONG_COMMENT}\nbomb dat 0\n  mov bomb, 9"),
        format!("{LONG_COMMENT}\nhit:\n  jmz hit, 9"),
        format!("{LONG_COMMENT}\nhere  dat 0"),
        format!("{longer}\n{LONG_COMMENT}\ndat 0"),
    ] {
        app.answer(&warrior_around(&middle)).await.says("enter");
    }
}

#[tokio::test]
async fn flowed_text_is_not_taken_for_wrapped() {
    let app = App::new(CONFIG).await;
    let body = warrior_around(&format!("{LONG_COMMENT}\ndat 0"));
    app.mail(message_of_type("text/plain; format=flowed", &body))
        .await;
    let sent = app.sent().await;
    sent[0].says("Cut enters");
    assert!(!sent[0].text.contains("wrapped"));
}

#[tokio::test]
async fn commands_typed_beside_a_file_speak_for_it() {
    let app = App::new(CONFIG).await;
    let body = parts(&[
        (
            "text/plain",
            ";redcode-nano\n;author Ann\n;password hunter2\n;show source",
        ),
        ("text/plain; name=imp.red", "mov 0, 1"),
    ]);
    app.mail(message_of_type(MIXED, &body)).await;
    assert_eq!(app.sent().await.len(), 1);
    let warrior = &app.get("/api/authors/Ann").await.json()["warriors"][0];
    assert_eq!(warrior["hill"], "nano");
    assert_eq!(warrior["is_public"], true);
}

#[test]
fn from_html_after_thousands_of_quote_marks() {
    let preamble = format!(
        "<p>{}</p>{}",
        "a".repeat(600_000),
        "<a type=cite>".repeat(44_000)
    );
    gives_the_warrior("text/html", &(preamble + &as_gmail_writes_it()));
}

fn nested_messages(depth: usize) -> String {
    "Content-Type:message/global\n\n".repeat(depth)
}

fn in_base64(kind: &str, body: &str) -> String {
    let kind = format!("{kind}\nContent-Transfer-Encoding: base64");
    message_of_type(&kind, &BASE64.encode(body))
}

async fn replies_to(app: &App, raw: String) -> Vec<Sent> {
    app.mail(raw).await.says(200, "stored");
    app.sent().await
}

#[tokio::test]
async fn a_message_past_a_limit_is_refused() {
    let app = App::new(CONFIG).await;
    let parameters: String = (0..100_000)
        .map(|number| format!(";a{number}*1=b"))
        .collect();
    let many_lines = ";\n".repeat(300_000);
    for raw in [
        message_of_type("message/rfc822", &nested_messages(90_000)),
        message_of_type(&format!("text/plain{parameters}"), ""),
        message("ann@example.org", "", &many_lines),
        in_base64("text/plain", &many_lines),
    ] {
        let sent = replies_to(&app, raw).await;
        assert_eq!(sent.len(), 1);
        sent[0].says("200000 lines");
    }
}

#[tokio::test]
async fn deeply_nested_messages_are_not_followed() {
    let app = App::new(CONFIG).await;
    let nested = nested_messages(200_000);
    for raw in [
        in_base64("message/rfc822", &nested),
        in_base64("message/rfc822", &nested).replace("Content-Type", "Content - Type "),
        in_base64("MESSAGE/\n (a comment) Global", &nested),
    ] {
        assert!(replies_to(&app, raw).await.is_empty());
    }
}

#[tokio::test]
async fn a_message_that_is_attached_is_not_read() {
    let app = App::new(CONFIG).await;
    let forwarded = format!("From: bob@example.org\n\n{}", source());
    let body = parts(&[
        ("text/plain", "Look at this."),
        ("message/rfc822", &forwarded),
    ]);
    app.mail(message_of_type(MIXED, &body)).await;
    app.sent().await[0].says("forwarded text is not read");
}
