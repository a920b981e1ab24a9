//! What a hill takes from a source, and what it tells the player of the rest.

use std::path::Path;

use axum::http::{Method, Request};
use corehill_core::redcode::{Entry, Section, Settings, Source, Target, assemble};
use serde_json::Value;

use crate::app::{App, Reply, text};
use crate::authors::NANO;
use crate::mail::{CONFIG, IMP, message};
use crate::mutation::{for_each_seed, mutate};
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
}

async fn submit_bytes(app: &App, source: &[u8]) -> Reply {
    let request = Request::post("/api/hills/nano/challenges");
    app.send(request, source.to_vec()).await
}

/// Submits a warrior by the form, and gives its challenge.
async fn submit_by_form(app: &App, source: &str) -> Value {
    let accepted = app.form(&[("source", source.as_bytes())]).await;
    let path = format!("/api{}", accepted.header("location"));
    app.get(&path).await.json()
}

async fn mail_from_ann(app: &App, body: &str) {
    app.mail(message("ann@example.org", "", body)).await;
}

async fn warriors_by(app: &App, author: &str) -> Vec<Value> {
    let page = app.get(&format!("/api/authors/{author}")).await.json();
    page["warriors"].as_array().unwrap().clone()
}

async fn count_public_by_ann(app: &App) -> usize {
    let page = app.get("/api/authors/Ann").await;
    page.says(200, "Ann");
    page.text.matches(r#""is_public":true"#).count()
}

fn names_of(warriors: &Value) -> Vec<&str> {
    let warriors = warriors.as_array().unwrap();
    warriors
        .iter()
        .map(|warrior| text(&warrior["name"]))
        .collect()
}

fn latin_1(text: &str) -> Vec<u8> {
    let (bytes, _, _) = encoding_rs::WINDOWS_1252.encode(text);
    bytes.into_owned()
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
        (
            format!(";redcode\n{own}\n{commands}\n;redcode\ndat 0"),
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
        let by_form = submit_by_form(&app, &source).await;
        app.judge().await;
        for challenge in [by_api, by_form] {
            let warrior = app.warrior_of(&challenge).await;
            assert_eq!(warrior["source"], Value::Null, "{source}");
            assert_eq!(warrior["strategy"], "", "{source}");
        }
        let names = app.names("nano").await;
        assert!(names.contains(&"Keep".to_owned()), "{source}");
    }
}

#[tokio::test]
async fn a_show_nosource_counts_even_after_end() {
    let app = App::new(NANO).await;
    let source = ";show source\njmp 0\nend\n;show nosource";
    let challenge = app.enter("nano", source).await;
    assert_eq!(app.warrior_of(&challenge).await["is_public"], false);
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
}

#[tokio::test]
async fn a_warrior_may_be_named_and_claimed_after_its_end() {
    let app = App::new(NANO).await;
    let source = ";assert 1\njmp 0\nend\n;name Late\n;author Bob\n;password b";
    let challenge = app.submit("nano", source).await.json();
    assert_eq!(challenge["warnings"], serde_json::json!([]));
    assert_eq!(challenge["name"], "Late");
    assert_eq!(app.warrior_of(&challenge).await["is_claimed"], true);
}

#[test]
fn the_stored_text_assembles_to_the_same_code_and_holds_no_password() {
    let samples: Vec<Vec<u8>> = ["tests/data/quirks", "warriors/94"]
        .into_iter()
        .flat_map(files)
        .map(|file| std::fs::read(file).unwrap())
        .collect();
    let words = "\n|\\\n|\n;redcode\n|\nend\n|\nfor 0\n|\nrof\n|\n;password hunter2\n| ; passwd=hunter2\n|\ndat 1\n|\nprose\n";
    let target = Target::duel(Settings::default(), 1);
    for_each_seed(|rng| {
        let source = Source::from_bytes(&mutate(rng, &samples, words));
        let Ok(assembly) = assemble(&source.without_passwords(), &target) else {
            return;
        };
        let entry = Entry::new(&source, assembly);
        let stored = entry.stored_text();
        let reassembled = assemble(&stored, &target).unwrap().warrior;
        assert_eq!(reassembled.code, entry.code, "{}", source.text());
        for line in stored.lines() {
            assert_eq!(line.password_line(), None, "{}", source.text());
            assert_eq!(line.section, Section::Warrior, "{}", source.text());
        }
    });
}

/// Writes a file of warriors, and gives the command that imports it.
fn import_command(folder: &Path, warriors: &str) -> String {
    std::fs::write(folder.join("all.red"), warriors).unwrap();
    format!("import nano {0}/all.red --data {0}/data", folder.display())
}

#[test]
fn an_import_takes_every_warrior_of_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), NANO);
    let warriors = ";name A\njmp 0\n;redcode\n;name B\njmp 0, 1\nend\n;name C\njmp 0, 2\nend\n\
                    ;redcode\n;name Bad\nmov 0\n;redcode\n;name D\njmp 0, 3\nend\nYours, Ann\n";
    let import = import_command(folder.path(), warriors);
    let (_, out, errors) = corehill(&import, "");
    assert_eq!(out, "4 entered, 0 imported before, 1 skipped\n");
    assert!(errors.contains("all.red, warrior 4: line 3"), "{errors}");
    assert!(
        errors.contains("The text after END is left out"),
        "{errors}"
    );
    assert_eq!(output(&import), "0 entered, 4 imported before, 1 skipped\n");
    let hill = server.get("/api/hills/nano");
    let mut names = names_of(&hill["warriors"]);
    names.sort();
    assert_eq!(names, ["A", "B", "C", "D"]);
}

