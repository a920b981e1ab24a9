//! How two warriors earn their cell.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::cell::Cell;
use crate::mars::{Fight, FightError, MAX_FIXED_POSITION, Placement, Seed, every_placement};
use crate::redcode::{Code, Settings};

pub const MAX_FIGHTS: u32 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Schedule {
    /// The paper's: two fights, `A B` and `B A`, each placed as by `pmars -f`.
    HomeAndAway,
    /// Fights placed as by `pmars -F SEED`, the seed rising by one for each.
    Seeded,
    /// One fight that plays each position with each first mover, as `pmars -P -F SEED` does.
    EveryPlacement,
}

/// All that decides a cell, but for the warriors and the seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Terms {
    #[serde(flatten)]
    pub settings: Settings,
    pub schedule: Schedule,
    /// The rounds of one fight. One of every placement has as many as that takes.
    pub rounds: u32,
    /// The fights of a pairing. Only a seeded one can have any number.
    pub fights: u32,
}

/// Two warriors that have to meet.
#[derive(Clone, Copy)]
pub struct Pairing<'a> {
    pub challenger: &'a Code,
    pub opponent: &'a Code,
    pub seed: u32,
}

/// A value for `pmars -F` that suits any hill.
pub fn seed_from(random: u64) -> u32 {
    const LOWEST: u32 = 1 << 16;
    LOWEST + (random % u64::from(MAX_FIXED_POSITION - MAX_FIGHTS - LOWEST)) as u32
}

pub fn draw_seed(rng: &mut fastrand::Rng) -> u32 {
    seed_from(rng.u64(..))
}

impl Terms {
    pub fn rounds_per_fight(&self) -> u32 {
        if self.schedule == Schedule::EveryPlacement { every_placement(&self.settings) } else { self.rounds }
    }

    pub fn rounds_per_cell(&self) -> u32 {
        self.rounds_per_fight() * self.placements(0).count() as u32
    }

    /// With the rounds and the fights that the schedule comes to.
    pub fn as_played(self) -> Self {
        Self { rounds: self.rounds_per_fight(), fights: self.placements(0).count() as u32, ..self }
    }

    /// Makes each cell one seeded fight of so many rounds; or two, if they are home and away.
    pub fn set_rounds(&mut self, rounds: u32) {
        (self.rounds, self.fights) = (rounds, 1);
        if self.schedule == Schedule::EveryPlacement {
            self.schedule = Schedule::Seeded;
        }
    }

    /// The placement of each fight of a pairing, and whether the opponent comes first in it.
    pub fn placements(&self, seed: u32) -> impl Iterator<Item = (Placement, bool)> {
        let (schedule, fights) = (self.schedule, self.fights);
        (0..MAX_FIGHTS).map_while(move |fight| match schedule {
            Schedule::HomeAndAway => (fight < 2).then_some((Placement::CHECKSUM, fight == 1)),
            Schedule::Seeded => (fight < fights).then_some((Placement::fixed(seed.saturating_add(fight)), false)),
            Schedule::EveryPlacement => {
                (fight < 1).then_some((Placement { seed: Seed::Position(seed), permute: true }, false))
            }
        })
    }

    /// The fights of a pairing, each with whether the opponent comes first in it.
    pub fn fights<'a>(
        &self,
        Pairing { challenger, opponent, seed }: Pairing<'a>,
    ) -> Result<Vec<(Fight<'a>, bool)>, FightError> {
        let fight = |(placement, is_away): (Placement, bool)| {
            let warriors = if is_away { vec![opponent, challenger] } else { vec![challenger, opponent] };
            Ok((Fight::new(self.settings, warriors, self.rounds_per_fight(), placement)?, is_away))
        };
        self.placements(seed).map(fight).collect()
    }

    /// One fight of all against all. A challenger comes last.
    pub fn melee<'a>(&self, warriors: Vec<&'a Code>, seed: u32) -> Result<Fight<'a>, FightError> {
        Fight::new(self.settings, warriors, self.rounds, Placement::fixed(seed))
    }

    /// The challenger's cell. The rounds run on the current rayon pool.
    pub fn play(&self, pairing: Pairing) -> Result<Cell, FightError> {
        let (fights, play) =
            (self.fights(pairing)?, |(fight, is_away): &(Fight, bool)| Cell::of(&fight.play(), (*is_away).into()));
        if self.schedule == Schedule::HomeAndAway && pairing.challenger == pairing.opponent {
            let home = play(&fights[0]);
            return Ok(home + home.mirrored());
        }
        Ok(fights.par_iter().map(play).sum())
    }

    /// The options with which pMARS plays each fight of a pairing.
    pub(super) fn pmars_options(&self, seed: u32) -> Vec<String> {
        let Settings { core_size, max_processes, max_cycles, max_length, min_distance, .. } = self.settings;
        let mut options =
            format!("-s {core_size} -p {max_processes} -c {max_cycles} -l {max_length} -d {min_distance}");
        for (flag, size) in
            [('S', self.settings.p_space_size), ('R', self.settings.read_limit), ('W', self.settings.write_limit)]
        {
            options.extend(size.map(|size| format!(" -{flag} {size}")));
        }
        let fight = |(placement, is_away): (Placement, bool)| {
            let seed = if let Seed::Position(seed) = placement.seed { format!("-F {seed}") } else { "-f".to_owned() };
            let permute = if placement.permute { " -P" } else { "" };
            let files = if is_away { "OPPONENT CHALLENGER" } else { "CHALLENGER OPPONENT" };
            format!("{options} -r {}{permute} {seed} {files}", self.rounds_per_fight())
        };
        self.placements(seed).map(fight).collect()
    }
}
