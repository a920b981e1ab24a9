//! Finding warriors on disk.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, ensure};
use walkdir::WalkDir;
use zip::ZipArchive;

use corehill_core::redcode::Source;

const MAX_FILES: usize = 100_000;
const MAX_ZIP_BYTES: u64 = 256 << 20;

/// Whether a file's name says that it is a warrior.
pub fn is_named_as_warrior(path: &Path) -> bool {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    // Notepad adds the `.txt`.
    !name.starts_with('.')
        && [".red", ".rc", ".red.txt"]
            .iter()
            .any(|ending| name.ends_with(ending))
}

/// Whether a file's name allows it to be a warrior. Old archives often have no extensions.
pub fn may_be_warrior(path: &Path) -> bool {
    is_named_as_warrior(path)
        || path
            .extension()
            .is_none_or(|extension| extension.eq_ignore_ascii_case("txt"))
}

/// Whether a path within a folder or a zip file is one that a file manager shows, unlike `.git/HEAD`.
pub fn is_visible(inner: &Path) -> bool {
    let is_hidden = |part: Component| matches!(part, Component::Normal(name) if name.as_encoded_bytes().starts_with(b"."));
    !inner.components().any(is_hidden)
}

/// A folder's ends in `/`. Some Windows programs write backslashes for those.
pub fn path_in_zip(zip: &ZipArchive<impl Read + Seek>, index: usize) -> Option<String> {
    Some(zip.name_for_index(index)?.ok()?.replace('\\', "/"))
}

/// Given a file's path within a folder or a zip file, tells whether it is wanted.
type Filter = fn(&Path) -> bool;

/// A file itself, or the wanted files anywhere in a folder.
fn files_in(path: &Path, filter: Filter) -> io::Result<Vec<PathBuf>> {
    let is_wanted = |file: &Path| file.strip_prefix(path).is_ok_and(filter);
    let mut files = Vec::new();
    for entry in WalkDir::new(path).follow_links(true) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => files
                .extend((entry.depth() == 0 || is_wanted(entry.path())).then(|| entry.into_path())),
            // A dangling link is skipped when it is read, as any file is that cannot be.
            Err(error) if error.depth() > 0 && error.path().is_some_and(|path| !path.exists()) => {
                files.extend(
                    error
                        .path()
                        .filter(|path| is_wanted(path))
                        .map(Path::to_owned),
                );
            }
            Err(error) => return Err(error.into()),
        }
    }
    Ok(files)
}

/// The name of the subfolder of `archive` that a file is in.
pub fn strategy_label(file: &Path, archive: &Path) -> Option<String> {
    Some(
        file.strip_prefix(archive)
            .ok()?
            .parent()?
            .iter()
            .next()?
            .to_string_lossy()
            .into_owned(),
    )
}

/// The warriors of a folder or a zip file, in order of name, or one warrior. They are read one at a time.
pub struct Archive {
    path: PathBuf,
    /// Each with its place in the zip file, if there is one.
    files: std::vec::IntoIter<(PathBuf, usize)>,
    zip: Option<ZipArchive<File>>,
}

impl Archive {
    /// The files that are named as warriors.
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        Self::open_with(path, is_named_as_warrior)
    }

    /// Every file that is not hidden, so that the caller can account for each.
    pub fn open_all(path: &Path) -> anyhow::Result<Self> {
        Self::open_with(path, |file| is_visible(file) || is_named_as_warrior(file))
    }

    fn open_with(path: &Path, filter: Filter) -> anyhow::Result<Self> {
        let extension = path
            .extension()
            .filter(|_| path.is_file())
            .unwrap_or_default()
            .to_ascii_lowercase();
        ensure!(
            ["gz", "tgz", "tar", "7z", "rar"]
                .iter()
                .all(|other| extension != *other),
            "unpack it, or make a zip file of it"
        );
        let (mut files, zip): (Vec<_>, _) = if extension == "zip" {
            ensure!(
                path.metadata()?.len() <= MAX_ZIP_BYTES,
                "a zip file may have at most {MAX_ZIP_BYTES} bytes"
            );
            let zip = ZipArchive::new(File::open(path)?).context("it is not a whole zip file")?;
            let wanted = |index| {
                path_in_zip(&zip, index)
                    .filter(|name| !name.ends_with('/') && filter(Path::new(name)))
            };
            let files = (0..zip.len()).filter_map(|index| Some((path.join(wanted(index)?), index)));
            (files.collect(), Some(zip))
        } else {
            (files_in(path, filter)?.into_iter().zip(0..).collect(), None)
        };
        ensure!(!files.is_empty(), "it holds no .red or .rc file");
        ensure!(
            files.len() <= MAX_FILES,
            "an archive may hold at most {MAX_FILES} files"
        );
        files.sort();
        Ok(Self {
            path: path.to_owned(),
            files: files.into_iter(),
            zip,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Iterator for Archive {
    type Item = (PathBuf, io::Result<Source>);

    fn next(&mut self) -> Option<Self::Item> {
        let (file, index) = self.files.next()?;
        let source = match &mut self.zip {
            Some(zip) => zip
                .by_index(index)
                .map_err(io::Error::from)
                .and_then(Source::read),
            None => File::open(&file).and_then(Source::read),
        };
        Some((file, source))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.files.size_hint()
    }
}

impl ExactSizeIterator for Archive {}
