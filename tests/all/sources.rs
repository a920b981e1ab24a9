//! What a hill takes from a source, and what it tells the player of the rest.

use axum::http::{Method, Request};
use corehill_core::hill::{is_same_author, name_key};
use corehill_core::redcode::{Directives, Entry, Section, Settings, Source, Target, assemble};
use serde_json::Value;

use crate::app::{App, text};
use crate::authors::NANO;
use crate::fuzz::{fuzz, mutate};
use crate::mail::{CONFIG, IMP, message};
use crate::process::{Server, corehill, output};
use crate::support::files;

const BY_ANN: &str = ";author Ann\n;password hunter2\n;assert 1\n";

fn by_ann(name: &str) -> String {
    format!(";name {name}\n{BY_ANN}jmp 0\n")
}

impl App {
    /// The warrior of a challenge, as a stranger sees it.
    pub async fn warrior_of(&self, challenge: &Value) -> Value {
        self.get(&format!("/api/warriors/{}", text(&challenge["warrior"])))
            .await
            .json()
    }

    async fn submit_bytes(&self, source: &[u8]) -> crate::app::Reply {
        self.send(Request::post("/api/hills/nano/challenges"), source.to_vec())
            .await
    }
}

#[tokio::test]
async fn what_the_assembler_ignores_commands_nothing() {
    let app = App::new(NANO).await;
    app.enter("nano", &by_ann("Keep")).await;
    let commands = ";show source\n;kill Keep\n;strategy leaked\n";
    let own = by_ann("New");
    for (source, warning) in [
        (
            format!("{commands};redcode\n{own}"),
            "above the `;redcode` line is left out",
        ),
        (
            format!(";redcode\n{own};redcode\n{commands}dat 0"),
            "second warrior",
        ),
        (format!("{own}end\n{commands}dat 0"), "second warrior"),
        (format!("{own}end\n{commands}"), "Commands after END"),
        (
            format!("stop equ end\n{own}stop\n{commands}"),
            "Commands after END",
        ),
        (
            format!("{own}for CORESIZE == 8000\n{commands}rof"),
            "FOR of no turns",
        ),
        (
            format!("{own}dat 0 \\\n;kill Keep\ndat 0 \\\n;show source"),
            "",
        ),
    ] {
        let by_api = app.submit("nano", &source).await.says(202, warning).json();
        let by_form = app.form(&[("source", source.as_bytes())]).await;
        let by_form = app
            .get(&format!("/api{}", by_form.header("location")))
            .await
            .json();
        app.judge().await;
        for challenge in [by_api, by_form] {
            let warrior = app.warrior_of(&challenge).await;
            assert_eq!(warrior["source"], Value::Null, "{source}");
            assert_eq!(warrior["strategy"], "", "{source}");
        }
        assert!(
            app.names("nano").await.contains(&"Keep".to_owned()),
            "{source}"
        );
    }
    let hidden = app
        .enter("nano", ";show source\njmp 0\nend\n;show nosource")
        .await;
    assert_eq!(app.warrior_of(&hidden).await["is_public"], false);
}

#[tokio::test]
async fn only_the_warrior_itself_is_stored() {
    let app = App::new(NANO).await;
    let own = ";redcode\n;name One\n;show source\nfor 0\nthe end of it\nrof\nmov 0, 1\nend\n";
    for (above, below, warning) in [
        (
            "From: private@example.org\nSubject: private\n\n",
            "",
            "is left out",
        ),
        ("", ";redcode\n;name private\ndat 0", "second warrior"),
        (
            "",
            ";name private\n;author private\ndat 0\nend",
            "second warrior",
        ),
        ("", "Yours, private@example.org", "text after END"),
    ] {
        let challenge = app
            .submit("nano", &format!("{above}{own}{below}"))
            .await
            .says(202, warning)
            .json();
        let warrior = app.warrior_of(&challenge).await;
        assert_eq!(text(&warrior["source"]).trim_end(), own.trim_end());
        assert_eq!(warrior["name"], "One");
    }
    assert!(!app.has_stored("private"));
    let late = app
        .submit(
            "nano",
            ";assert 1\njmp 0\nend\n;name Late\n;author Bob\n;password b",
        )
        .await
        .json();
    assert_eq!(late["warnings"], serde_json::json!([]));
    assert_eq!(late["name"], "Late");
    assert_eq!(app.warrior_of(&late).await["is_claimed"], true);
}