#[test]
fn an_import_goes_on_after_a_faulty_warrior_with_no_redcode_line() {
    let folder = tempfile::tempdir().unwrap();
    let _server = Server::start(folder.path(), NANO);
    let warriors = ";name Bad\nmov 0\nend\n;name E\njmp 0\nend\n;name F\njmp 0";
    let import = import_command(folder.path(), warriors);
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
        app.answer(&source).await.says("Write `;password`");
    }
    assert!(app.names("nano").await.is_empty());
    assert!(!app.has_stored("hunter"));
}

#[tokio::test]
async fn a_misspelt_password_above_a_mailed_warrior_is_refused() {
    let app = App::new(CONFIG).await;
    mail_from_ann(&app, ";passwd hunter2\n;redcode-nano\n;author Ann\njmp 0").await;
    app.sent().await[0].says("Write `;password`");
    assert!(app.names("nano").await.is_empty());
    assert!(!app.has_stored("hunter"));
}

#[tokio::test]
async fn a_warrior_is_refused_if_only_the_next_one_has_a_password() {
    let app = App::new(NANO).await;
    let source = ";redcode\n;author Ann\njmp 0\n;redcode\n;password hunter2\njmp 0";
    app.submit("nano", source).await.says(422, "line 5");
    assert!(app.names("nano").await.is_empty());
    assert!(!app.has_stored("hunter"));
}

#[tokio::test]
async fn beside_a_good_password_any_other_draws_a_warning_and_is_kept_nowhere() {
    let app = App::new(NANO).await;
    for (line, warning) in [
        (";passwd hunter3", "seems to hold a password"),
        (";newpasswd hunter4", "works only by mail"),
    ] {
        let source = format!("{line}\n{}", by_ann("Gem"));
        app.submit("nano", &source).await.says(202, warning);
    }
    assert!(!app.has_stored("hunter"));
}

#[tokio::test]
async fn labels_and_prose_are_not_taken_for_passwords() {
    let app = App::new(NANO).await;
    let source = "password equ 1\npwd dat password ;pass 2\n;passwords differ\n; pass through";
    app.submit("nano", source).await.says(202, "");
}

#[test]
fn no_command_echoes_a_password() {
    let after_other_text = [";name Imp ;password hunter2", "jmp far ;password hunter2"];
    for line in MISSPELT.into_iter().chain(after_other_text) {
        for command in [
            "mars -",
            "mars -A -",
            "bench - --against warriors/nano/imp-mite.red --preset nano",
        ] {
            let (_, out, errors) = corehill(command, &format!("jmp 0\n{line}\n"));
            let printed = out + &errors;
            assert_ne!(printed, "", "{command}: {line}");
            assert!(!printed.contains("hunter2"), "{command}: {line}");
        }
    }
}

