//! pMARS's options, and the fight that they describe.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::ensure;
use clap::ArgAction::Count;
use corehill_core::mars::{Placement, Seed, placement_count};
use corehill_core::redcode::{Dialect, ScoreFormula, Settings};
use sha2::{Digest, Sha256};

use crate::report::ReportFormat;
use crate::trace::TraceFormat;

/// How often a switch was given. Read it with [`is_on`].
type Toggle = u8;

/// As in pMARS, each mention of a switch turns it on or off, so `-b -b` is off.
pub fn is_on(toggle: Toggle) -> bool {
    toggle % 2 == 1
}

/// Fight warriors, as pMARS does
#[derive(clap::Parser)]
#[command(
    name = "pmars",
    version,
    disable_version_flag = true,
    args_override_self = true,
    after_help = "-@ FILE reads more options and file names from FILE, where `;` starts a comment."
)]
pub struct Options {
    /// Rounds to play [default: 1, or every placement with -P]
    #[arg(short = 'r', long, value_name = "N")]
    rounds: Option<u32>,
    /// Size of the core, up to 65535
    #[arg(short = 's', long, value_name = "N", default_value_t = Settings::STANDARD.core_size)]
    size: u16,
    /// Cycles until a tie
    #[arg(short = 'c', long, value_name = "N", default_value_t = Settings::STANDARD.max_cycles)]
    max_cycles: u64,
    /// Most processes for each warrior
    #[arg(short = 'p', long, value_name = "N", default_value_t = Settings::STANDARD.max_processes)]
    max_processes: u32,
    /// Most instructions in a warrior
    #[arg(short = 'l', long, value_name = "N", default_value_t = Settings::STANDARD.max_length)]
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
    koth: Toggle,
    /// Print the results best first
    #[arg(short = 'o', long, action = Count)]
    sort: Toggle,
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
    pub trace: Option<TraceFormat>,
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

impl Options {
    pub fn settings(&self) -> Settings {
        let dialect = if is_on(self.icws88) {
            Dialect::Icws88
        } else {
            Dialect::Icws94
        };
        Settings {
            core_size: self.size,
            max_processes: self.max_processes,
            max_cycles: self.max_cycles,
            max_length: self.length,
            min_distance: self.min_distance.unwrap_or(self.length),
            p_space_size: self.p_space_size,
            read_limit: self.read_limit,
            write_limit: self.write_limit,
            dialect,
        }
    }

    pub fn rounds(&self) -> u32 {
        match self.rounds {
            Some(rounds) => rounds,
            None if is_on(self.permute) => placement_count(&self.settings()),
            None => 1,
        }
    }

    /// The placement, checked against the settings and the number of warriors.
    pub fn placement(&self) -> anyhow::Result<Placement> {
        let placement = Placement {
            seed: self.seed()?,
            permute: is_on(self.permute),
        };
        placement.check(&self.settings(), self.files.len())?;
        Ok(placement)
    }

    fn seed(&self) -> anyhow::Result<Seed> {
        if let Some(position) = self.fixed_position() {
            ensure!(!is_on(self.fixed_series), "-F and -f exclude each other");
            return Ok(Seed::Position(position));
        }
        if is_on(self.fixed_series) {
            return Ok(Seed::Checksum);
        }
        let seconds = SystemTime::UNIX_EPOCH.elapsed()?.as_secs();
        Ok(Seed::Time(seconds as u32))
    }

    /// The position that `-F` gives. As in pMARS, `-F 0` is the same as no `-F`.
    fn fixed_position(&self) -> Option<u32> {
        let text = self.fixed_address.as_deref()?;
        if !text.bytes().all(|byte| byte.is_ascii_digit()) {
            return Some(position_from_word(text, self.settings().min_distance));
        }
        // A number that is too large is refused later, with a message that gives the range.
        let position = text.parse().unwrap_or(u32::MAX);
        (position != 0).then_some(position)
    }

    pub fn report_format(&self) -> ReportFormat {
        if is_on(self.koth) {
            ReportFormat::Koth
        } else if is_on(self.sort) {
            ReportFormat::Sorted
        } else {
            ReportFormat::Plain
        }
    }

    /// Whether standard output is to hold JSON lines, and so nothing else.
    pub fn prints_json(&self) -> bool {
        self.trace == Some(TraceFormat::Json)
    }
}

/// pMARS also takes a word for a position, as in `-F secret`, to seed a series that is hard to guess.
fn position_from_word(word: &str, min_distance: u32) -> u32 {
    let digest = Sha256::digest(word);
    // 29 bits keep the position well below the largest that a fight accepts.
    let offset = u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]]) >> 3;
    min_distance.saturating_add(1 + offset)
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    fn seed_of(options: &str) -> Seed {
        let line = format!("pmars {options} a.red b.red");
        Options::parse_from(line.split(' '))
            .placement()
            .unwrap()
            .seed
    }

    #[test]
    fn a_fixed_position_of_0_is_no_position() {
        assert_eq!(seed_of("-F 0 -f"), Seed::Checksum);
    }

    #[test]
    fn a_switch_that_is_given_twice_is_off() {
        assert_eq!(seed_of("-f -f -F 500"), Seed::Position(500));
    }

    #[test]
    fn each_word_gives_a_position_of_its_own() {
        assert_eq!(seed_of("-F secret"), seed_of("-F secret"));
        assert_ne!(seed_of("-F secret"), seed_of("-F other"));
    }
}
