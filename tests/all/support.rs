//! Warriors for tests, and assertions about text.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use corehill_core::redcode::{Code, Settings, Source, Target, assemble};
use zip::write::SimpleFileOptions;

#[track_caller]
pub fn assert_contains(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "wanted {wanted:?} in:\n{text}");
}

#[track_caller]
pub fn assert_lacks(text: &str, unwanted: &str) {
    assert!(!text.contains(unwanted), "found {unwanted:?} in:\n{text}");
}

#[track_caller]
pub fn assert_starts_with(text: &str, start: &str) {
    assert!(
        text.starts_with(start),
        "wanted {start:?} at the start of:\n{text}"
    );
}

/// Assembles a source that must have no errors.
pub fn code(text: &str, settings: Settings) -> Code {
    match assemble(&Source::new(text), &Target::duel(settings, 1)) {
        Ok(assembled) => assembled.warrior.code,
        Err(errors) => panic!("{text}: {errors}"),
    }
}

/// The `.red` files of a folder of the project, in order of name.
pub fn files(folder: &str) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "red"))
        .collect();
    files.sort();
    files
}

/// A zip file of these names and texts.
pub fn zip_of(files: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        writer
            .start_file(name, SimpleFileOptions::default())
            .unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// The source of one of the tiny starter warriors, such as `stone-cobble`.
pub fn tiny(name: &str) -> String {
    let file = Path::new("warriors/tiny").join(name).with_extension("red");
    std::fs::read_to_string(file).unwrap()
}

/// The sources of all the tiny starter warriors, in order of file name.
pub fn tiny_starters() -> Vec<String> {
    files("warriors/tiny")
        .iter()
        .map(|file| std::fs::read_to_string(file).unwrap())
        .collect()
}
