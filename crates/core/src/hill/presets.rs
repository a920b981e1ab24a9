//! The rules of well-known hills: the paper's, KOTH.org's and SAL's.

use std::sync::LazyLock;

use super::pairing::{Schedule, Terms};
use super::rules::{Distance, Rule, Rules};
use crate::redcode::{Dialect, Directives, ScoreFormula, Settings, Source};

pub struct Preset {
    /// As in `;redcode-KEY`.
    pub key: &'static str,
    /// Other keys that hills have used for it. The empty one is a bare `;redcode`.
    pub aliases: &'static [&'static str],
    pub title: &'static str,
    pub rules: Rules,
}

#[derive(Debug, thiserror::Error)]
#[error("`{0}` is no preset; they are: {keys}", keys = preset_keys())]
pub struct NoSuchPreset(String);

fn preset_keys() -> String {
    let keys: Vec<&str> = PRESETS.iter().map(|preset| preset.key).collect();
    keys.join(", ")
}

/// A hill that pushes off its lowest score, after so many seeded fights of 250 rounds.
fn classic(settings: Settings, fights: u32, slots: usize) -> Rules {
    Rules {
        terms: Terms {
            settings,
            schedule: Schedule::Seeded,
            rounds: 250,
            fights,
        },
        melee: None,
        slots: Some(slots),
        rule: Rule::Score,
        distance: Distance::One,
        score_self_fight: false,
        max_age: None,
        max_per_author: None,
        benchmark: Vec::new(),
    }
}

fn scheduled(schedule: Schedule, rounds: u32, rules: Rules) -> Rules {
    Rules {
        terms: Terms {
            schedule,
            rounds,
            ..rules.terms
        },
        ..rules
    }
}

pub static PRESETS: LazyLock<Vec<Preset>> = LazyLock::new(|| {
    use Schedule::*;
    let standard = Settings::default();
    let (tiny, big) = (
        Settings::TINY,
        Settings::STANDARD
            .with_core_size(55440)
            .with_max_processes(10_000)
            .with_max_cycles(500_000)
            .with_max_length(200),
    );
    let tourney = Settings::STANDARD
        .with_core_size(8192)
        .with_max_cycles(100_000)
        .with_max_length(300);
    let no_p_space = Settings {
        dialect: Dialect::NoPSpace,
        ..standard
    };
    let fortress = Settings {
        min_distance: 4000,
        write_limit: Some(4000),
        ..Settings::STANDARD
            .with_max_processes(80)
            .with_max_length(400)
    };
    let in_88 = |settings| Settings {
        dialect: Dialect::Icws88,
        ..settings
    };
    let exhaustive = |settings, slots| scheduled(EveryPlacement, 250, classic(settings, 1, slots));
    let melee = |settings| Rules {
        melee: Some(ScoreFormula::default()),
        ..scheduled(Seeded, 200, classic(settings, 1, 10))
    };
    let diverse = |settings| Rules {
        rule: Rule::Discriminant,
        ..classic(settings, 1, 20)
    };
    let paper = Rules {
        score_self_fight: true,
        ..scheduled(HomeAndAway, 250, diverse(tiny))
    };
    let few_processes = Settings {
        max_processes: 64,
        p_space_size: Some(1),
        ..standard
    };
    let preset = |key, aliases: &'static [&str], title, rules| Preset {
        key,
        aliases,
        title,
        rules,
    };
    vec![
        preset("diversity", &[], "Diversity", paper),
        preset(
            "diversity-94nop",
            &["d94nop"],
            "Diversity '94",
            diverse(no_p_space),
        ),
        preset("88", &[""], "ICWS '88", classic(in_88(standard), 1, 20)),
        preset("94", &[], "'94 with P-space", classic(standard, 1, 20)),
        preset(
            "94nop",
            &["nop"],
            "'94 without P-space",
            classic(no_p_space, 1, 20),
        ),
        preset("94x", &[], "'94 big core", classic(big, 1, 20)),
        preset(
            "icws",
            &[],
            "ICWS tournament",
            classic(in_88(tourney), 1, 20),
        ),
        preset("94m", &["multi"], "Melee", melee(standard)),
        preset("94xm", &[], "Big melee", melee(big)),
        preset(
            "94b",
            &["b"],
            "Beginners",
            Rules {
                max_age: Some(100),
                ..classic(standard, 6, 25)
            },
        ),
        preset("94t", &[], "Tourney", classic(tourney, 6, 25)),
        preset(
            "lp",
            &["94lp"],
            "Limited processes",
            classic(
                Settings::STANDARD
                    .with_max_processes(8)
                    .with_max_length(200),
                6,
                25,
            ),
        ),
        preset(
            "mp",
            &["94mp"],
            "Medium processes",
            classic(few_processes, 1, 20),
        ),
        preset("tiny", &["x"], "Tiny", exhaustive(tiny, 25)),
        preset(
            "tinylp",
            &[],
            "Tiny, limited processes",
            exhaustive(
                Settings::STANDARD
                    .with_core_size(800)
                    .with_max_processes(8)
                    .with_max_cycles(8000)
                    .with_max_length(50),
                15,
            ),
        ),
        preset("nano", &[], "Nano", exhaustive(Settings::NANO, 50)),
        preset(
            "94f",
            &[],
            "Fortress",
            scheduled(Seeded, 1000, classic(fortress, 1, 10)),
        ),
        preset(
            "msw",
            &[],
            "Metaswitch",
            scheduled(
                Seeded,
                100,
                classic(
                    Settings {
                        max_cycles: 40_000,
                        ..standard
                    },
                    1,
                    25,
                ),
            ),
        ),
    ]
});

impl Preset {
    /// By its key or an alias.
    pub fn named(name: &str) -> Result<&'static Self, NoSuchPreset> {
        let found = PRESETS
            .iter()
            .find(|preset| preset.key == name || preset.aliases.contains(&name));
        found.ok_or_else(|| NoSuchPreset(name.to_owned()))
    }

    /// The preset that a source's `;redcode-KEY` line names, or else pMARS's own defaults.
    pub fn key_for(source: &Source) -> &'static str {
        let key = Directives::read(source).key.filter(|key| !key.is_empty());
        key.and_then(|key| Self::named(&key).ok())
            .map_or("94", |preset| preset.key)
    }
}
