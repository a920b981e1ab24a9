//! Warriors from files and folders.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use rayon::prelude::*;

use super::preset::PresetOptions;
use super::terminal::{print_error, read_source};
use crate::archive::Archive;
use corehill_core::hill::{Preset, Rules};
use corehill_core::redcode::{Assembly, Source, Warrior};

/// Reads a file, or standard input for `-`. An error names the file.
pub fn read(file: &Path) -> anyhow::Result<Source> {
    read_source(file).with_context(|| format!("cannot read {}", file.display()))
}

/// The warrior that a command is about.
pub struct Subject {
    pub source: Source,
    /// The one named, or else that of the source's `;redcode` line.
    pub preset: String,
    pub rules: Rules,
    pub assembly: Assembly,
}

impl Subject {
    /// Any error is shown in full.
    pub fn load(file: &Path, options: &PresetOptions) -> anyhow::Result<Self> {
        let source = read(file)?;
        let preset = options.key(Preset::key_for(&source)).to_owned();
        let rules = options.rules(&preset)?;
        match rules.assemble(&source) {
            Ok(assembly) => Ok(Self {
                source,
                preset,
                rules,
                assembly,
            }),
            Err(errors) => bail!(
                "{} does not assemble\n{}",
                file.display(),
                errors.render(&source)
            ),
        }
    }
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

/// Makes a folder, and finds out whether it takes files before any long work depends on that.
pub fn prepare_folder(folder: &Path) -> anyhow::Result<()> {
    let probe = std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    probe.map(drop).with_context(|| {
        format!(
            "cannot write to {}; name another folder with --out",
            folder.display()
        )
    })
}

pub struct Loaded {
    pub file: PathBuf,
    pub warrior: Warrior,
}

/// The warriors in these files, folders and zip files, in order. One that does not assemble is named and skipped.
pub fn load(paths: &[PathBuf], rules: &Rules) -> anyhow::Result<Vec<Loaded>> {
    let open = |path: &PathBuf| {
        Archive::open(path).with_context(|| format!("cannot read {}", path.display()))
    };
    let archives: Vec<Archive> = paths.iter().map(open).collect::<Result<_, _>>()?;
    let assemble = |source: io::Result<Source>| anyhow::Ok(rules.assemble(&source?)?.warrior);
    let files = archives.into_iter().flatten().enumerate().par_bridge();
    let mut warriors: Vec<_> = files
        .map(|(place, (file, source))| (place, file, assemble(source)))
        .collect();
    warriors.sort_by_key(|&(place, ..)| place);
    let mut loaded = Vec::new();
    for (_, file, warrior) in warriors {
        match warrior {
            Ok(warrior) => loaded.push(Loaded { file, warrior }),
            Err(error) => print_error(&format!("skipped {}: {error}\n", file.display())),
        }
    }
    ensure!(
        !loaded.is_empty(),
        "found no warrior that assembles for this hill; --preset names another"
    );
    Ok(loaded)
}
