//! The rules of well-known hills: those of Astolfi's article, of KOTH.org and of SAL.

use std::sync::LazyLock;

use super::distance::Distance;
use super::pairing::{Schedule, Terms};
use super::rules::{PushOffRule, Rules};
use crate::redcode::{Dialect, Directives, ScoreFormula, Settings, Source};

/// The rules of a well-known hill, with its names.
pub struct Preset {
    /// The `KEY` of a source's `;redcode-KEY` line.
    pub key: &'static str,
    /// Other keys that hills have used for it. The empty one is a bare `;redcode`.
    pub aliases: &'static [&'static str],
    /// Its name for people.
    pub title: &'static str,
    /// Its rules, which pass [`Rules::check`].
    pub rules: Rules,
}

/// A name is not that of a [`Preset`]. The message lists those that there are.
#[derive(Debug, thiserror::Error)]
#[error("`{0}` is no preset; they are: {keys}", keys = preset_keys())]
pub struct NoSuchPreset(String);

fn preset_keys() -> String {
    let keys: Vec<&str> = PRESETS.iter().map(|preset| preset.key).collect();
    keys.join(", ")
}

impl Preset {
    /// Finds a preset by its key or an alias.
    ///
    /// # Errors
    /// If no preset has that name.
    pub fn named(name: &str) -> Result<&'static Self, NoSuchPreset> {
        PRESETS
            .iter()
            .find(|preset| preset.key == name || preset.aliases.contains(&name))
            .ok_or_else(|| NoSuchPreset(name.to_owned()))
    }

    /// The key of the preset that a source's `;redcode-KEY` line names. If it names none, this is `94`, which has
    /// pMARS's default settings.
    pub fn key_for(source: &Source) -> &'static str {
        if let Some(key) = Directives::read(source).key
            && !key.is_empty()
            && let Ok(preset) = Self::named(&key)
        {
            return preset.key;
        }
        "94"
    }
}

const NO_P_SPACE: Settings = Settings::STANDARD.with_dialect(Dialect::NoPSpace);
const BIG: Settings = Settings::STANDARD
    .with_core_size(55440)
    .with_max_processes(10_000)
    .with_max_cycles(500_000)
    .with_max_length(200);
const TOURNEY: Settings = Settings::STANDARD
    .with_core_size(8192)
    .with_max_cycles(100_000)
    .with_max_length(300);
const LIMITED_PROCESSES: Settings = Settings::STANDARD
    .with_max_processes(8)
    .with_max_length(200);
const MEDIUM_PROCESSES: Settings = Settings {
    p_space_size: Some(1),
    ..Settings::STANDARD.with_max_processes(64)
};
const TINY_LIMITED_PROCESSES: Settings = Settings::TINY.with_max_processes(8).with_max_length(50);
const FORTRESS: Settings = Settings {
    min_distance: 4000,
    write_limit: Some(4000),
    ..Settings::STANDARD
        .with_max_processes(80)
        .with_max_length(400)
};
const METASWITCH: Settings = Settings::STANDARD.with_max_cycles(40_000);

