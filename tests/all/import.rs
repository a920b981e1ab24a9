//! `import`, with or without a server beside it.

use std::path::{Path, PathBuf};

use crate::app::{items, member_names, text};
use crate::authors::{ANN, NANO};
use crate::process::{Server, corehill, output};
use crate::support::{assert_contains, assert_starts_with, files, zip_of};

/// Imports to the nano hill of the [`Server`] that runs, or will run, in `folder`.
fn import_arguments(warriors: impl AsRef<Path>, folder: &Path) -> String {
    let warriors = warriors.as_ref().display();
    format!("import nano {warriors} --data {}/data", folder.display())
}

/// Holds two files that are no warriors, and Old, which has Ann's password and would kill her Gem.
fn write_zip(folder: &Path) -> PathBuf {
    let old = format!(";kill Gem\n{}", ANN.replace("Gem", "Old"));
    let contents = zip_of(&[
        ("a/old.red.txt", &old),
        ("bad.RED", "mov 0"),
        ("notes.txt", "hello"),
    ]);
    let zip = folder.join("old.zip");
    std::fs::write(&zip, contents).unwrap();
    zip
}

fn server_with_gem(folder: &Path) -> Server {
    let server = Server::start(folder, NANO);
    server.enter("nano", ANN);
    server
}

fn names(server: &Server) -> Vec<String> {
    member_names(&server.get("/api/hills/nano"))
}

/// Whether the source of the hill's best warrior is public.
fn is_leader_public(server: &Server) -> bool {
    let hill = server.get("/api/hills/nano");
    let id = text(&hill["warriors"][0]["id"]);
    let warrior = server.get(&format!("/api/warriors/{id}"));
    warrior["is_public"].as_bool().unwrap()
}

#[test]
fn hill_previews_the_zip_file_of_an_import() {
    let folder = tempfile::tempdir().unwrap();
    let zip = write_zip(folder.path());

    let table = output(&format!(
        "hill --preset nano --unlimited --table recursive {}",
        zip.display()
    ));

    assert_contains(&table, "Old");
}

#[test]
fn an_import_accounts_for_every_file_of_a_zip_file() {
    let folder = tempfile::tempdir().unwrap();
    let zip = write_zip(folder.path());
    let _server = Server::start(folder.path(), NANO);

    let (_, stdout, stderr) = corehill(&import_arguments(&zip, folder.path()), "");

    assert_eq!(
        stdout, "1 entered, 0 imported before, 2 skipped\n",
        "{stderr}"
    );
    assert_contains(&stderr, "bad.RED: line 1");
}

#[test]
fn an_import_obeys_neither_a_kill_nor_a_password() {
    let folder = tempfile::tempdir().unwrap();
    let zip = write_zip(folder.path());
    let server = server_with_gem(folder.path());

    output(&import_arguments(&zip, folder.path()));

    assert_eq!(names(&server), ["Gem", "Old"]);
    let ann = server.get("/api/authors/annlee");
    assert_eq!(items(&ann["warriors"]).len(), 1);
}

#[test]
fn an_imported_source_is_secret_until_it_is_imported_as_public() {
    let folder = tempfile::tempdir().unwrap();
    let import = import_arguments(write_zip(folder.path()), folder.path());
    let server = Server::start(folder.path(), NANO);

    output(&import);
    assert!(!is_leader_public(&server));

    output(&format!("{import} --public"));
    assert!(is_leader_public(&server));
}

#[test]
fn an_import_that_began_beside_a_server_resumes_without_one() {
    let folder = tempfile::tempdir().unwrap();
    let server = server_with_gem(folder.path());
    output(&import_arguments(
        "warriors/nano/imp-mite.red",
        folder.path(),
    ));
    drop(server);

    let report = output(&import_arguments("warriors/nano", folder.path()));

    let count = files("warriors/nano").len();
    assert_eq!(
        report,
        format!("{} entered, 1 imported before, 0 skipped\n", count - 1)
    );
    let server = Server::start(folder.path(), NANO);
    assert_eq!(names(&server).len(), count + 1, "the imported ones and Gem");
}

#[test]
fn an_import_accounts_for_every_file_of_a_folder_but_the_hidden_ones() {
    let folder = tempfile::tempdir().unwrap();
    let archive = folder.path().join("old");
    std::fs::create_dir_all(archive.join(".git")).unwrap();
    for (name, text) in [
        ("one.TXT", ";name One\njmp 0"),
        ("two", ";name Two\nmov 0, 1"),
        ("photo.png", "jmp 0"),
        (".git/HEAD", "ref"),
    ] {
        std::fs::write(archive.join(name), text).unwrap();
    }
    let server = Server::start(folder.path(), NANO);

    let (_, stdout, stderr) = corehill(&import_arguments(&archive, folder.path()), "");

    assert_eq!(
        stdout, "2 entered, 0 imported before, 1 skipped\n",
        "{stderr}"
    );
    assert_contains(&stderr, "photo.png: only .red");
    assert_eq!(names(&server).len(), 2);
}

#[test]
fn an_import_neither_doubles_nor_publishes_a_warrior_that_its_author_sent() {
    let folder = tempfile::tempdir().unwrap();
    let server = server_with_gem(folder.path());
    let copy = folder.path().join("gem.red");
    std::fs::write(&copy, format!("{ANN}\n; with another comment")).unwrap();

    let import = import_arguments(&copy, folder.path());
    let (_, stdout, stderr) = corehill(&format!("{import} --public"), "");

    assert_eq!(
        stdout, "0 entered, 1 imported before, 0 skipped\n",
        "{stderr}"
    );
    assert_contains(&stderr, "gem.red: the hill has this warrior already");
    assert_eq!(names(&server), ["Gem"]);
    assert!(!is_leader_public(&server));
}

fn assert_one_of_two_imports_waits(folder: &Path) {
    let import = import_arguments("warriors/nano", folder);

    let mut reports = std::thread::scope(|scope| {
        let first = scope.spawn(|| output(&import));
        let second = scope.spawn(|| output(&import));
        [first.join().unwrap(), second.join().unwrap()]
    });

    // The one that has waited finds nothing left to do, and its report sorts first.
    reports.sort();
    let count = files("warriors/nano").len();
    assert_starts_with(&reports[0], &format!("0 entered, {count} imported before"));
}

#[test]
fn of_two_imports_at_once_one_waits() {
    let folder = tempfile::tempdir().unwrap();

    assert_one_of_two_imports_waits(folder.path());
}

#[test]
fn of_two_imports_at_once_beside_a_server_one_waits() {
    let folder = tempfile::tempdir().unwrap();
    let _server = Server::start(folder.path(), NANO);

    assert_one_of_two_imports_waits(folder.path());
}
