//! `corehill compose`: a P-space switcher from a brain and its roles.

use std::path::{Path, PathBuf};

use anyhow::Context;
use corehill_lab::compose::{Brain, Composition, compose};

use super::files;
use super::preset::PresetOptions;
use super::terminal::{print, print_error, read_source};

const DEFAULT_PRESET: &str = "94";

#[derive(clap::Args)]
pub struct Options {
    /// A .brain file. The hill is 94 unless --preset names another
    brain: PathBuf,
    #[command(flatten)]
    preset: PresetOptions,
}

pub fn run(options: &Options) -> anyhow::Result<()> {
    let rules = options.preset.rules(DEFAULT_PRESET)?;
    let key = options.preset.key(DEFAULT_PRESET);
    let brain = read_brain(&options.brain)
        .with_context(|| format!("cannot use {}", options.brain.display()))?;
    let mut sources = Vec::new();
    for role in &brain.roles {
        sources.push(files::read(&files::beside(&options.brain, &role.file))?);
    }
    let composition = compose(&brain, &sources, key, &rules)
        .with_context(|| format!("cannot compose for --preset {key}"))?;
    print(&composition.redcode);
    print_error(&savings(&composition));
    Ok(())
}

fn read_brain(path: &Path) -> anyhow::Result<Brain> {
    Brain::parse(&read_source(path)?)
}

fn savings(composition: &Composition) -> String {
    let before = composition.unoptimised_size;
    let after = composition.size;
    format!(
        "states: {} ({} saved); instructions: {} ({} saved); jumps followed: {}\n",
        after.states,
        before.states - after.states,
        after.instructions,
        before.instructions - after.instructions,
        composition.shortcuts
    )
}
