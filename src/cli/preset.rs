//! The options that choose a hill's rules.

use std::num::NonZeroUsize;

use clap::builder::PossibleValuesParser;

use corehill_core::hill::{PRESETS, Preset, Rules};

#[derive(clap::Args)]
pub struct PresetOptions {
    /// The hill whose settings to use
    #[arg(long, value_name = "P", value_parser = PossibleValuesParser::new(PRESETS.iter().map(possible_value)))]
    pub preset: Option<String>,
    /// Rounds in a fight, in place of the preset's
    #[arg(long, value_name = "N")]
    pub rounds: Option<u32>,
    /// Most threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

fn possible_value(preset: &Preset) -> clap::builder::PossibleValue {
    clap::builder::PossibleValue::new(preset.key).aliases(preset.aliases)
}

impl PresetOptions {
    pub fn key<'a>(&'a self, fallback: &'a str) -> &'a str {
        self.preset.as_deref().unwrap_or(fallback)
    }

    /// Also starts the threads. `fallback` is the preset if none was named.
    pub fn rules(&self, fallback: &str) -> anyhow::Result<Rules> {
        corehill_pmars::start_threads(self.threads)?;
        let mut rules = Preset::named(self.key(fallback))?.rules.clone();
        if let Some(rounds) = self.rounds {
            rules.terms.set_rounds(rounds);
        }
        rules.check()?;
        Ok(rules)
    }
}
