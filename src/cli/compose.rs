//! `corehill compose`: a P-space switcher from a brain and its roles.

use std::path::PathBuf;

use anyhow::Context;
use itertools::Itertools;

use super::files;
use super::preset::PresetOptions;
use super::terminal::{print, print_error};
use corehill_lab::compose::{Brain, Composition, Role, compose};

#[derive(clap::Args)]
pub struct Options {
    /// A .brain file. The hill is 94 unless --preset names another
    brain: PathBuf,
    #[command(flatten)]
    preset: PresetOptions,
}

pub fn run(options: &Options) -> anyhow::Result<()> {
    let (rules, key) = (options.preset.rules("94")?, options.preset.key("94"));
    let read = || Brain::parse(&super::terminal::read_source(&options.brain)?);
    let brain = read().with_context(|| format!("cannot use {}", options.brain.display()))?;
    let source = |role: &Role| files::read(&options.brain.with_file_name("").join(&role.file));
    let sources: Vec<_> = brain.roles.iter().map(source).try_collect()?;
    let Composition {
        redcode,
        states,
        instructions,
        shortcuts,
    } = compose(&brain, &sources, key, &rules)
        .with_context(|| format!("cannot compose for --preset {key}"))?;
    print(&redcode);
    let [states, instructions] =
        [states, instructions].map(|[before, after]| format!("{after} ({} saved)", before - after));
    print_error(&format!(
        "states: {states}; instructions: {instructions}; jumps followed: {shortcuts}\n"
    ));
    Ok(())
}