#[test]
fn an_entry_s_text_assembles_to_its_code_and_holds_no_password() {
    let sources = ["tests/data/quirks", "warriors/94"]
        .into_iter()
        .flat_map(files);
    let samples: Vec<Vec<u8>> = sources.map(|file| std::fs::read(file).unwrap()).collect();
    let words = "\n|\\\n|\n;redcode\n|\nend\n|\nfor 0\n|\nrof\n|\n;password hunter2\n| ; passwd=hunter2\n|\ndat 1\n|\nprose\n";
    let target = Target::duel(Settings::default(), 1);
    fuzz(5000, |rng| {
        let source = Source::from_bytes(&mutate(rng, &samples, words));
        let Ok(assembly) = assemble(&source.without_passwords(), &target) else {
            return;
        };
        let entry = Entry::new(&source, assembly);
        let stored = entry.text();
        assert_eq!(
            assemble(&stored, &target).unwrap().warrior.code,
            entry.code,
            "{}",
            source.text()
        );
        assert!(
            stored.lines().all(|line| line.secret().is_none()),
            "{}",
            source.text()
        );
        assert!(
            stored.lines().all(|line| line.section == Section::Warrior),
            "{}",
            source.text()
        );
    });
}

#[test]
fn directives_name_a_warrior_as_the_assembler_does() {
    let target = Target::duel(Settings::default(), 1);
    for source in [
        ";name A\n;redcode\ndat 0",
        "; NAME A\ndat 0 \\\n;name B",
        ";redcode\n;name A\0B\ndat 0\n;redcode\n;name C",
    ] {
        let source = Source::new(source);
        assert_eq!(assemble(&source, &target).unwrap().warrior.name, "A");
        assert_eq!(Directives::read(&source).name.as_deref(), Some("A"));
    }
}

#[test]
fn an_import_takes_every_warrior_of_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), NANO);
    let warriors = ";name A\njmp 0\n;redcode\n;name B\njmp 0, 1\nend\n;name C\njmp 0, 2\nend\n\
                    ;redcode\n;name Bad\nmov 0\n;redcode\n;name D\njmp 0, 3\nend\nYours, Ann\n";
    std::fs::write(folder.path().join("all.red"), warriors).unwrap();
    let import = format!(
        "import nano {0}/all.red --data {0}/data",
        folder.path().display()
    );
    let (_, out, errors) = corehill(&import, "");
    assert_eq!(out, "4 entered, 0 imported before, 1 skipped\n");
    assert!(errors.contains("all.red, warrior 4: line 3"), "{errors}");
    assert!(
        errors.contains("The text after END is left out"),
        "{errors}"
    );
    assert_eq!(output(&import), "0 entered, 4 imported before, 1 skipped\n");
    let hill = server.get("/api/hills/nano");
    let mut names: Vec<&str> = hill["warriors"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| text(&row["name"]))
        .collect();
    names.sort();
    assert_eq!(names, ["A", "B", "C", "D"]);

    std::fs::write(
        folder.path().join("all.red"),
        ";name Bad\nmov 0\nend\n;name E\njmp 0\nend\n;name F\njmp 0",
    )
    .unwrap();
    assert_eq!(output(&import), "2 entered, 0 imported before, 1 skipped\n");
}

const MISSPELT: [&str; 21] = [
    "; pass hunter2",
    " ;pw hunter2",
    ";pass = hunter2",
    "password my own hunter2",
    ":password hunter2",
    ";passwordhunter2",
    ";passowrd hunter2",
    ";pw hunter2",
    ";pass hunter2",
    ";password: hunter2",
    ";password=hunter2",
    "; password hunter2",
    ";passwd hunter2",
    ";;Password hunter2",
    ";pwd=hunter2",
    ";new password hunter2",
    "password hunter2",
    "Password: hunter2",
    "dat 0 ;password hunter2",
    ";strategy none ;passwd hunter2",
    ";password",
];

