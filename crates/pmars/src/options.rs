//! pMARS's options, and the fight that they describe.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::bail;
use clap::ArgAction::Count;
use sha2::{Digest, Sha256};

use corehill_core::mars::{Placement, Seed, every_placement};
use corehill_core::redcode::{Dialect, ScoreFormula, Settings};

/// A switch that each mention turns on or off, as in pMARS.
type Toggle = u8;

/// Fight warriors, as pMARS does
#[derive(clap::Parser)]
#[command(
    name = "corehill mars",
    version,
    disable_version_flag = true,
    args_override_self = true
)]
#[command(
    after_help = "-@ FILE reads more options and file names from FILE, where `;` starts a comment."
)]
pub struct Options {
    /// Rounds to play [default: 1, or every placement with -P]
    #[arg(short = 'r', long, value_name = "N")]
    rounds: Option<u32>,
    /// Size of the core, up to 65535
    #[arg(short = 's', long, value_name = "N", default_value_t = Settings::default().core_size)]
    size: u16,
    /// Cycles until a tie
    #[arg(short = 'c', long, value_name = "N", default_value_t = Settings::default().max_cycles)]
    max_cycles: u64,
    /// Most processes for each warrior
    #[arg(short = 'p', long, value_name = "N", default_value_t = Settings::default().max_processes)]
    max_processes: u32,
    /// Most instructions in a warrior
    #[arg(short = 'l', long, value_name = "N", default_value_t = Settings::default().max_length)]
    length: u32,
    /// Least distance between warriors [default: the length]
    #[arg(short = 'd', long, value_name = "N")]
    min_distance: Option<u32>,
    /// Size of P-space [default: about a sixteenth of the core]
    #[arg(short = 'S', long, value_name = "N")]
    p_space_size: Option<u16>,
    /// How far an instruction can read; must divide the size
    #[arg(short = 'R', long, value_name = "N")]
    read_limit: Option<u16>,
    /// How far an instruction can write; must divide the size
    #[arg(short = 'W', long, value_name = "N")]
    write_limit: Option<u16>,
    /// Position of the second warrior in the first round, which fixes all the others
    #[arg(short = 'F', long, value_name = "N")]
    fixed_address: Option<String>,
    /// Take the positions from a checksum of the warriors
    #[arg(short = 'f', long, action = Count)]
    fixed_series: Toggle,
    /// Play each position with each first mover before any comes again
    #[arg(short = 'P', long, action = Count)]
    permute: Toggle,
    /// Allow only ICWS '88 instructions
    #[arg(short = '8', long, action = Count)]
    icws88: Toggle,
    /// Do not list the warriors
    #[arg(short = 'b', long, action = Count)]
    pub brief: Toggle,
    /// Print the results as bare numbers
    #[arg(short = 'k', long, action = Count)]
    pub koth: Toggle,
    /// Print the results best first
    #[arg(short = 'o', long, action = Count)]
    pub sort: Toggle,
    /// Print each warrior as a load file, and do not fight
    #[arg(short = 'A', long, action = Count)]
    pub assemble_only: Toggle,
    /// Points for surviving a round, from W warriors and S survivors
    #[arg(
        short = '=',
        long,
        value_name = "FORMULA",
        default_value_t,
        allow_hyphen_values = true
    )]
    pub score_formula: ScoreFormula,
    /// Step through the fight; `help` lists the commands
    #[arg(short = 'e', long, action = Count)]
    pub debug: Toggle,
    /// Print each instruction that is executed
    #[arg(long, value_name = "FORMAT", num_args = 0..=1, require_equals = true, default_missing_value = "text")]
    pub trace: Option<super::session::TraceFormat>,
    /// Most threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    /// pMARS's verbose assembly, which changes nothing here
    #[arg(short = 'V', action = Count, hide = true)]
    _verbose: Toggle,
    /// Print version
    #[arg(long, action = clap::ArgAction::Version)]
    version: (),
    /// 1 to 36 warriors; `-` is the next one on standard input
    #[arg(required = true)]
    pub files: Vec<PathBuf>,
}

pub fn is_on(toggle: Toggle) -> bool {
    toggle % 2 == 1
}

impl Options {
    pub fn settings(&self) -> Settings {
        Settings {
            min_distance: self.min_distance.unwrap_or(self.length),
            p_space_size: self.p_space_size,
            read_limit: self.read_limit,
            write_limit: self.write_limit,
            dialect: if is_on(self.icws88) {
                Dialect::Icws88
            } else {
                Dialect::Icws94
            },
            ..Settings::STANDARD
                .with_core_size(self.size)
                .with_max_processes(self.max_processes)
                .with_max_cycles(self.max_cycles)
                .with_max_length(self.length)
        }
    }

    pub fn rounds(&self) -> u32 {
        self.rounds.unwrap_or(if is_on(self.permute) {
            every_placement(&self.settings())
        } else {
            1
        })
    }

    /// pMARS takes a word for a position too, as the seed of a series that is hard to guess.
    fn position(&self, text: &str) -> u32 {
        if text.bytes().all(|byte| byte.is_ascii_digit()) {
            return text.parse().unwrap_or(u32::MAX);
        }
        let digest = Sha256::digest(text);
        let offset = u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]]) >> 3;
        self.settings().min_distance.saturating_add(1 + offset)
    }

    pub fn placement(&self) -> anyhow::Result<Placement> {
        let seed = match (
            self.fixed_address
                .as_deref()
                .map(|text| self.position(text))
                .filter(|&position| position != 0),
            is_on(self.fixed_series),
        ) {
            (Some(_), true) => bail!("-F and -f exclude each other"),
            (Some(position), false) => Seed::Position(position),
            (None, true) => Seed::Checksum,
            (None, false) => Seed::Time(SystemTime::UNIX_EPOCH.elapsed()?.as_secs() as u32),
        };
        let placement = Placement {
            seed,
            permute: is_on(self.permute),
        };
        placement.check(&self.settings(), self.files.len())?;
        Ok(placement)
    }
}