#[tokio::test]
async fn a_source_that_is_not_utf_8_claims_no_name() {
    let app = App::new(NANO).await;
    let (cyrillic, _, _) = encoding_rs::WINDOWS_1251.encode(";author Ann\n;password пароль\njmp 0");
    submit_bytes(&app, &cyrillic).await.says(
        422,
        "line 2, column 1: The password has bytes that are not UTF-8",
    );
    submit_bytes(&app, &latin_1(";password a\n;author René\njmp 0"))
        .await
        .says(
            422,
            "line 2, column 1: The author's name has bytes that are not UTF-8",
        );
    app.get("/api/authors/Ann").await.says(404, "");
    app.get("/api/authors/Ren").await.says(404, "");
}

#[tokio::test]
async fn a_form_that_is_not_utf_8_claims_no_name() {
    let app = App::new(NANO).await;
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
}

#[tokio::test]
async fn a_shown_field_that_is_not_utf_8_draws_a_warning() {
    let app = App::new(NANO).await;
    for field in [
        ";name Écho",
        ";author René",
        ";strategy à la",
        ";url https://example.org/é",
    ] {
        let source = latin_1(&format!("jmp 0\n{field}"));
        let challenge = submit_bytes(&app, &source).await.says(202, "").json();
        let warning = &challenge["warnings"][0];
        assert!(text(&warning["message"]).contains("not UTF-8"), "{field}");
        assert_eq!(warning["line"], 2);
    }
}

#[tokio::test]
async fn a_password_that_is_not_utf_8_proves_nothing() {
    let app = App::new(NANO).await;
    app.enter("nano", ";author Ann\n;password пароль\njmp 0")
        .await;
    let form = "application/x-www-form-urlencoded";
    let fields = "name=Ann&password=%EF%E0";
    app.ask(None, Method::POST, "/account/sign-in", form, fields)
        .await
        .says(422, "not UTF-8");
    let basic =
        Request::post("/api/hills/nano/challenges").header("authorization", "Basic QW5uOu/g");
    app.send(basic, "jmp 0").await.says(401, "UTF-8");
}

#[tokio::test]
async fn a_kill_that_is_not_utf_8_is_refused() {
    let app = App::new(NANO).await;
    submit_bytes(&app, &latin_1("jmp 0\n;kill É"))
        .await
        .says(422, "line 2, column 1: The name to kill");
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
    assert_eq!(names_of(&check["kills"]), ["v1", "V1 beta"]);
    app.form(&[("source", killer.as_bytes()), ("intent", b"check")])
        .await
        .says(200, "would kill: v1, V1 beta.");
    app.answer(&format!("{killer};test"))
        .await
        .says("would kill: v1, V1 beta.");
    app.enter("tiny", &killer).await;
    assert_eq!(app.names("tiny").await, ["v10", "v1.5", "v2"]);
}

#[tokio::test]
async fn ian_and_lan_are_two_authors() {
    let app = App::new(NANO).await;
    for name in ["Ian", "Lan"] {
        let source = format!(";author {name}\n;password {name}\njmp 0");
        assert_eq!(app.enter("nano", &source).await["author"], name);
    }
    for (typed, name) in [
        ("Ian", "Ian"),
        ("ian", "Ian"),
        ("Lan", "Lan"),
        ("lan", "Lan"),
    ] {
        let session = app.session(typed, name).await;
        let account = app.get_as(Some(&session), "/api/account").await.json();
        assert_eq!(account["name"], name);
    }
    app.sign_in("Lan", "Ian").await.says(401, "");
}

#[tokio::test]
async fn the_typed_show_of_another_warrior_publishes_nothing() {
    let app = App::new(CONFIG).await;
    let other = ";name Other\n;show source\ndat 0\nend\n";
    app.answer(&format!("{IMP}end\n{other}"))
        .await
        .says("second warrior");
    mail_from_ann(&app, &format!("{other}{IMP}")).await;
    let replies = app.sent().await;
    assert!(
        replies
            .iter()
            .any(|reply| reply.text.contains("Other was not entered"))
    );
    assert_eq!(count_public_by_ann(&app).await, 0);
}

#[tokio::test]
async fn commands_typed_around_a_lone_warrior_count() {
    let app = App::new(CONFIG).await;
    app.answer(IMP).await;
    app.answer(&format!(";kill Imp\n{IMP}end\n\nAnn\n;show source\n"))
        .await;
    assert_eq!(count_public_by_ann(&app).await, 1);
    assert_eq!(app.names("nano").await, ["Imp"]);
}

