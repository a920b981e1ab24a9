//! The `[hills.KEY]` tables.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, ensure};
use serde::Deserialize;

use crate::archive::Archive;
use corehill_core::hill::{Distance, Preset, PushOffRule, Rules, Schedule, Terms};
use corehill_core::redcode::{Code, Dialect, ScoreFormula, Settings};

#[derive(Clone, Debug)]
pub struct HillConfig {
    pub key: String,
    pub aliases: Vec<String>,
    pub title: String,
    pub rules: Arc<Rules>,
    /// Whether the starter warriors are seated when the hill is first opened.
    pub has_starters: bool,
}

/// A `[hills.KEY]` table: a preset, and what differs from it.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct HillTable {
    preset: Option<String>,
    title: Option<String>,
    aliases: Option<Vec<String>>,
    #[serde(default)]
    starters: bool,
    slots: Option<usize>,
    #[serde(default)]
    unlimited: bool,
    rule: Option<PushOffRule>,
    distance: Option<Distance>,
    benchmark: Option<PathBuf>,
    score_self_fight: Option<bool>,
    max_age: Option<u64>,
    max_per_author: Option<usize>,
    melee: Option<ScoreFormula>,
    schedule: Option<Schedule>,
    rounds: Option<u32>,
    fights: Option<u32>,
    dialect: Option<Dialect>,
    core_size: Option<u16>,
    max_processes: Option<u32>,
    max_cycles: Option<u64>,
    max_length: Option<u32>,
    min_distance: Option<u32>,
    p_space_size: Option<u16>,
    read_limit: Option<u16>,
    write_limit: Option<u16>,
}

impl HillTable {
    pub fn with_starters() -> Self {
        Self {
            starters: true,
            ..Self::default()
        }
    }

    /// Paths in the table start from `folder`.
    pub fn resolve(self, key: &str, folder: &Path) -> anyhow::Result<HillConfig> {
        ensure!(is_valid_key(key), "a key is 1 to 40 of a-z, 0-9, - and _");
        ensure!(
            !(self.unlimited && self.slots.is_some()),
            "an unlimited hill has no slots"
        );
        let preset =
            Preset::named(self.preset.as_deref().unwrap_or(key)).context("set `preset`")?;
        let default_title = if key == preset.key { preset.title } else { key };
        Ok(HillConfig {
            key: key.to_owned(),
            aliases: self.aliases(key, preset),
            rules: Arc::new(self.rules(preset, folder)?),
            title: self.title.unwrap_or_else(|| default_title.to_owned()),
            has_starters: self.starters,
        })
    }

    /// Unless the table lists its own, the hill answers to all the names of its preset.
    fn aliases(&self, key: &str, preset: &Preset) -> Vec<String> {
        let mut aliases: Vec<String> = match &self.aliases {
            Some(aliases) => aliases.iter().map(|alias| alias.to_lowercase()).collect(),
            None => preset
                .aliases
                .iter()
                .chain([&preset.key])
                .map(|&alias| alias.to_owned())
                .collect(),
        };
        aliases.retain(|alias| alias != key);
        aliases
    }

    fn rules(&self, preset: &Preset, folder: &Path) -> anyhow::Result<Rules> {
        let base = &preset.rules;
        let mut rules = Rules {
            terms: self.terms(base.terms)?,
            melee: self.melee.clone().or(base.melee.clone()),
            slots: if self.unlimited {
                None
            } else {
                self.slots.or(base.slots)
            },
            rule: self.rule.unwrap_or(base.rule),
            distance: self.distance.unwrap_or(base.distance),
            score_self_fight: self.score_self_fight.unwrap_or(base.score_self_fight),
            max_age: limit(self.max_age, base.max_age),
            max_per_author: limit(self.max_per_author, base.max_per_author),
            benchmark: Vec::new(),
        };
        rules.check()?;
        if let Some(path) = &self.benchmark {
            let path = folder.join(path);
            rules.benchmark = read_benchmark(&path, &rules)
                .with_context(|| format!("cannot use the benchmark {}", path.display()))?;
            rules.check()?;
        }
        Ok(rules)
    }

    fn terms(&self, mut terms: Terms) -> anyhow::Result<Terms> {
        if let Some(rounds) = self.rounds {
            terms.set_rounds(rounds);
        }
        terms.schedule = self.schedule.unwrap_or(terms.schedule);
        terms.fights = self.fights.unwrap_or(terms.fights);
        terms.settings = self.settings(terms.settings);
        ensure!(
            self.fights.is_none() || terms.schedule == Schedule::Seeded,
            "`fights` needs a seeded schedule"
        );
        ensure!(
            self.rounds.is_none() || terms.schedule != Schedule::EveryPlacement,
            "every-placement takes no `rounds`"
        );
        Ok(terms)
    }

    fn settings(&self, base: Settings) -> Settings {
        Settings {
            dialect: self.dialect.unwrap_or(base.dialect),
            core_size: self.core_size.unwrap_or(base.core_size),
            max_processes: self.max_processes.unwrap_or(base.max_processes),
            max_cycles: self.max_cycles.unwrap_or(base.max_cycles),
            max_length: self.max_length.unwrap_or(base.max_length),
            // As in pMARS, the distance follows the length unless it is set.
            min_distance: self
                .min_distance
                .or(self.max_length)
                .unwrap_or(base.min_distance),
            p_space_size: limit(self.p_space_size, base.p_space_size),
            read_limit: limit(self.read_limit, base.read_limit),
            write_limit: limit(self.write_limit, base.write_limit),
        }
    }
}

fn is_valid_key(key: &str) -> bool {
    (1..=40).contains(&key.len())
        && key
            .chars()
            .all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_'))
}

/// TOML has no way to write "none", so 0 removes the preset's limit.
fn limit<T: Default + PartialEq>(given: Option<T>, of_preset: Option<T>) -> Option<T> {
    match given {
        None => of_preset,
        Some(zero) if zero == T::default() => None,
        Some(limit) => Some(limit),
    }
}

/// Every warrior must assemble: to skip one would quietly change all the distances.
fn read_benchmark(path: &Path, rules: &Rules) -> anyhow::Result<Vec<Code>> {
    let mut benchmark = Vec::new();
    for (file, source) in Archive::open(path)? {
        let name = || file.display().to_string();
        let source = source.with_context(name)?;
        benchmark.push(rules.assemble(&source).with_context(name)?.warrior.code);
    }
    Ok(benchmark)
}
