//! `import`, `admin` and `submit`, beside a real server.

use crate::authors::{ANN, NANO};
use crate::process::{Server, corehill, output};
use crate::support::{files, zip_of};

fn names(server: &Server) -> Vec<String> {
    let hill = server.get("/api/hills/nano");
    hill["warriors"]
        .as_array()
        .unwrap()
        .iter()
        .map(|warrior| warrior["name"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn an_import_obeys_no_commands_and_resumes_with_or_without_a_server() {
    let folder = tempfile::tempdir().unwrap();
    let (zip, data) = (
        folder.path().join("old.zip"),
        format!("--data {}/data", folder.path().display()),
    );
    let old = format!(";kill Gem\n{}", ANN.replace("Gem", "Old"));
    std::fs::write(
        &zip,
        zip_of(&[
            ("a/old.red.txt", &old),
            ("bad.RED", "mov 0"),
            ("notes.txt", "hello"),
        ]),
    )
    .unwrap();

    assert!(
        output(&format!(
            "hill --preset nano --unlimited --table recursive {}",
            zip.display()
        ))
        .contains("Old")
    );

    let server = Server::start(folder.path(), NANO);
    server.verdict(&server.submit("nano", ANN));
    let (_, out, errors) = corehill(&format!("import nano {} {data}", zip.display()), "");
    assert!(
        out == "1 entered, 0 imported before, 2 skipped\n" && errors.contains("bad.RED: line 1"),
        "{out}{errors}"
    );
    assert_eq!(names(&server), ["Gem", "Old"]);
    assert_eq!(
        server.get("/api/authors/annlee")["warriors"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
    let old = format!(
        "/api/warriors/{}",
        server.get("/api/hills/nano")["warriors"][1]["id"]
            .as_str()
            .unwrap()
    );
    assert_eq!(server.get(&old)["is_public"], false);
    output(&format!("import nano {} {data} --public", zip.display()));
    assert_eq!(server.get(&old)["is_public"], true);
    output(&format!("import nano warriors/nano/imp-mite.red {data}"));
    drop(server);

    let rest = files("warriors/nano").len() - 1;
    assert_eq!(
        output(&format!("import nano warriors/nano {data}")),
        format!("{rest} entered, 1 imported before, 0 skipped\n")
    );
    assert_eq!(names(&Server::start(folder.path(), NANO)).len(), rest + 3);
}

#[test]
fn an_import_accounts_for_every_file_and_doubles_no_member() {
    let folder = tempfile::tempdir().unwrap();
    let archive = folder.path().join("old");
    std::fs::create_dir_all(archive.join(".git")).unwrap();
    for (name, text) in [
        ("one.TXT", ";name One\njmp 0"),
        ("two", ";name Two\nmov 0, 1"),
        ("gem.red", &format!("{ANN}\n; with another comment")),
        ("photo.png", "jmp 0"),
        (".git/HEAD", "ref"),
    ] {
        std::fs::write(archive.join(name), text).unwrap();
    }
    let server = Server::start(folder.path(), NANO);
    let gem = server.verdict(&server.submit("nano", ANN));
    let (_, out, errors) = corehill(
        &format!(
            "import nano {} --data {}/data --public",
            archive.display(),
            folder.path().display()
        ),
        "",
    );
    assert_eq!(out, "2 entered, 1 imported before, 1 skipped\n", "{errors}");
    assert!(
        errors.contains("gem.red: the hill has this warrior already")
            && errors.contains("photo.png: only .red")
    );
    assert_eq!(names(&server).len(), 3);
    assert_eq!(
        server.get(&format!(
            "/api/warriors/{}",
            gem["warrior"].as_str().unwrap()
        ))["is_public"],
        false
    );
}

#[test]
fn a_keeper_works_while_the_server_runs() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), NANO);
    let admin = |chore: &str, input| {
        corehill(
            &format!("admin {chore} --data {}/data", folder.path().display()),
            input,
        )
    };
    let submit = |source: &str| {
        corehill(
            &format!("submit - --hill nano --server {}", server.url),
            source,
        )
    };
    assert!(submit(ANN).1.contains("Gem enters at rank 1 of 1"));
    assert!(submit("jmp nowhere").2.contains("`nowhere` is not defined"));

    admin("ban annlee", "");
    assert!(submit(ANN).2.contains("has banned Ann Lee"));
    admin("unban annlee", "");
    admin("ban Bob", "");
    assert!(submit(";author Bob\njmp 0").2.contains("has banned Bob"));
    admin("unban Bob", "");
    assert!(
        submit(";redcode-nano test\n;author Bob\njmp 0")
            .1
            .contains("Only a test")
    );
    admin("reset annlee", "fresh\n");
    assert!(submit(ANN).2.contains("not the password"));

    admin("pause nano", "");
    let waiting = server.submit(
        "nano",
        &ANN.replace("ann's secret", "fresh").replace("Gem", "Next"),
    );
    let challenge = server.get(&format!("/api/challenges/{waiting}?wait=1"));
    assert!(challenge["state"] == "queued" && challenge["paused"] == true);
    admin(
        &format!(
            "remove {}",
            server.get("/api/hills/nano")["warriors"][0]["id"]
                .as_str()
                .unwrap()
        ),
        "",
    );
    admin("resume nano", "");
    server.verdict(&waiting);
    assert_eq!(names(&server), ["Next"]);
    assert_eq!(
        admin("verify nano", "").1,
        "all 4 results came out the same\n"
    );

    let database = format!("sqlite:{}/data/corehill.sqlite", folder.path().display());
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        sqlx::query("UPDATE cells SET wins = 1 WHERE newer = 1")
            .execute(&sqlx::SqlitePool::connect(&database).await.unwrap())
            .await
            .unwrap()
    });
    assert!(
        matches!(admin("verify nano", ""), (1, _, errors) if errors.contains("1 of 4 results differ"))
    );
}

#[test]
fn a_hill_that_is_no_longer_served_troubles_nobody() {
    let folder = tempfile::tempdir().unwrap();
    let (data, limits) = (
        format!("--data {}/data", folder.path().display()),
        "[limits]\nqueued_per_sender = 1\nqueued = 1\n",
    );
    let server = Server::start(folder.path(), &format!("{limits}[hills.nano]"));
    let old = server.verdict(&server.submit("nano", ";show source\njmp 0, 79"));
    output(&format!("admin pause nano {data}"));
    server.submit("nano", "jmp 0");
    drop(server);

    let server = Server::start(
        folder.path(),
        &format!("{limits}[hills.small]\npreset = 'nano'\ncore_size = 40"),
    );
    assert_eq!(
        server.verdict(&server.submit("nano", "jmp 0"))["hill"],
        "small"
    );
    assert_eq!(
        server.verdict(old["id"].as_str().unwrap())["pmars"],
        serde_json::json!([])
    );
    let page = format!(
        "{}/warriors/{}",
        server.url,
        old["warrior"].as_str().unwrap()
    );
    assert_eq!(
        crate::process::agent().get(page).call().unwrap().status(),
        200
    );
    assert!(
        corehill(&format!("import nano warriors/nano {data}"), "")
            .2
            .contains("config does not have this hill")
    );
}
