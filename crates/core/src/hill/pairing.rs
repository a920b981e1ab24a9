//! How two warriors earn their record against each other.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::record::Record;
use crate::mars::{Fight, FightError, MAX_FIXED_POSITION, Placement, Seed, placement_count};
use crate::redcode::{Code, Settings};

pub(super) const MAX_FIGHTS: u32 = 100;

/// Which fights make up a pairing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Schedule {
    /// As in Astolfi's article: two fights, `A B` and `B A`, each placed as by `pmars -f`.
    HomeAndAway,
    /// Fights placed as by `pmars -F SEED`, the seed rising by one for each.
    Seeded,
    /// One fight that plays each position with each first mover, as `pmars -P -F SEED` does.
    EveryPlacement,
}

/// All that decides the result of a pairing, apart from the two warriors and the seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Terms {
    /// The settings of each fight.
    #[serde(flatten)]
    pub settings: Settings,
    /// Which fights there are.
    pub schedule: Schedule,
    /// The rounds of one fight. [`Schedule::EveryPlacement`] ignores this, and plays as many as it needs.
    pub rounds: u32,
    /// The fights of a pairing. Only [`Schedule::Seeded`] reads this.
    pub fights: u32,
}

/// Two warriors that have to meet.
#[derive(Clone, Copy)]
pub struct Pairing<'a> {
    /// The warrior whose wins the [`Record`] counts.
    pub challenger: &'a Code,
    /// The other warrior.
    pub opponent: &'a Code,
    /// Decides the placements. [`seed_from`] gives one that suits any hill.
    pub seed: u32,
}

/// One of the two warriors of a [`Pairing`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The warrior whose wins are counted.
    Challenger,
    /// The other warrior.
    Opponent,
}

impl Side {
    /// The side that this one fights.
    pub fn other(self) -> Self {
        match self {
            Self::Challenger => Self::Opponent,
            Self::Opponent => Self::Challenger,
        }
    }
}

/// One fight of a pairing.
pub struct PairingFight {
    /// The fight itself, which knows its warriors as 0 and 1.
    pub fight: Fight,
    /// Which side is the fight's warrior 0.
    pub first: Side,
}

impl PairingFight {
    /// The number by which the fight knows a side.
    pub fn index_of(&self, side: Side) -> usize {
        usize::from(side != self.first)
    }

    fn side_of(&self, index: usize) -> Side {
        if index == 0 {
            self.first
        } else {
            self.first.other()
        }
    }

    fn play(&self) -> Record {
        Record::of(&self.fight.play(), self.index_of(Side::Challenger))
    }
}

/// How one round of a pairing began and ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PairingRound {
    /// How many cells the opponent stood after the challenger.
    pub position: u16,
    /// Who had the first turn.
    pub first_mover: Side,
    /// `None` for a tie.
    pub winner: Option<Side>,
}

/// Turns a random number into a value for `pmars -F` that suits any hill.
pub fn seed_from(random: u64) -> u32 {
    const LOWEST: u32 = 1 << 16;
    LOWEST + (random % u64::from(MAX_FIXED_POSITION - MAX_FIGHTS - LOWEST)) as u32
}

impl Terms {
    /// The rounds that one fight really has.
    pub fn rounds_per_fight(&self) -> u32 {
        match self.schedule {
            Schedule::EveryPlacement => placement_count(&self.settings),
            Schedule::HomeAndAway | Schedule::Seeded => self.rounds,
        }
    }

    /// The fights that one pairing really has.
    pub fn fights_per_pairing(&self) -> u32 {
        match self.schedule {
            Schedule::HomeAndAway => 2,
            Schedule::Seeded => self.fights.min(MAX_FIGHTS),
            Schedule::EveryPlacement => 1,
        }
    }

    /// The rounds of all the fights of one pairing.
    pub fn rounds_per_pairing(&self) -> u32 {
        self.rounds_per_fight() * self.fights_per_pairing()
    }

    /// The same terms, with `rounds` and `fights` set to what the schedule really plays.
    pub fn as_played(self) -> Self {
        Self {
            rounds: self.rounds_per_fight(),
            fights: self.fights_per_pairing(),
            ..self
        }
    }

    /// Makes each pairing one seeded fight of so many rounds. A home-and-away pairing keeps its two fights.
    pub fn set_rounds(&mut self, rounds: u32) {
        self.rounds = rounds;
        self.fights = 1;
        if self.schedule == Schedule::EveryPlacement {
            self.schedule = Schedule::Seeded;
        }
    }

