//! The settings of a fight, which a source can see and assert.

use serde::{Deserialize, Serialize};

/// The most warriors in one fight, as in pMARS.
pub const MAX_WARRIORS: usize = 36;
const MAX_LENGTH: u32 = 1000;
/// By default, P-space is about this many times smaller than the core.
const P_SPACE_DIVISOR: u16 = 16;
/// What a source sees as `VERSION`: that of pMARS 0.9.5.
const VERSION: i64 = 95;

/// Which instructions are legal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
pub enum Dialect {
    /// The 1988 standard: eleven opcodes, four modes and no modifiers.
    #[serde(rename = "88")]
    #[strum(to_string = "ICWS '88")]
    Icws88,
    /// The 1994 draft, with pMARS's additions: SEQ, SNE, NOP, the A-indirect modes and P-space.
    #[default]
    #[serde(rename = "94")]
    #[strum(to_string = "ICWS '94")]
    Icws94,
    /// ICWS '94 without LDP, STP and PIN.
    #[serde(rename = "94nop")]
    #[strum(to_string = "ICWS '94, no P-space")]
    NoPSpace,
}

/// The size of the core, and the limits that warriors fight under. The default is [`Settings::STANDARD`].
///
/// Any values can be put here; [`Settings::check`] says whether a fight can use them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// The number of cells in the core.
    pub core_size: u16,
    /// The most processes that one warrior may have.
    pub max_processes: u32,
    /// The number of cycles after which a round is a tie.
    pub max_cycles: u64,
    /// The most instructions that a warrior may have.
    pub max_length: u32,
    /// The least distance between the first instructions of two warriors.
    pub min_distance: u32,
    /// The number of cells in each P-space. For `None`, see [`Settings::p_space_size()`].
    pub p_space_size: Option<u16>,
    /// The size of the window around an instruction within which it reads. `None` is the whole core.
    pub read_limit: Option<u16>,
    /// The size of the window around an instruction within which it writes. `None` is the whole core.
    pub write_limit: Option<u16>,
    /// Which instructions assemble.
    pub dialect: Dialect,
}

impl Default for Settings {
    fn default() -> Self {
        Self::STANDARD
    }
}

/// Why no fight can be held under some [`Settings`].
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum SettingsError {
    /// The setting of this name is 0.
    #[error("the {0} must be at least 1")]
    Zero(&'static str),
    /// This length limit is over 1,000.
    #[error("the length limit is {0}, and may be at most {MAX_LENGTH}")]
    Length(u32),
    /// Warriors could overlap.
    #[error("the distance ({distance}) may not be less than the length limit ({length})")]
    Distance {
        /// The least distance that was asked for.
        distance: u32,
        /// The length limit.
        length: u32,
    },
    /// This number of warriors is 0, or is over [`MAX_WARRIORS`].
    #[error("a fight takes 1 to {MAX_WARRIORS} warriors, not {0}")]
    Warriors(usize),
    /// The warriors do not fit in the core, so far apart.
    #[error(
        "a core of {core} is too small for {warriors} warriors at a distance of {distance}; lower the distance or the length limit"
    )]
    Crowded {
        /// The size of the core.
        core: u16,
        /// How many warriors were to fight.
        warriors: usize,
        /// The least distance between them.
        distance: u32,
    },
    /// P-space is larger than the core.
    #[error("P-space may not be larger than the core")]
    PSpace,
    /// The read or write limit, as named, does not divide the size of the core.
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

    /// The number of cells in each P-space. Unless it is set, it is the core's size over its largest divisor up to 16.
    pub fn p_space_size(&self) -> u16 {
        let divisor = (1..=P_SPACE_DIVISOR)
            .rev()
            .find(|&divisor| self.core_size.is_multiple_of(divisor))
            .unwrap_or(1);
        self.p_space_size.unwrap_or(self.core_size / divisor)
    }

    /// The read limit, which is the size of the core unless it is set.
    pub fn read_limit(&self) -> u16 {
        self.read_limit.unwrap_or(self.core_size)
    }

    /// The write limit, which is the size of the core unless it is set.
    pub fn write_limit(&self) -> u16 {
        self.write_limit.unwrap_or(self.core_size)
    }

    /// Whether reads or writes are limited to less than the whole core.
    pub fn has_limits(&self) -> bool {
        self.read_limit() != self.core_size || self.write_limit() != self.core_size
    }

    /// Checks that this many warriors can fight under these settings.
    ///
    /// # Errors
    /// The first [`SettingsError`] that applies.
    pub fn check(&self, warriors: usize) -> Result<(), SettingsError> {
        self.check_counts()?;
        self.check_limits()?;
        self.check_room(warriors)?;
        if self.p_space_size() > self.core_size {
            return Err(SettingsError::PSpace);
        }
        Ok(())
    }

    fn check_counts(&self) -> Result<(), SettingsError> {
        let counts = [
            ("size of the core", self.core_size.into()),
            ("process limit", self.max_processes.into()),
            ("cycle limit", self.max_cycles),
            ("length limit", self.max_length.into()),
            ("size of P-space", self.p_space_size().into()),
        ];
        for (name, count) in counts {
            if count == 0 {
                return Err(SettingsError::Zero(name));
            }
        }
        Ok(())
    }

    fn check_limits(&self) -> Result<(), SettingsError> {
        if !self.core_size.is_multiple_of(self.read_limit()) {
            return Err(SettingsError::Limit("read limit"));
        }
        if !self.core_size.is_multiple_of(self.write_limit()) {
            return Err(SettingsError::Limit("write limit"));
        }
        Ok(())
    }

    fn check_room(&self, warriors: usize) -> Result<(), SettingsError> {
        let core = self.core_size;
        let distance = self.min_distance;
        let length = self.max_length;
        if length > MAX_LENGTH {
            return Err(SettingsError::Length(length));
        }
        if distance < length {
            return Err(SettingsError::Distance { distance, length });
        }
        if !(1..=MAX_WARRIORS).contains(&warriors) {
            return Err(SettingsError::Warriors(warriors));
        }
        if u64::from(core) < warriors as u64 * u64::from(distance) {
            return Err(SettingsError::Crowded {
                core,
                warriors,
                distance,
            });
        }
        Ok(())
    }
}

/// The fight that a source is assembled for.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// The settings, most of which a source can read by names such as `CORESIZE`.
    pub settings: Settings,
    /// What the source sees as `WARRIORS`.
    pub warriors: usize,
    /// What the source sees as `ROUNDS`.
    pub rounds: u32,
    /// Whether this is the fight's first source. For that one, pMARS leaves the number of warriors in the registers
    /// `W` and `S`.
    pub is_first: bool,
}

impl Target {
    /// The target for a duel. It suits both warriors, unless the second reads the registers `W` or `S`.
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
        let max_cycles = i64::try_from(settings.max_cycles).unwrap_or(i64::MAX);
        [
            ("CORESIZE", settings.core_size.into()),
            ("MAXPROCESSES", settings.max_processes.into()),
            ("MAXCYCLES", max_cycles),
            ("MAXLENGTH", settings.max_length.into()),
            ("MINDISTANCE", settings.min_distance.into()),
            ("PSPACESIZE", settings.p_space_size().into()),
            ("WARRIORS", self.warriors as i64),
            ("ROUNDS", self.rounds.into()),
            ("READLIMIT", settings.read_limit().into()),
            ("WRITELIMIT", settings.write_limit().into()),
            ("VERSION", VERSION),
        ]
    }
}
