//! The options that choose a hill's rules.

use std::num::NonZeroUsize;

use clap::builder::{PossibleValue, PossibleValuesParser};
use corehill_core::hill::{PRESETS, Preset, Rules};

#[derive(clap::Args)]
pub struct PresetOptions {
    /// The hill whose settings to use
    #[arg(long, value_name = "P", value_parser = preset_parser())]
    pub preset: Option<String>,
    /// Rounds in a fight, in place of the preset's
    #[arg(long, value_name = "N")]
    pub rounds: Option<u32>,
    /// Most threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

fn preset_parser() -> PossibleValuesParser {
    let keys = PRESETS
        .iter()
        .map(|preset| PossibleValue::new(preset.key).aliases(preset.aliases));
    PossibleValuesParser::new(keys)
}

impl PresetOptions {
    /// The preset that `--preset` names, or else `default`.
    pub fn key<'a>(&'a self, default: &'a str) -> &'a str {
        self.preset.as_deref().unwrap_or(default)
    }

    /// The rules of the preset that `--preset` names, or else of `default`. This also starts the `--threads`.
    pub fn rules(&self, default: &str) -> anyhow::Result<Rules> {
        corehill_pmars::start_threads(self.threads)?;
        let mut rules = Preset::named(self.key(default))?.rules.clone();
        if let Some(rounds) = self.rounds {
            rules.terms.set_rounds(rounds);
        }
        rules.check()?;
        Ok(rules)
    }
}