#[tokio::test]
async fn a_misspelt_password_is_refused_with_the_right_spelling_and_kept_nowhere() {
    let app = App::new(&format!("[limits]\nmails_per_hour = 100\n{CONFIG}")).await;
    for line in MISSPELT {
        let source = format!(";redcode-nano\n;author Ann\n{line}\n;show source\nmov 0, 1\n");
        let refusals = [
            app.submit("nano", &source).await,
            app.form(&[("source", source.as_bytes())]).await,
        ];
        for refusal in refusals {
            refusal
                .says(422, "Write `;password`, a blank and the password")
                .says(422, "line 3");
            assert!(!refusal.text.contains("hunter2"), "{line}");
        }
        assert!(
            app.answer(&source).await.text.contains("Write `;password`"),
            "{line}"
        );
    }
    app.mail(message(
        "ann@example.org",
        "",
        ";passwd hunter2\n;redcode-nano\n;author Ann\njmp 0",
    ))
    .await;
    assert!(app.sent().await[0].text.contains("Write `;password`"));
    app.submit(
        "nano",
        ";redcode\n;author Ann\njmp 0\n;redcode\n;password hunter2\njmp 0",
    )
    .await
    .says(422, "line 5");
    assert!(app.names("nano").await.is_empty());

    app.submit("nano", &format!(";passwd hunter3\n{}", by_ann("Gem")))
        .await
        .says(202, "seems to hold a password");
    app.submit(
        "nano",
        "password equ 1\npwd dat password ;pass 2\n;passwords differ\n; pass through",
    )
    .await
    .says(202, "");
    app.submit("nano", &format!(";newpasswd hunter4\n{}", by_ann("Gem")))
        .await
        .says(202, "works only by mail");
    assert!(!app.has_stored("hunter"));
}

#[test]
fn no_command_echoes_a_password() {
    for line in MISSPELT
        .into_iter()
        .chain([";name Imp ;password hunter2", "jmp far ;password hunter2"])
    {
        for command in [
            "mars -",
            "mars -A -",
            "bench - --against warriors/nano/imp-mite.red --preset nano",
        ] {
            let (_, out, errors) = corehill(command, &format!("jmp 0\n{line}\n"));
            assert!(!out.is_empty() || !errors.is_empty());
            assert!(!(out + &errors).contains("hunter2"), "{command}: {line}");
        }
    }
}

#[tokio::test]
async fn bytes_that_are_not_utf_8_claim_nothing_and_prove_nothing() {
    let app = App::new(NANO).await;
    let cyrillic = encoding_rs::WINDOWS_1251
        .encode(";author Ann\n;password пароль\njmp 0")
        .0;
    app.submit_bytes(&cyrillic).await.says(
        422,
        "line 2, column 1: The password has bytes that are not UTF-8",
    );
    let latin = |text| encoding_rs::WINDOWS_1252.encode(text).0;
    let claim = app
        .submit_bytes(&latin(";password a\n;author René\njmp 0"))
        .await;
    claim.says(
        422,
        "line 2, column 1: The author's name has bytes that are not UTF-8",
    );
    app.form(&[
        ("source", b"jmp 0"),
        ("author", b"Ren\xe9"),
        ("password", b"a"),
    ])
    .await
    .says(422, "not UTF-8");
    app.form(&[
        ("source", b"jmp 0"),
        ("author", b"Ann"),
        ("password", b"\xef\xe0"),
    ])
    .await
    .says(422, "not UTF-8");
    app.get("/api/authors/Ann").await.says(404, "");
    app.get("/api/authors/Ren").await.says(404, "");

    for field in [
        ";name Écho",
        ";author René",
        ";strategy à la",
        ";url https://example.org/é",
    ] {
        let warning = &app
            .submit_bytes(&latin_line(field))
            .await
            .says(202, "")
            .json()["warnings"][0];
        assert!(text(&warning["message"]).contains("not UTF-8"), "{field}");
        assert_eq!(warning["line"], 2);
    }
    app.enter("nano", ";author Ann\n;password пароль\njmp 0")
        .await;
    let form = "application/x-www-form-urlencoded";
    app.ask(
        None,
        Method::POST,
        "/account/sign-in",
        form,
        "name=Ann&password=%EF%E0",
    )
    .await
    .says(422, "not UTF-8");
    let basic =
        Request::post("/api/hills/nano/challenges").header("authorization", "Basic QW5uOu/g");
    app.send(basic, "jmp 0").await.says(401, "UTF-8");
}

fn latin_line(line: &str) -> Vec<u8> {
    encoding_rs::WINDOWS_1252
        .encode(&format!("jmp 0\n{line}"))
        .0
        .into_owned()
}

