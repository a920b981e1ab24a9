//! A hill's part of the config file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, ensure};
use serde::Deserialize;

use crate::archive::Archive;
use corehill_core::hill::{Distance, Preset, Rule, Rules, Schedule};
use corehill_core::redcode::{Code, Dialect, ScoreFormula};

#[derive(Clone, Debug)]
pub struct HillConfig {
    pub key: String,
    pub aliases: Vec<String>,
    pub title: String,
    pub rules: Arc<Rules>,
    /// Whether the starter warriors are seated when the hill is first opened.
    pub has_starters: bool,
}

/// A `[hills.KEY]` table: a preset, and what differs from it. A limit of 0 is none.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HillTable {
    preset: Option<String>,
    title: Option<String>,
    aliases: Option<Vec<String>>,
    #[serde(default)]
    starters: bool,
    slots: Option<usize>,
    #[serde(default)]
    unlimited: bool,
    rule: Option<Rule>,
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

    pub fn resolve(self, key: &str, folder: &Path) -> anyhow::Result<HillConfig> {
        let is_plain = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_');
        ensure!(
            (1..=40).contains(&key.len()) && key.chars().all(is_plain),
            "a key is 1 to 40 of a-z, 0-9, - and _"
        );
        ensure!(
            !(self.unlimited && self.slots.is_some()),
            "an unlimited hill has no slots"
        );
        let preset =
            Preset::named(self.preset.as_deref().unwrap_or(key)).context("set `preset`")?;
        let mut rules = self.override_rules(preset.rules.clone());
        let schedule = rules.terms.schedule;
        ensure!(
            self.fights.is_none() || schedule == Schedule::Seeded,
            "`fights` needs a seeded schedule"
        );
        ensure!(
            self.rounds.is_none() || schedule != Schedule::EveryPlacement,
            "every-placement takes no `rounds`"
        );
        rules.check()?;
        if let Some(path) = self.benchmark.map(|path| folder.join(path)) {
            rules.benchmark = benchmark(&path, &rules)
                .with_context(|| format!("cannot use the benchmark {}", path.display()))?;
            rules.check()?;
        }
        let inherited = || {
            preset
                .aliases
                .iter()
                .chain([&preset.key])
                .map(|&alias| alias.to_owned())
                .collect()
        };
        Ok(HillConfig {
            key: key.to_owned(),
            aliases: self
                .aliases
                .unwrap_or_else(inherited)
                .iter()
                .map(|alias| alias.to_lowercase())
                .filter(|alias| alias != key)
                .collect(),
            title: self
                .title
                .unwrap_or_else(|| if key == preset.key { preset.title } else { key }.to_owned()),
            rules: Arc::new(rules),
            has_starters: self.starters,
        })
    }

    fn override_rules(&self, mut rules: Rules) -> Rules {
        fn set<T>(field: &mut T, value: Option<T>) {
            value.into_iter().for_each(|value| *field = value);
        }
        fn limit<T: Default + PartialEq>(value: Option<T>) -> Option<Option<T>> {
            value.map(|value| (value != T::default()).then_some(value))
        }
        set(
            &mut rules.slots,
            if self.unlimited {
                Some(None)
            } else {
                self.slots.map(Some)
            },
        );
        set(&mut rules.rule, self.rule);
        set(&mut rules.distance, self.distance);
        set(&mut rules.score_self_fight, self.score_self_fight);
        set(&mut rules.max_age, limit(self.max_age));
        set(&mut rules.max_per_author, limit(self.max_per_author));
        set(&mut rules.melee, self.melee.clone().map(Some));
        let terms = &mut rules.terms;
        self.rounds.inspect(|&rounds| terms.set_rounds(rounds));
        set(&mut terms.schedule, self.schedule);
        set(&mut terms.fights, self.fights);
        let settings = &mut terms.settings;
        set(&mut settings.dialect, self.dialect);
        set(&mut settings.core_size, self.core_size);
        set(&mut settings.max_processes, self.max_processes);
        set(&mut settings.max_cycles, self.max_cycles);
        set(&mut settings.max_length, self.max_length);
        set(
            &mut settings.min_distance,
            self.min_distance.or(self.max_length),
        );
        set(&mut settings.p_space_size, limit(self.p_space_size));
        set(&mut settings.read_limit, limit(self.read_limit));
        set(&mut settings.write_limit, limit(self.write_limit));
        rules
    }
}

/// Every warrior must assemble: to skip one would quietly change all the distances.
fn benchmark(path: &Path, rules: &Rules) -> anyhow::Result<Vec<Code>> {
    let assemble = |source: std::io::Result<_>| anyhow::Ok(rules.assemble(&source?)?.warrior.code);
    Archive::open(path)?
        .map(|(file, source)| assemble(source).with_context(|| file.display().to_string()))
        .collect()
}