#[tokio::test]
async fn a_typed_show_between_two_warriors_publishes_neither() {
    let app = App::new(CONFIG).await;
    for end in ["end\n", ""] {
        let body = format!("{IMP}{end}This one is public:\n;show source\n{IMP}");
        mail_from_ann(&app, &body).await;
    }
    assert_eq!(app.sent().await.len(), 4);
    assert_eq!(count_public_by_ann(&app).await, 0);
}

#[tokio::test]
async fn a_posted_show_between_two_warriors_does_not_publish_the_first() {
    let app = App::new(NANO).await;
    let source = format!("{IMP}\n;show source\n;redcode\njmp 0");
    let challenge = app.enter("nano", &source).await;
    assert_eq!(app.warrior_of(&challenge).await["is_public"], false);
}

#[tokio::test]
async fn two_warriors_run_together_stay_secret() {
    let app = App::new(NANO).await;
    for second_name in [";name Secret", "; name Secret"] {
        let source = format!(";name Open\n;show source\nmov 0, 1\n{second_name}\njmp 0");
        let accepted = app.submit("nano", &source).await;
        let challenge = accepted.says(202, "with no END above it").json();
        app.judge().await;
        assert_eq!(app.warrior_of(&challenge).await["is_public"], false);
    }
}

#[tokio::test]
async fn two_warriors_run_together_may_not_kill() {
    let app = App::new(NANO).await;
    let source = format!("{};name Two\n;kill Keep\njmp 0", by_ann("One"));
    app.submit("nano", &source)
        .await
        .says(422, "may not `;kill`");
}

#[tokio::test]
async fn a_warrior_does_not_take_the_heading_of_the_one_below() {
    let app = App::new(NANO).await;
    let mine = by_ann("Mine");
    let source = format!(";redcode\n{mine}end\n;name Other\n;author Bo\n;redcode\ndat 0");
    let challenge = app.enter("nano", &source).await;
    assert_eq!(challenge["name"], "Mine");
    assert_eq!(challenge["author"], "Ann");
}

#[tokio::test]
async fn a_warrior_does_not_take_the_author_of_the_one_above() {
    let app = App::new(NANO).await;
    let source = ";name Other\n;author Cy\ndat 0\n;redcode\n;password hunter2\njmp 0";
    app.submit("nano", source)
        .await
        .says(422, "A password needs a name");
}

#[tokio::test]
async fn a_mail_header_above_the_code_is_refused() {
    let app = App::new(NANO).await;
    let source = "Subject: my plan\n\n;show source\njmp 0";
    app.submit("nano", source).await.says(422, "a mail header");
}

#[tokio::test]
async fn a_typed_heading_above_a_second_redcode_line_is_the_second_warriors() {
    let app = App::new(CONFIG).await;
    let by_bo = ";name Bo's\n;author Bo\n;password hunter3\n;redcode-nano\njmp 0\n";
    mail_from_ann(&app, &format!("{IMP}end\n{by_bo}")).await;
    app.judge().await;
    assert_eq!(warriors_by(&app, "Ann").await[0]["name"], "Imp");
    assert_eq!(warriors_by(&app, "Bo").await[0]["name"], "Bo's");
}

#[tokio::test]
async fn notes_above_a_second_warrior_are_not_published_with_the_first() {
    let app = App::new(&CONFIG.replace("slots = 2", "slots = 9")).await;
    let source = format!("{IMP};show source\nend\n\n; private notes\n;redcode-nano\njmp 0");
    mail_from_ann(&app, &source).await;
    app.enter("nano", &source).await;
    assert_eq!(count_public_by_ann(&app).await, 2);
    for warrior in warriors_by(&app, "Ann").await {
        let path = format!("/api/warriors/{}", text(&warrior["id"]));
        let page = app.get(&path).await;
        page.says(200, "");
        assert!(!page.text.contains("private"));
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
    for (author, password, name, length) in
        [("Cy", "pw-cy-1", "Secret", 2), ("Di", "pw-di-1", "Open", 1)]
    {
        let session = app.session(author, password).await;
        let warriors = warriors_by(&app, author).await;
        assert_eq!(warriors.len(), 1);
        let path = format!("/api/warriors/{}", text(&warriors[0]["id"]));
        let warrior = app.get_as(Some(&session), &path).await.json();
        assert_eq!(warrior["name"], name);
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
