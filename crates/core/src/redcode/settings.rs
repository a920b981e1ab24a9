//! The settings of a fight, which a source can see and assert.

use serde::{Deserialize, Serialize};

pub const MAX_WARRIORS: usize = 36;
const MAX_LENGTH: u32 = 1000;

/// Which instructions are legal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
pub enum Dialect {
    #[serde(rename = "88")]
    #[strum(to_string = "ICWS '88")]
    Icws88,
    #[default]
    #[serde(rename = "94")]
    #[strum(to_string = "ICWS '94")]
    Icws94,
    /// Without LDP, STP and PIN.
    #[serde(rename = "94nop")]
    #[strum(to_string = "ICWS '94, no P-space")]
    NoPSpace,
}

/// The defaults are pMARS's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    pub core_size: u16,
    pub max_processes: u32,
    pub max_cycles: u64,
    pub max_length: u32,
    pub min_distance: u32,
    /// `None` takes the size from the core's; see [`Settings::p_space_size`].
    pub p_space_size: Option<u16>,
    pub read_limit: Option<u16>,
    pub write_limit: Option<u16>,
    pub dialect: Dialect,
}

impl Default for Settings {
    fn default() -> Self {
        Self::STANDARD
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum SettingsError {
    #[error("the {0} must be at least 1")]
    Zero(&'static str),
    #[error("the length limit is {0}, and may be at most {MAX_LENGTH}")]
    Length(u32),
    #[error("the distance ({distance}) may not be less than the length limit ({length})")]
    Distance { distance: u32, length: u32 },
    #[error("a fight takes 1 to {MAX_WARRIORS} warriors, not {0}")]
    Warriors(usize),
    #[error(
        "a core of {core} is too small for {warriors} warriors at a distance of {distance}; lower the distance or the length limit"
    )]
    Crowded {
        core: u16,
        warriors: usize,
        distance: u32,
    },
    #[error("P-space may not be larger than the core")]
    PSpace,
    #[error("the {0} must divide the size of the core")]
    Limit(&'static str),
}

impl Settings {
    /// pMARS's defaults, which most hills use: a core of 8,000, 8,000 processes, 80,000 cycles and a length of 100.
    pub const STANDARD: Self = Self {
        core_size: 8000,
        max_processes: 8000,
        max_cycles: 80_000,
        max_length: 100,
        min_distance: 100,
        p_space_size: None,
        read_limit: None,
        write_limit: None,
        dialect: Dialect::Icws94,
    };

    /// The tiny hill's: a core of 800, 800 processes, 8,000 cycles and a length of 20.
    pub const TINY: Self = Self::STANDARD
        .with_core_size(800)
        .with_max_processes(800)
        .with_max_cycles(8000)
        .with_max_length(20);

    /// The nano hill's: a core of 80, 80 processes, 800 cycles and a length of 5.
    pub const NANO: Self = Self::STANDARD
        .with_core_size(80)
        .with_max_processes(80)
        .with_max_cycles(800)
        .with_max_length(5);

    /// The same settings, with a core of so many cells.
    pub const fn with_core_size(self, core_size: u16) -> Self {
        Self { core_size, ..self }
    }

    /// The same settings, with another limit on each warrior's processes.
    pub const fn with_max_processes(self, max_processes: u32) -> Self {
        Self {
            max_processes,
            ..self
        }
    }

    /// The same settings, with a tie after so many cycles.
    pub const fn with_max_cycles(self, max_cycles: u64) -> Self {
        Self { max_cycles, ..self }
    }

    /// The same settings, with another limit on a warrior's length. As in pMARS, that is also the least distance
    /// between warriors.
    pub const fn with_max_length(self, max_length: u32) -> Self {
        Self {
            max_length,
            min_distance: max_length,
            ..self
        }
    }

    /// The same settings, for another dialect of Redcode.
    pub const fn with_dialect(self, dialect: Dialect) -> Self {
        Self { dialect, ..self }
    }

    /// Unless set, the core divided by its largest divisor up to 16.
    pub fn p_space_size(&self) -> u16 {
        let divisor = (1..=16)
            .rev()
            .find(|&divisor| self.core_size.is_multiple_of(divisor))
            .unwrap_or(1);
        self.p_space_size.unwrap_or(self.core_size / divisor)
    }

    pub fn read_limit(&self) -> u16 {
        self.read_limit.unwrap_or(self.core_size)
    }

    pub fn write_limit(&self) -> u16 {
        self.write_limit.unwrap_or(self.core_size)
    }

    pub fn has_limits(&self) -> bool {
        self.read_limit() != self.core_size || self.write_limit() != self.core_size
    }

    /// Checks that this many warriors can fight under these settings.
    pub fn check(&self, warriors: usize) -> Result<(), SettingsError> {
        let counts = [
            ("size of the core", self.core_size.into()),
            ("process limit", self.max_processes.into()),
            ("cycle limit", self.max_cycles),
            ("length limit", self.max_length.into()),
            ("size of P-space", self.p_space_size().into()),
        ];
        if let Some((name, _)) = counts.into_iter().find(|&(_, count)| count == 0) {
            return Err(SettingsError::Zero(name));
        }
        let limits = [
            ("read limit", self.read_limit()),
            ("write limit", self.write_limit()),
        ];
        if let Some((name, _)) = limits
            .into_iter()
            .find(|&(_, limit)| !self.core_size.is_multiple_of(limit))
        {
            return Err(SettingsError::Limit(name));
        }
        let (core, distance, length) = (self.core_size, self.min_distance, self.max_length);
        if length > MAX_LENGTH {
            Err(SettingsError::Length(length))
        } else if distance < length {
            Err(SettingsError::Distance { distance, length })
        } else if !(1..=MAX_WARRIORS).contains(&warriors) {
            Err(SettingsError::Warriors(warriors))
        } else if u64::from(core) < warriors as u64 * u64::from(distance) {
            Err(SettingsError::Crowded {
                core,
                warriors,
                distance,
            })
        } else if self.p_space_size() > core {
            Err(SettingsError::PSpace)
        } else {
            Ok(())
        }
    }
}

/// The fight that a source is assembled for.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub settings: Settings,
    pub warriors: usize,
    pub rounds: u32,
    /// pMARS leaves the number of warriors in the registers `W` and `S` for the first file it assembles.
    pub is_first: bool,
}

impl Target {
    pub fn duel(settings: Settings, rounds: u32) -> Self {
        Self {
            settings,
            warriors: 2,
            rounds,
            is_first: true,
        }
    }

    /// The names that a source can use without defining them, and their values.
    pub fn predefined(&self) -> [(&'static str, i64); 11] {
        let settings = &self.settings;
        [
            ("CORESIZE", settings.core_size.into()),
            ("MAXPROCESSES", settings.max_processes.into()),
            (
                "MAXCYCLES",
                settings.max_cycles.try_into().unwrap_or(i64::MAX),
            ),
            ("MAXLENGTH", settings.max_length.into()),
            ("MINDISTANCE", settings.min_distance.into()),
            ("PSPACESIZE", settings.p_space_size().into()),
            ("WARRIORS", self.warriors as i64),
            ("ROUNDS", self.rounds.into()),
            ("READLIMIT", settings.read_limit().into()),
            ("WRITELIMIT", settings.write_limit().into()),
            ("VERSION", 95),
        ]
    }
}
