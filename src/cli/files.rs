//! Reading the files and folders that a command names.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use corehill_core::hill::{Preset, Rules};
use corehill_core::redcode::{Assembly, Code, Source, Warrior};
use rayon::prelude::*;
use serde::de::DeserializeOwned;

use super::preset::PresetOptions;
use super::terminal::{print_error, read_source};
use crate::archive::Archive;

/// Reads a file, or standard input for `-`. An error names the file.
pub fn read(file: &Path) -> anyhow::Result<Source> {
    read_source(file).with_context(|| cannot_read(file))
}

pub fn read_json<T: DeserializeOwned>(file: &Path) -> anyhow::Result<T> {
    let bytes = std::fs::read(file).with_context(|| cannot_read(file))?;
    serde_json::from_slice(&bytes).with_context(|| cannot_read(file))
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}

/// A path that `file` mentions, taken from that file's folder.
pub fn beside(file: &Path, mentioned: impl AsRef<Path>) -> PathBuf {
    file.with_file_name("").join(mentioned)
}

/// Whether both paths lead to one file that exists.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    let Ok(a) = a.canonicalize() else {
        return false;
    };
    b.canonicalize().is_ok_and(|b| a == b)
}

/// The warrior that a command is about, assembled for its hill.
pub struct InputWarrior {
    pub source: Source,
    /// The preset that `--preset` names, or else the source's `;redcode` line.
    pub preset: String,
    pub rules: Rules,
    pub assembly: Assembly,
}

impl InputWarrior {
    /// If it does not assemble, the error shows each faulty line.
    pub fn load(file: &Path, options: &PresetOptions) -> anyhow::Result<Self> {
        let source = read(file)?;
        let preset = options.key(Preset::key_for(&source)).to_owned();
        let rules = options.rules(&preset)?;
        let assembly = rules.assemble(&source).map_err(|errors| {
            anyhow!(
                "{} does not assemble\n{}",
                file.display(),
                errors.render(&source)
            )
        })?;
        Ok(Self {
            source,
            preset,
            rules,
            assembly,
        })
    }
}

pub struct WarriorFile {
    pub path: PathBuf,
    pub warrior: Warrior,
}

/// The warriors in these files, folders and zip files, in order. One that does not assemble is reported and skipped.
pub fn load_warriors(paths: &[PathBuf], rules: &Rules) -> anyhow::Result<Vec<WarriorFile>> {
    let mut archives = Vec::new();
    for path in paths {
        archives.push(Archive::open(path).with_context(|| cannot_read(path))?);
    }
    // Each source is assembled as it is read, so that a large archive is never in memory all at once.
    let sources = archives.into_iter().flatten().enumerate();
    let mut assembled: Vec<_> = sources
        .par_bridge()
        .map(|(index, (path, source))| (index, path, assemble(source, rules)))
        .collect();
    assembled.sort_by_key(|&(index, ..)| index);

    let mut files = Vec::new();
    for (_, path, warrior) in assembled {
        match warrior {
            Ok(warrior) => files.push(WarriorFile { path, warrior }),
            Err(error) => print_error(&format!("skipped {}: {error}\n", path.display())),
        }
    }
    ensure!(
        !files.is_empty(),
        "found no warrior that assembles for this hill; --preset names another"
    );
    Ok(files)
}

/// The code of each warrior that [`load_warriors`] finds.
pub fn load_codes(paths: &[PathBuf], rules: &Rules) -> anyhow::Result<Vec<Code>> {
    let files = load_warriors(paths, rules)?;
    Ok(files.into_iter().map(|file| file.warrior.code).collect())
}

fn assemble(source: io::Result<Source>, rules: &Rules) -> anyhow::Result<Warrior> {
    Ok(rules.assemble(&source?)?.warrior)
}
