//! Warriors from files and folders.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use rayon::prelude::*;

use super::terminal::complain;
use crate::hill::Rules;
use crate::redcode::{Source, Warrior};
use crate::service::{read_source, warrior_files};

/// A file, or standard input for `-`.
pub fn source(file: &Path) -> io::Result<Source> {
    if file == "-" { read_source(io::stdin()) } else { read_source(File::open(file)?) }
}

/// The warrior that a command is about. Any error is shown in full.
pub fn subject(file: &Path, source: &Source, rules: &Rules) -> anyhow::Result<Warrior> {
    let refusal = |errors: crate::redcode::Diagnostics| {
        anyhow::anyhow!("{} does not assemble\n{}", file.display(), errors.render(source))
    };
    Ok(rules.assemble(&source.without_passwords()).map_err(refusal)?.warrior)
}

/// Replaces a file in one step, so that an interruption leaves the old one.
pub fn write(file: &Path, contents: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let partial = file.with_added_extension("partial");
    let write = || {
        std::fs::create_dir_all(file.parent().unwrap_or(file))?;
        std::fs::write(&partial, contents)?;
        std::fs::rename(&partial, file)
    };
    write().with_context(|| format!("cannot write {}", file.display()))
}

pub struct Loaded {
    pub file: PathBuf,
    pub warrior: Warrior,
}

/// The warriors in these files and folders, in order. One that does not assemble is named and skipped.
pub fn load(paths: &[PathBuf], rules: &Rules) -> anyhow::Result<Vec<Loaded>> {
    let mut files = Vec::new();
    for path in paths {
        files.extend(warrior_files(path).with_context(|| format!("cannot read {}", path.display()))?);
    }
    let assemble = |file: &PathBuf| anyhow::Ok(rules.assemble(&source(file)?)?.warrior);
    let warriors: Vec<_> = files.par_iter().map(assemble).collect();
    let mut loaded = Vec::new();
    for (file, warrior) in files.into_iter().zip(warriors) {
        match warrior {
            Ok(warrior) => loaded.push(Loaded { file, warrior }),
            Err(error) => complain(&format!("skipped {}: {error}\n", file.display())),
        }
    }
    ensure!(!loaded.is_empty(), "found no warrior that assembles for this hill");
    Ok(loaded)
}
