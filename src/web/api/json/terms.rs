//! The JSON form of the terms on which a hill's warriors fight.

use corehill_core::{hill, redcode};
use serde::Serialize;
use utoipa::ToSchema;

/// All that decides the result of a pairing, apart from the two warriors and the seed.
#[derive(Serialize, ToSchema)]
pub struct Terms {
    #[serde(flatten)]
    settings: Settings,
    schedule: Schedule,
    /// The rounds of one fight.
    rounds: u32,
    /// The fights of one pairing.
    fights: u32,
}

impl From<&hill::Terms> for Terms {
    fn from(terms: &hill::Terms) -> Self {
        Self {
            settings: Settings::from(&terms.settings),
            schedule: match terms.schedule {
                hill::Schedule::HomeAndAway => Schedule::HomeAndAway,
                hill::Schedule::Seeded => Schedule::Seeded,
                hill::Schedule::EveryPlacement => Schedule::EveryPlacement,
            },
            rounds: terms.rounds_per_fight(),
            fights: terms.fights_per_pairing(),
        }
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
enum Schedule {
    HomeAndAway,
    Seeded,
    EveryPlacement,
}

#[derive(Serialize, ToSchema)]
struct Settings {
    core_size: u16,
    max_processes: u32,
    max_cycles: u64,
    max_length: u32,
    min_distance: u32,
    /// Null for pMARS's default, which is about a sixteenth of the core.
    p_space_size: Option<u16>,
    read_limit: Option<u16>,
    write_limit: Option<u16>,
    dialect: Dialect,
}

impl From<&redcode::Settings> for Settings {
    fn from(settings: &redcode::Settings) -> Self {
        Self {
            core_size: settings.core_size,
            max_processes: settings.max_processes,
            max_cycles: settings.max_cycles,
            max_length: settings.max_length,
            min_distance: settings.min_distance,
            p_space_size: settings.p_space_size,
            read_limit: settings.read_limit,
            write_limit: settings.write_limit,
            dialect: match settings.dialect {
                redcode::Dialect::Icws88 => Dialect::Icws88,
                redcode::Dialect::Icws94 => Dialect::Icws94,
                redcode::Dialect::NoPSpace => Dialect::NoPSpace,
            },
        }
    }
}

/// Which instructions are legal.
#[derive(Serialize, ToSchema)]
enum Dialect {
    #[serde(rename = "88")]
    Icws88,
    #[serde(rename = "94")]
    Icws94,
    #[serde(rename = "94nop")]
    NoPSpace,
}
