//! Reads the warriors of a folder or a zip file, one at a time.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use corehill_core::redcode::Source;
use walkdir::WalkDir;
use zip::ZipArchive;

use super::file_names::{is_named_as_warrior, is_visible, path_in_zip};

const MAX_FILES: usize = 100_000;
const MAX_ZIP_BYTES: u64 = 256 << 20;
const UNSUPPORTED_EXTENSIONS: [&str; 5] = ["gz", "tgz", "tar", "7z", "rar"];

/// Given a file's path within a folder or a zip file, tells whether the file is wanted.
type Filter = fn(&Path) -> bool;

/// The warriors of a folder or a zip file, in order of name. It may also be a single warrior's file.
pub struct Archive {
    path: PathBuf,
    unread: std::vec::IntoIter<ArchivedFile>,
    zip: Option<ZipArchive<File>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ArchivedFile {
    path: PathBuf,
    /// `None` for a file on disk.
    index_in_zip: Option<usize>,
}

impl Archive {
    /// Has only the files that are named as warriors.
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        Self::open_with(path, is_named_as_warrior)
    }

    /// Has every file that is not hidden, so that the caller can account for each.
    pub fn open_all(path: &Path) -> anyhow::Result<Self> {
        Self::open_with(path, |file| is_visible(file) || is_named_as_warrior(file))
    }

    fn open_with(path: &Path, is_wanted: Filter) -> anyhow::Result<Self> {
        ensure!(
            !UNSUPPORTED_EXTENSIONS
                .iter()
                .any(|extension| is_file_of_kind(path, extension)),
            "unpack it, or make a zip file of it"
        );
        let zip = if is_file_of_kind(path, "zip") {
            Some(open_zip(path)?)
        } else {
            None
        };
        let mut files = match &zip {
            Some(zip) => files_in_zip(zip, path, is_wanted),
            None => files_on_disk(path, is_wanted)?,
        };
        ensure!(!files.is_empty(), "it holds no .red or .rc file");
        ensure!(
            files.len() <= MAX_FILES,
            "an archive may hold at most {MAX_FILES} files"
        );
        files.sort();
        Ok(Self {
            path: path.to_owned(),
            unread: files.into_iter(),
            zip,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn read(&mut self, file: &ArchivedFile) -> io::Result<Source> {
        match (&mut self.zip, file.index_in_zip) {
            (Some(zip), Some(index)) => Source::read(zip.by_index(index)?),
            _ => Source::read(File::open(&file.path)?),
        }
    }
}

impl Iterator for Archive {
    type Item = (PathBuf, io::Result<Source>);

    fn next(&mut self) -> Option<Self::Item> {
        let file = self.unread.next()?;
        let source = self.read(&file);
        Some((file.path, source))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.unread.size_hint()
    }
}

impl ExactSizeIterator for Archive {}

fn is_file_of_kind(path: &Path, extension: &str) -> bool {
    path.is_file()
        && path
            .extension()
            .is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

fn open_zip(path: &Path) -> anyhow::Result<ZipArchive<File>> {
    ensure!(
        path.metadata()?.len() <= MAX_ZIP_BYTES,
        "a zip file may have at most {MAX_ZIP_BYTES} bytes"
    );
    ZipArchive::new(File::open(path)?).context("it is not a whole zip file")
}

fn files_in_zip(zip: &ZipArchive<File>, zip_path: &Path, is_wanted: Filter) -> Vec<ArchivedFile> {
    let mut files = Vec::new();
    for index in 0..zip.len() {
        if let Some(name) = path_in_zip(zip, index)
            && !name.ends_with('/')
            && is_wanted(Path::new(&name))
        {
            files.push(ArchivedFile {
                path: zip_path.join(name),
                index_in_zip: Some(index),
            });
        }
    }
    files
}

/// The wanted files anywhere in a folder. If `root` is a file, it is the only one, whatever its name.
fn files_on_disk(root: &Path, is_wanted: Filter) -> io::Result<Vec<ArchivedFile>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(root).follow_links(true) {
        let path = match entry {
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry) => entry.into_path(),
            // A dangling link is listed, so that it is named and skipped when it is read, as any file is that cannot be.
            Err(error) => match dangling_link(&error) {
                Some(link) => link.to_owned(),
                None => return Err(error.into()),
            },
        };
        if path == root || path.strip_prefix(root).is_ok_and(is_wanted) {
            files.push(ArchivedFile {
                path,
                index_in_zip: None,
            });
        }
    }
    Ok(files)
}

fn dangling_link(error: &walkdir::Error) -> Option<&Path> {
    let is_inside_root = error.depth() > 0;
    error.path().filter(|path| is_inside_root && !path.exists())
}