/// Every preset.
pub static PRESETS: LazyLock<Vec<Preset>> = LazyLock::new(|| {
    vec![
        Preset {
            key: "diversity",
            aliases: &[],
            title: "Diversity",
            rules: Rules {
                rule: PushOffRule::Discriminant,
                score_self_fight: true,
                ..classic(Settings::TINY).with_schedule(Schedule::HomeAndAway)
            },
        },
        Preset {
            key: "diversity-94nop",
            aliases: &["d94nop"],
            title: "Diversity '94",
            rules: Rules {
                rule: PushOffRule::Discriminant,
                ..classic(NO_P_SPACE)
            },
        },
        Preset {
            key: "88",
            aliases: &[""],
            title: "ICWS '88",
            rules: classic(Settings::STANDARD.with_dialect(Dialect::Icws88)),
        },
        Preset {
            key: "94",
            aliases: &[],
            title: "'94 with P-space",
            rules: classic(Settings::STANDARD),
        },
        Preset {
            key: "94nop",
            aliases: &["nop"],
            title: "'94 without P-space",
            rules: classic(NO_P_SPACE),
        },
        Preset {
            key: "94x",
            aliases: &[],
            title: "'94 big core",
            rules: classic(BIG),
        },
        Preset {
            key: "icws",
            aliases: &[],
            title: "ICWS tournament",
            rules: classic(TOURNEY.with_dialect(Dialect::Icws88)),
        },
        Preset {
            key: "94m",
            aliases: &["multi"],
            title: "Melee",
            rules: melee(Settings::STANDARD),
        },
        Preset {
            key: "94xm",
            aliases: &[],
            title: "Big melee",
            rules: melee(BIG),
        },
        Preset {
            key: "94b",
            aliases: &["b"],
            title: "Beginners",
            rules: Rules {
                max_age: Some(100),
                ..classic(Settings::STANDARD).with_fights(6).with_slots(25)
            },
        },
        Preset {
            key: "94t",
            aliases: &[],
            title: "Tourney",
            rules: classic(TOURNEY).with_fights(6).with_slots(25),
        },
        Preset {
            key: "lp",
            aliases: &["94lp"],
            title: "Limited processes",
            rules: classic(LIMITED_PROCESSES).with_fights(6).with_slots(25),
        },
        Preset {
            key: "mp",
            aliases: &["94mp"],
            title: "Medium processes",
            rules: classic(MEDIUM_PROCESSES),
        },
        Preset {
            key: "tiny",
            aliases: &["x"],
            title: "Tiny",
            rules: exhaustive(Settings::TINY).with_slots(25),
        },
        Preset {
            key: "tinylp",
            aliases: &[],
            title: "Tiny, limited processes",
            rules: exhaustive(TINY_LIMITED_PROCESSES).with_slots(15),
        },
        Preset {
            key: "nano",
            aliases: &[],
            title: "Nano",
            rules: exhaustive(Settings::NANO).with_slots(50),
        },
        Preset {
            key: "94f",
            aliases: &[],
            title: "Fortress",
            rules: classic(FORTRESS).with_rounds(1000).with_slots(10),
        },
        Preset {
            key: "msw",
            aliases: &[],
            title: "Metaswitch",
            rules: classic(METASWITCH).with_rounds(100).with_slots(25),
        },
    ]
});

/// A hill of 20 that pushes off its lowest score. Each pairing is one seeded fight of 250 rounds.
fn classic(settings: Settings) -> Rules {
    Rules {
        terms: Terms {
            settings,
            schedule: Schedule::Seeded,
            rounds: 250,
            fights: 1,
        },
        melee: None,
        slots: Some(20),
        rule: PushOffRule::Score,
        distance: Distance::One,
        score_self_fight: false,
        max_age: None,
        max_per_author: None,
        benchmark: Vec::new(),
    }
}

/// A classic hill whose core is small enough for every placement to be played.
fn exhaustive(settings: Settings) -> Rules {
    classic(settings).with_schedule(Schedule::EveryPlacement)
}

fn melee(settings: Settings) -> Rules {
    Rules {
        melee: Some(ScoreFormula::default()),
        ..classic(settings).with_rounds(200).with_slots(10)
    }
}

/// Shorthands for the table of presets.
impl Rules {
    fn with_slots(mut self, slots: usize) -> Self {
        self.slots = Some(slots);
        self
    }

    fn with_schedule(mut self, schedule: Schedule) -> Self {
        self.terms.schedule = schedule;
        self
    }

    fn with_rounds(mut self, rounds: u32) -> Self {
        self.terms.rounds = rounds;
        self
    }

    fn with_fights(mut self, fights: u32) -> Self {
        self.terms.fights = fights;
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_preset_is_valid() {
        for preset in PRESETS.iter() {
            preset.rules.check().expect(preset.key);
        }
    }

    #[test]
    fn no_two_presets_share_a_name() {
        for preset in PRESETS.iter() {
            for name in preset.aliases.iter().chain([&preset.key]) {
                assert_eq!(Preset::named(name).unwrap().key, preset.key);
            }
        }
    }

    #[test]
    fn a_source_that_names_no_preset_gets_the_defaults_of_pmars() {
        assert_eq!(Preset::key_for(&Source::new(";redcode-x\njmp 0")), "tiny");
        assert_eq!(Preset::key_for(&Source::new(";redcode\njmp 0")), "94");
        assert_eq!(Preset::key_for(&Source::new(";redcode-other\njmp 0")), "94");
    }
}
