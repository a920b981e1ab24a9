//! Only its owner may read what is in the data folder.
#![cfg(unix)]

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use tempfile::TempDir;

use crate::app::App;
use crate::authors::{ANN, NANO};
use crate::database::{database_file, stored_data};
use crate::process::{admin_arguments, output};

const GROUP_AND_OTHERS: u32 = 0o077;

fn set_mode(path: &Path, mode: u32) {
    std::fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

/// Makes the server and a backup write their files to the folder.
async fn serve_and_back_up(data: TempDir) -> App {
    let app = App::open(data, NANO).await;
    app.enter("nano", ANN).await;
    let chore = format!("backup {}/backup", app.data.path().display());
    output(&admin_arguments(&chore, app.data.path()));
    app
}

#[track_caller]
fn assert_every_file_is_private(folder: &Path) {
    for file in std::fs::read_dir(folder).unwrap() {
        let file = file.unwrap();
        let mode = file.metadata().unwrap().permissions().mode();
        assert_eq!(mode & GROUP_AND_OTHERS, 0, "{file:?} has mode {mode:o}");
    }
}

#[tokio::test]
async fn new_files_are_private_even_in_a_folder_that_is_not() {
    let data = tempfile::tempdir().unwrap();
    set_mode(data.path(), 0o755);

    let app = serve_and_back_up(data).await;

    assert_every_file_is_private(app.data.path());
}

#[tokio::test]
async fn a_database_that_others_could_read_is_made_private() {
    let data = stored_data("format-2");
    set_mode(data.path(), 0o755);
    set_mode(&database_file(data.path()), 0o644);

    let app = serve_and_back_up(data).await;

    assert_every_file_is_private(app.data.path());
}
