//! A series of rounds, played on whichever simulator suits it.

use std::sync::Arc;

use rayon::prelude::*;

use super::arena::Arena;
use super::p_space::PSpaces;
use super::placement::{MAX_FIXED_POSITION, Placement, Placer, Seed, Start};
use super::tally::{Ending, Tally};
use super::tuned::Tuned;
use crate::redcode::{Code, Opcode, Settings, SettingsError};

/// The rounds of a melee whose starts are held at once.
const BATCH: u32 = 4096;
/// Threads take rounds a piece at a time, so that none is left with much to do when the others have finished.
const CYCLES_PER_PIECE: u64 = 50_000;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum FightError {
    #[error(transparent)]
    Settings(#[from] SettingsError),
    #[error("warrior {0} was not assembled for these settings")]
    Misfit(usize),
    #[error("the fixed position must be from the distance ({0}) to {MAX_FIXED_POSITION}")]
    Position(u32),
    #[error("only two warriors can play every placement")]
    Permute,
}

/// Warriors and settings that are known to fit each other.
#[derive(Clone)]
pub struct Fight {
    settings: Settings,
    warriors: Arc<[Code]>,
    rounds: u32,
    placement: Placement,
}

impl Placement {
    /// Checks all of a fight but its code.
    pub fn check(self, settings: &Settings, warriors: usize) -> Result<(), FightError> {
        settings.check(warriors)?;
        match self.seed {
            _ if self.permute && warriors != 2 => Err(FightError::Permute),
            Seed::Position(position)
                if !(settings.min_distance..=MAX_FIXED_POSITION).contains(&position) =>
            {
                Err(FightError::Position(settings.min_distance))
            }
            _ => Ok(()),
        }
    }
}

impl Fight {
    pub fn new(
        settings: Settings,
        warriors: impl IntoIterator<Item = impl Into<Code>>,
        rounds: u32,
        placement: Placement,
    ) -> Result<Self, FightError> {
        let warriors: Arc<[Code]> = warriors.into_iter().map(Into::into).collect();
        placement.check(&settings, warriors.len())?;
        let fits = |code: &Code| {
            let mut numbers = code
                .instructions
                .iter()
                .flat_map(|cell| [cell.a, cell.b])
                .chain([code.start]);
            code.len() <= settings.max_length as usize
                && numbers.all(|number| number < settings.core_size)
        };
        match warriors.iter().position(|code| !fits(code)) {
            Some(misfit) => Err(FightError::Misfit(misfit + 1)),
            None => Ok(Self {
                settings,
                warriors,
                rounds,
                placement,
            }),
        }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn rounds(&self) -> u32 {
        self.rounds
    }

    pub fn warriors(&self) -> &[Code] {
        &self.warriors
    }

    /// The first round, ready to be stepped through.
    pub fn arena(&self) -> Arena {
        Arena::new(
            self.settings,
            self.warriors.clone(),
            self.placer(),
            self.p_spaces(),
        )
    }

    /// A later round, counted from 0, with P-space as the rounds before it have left it.
    pub fn arena_at(&self, round: u32) -> Arena {
        let (mut placer, mut p_spaces) = (self.placer(), self.p_spaces());
        let mut simulator = self.uses(Opcode::Ldp).then(|| self.simulator());
        for start in (0..round).map(|_| placer.next()) {
            simulator
                .as_mut()
                .map(|simulator| simulator.play(self, &start, &mut p_spaces));
        }
        Arena::new(self.settings, self.warriors.clone(), placer, p_spaces)
    }

    /// Plays every round. Those that cannot affect each other run on the current rayon pool.
    pub fn play(&self) -> Tally {
        let mut tally = Tally::new(self.warriors.len());
        if self.is_in_order() {
            self.play_in_order()
                .for_each(|(_, ending)| tally.record(ending.survivors, 1));
        } else if self.warriors.len() == 2 {
            // A start that comes again would end the same way, so it is played once.
            let (starts, times): (Vec<_>, Vec<_>) = self.placer().count_duels(self.rounds).unzip();
            self.play_apart(&starts)
                .into_iter()
                .zip(times)
                .for_each(|(ending, times)| tally.record(ending.survivors, times));
        } else {
            let mut placer = self.placer();
            for done in (0..self.rounds).step_by(BATCH as usize) {
                let starts: Vec<Start> = (done..self.rounds)
                    .take(BATCH as usize)
                    .map(|_| placer.next())
                    .collect();
                self.play_apart(&starts)
                    .into_iter()
                    .for_each(|ending| tally.record(ending.survivors, 1));
            }
        }
        tally
    }

    /// How each round starts and ends.
    pub fn endings(&self) -> Vec<(Start, Ending)> {
        if self.is_in_order() {
            return self.play_in_order().collect();
        }
        let mut placer = self.placer();
        let starts: Vec<Start> = (0..self.rounds).map(|_| placer.next()).collect();
        self.play_apart(&starts)
            .into_iter()
            .zip(starts)
            .map(|(ending, start)| (start, ending))
            .collect()
    }

    /// Only LDP carries anything from one round to the next.
    fn is_in_order(&self) -> bool {
        self.rounds <= 1 || self.uses(Opcode::Ldp)
    }

    pub(super) fn uses(&self, opcode: Opcode) -> bool {
        self.warriors.iter().any(|code| code.uses(opcode))
    }

    fn placer(&self) -> Placer {
        Placer::new(self.settings, &self.warriors, self.placement)
    }

    fn p_spaces(&self) -> PSpaces {
        PSpaces::new(&self.settings, &self.warriors)
    }

    fn simulator(&self) -> Simulator {
        if Tuned::can_play(self) {
            Simulator::Tuned(Tuned::new(self))
        } else {
            Simulator::General(self.arena())
        }
    }

    fn play_in_order(&self) -> impl Iterator<Item = (Start, Ending)> {
        let (mut simulator, mut placer, mut p_spaces) =
            (self.simulator(), self.placer(), self.p_spaces());
        (0..self.rounds).map(move |_| {
            let start = placer.next();
            let ending = simulator.play(self, &start, &mut p_spaces);
            (start, ending)
        })
    }

    /// Shares out rounds among threads, each with a simulator of its own.
    fn play_apart(&self, starts: &[Start]) -> Vec<Ending> {
        let play = |own: &mut Option<(Simulator, PSpaces)>, (number, piece): (usize, &[Start])| {
            let (simulator, p_spaces) =
                own.get_or_insert_with(|| (self.simulator(), self.p_spaces()));
            (
                number,
                piece
                    .iter()
                    .map(|start| simulator.play(self, start, p_spaces))
                    .collect::<Vec<_>>(),
            )
        };
        let pieces = starts
            .chunks(CYCLES_PER_PIECE.div_ceil(self.settings.max_cycles) as usize)
            .enumerate();
        let mut played: Vec<_> = pieces.par_bridge().map_init(|| None, play).collect();
        played.sort_unstable_by_key(|&(number, _)| number);
        played
            .into_iter()
            .flat_map(|(_, endings)| endings)
            .collect()
    }
}

enum Simulator {
    Tuned(Tuned),
    General(Arena),
}

impl Simulator {
    /// Plays a round, and tells P-space how it ended.
    fn play(&mut self, fight: &Fight, start: &Start, p_spaces: &mut PSpaces) -> Ending {
        let ending = match self {
            Self::Tuned(tuned) => tuned.play(start.positions(), start.first_mover, p_spaces),
            Self::General(arena) => arena.play(start, p_spaces),
        };
        p_spaces.record(ending.survivors, fight.settings.core_size);
        ending
    }
}