#[tokio::test]
async fn a_kill_never_ends_inside_a_number_and_a_check_lists_it() {
    let app = App::new(CONFIG).await;
    for name in ["v1", "v10", "v1.5", "V1 beta"] {
        app.enter("tiny", &by_ann(name)).await;
    }
    let killer = format!(";redcode-tiny\n;kill v1\n{}", by_ann("v2"));
    let check = app
        .send(Request::post("/api/hills/tiny/checks"), killer.clone())
        .await
        .json();
    let listed: Vec<&str> = check["kills"]
        .as_array()
        .unwrap()
        .iter()
        .map(|warrior| text(&warrior["name"]))
        .collect();
    assert_eq!(listed, ["v1", "V1 beta"]);
    app.form(&[("source", killer.as_bytes()), ("intent", b"check")])
        .await
        .says(200, "would kill: v1, V1 beta.");
    assert!(
        app.answer(&format!("{killer};test"))
            .await
            .text
            .contains("would kill: v1, V1 beta.")
    );
    app.enter("tiny", &killer).await;
    assert_eq!(app.names("tiny").await, ["v10", "v1.5", "v2"]);
}

#[test]
fn only_names_that_look_alike_are_one_name() {
    for (name, other) in [
        ("Alice", "AIice"),
        ("Alice", "aIice"),
        ("Alice", "Al1ce"),
        ("Ian", "lan"),
        ("Ian", "IAN"),
        ("Lan", "lan"),
        ("Maria", "María"),
        ("Nick", "Νick"),
        ("Bob", "Вob"),
        ("Dave", "Daνe"),
        ("Mark", "Maгk"),
        ("Tom", "T0rn"),
        ("Вова", "вОВА"),
    ] {
        assert!(is_same_author(name, other), "{name} {other}");
        assert!(is_same_author(other, name), "{other} {name}");
    }
    for (name, other) in [
        ("Ian", "Lan"),
        ("Ivan", "Lvan"),
        ("ian", "lan"),
        ("Ali", "All"),
        ("Ann", "Anna"),
        ("?", "!"),
    ] {
        assert!(!is_same_author(name, other), "{name} {other}");
    }
    // Keys are stored.
    assert_eq!(name_key("Corehill"), "corehlll");
}

#[tokio::test]
async fn ian_and_lan_are_two_authors() {
    let app = App::new(NANO).await;
    for name in ["Ian", "Lan"] {
        assert_eq!(
            app.enter("nano", &format!(";author {name}\n;password {name}\njmp 0"))
                .await["author"],
            name
        );
    }
    for (typed, name) in [
        ("Ian", "Ian"),
        ("ian", "Ian"),
        ("Lan", "Lan"),
        ("lan", "Lan"),
    ] {
        let session = app.session(typed, name).await;
        assert_eq!(
            app.get_as(Some(&session), "/api/account").await.json()["name"],
            name
        );
    }
    app.sign_in("Lan", "Ian").await.says(401, "");
}

