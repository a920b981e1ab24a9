//! A series of rounds, played on whichever simulator suits it.

use std::sync::Arc;

use rayon::prelude::*;

use super::arena::Arena;
use super::error::FightError;
use super::lineup::Lineup;
use super::p_space::PSpaces;
use super::placement::{Placement, Start};
use super::placer::Placer;
use super::tally::{Ending, Tally};
use super::tuned::Tuned;
use crate::redcode::{Code, Opcode, Settings};

/// A melee is played so many rounds at a time, which bounds the memory that their starts take.
const ROUNDS_PER_BATCH: u32 = 4096;
/// Threads take rounds in small chunks, so that none is left with much to do when the others have finished.
const CYCLES_PER_CHUNK: u64 = 50_000;

/// Rounds between warriors that are known to fit their settings. The same fight always gives the same result.
#[derive(Clone)]
pub struct Fight {
    lineup: Lineup,
    rounds: u32,
    placement: Placement,
}

impl Fight {
    /// Prepares a fight, and plays nothing yet. The warriors are numbered from 0, in the order given.
    ///
    /// # Errors
    /// If [`Placement::check`] fails, or a warrior was not assembled for these settings.
    pub fn new(
        settings: Settings,
        warriors: impl IntoIterator<Item = impl Into<Code>>,
        rounds: u32,
        placement: Placement,
    ) -> Result<Self, FightError> {
        let warriors: Arc<[Code]> = warriors.into_iter().map(Into::into).collect();
        placement.check(&settings, warriors.len())?;
        Ok(Self {
            lineup: Lineup::new(settings, warriors)?,
            rounds,
            placement,
        })
    }

    /// The settings that every round is played under.
    pub fn settings(&self) -> &Settings {
        self.lineup.settings()
    }

    /// The number of rounds.
    pub fn rounds(&self) -> u32 {
        self.rounds
    }

    /// The code of each warrior, in the order given to [`Fight::new`].
    pub fn warriors(&self) -> &[Code] {
        self.lineup.warriors()
    }

    /// The first round, ready to be stepped through.
    pub fn arena(&self) -> Arena {
        Arena::new(
            self.lineup.clone(),
            self.placer(),
            PSpaces::new(&self.lineup),
        )
    }

    /// A later round, counted from 0, with P-space as the rounds before it have left it.
    ///
    /// The earlier rounds are played only if a warrior can read P-space.
    pub fn arena_at(&self, round: u32) -> Arena {
        let mut placer = self.placer();
        if !self.lineup.uses(Opcode::Ldp) {
            for _ in 0..round {
                placer.next();
            }
            return Arena::new(self.lineup.clone(), placer, PSpaces::new(&self.lineup));
        }
        let mut runner = RoundRunner::new(self);
        for _ in 0..round {
            runner.play(&placer.next());
        }
        Arena::new(self.lineup.clone(), placer, runner.p_spaces)
    }

    /// Plays every round. Rounds that cannot affect each other run in parallel, on the current rayon pool.
    pub fn play(&self) -> Tally {
        let mut tally = Tally::new(self.warriors().len());
        if self.is_played_in_order() {
            for (_, ending) in self.play_in_order() {
                tally.add_rounds(ending.survivors, 1);
            }
        } else if self.warriors().len() == 2 {
            self.tally_duel_in_parallel(&mut tally);
        } else {
            self.tally_melee_in_parallel(&mut tally);
        }
        tally
    }

    /// Plays every round as [`Fight::play`] does, and tells how each one started and ended.
    pub fn endings(&self) -> Vec<(Start, Ending)> {
        if self.is_played_in_order() {
            return self.play_in_order().collect();
        }
        let mut placer = self.placer();
        let starts: Vec<Start> = (0..self.rounds).map(|_| placer.next()).collect();
        let endings = self.play_in_parallel(&starts);
        starts.into_iter().zip(endings).collect()
    }

    /// Only `LDP` carries anything from one round to the next. A single round is not worth waking other threads for.
    fn is_played_in_order(&self) -> bool {
        self.rounds <= 1 || self.lineup.uses(Opcode::Ldp)
    }

    fn placer(&self) -> Placer {
        Placer::new(&self.lineup, self.placement)
    }

    fn play_in_order(&self) -> impl Iterator<Item = (Start, Ending)> {
        let mut runner = RoundRunner::new(self);
        let mut placer = self.placer();
        (0..self.rounds).map(move |_| {
            let start = placer.next();
            let ending = runner.play(&start);
            (start, ending)
        })
    }

    /// A start that comes again would end the same way, so it is played once and counted many times.
    fn tally_duel_in_parallel(&self, tally: &mut Tally) {
        let (starts, times): (Vec<Start>, Vec<u32>) =
            self.placer().count_duel_starts(self.rounds).unzip();
        let endings = self.play_in_parallel(&starts);
        for (ending, times) in endings.into_iter().zip(times) {
            tally.add_rounds(ending.survivors, times);
        }
    }

    fn tally_melee_in_parallel(&self, tally: &mut Tally) {
        let mut placer = self.placer();
        let mut rounds_left = self.rounds;
        while rounds_left > 0 {
            let batch = rounds_left.min(ROUNDS_PER_BATCH);
            let starts: Vec<Start> = (0..batch).map(|_| placer.next()).collect();
            for ending in self.play_in_parallel(&starts) {
                tally.add_rounds(ending.survivors, 1);
            }
            rounds_left -= batch;
        }
    }

    /// Shares out rounds among threads. The endings are in the order of the starts.
    fn play_in_parallel(&self, starts: &[Start]) -> Vec<Ending> {
        let rounds_per_chunk = CYCLES_PER_CHUNK.div_ceil(self.settings().max_cycles) as usize;
        let chunks = starts.chunks(rounds_per_chunk).enumerate();
        // A thread makes its runner only when it gets a chunk, since a runner holds a whole core.
        let play_chunk = |runner: &mut Option<RoundRunner>, (number, chunk)| {
            let runner = runner.get_or_insert_with(|| RoundRunner::new(self));
            (number, runner.play_each(chunk))
        };
        let mut played: Vec<(usize, Vec<Ending>)> =
            chunks.par_bridge().map_init(|| None, play_chunk).collect();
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

/// Plays rounds one after another on one thread, and carries P-space from each to the next.
struct RoundRunner {
    simulator: Simulator,
    p_spaces: PSpaces,
}

impl RoundRunner {
    fn new(fight: &Fight) -> Self {
        let simulator = if Tuned::can_play(&fight.lineup) {
            Simulator::Tuned(Tuned::new(&fight.lineup))
        } else {
            Simulator::General(fight.arena())
        };
        Self {
            simulator,
            p_spaces: PSpaces::new(&fight.lineup),
        }
    }

    fn play(&mut self, start: &Start) -> Ending {
        let ending = match &mut self.simulator {
            Simulator::Tuned(tuned) => tuned.play(start, &mut self.p_spaces),
            Simulator::General(arena) => arena.play(start, &mut self.p_spaces),
        };
        self.p_spaces.store_results(ending.survivors);
        ending
    }

    fn play_each(&mut self, starts: &[Start]) -> Vec<Ending> {
        starts.iter().map(|start| self.play(start)).collect()
    }
}
