//! The file of `--run-config` and `--generate-config`.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use corehill_lab::evolve::Breeding;
use serde::Deserialize;

use crate::cli::files::beside;
use crate::cli::terminal::read_source;

/// The default of every key, with comments.
const TEMPLATE: &str = include_str!("evolve.toml");

/// Each key but `breeding` stands for the option of the same name.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ConfigFile {
    pub preset: Option<String>,
    pub against: Vec<PathBuf>,
    pub from: Vec<PathBuf>,
    pub fitness: Option<String>,
    pub seconds: Option<u64>,
    pub steps: Option<u64>,
    pub rounds: Option<u32>,
    pub seed: Option<u64>,
    pub out: Option<PathBuf>,
    pub breeding: Breeding,
}

impl ConfigFile {
    /// Writes the template. It fails if the file exists.
    pub fn generate(path: &Path) -> io::Result<()> {
        File::create_new(path)?.write_all(TEMPLATE.as_bytes())
    }

    /// The paths in the file start from its own folder.
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let mut config: Self = toml::from_str(read_source(path)?.text())?;
        let warrior_paths = config.against.iter_mut().chain(&mut config.from);
        for listed in warrior_paths.chain(&mut config.out) {
            *listed = beside(path, &listed);
        }
        Ok(config)
    }
}