    /// Which side is warrior 0 in a fight of a pairing. Fights are counted from 0.
    pub fn first_in_fight(&self, fight: u32) -> Side {
        if self.schedule == Schedule::HomeAndAway && fight == 1 {
            Side::Opponent
        } else {
            Side::Challenger
        }
    }

    fn placement_of_fight(&self, fight: u32, seed: u32) -> Placement {
        match self.schedule {
            Schedule::HomeAndAway => Placement::CHECKSUM,
            Schedule::Seeded => Placement::first_round_at(seed.saturating_add(fight)),
            Schedule::EveryPlacement => Placement {
                seed: Seed::Position(seed),
                permute: true,
            },
        }
    }

    /// The fights of a pairing, not yet played.
    ///
    /// # Errors
    /// If the warriors, the settings and the seed do not fit each other.
    pub fn fights(&self, pairing: Pairing) -> Result<Vec<PairingFight>, FightError> {
        let mut fights = Vec::new();
        for number in 0..self.fights_per_pairing() {
            let first = self.first_in_fight(number);
            let warriors = match first {
                Side::Challenger => [pairing.challenger, pairing.opponent],
                Side::Opponent => [pairing.opponent, pairing.challenger],
            };
            let placement = self.placement_of_fight(number, pairing.seed);
            let fight = Fight::new(self.settings, warriors, self.rounds_per_fight(), placement)?;
            fights.push(PairingFight { fight, first });
        }
        Ok(fights)
    }

    /// One fight of all against all, not yet played. A challenger comes last.
    ///
    /// # Errors
    /// If the warriors, the settings and the seed do not fit each other.
    pub fn melee(&self, warriors: Vec<&Code>, seed: u32) -> Result<Fight, FightError> {
        Fight::new(
            self.settings,
            warriors,
            self.rounds,
            Placement::first_round_at(seed),
        )
    }

    /// Plays a pairing on the current rayon pool, and gives the challenger's record.
    ///
    /// # Errors
    /// If the warriors, the settings and the seed do not fit each other.
    pub fn play(&self, pairing: Pairing) -> Result<Record, FightError> {
        let fights = self.fights(pairing)?;
        // Between two copies, the away fight is the home fight seen from the other side.
        if self.schedule == Schedule::HomeAndAway && pairing.challenger == pairing.opponent {
            let home = fights[0].play();
            return Ok(home + home.mirrored());
        }
        Ok(fights.par_iter().map(PairingFight::play).sum())
    }

    /// Plays a pairing, and tells how each of its rounds began and ended.
    ///
    /// # Errors
    /// If the warriors, the settings and the seed do not fit each other.
    pub fn play_rounds(&self, pairing: Pairing) -> Result<Vec<PairingRound>, FightError> {
        let mut rounds = Vec::new();
        for fight in self.fights(pairing)? {
            for (start, ending) in fight.fight.endings() {
                let position = match fight.first {
                    Side::Challenger => start.positions()[1],
                    Side::Opponent => self.settings.core_size - start.positions()[1],
                };
                let winner = match (ending.survivors.has(0), ending.survivors.has(1)) {
                    (true, false) => Some(fight.side_of(0)),
                    (false, true) => Some(fight.side_of(1)),
                    _ => None,
                };
                rounds.push(PairingRound {
                    position,
                    first_mover: fight.side_of(start.first_mover),
                    winner,
                });
            }
        }
        Ok(rounds)
    }

    /// The options with which pMARS plays one fight of a pairing, without the names of the files.
    pub(super) fn pmars_options(&self, fight: u32, seed: u32) -> String {
        let settings = &self.settings;
        let mut options = vec![
            format!("-s {}", settings.core_size),
            format!("-p {}", settings.max_processes),
            format!("-c {}", settings.max_cycles),
            format!("-l {}", settings.max_length),
            format!("-d {}", settings.min_distance),
        ];
        for (flag, size) in [
            ('S', settings.p_space_size),
            ('R', settings.read_limit),
            ('W', settings.write_limit),
        ] {
            if let Some(size) = size {
                options.push(format!("-{flag} {size}"));
            }
        }
        options.push(format!("-r {}", self.rounds_per_fight()));
        let placement = self.placement_of_fight(fight, seed);
        if placement.permute {
            options.push("-P".to_owned());
        }
        match placement.seed {
            Seed::Position(position) => options.push(format!("-F {position}")),
            _ => options.push("-f".to_owned()),
        }
        options.join(" ")
    }
}