#[tokio::test]
async fn typed_commands_speak_for_their_own_warrior_only() {
    let app = App::new(CONFIG).await;
    let public = async || {
        app.get("/api/authors/Ann")
            .await
            .text
            .matches(r#""is_public":true"#)
            .count()
    };
    let second = ";name Other\n;show source\ndat 0\nend\n";
    assert!(
        app.answer(&format!("{IMP}end\n{second}"))
            .await
            .text
            .contains("second warrior")
    );
    app.mail(message("ann@example.org", "", &format!("{second}{IMP}")))
        .await;
    assert!(
        app.sent()
            .await
            .iter()
            .any(|sent| sent.text.contains("Other was not entered"))
    );
    assert_eq!(public().await, 0);
    app.answer(&format!(";kill Imp\n{IMP}end\n\nAnn\n;show source\n"))
        .await;
    assert_eq!(public().await, 1);
    assert_eq!(app.names("nano").await, ["Imp"]);
}

#[tokio::test]
async fn a_typed_show_between_two_warriors_publishes_neither() {
    let app = App::new(CONFIG).await;
    for end in ["end\n", ""] {
        app.mail(message(
            "ann@example.org",
            "",
            &format!("{IMP}{end}This one is public:\n;show source\n{IMP}"),
        ))
        .await;
    }
    assert_eq!(app.sent().await.len(), 4);
    assert!(
        !app.get("/api/authors/Ann")
            .await
            .text
            .contains(r#""is_public":true"#)
    );
}

#[tokio::test]
async fn a_neighbour_lends_a_warrior_neither_its_name_nor_its_secrecy() {
    let app = App::new(NANO).await;
    let joined = app
        .submit(
            "nano",
            ";name Open\n;show source\nmov 0, 1\n;name Secret\njmp 0",
        )
        .await;
    assert_eq!(
        app.warrior_of(&joined.says(202, "with no END above it").json())
            .await["is_public"],
        false
    );

    let spaced = app
        .enter(
            "nano",
            ";name Open\n;show source\nmov 0, 1\n; name Secret\njmp 0",
        )
        .await;
    assert_eq!(app.warrior_of(&spaced).await["is_public"], false);
    app.submit(
        "nano",
        &format!("{};name Two\n;kill Keep\njmp 0", by_ann("One")),
    )
    .await
    .says(422, "may not `;kill`");

    let below = app
        .enter(
            "nano",
            &format!(
                ";redcode\n{}end\n;name Other\n;author Bo\n;redcode\ndat 0",
                by_ann("Mine")
            ),
        )
        .await;
    assert_eq!(below["name"], "Mine");
    assert_eq!(below["author"], "Ann");
    let above = ";name Other\n;author Cy\ndat 0\n;redcode\n;password hunter2\njmp 0";
    app.submit("nano", above)
        .await
        .says(422, "A password needs a name");
    app.submit("nano", "Subject: my plan\n\n;show source\njmp 0")
        .await
        .says(422, "a mail header");
}

#[tokio::test]
async fn a_garbled_kill_is_refused() {
    let app = App::new(NANO).await;
    app.submit_bytes(&latin_line(";kill É"))
        .await
        .says(422, "line 2, column 1: The name to kill");
}

#[tokio::test]
async fn a_heading_above_a_second_redcode_line_is_the_second_warriors() {
    let app = App::new(&CONFIG.replace("slots = 2", "slots = 9")).await;
    let by_bo = ";name Bo's\n;author Bo\n;password hunter3\n;redcode-nano\njmp 0\n";
    app.mail(message(
        "ann@example.org",
        "",
        &format!("{IMP}end\n{by_bo}"),
    ))
    .await;
    app.judge().await;
    for (author, name) in [("Ann", "Imp"), ("Bo", "Bo's")] {
        assert_eq!(
            app.get(&format!("/api/authors/{author}")).await.json()["warriors"][0]["name"],
            name
        );
    }
    let first = app
        .enter("nano", &format!("{IMP}\n;show source\n;redcode\njmp 0"))
        .await;
    assert_eq!(app.warrior_of(&first).await["is_public"], false);

    let noted = format!("{IMP};show source\nend\n\n; private notes\n;redcode-nano\njmp 0");
    app.mail(message("ann@example.org", "", &noted)).await;
    app.enter("nano", &noted).await;
    for warrior in app.get("/api/authors/Ann").await.json()["warriors"]
        .as_array()
        .unwrap()
    {
        assert!(
            !app.get(&format!("/api/warriors/{}", text(&warrior["id"])))
                .await
                .says(200, "")
                .text
                .contains("private")
        );
    }
}

#[tokio::test]
async fn a_password_in_a_signature_counts() {
    let app = App::new(CONFIG).await;
    app.answer(";redcode-nano\n;name Signed\n;author Ann\njmp 0\n-- \nAnn\n;password hunter2")
        .await;
    app.get("/api/authors/Ann").await.says(200, "Signed");
}

/// Two warriors, each with a blank line between its heading and its `;redcode` line.
const SPACED_HEADINGS: &str = "\
    ;name Secret\n;author Cy\n;password pw-cy-1\n\n;redcode-nano\nspl #33, 1\nmov.i #1, 1\nend\n\n\
    ;name Open\n;author Di\n;password pw-di-1\n\n;redcode-nano\nmov.i 0, 1\nend\n";

#[tokio::test]
async fn a_mail_with_spaced_headings_gives_each_author_their_own_warrior() {
    let app = App::new(CONFIG).await;
    app.mail(message("cy@example.org", "", SPACED_HEADINGS))
        .await;
    app.judge().await;
    for (author, password, length) in [("Cy", "pw-cy-1", 2), ("Di", "pw-di-1", 1)] {
        let session = app.session(author, password).await;
        let page = app.get(&format!("/api/authors/{author}")).await.json();
        assert_eq!(page["warriors"].as_array().unwrap().len(), 1);
        let path = format!("/api/warriors/{}", text(&page["warriors"][0]["id"]));
        let warrior = app.get_as(Some(&session), &path).await.json();
        assert_eq!(warrior["length"], length);
    }
}

#[tokio::test]
async fn a_posted_warrior_with_no_end_does_not_take_the_next_heading() {
    let app = App::new(NANO).await;
    let challenge = app
        .enter("nano", &SPACED_HEADINGS.replace("end\n", ""))
        .await;
    assert_eq!(challenge["name"], "Secret");
    assert_eq!(challenge["author"], "Cy");
    app.get("/api/authors/Di").await.says(404, "");
}
