//! Finding warriors on disk.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use zip::ZipArchive;

use crate::redcode::{MAX_SOURCE_BYTES, Source};

const MAX_FILES: usize = 100_000;
const MAX_ZIP_BYTES: u64 = 256 << 20;

/// Stops reading at the limit of a source, whatever a file claims its size to be.
pub fn read_source(reader: impl Read) -> io::Result<Source> {
    // UTF-16 takes two bytes for each that counts.
    const LIMIT: usize = 2 * MAX_SOURCE_BYTES;
    let mut bytes = Vec::new();
    if reader.take(LIMIT as u64 + 1).read_to_end(&mut bytes)? > LIMIT {
        return Err(io::Error::other(format!("it is too large: a source may have {MAX_SOURCE_BYTES} bytes")));
    }
    Ok(Source::from_bytes(&bytes))
}

/// Whether a file in a folder or an archive is meant as a warrior.
fn is_warrior(path: &Path) -> bool {
    let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let known = |extension: &std::ffi::OsStr| ["red", "rc"].iter().any(|known| extension.eq_ignore_ascii_case(known));
    !is_hidden && path.extension().is_some_and(known)
}

/// A file itself, or the `.red` and `.rc` files anywhere in a folder, in order of name.
pub fn warrior_files(path: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(path).follow_links(true).sort_by_file_name() {
        let entry = entry?;
        if !entry.file_type().is_dir() && (entry.depth() == 0 || is_warrior(entry.path())) {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// The name of the subfolder of `folder` that a file is in.
pub fn strategy_label(file: &Path, folder: &Path) -> Option<String> {
    Some(file.strip_prefix(folder).ok()?.parent()?.iter().next()?.to_string_lossy().into_owned())
}

/// The warriors of a folder or a zip file, in order of name. They are read one at a time.
pub struct Archive {
    names: Vec<PathBuf>,
    zip: Option<(ZipArchive<File>, Vec<usize>)>,
}

impl Archive {
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let archive = if path.is_file()
            && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
        {
            anyhow::ensure!(
                path.metadata()?.len() <= MAX_ZIP_BYTES,
                "a zip file may have at most {MAX_ZIP_BYTES} bytes"
            );
            let zip = ZipArchive::new(File::open(path)?)?;
            let named = |index| Some((PathBuf::from(&*zip.name_for_index(index)?.ok()?), index));
            let mut entries: Vec<_> = (0..zip.len()).filter_map(named).filter(|(name, _)| is_warrior(name)).collect();
            entries.sort();
            let (names, indices) = entries.into_iter().unzip();
            Self { names, zip: Some((zip, indices)) }
        } else {
            Self { names: warrior_files(path)?, zip: None }
        };
        anyhow::ensure!(!archive.is_empty(), "it holds no .red or .rc file");
        anyhow::ensure!(archive.len() <= MAX_FILES, "an archive may hold at most {MAX_FILES} warriors");
        Ok(archive)
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// A warrior's file name and its source.
    pub fn read(&mut self, index: usize) -> (String, io::Result<Source>) {
        let source = match &mut self.zip {
            Some((zip, indices)) => zip.by_index(indices[index]).map_err(io::Error::from).and_then(read_source),
            None => File::open(&self.names[index]).and_then(read_source),
        };
        (self.names[index].display().to_string(), source)
    }
}
