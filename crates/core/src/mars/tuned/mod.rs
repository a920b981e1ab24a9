//! The tuned simulator, and the only `unsafe` code in the project. It has no read or write limits, and no observer.
//!
//! A round is played in *chains*: runs of turns in which each handler jumps straight to the next. Between chains,
//! this file deals with deaths, makes room in the queue, and ends the round early if its result is certain.
//!
//! The *movers* are the living warriors in order of play, and mover 0 has the first turn of a chain. One linear queue
//! holds the processes of all the movers, interleaved, so that each *slot* is one turn. With two movers, who have the
//! processes `a b c` and `x`, the queue is `a x b _ c`.
//!
//! Handlers check no bounds. They rely on these invariants, which [`Lineup::new`] and this file establish:
//! - One allocation holds a header, the core and two sentinel cells.
//! - Every number in the core is below its size, and every cell names a handler. Instructions only copy cells, and
//!   reduce each number that they write.
//! - A queued address is at most one more than the size, so it is that of a cell or a sentinel.
//! - When a chain starts, two warriors or more are alive, and the queue has room for all that the chain can push.
//! - A duel's chain is a whole number of cycles, since only its second mover looks for the end.
#![allow(unsafe_code)]

mod chain;
mod layout;
mod turn_order;
mod words;

use std::mem::MaybeUninit;

use layout::{Cell, Header, SENTINELS, Slot, header_of};
use turn_order::{Duel, Melee};

use super::lineup::Lineup;
use super::p_space::PSpaces;
use super::placement::Start;
use super::tally::{Ending, Survivors};
use super::turn_budget::TurnBudget;
use crate::redcode::{Code, Instruction, MAX_WARRIORS, Opcode, Settings};

/// Rust does not promise that a handler's last call is a jump, so this bounds the stack.
const MAX_TURNS_PER_CHAIN: usize = if cfg!(debug_assertions) { 256 } else { 2048 };
/// The room that the header takes before the core.
const HEADER_CELLS: usize = size_of::<Header>().div_ceil(size_of::<Cell>());

/// A warrior's code, ready to be copied into the core.
struct Program {
    cells: Vec<Cell>,
    start: usize,
}

impl Program {
    fn new(code: &Code) -> Self {
        Self {
            cells: code.instructions.iter().copied().map(Cell::new).collect(),
            start: code.start.into(),
        }
    }
}

enum ChainEnd {
    AllAlive,
    /// A warrior lost its last process, in the turn that followed so many others of the chain.
    Death {
        turns_before: usize,
    },
}

/// A simulator for the rounds of one fight. It keeps its memory from round to round.
pub struct Tuned {
    settings: Settings,
    /// Whether one round can affect another, which takes both `STP` and `LDP`.
    p_space_matters: bool,
    /// The header, the core and the sentinels.
    memory: Vec<MaybeUninit<Cell>>,
    empty_cell: Cell,
    programs: Vec<Program>,
    queue: Vec<Slot>,
    /// The slot of the next turn, which is mover 0's.
    head: usize,
    /// Which warrior each mover is.
    movers: Vec<usize>,
    /// The number of processes of each mover.
    process_counts: [u32; MAX_WARRIORS],
}

impl Tuned {
    pub fn can_play(lineup: &Lineup) -> bool {
        lineup.warriors().len() > 1 && !lineup.settings().has_limits()
    }

    /// # Panics
    /// Unless [`Tuned::can_play`] holds.
    pub fn new(lineup: &Lineup) -> Self {
        assert!(Self::can_play(lineup));
        let settings = *lineup.settings();
        let cells = HEADER_CELLS + usize::from(settings.core_size) + SENTINELS;
        Self {
            settings,
            p_space_matters: lineup.uses(Opcode::Ldp) && lineup.uses(Opcode::Stp),
            memory: Box::new_uninit_slice(cells).into_vec(),
            empty_cell: Cell::new(Instruction::EMPTY),
            programs: lineup.warriors().iter().map(Program::new).collect(),
            queue: Vec::new(),
            head: 0,
            movers: Vec::new(),
            process_counts: [0; MAX_WARRIORS],
        }
    }

    /// Plays one round. The rest of it is skipped once there is no time, or no cell, that could change a result.
    pub fn play(&mut self, start: &Start, p_spaces: &mut PSpaces) -> Ending {
        self.load_round(start);
        let mut survivors = Survivors::all(self.programs.len());
        let mut budget = TurnBudget::new(&self.settings, self.programs.len());
        let mut search_from = 0;
        while self.fewest_turns_to_change_a_result() <= budget.turns_left
            && let Some(found) = self.find_cell_that_matters(search_from)
        {
            search_from = found;
            let turns = budget.turns_left.min(self.turns_per_chain() as u64);
            match self.run_chain(turns as usize, p_spaces) {
                ChainEnd::AllAlive => budget.turns_left -= turns,
                ChainEnd::Death { turns_before } => {
                    budget.turns_left -= turns_before as u64;
                    budget.take_fatal_turn(self.movers.len());
                    let dead = self.movers[turns_before % self.movers.len()];
                    survivors = survivors.without(dead);
                    if budget.turns_left > 0 {
                        self.eliminate(turns_before);
                    }
                }
            }
        }
        Ending {
            survivors,
            turns_left: budget.left_at_death,
        }
    }

    /// Empties the core, and puts each warrior where `start` says, with one process.
    fn load_round(&mut self, start: &Start) {
        let positions = start.positions();
        let warriors = self.programs.len();
        assert_eq!(positions.len(), warriors);
        let size = usize::from(self.settings.core_size);
        let (core, sentinels) = self.memory[HEADER_CELLS..].split_at_mut(size);
        core.fill(MaybeUninit::new(self.empty_cell));
        sentinels.write_copy_of_slice(&[Cell::SENTINEL; SENTINELS]);
        self.movers.clear();
        self.movers
            .extend((start.first_mover..warriors).chain(0..start.first_mover));
        if self.queue.len() < warriors {
            self.queue.resize(warriors, 0);
        }
        for (&warrior, slot) in self.movers.iter().zip(&mut self.queue) {
            let program = &self.programs[warrior];
            let position = usize::from(positions[warrior]);
            core[position..][..program.cells.len()].write_copy_of_slice(&program.cells);
            *slot = ((position + program.start) % size) as Slot;
        }
        self.head = 0;
        self.process_counts = [1; MAX_WARRIORS];
    }

    /// The number of processes of each mover.
    fn process_counts(&self) -> impl Iterator<Item = usize> {
        self.process_counts[..self.movers.len()]
            .iter()
            .map(|&count| count as usize)
    }

    fn most_processes(&self) -> usize {
        self.process_counts().max().unwrap_or(0)
    }

    /// A warrior loses at most one process in a cycle, so one with many cannot die soon. `STP` can matter at once.
    fn fewest_turns_to_change_a_result(&self) -> u64 {
        if self.p_space_matters {
            return 1;
        }
        let fewest_processes = self.process_counts().min().unwrap_or(1);
        ((fewest_processes - 1) * self.movers.len() + 1) as u64
    }

    /// The address of a cell that can end a process, or change a later round. No instruction makes a new opcode, so
    /// once there is no such cell, there never will be.
    ///
    /// The search goes backwards round the core from `from`. The cell found last time is most often still there.
    fn find_cell_that_matters(&self, from: usize) -> Option<usize> {
        let core = &self.memory[HEADER_CELLS..][..self.settings.core_size.into()];
        // SAFETY: `load_round` has filled the core.
        let core = unsafe { core.assume_init_ref() };
        let matters = |cell: &Cell| match cell.word.opcode() {
            Opcode::Dat | Opcode::Div | Opcode::Mod => true,
            Opcode::Stp => self.p_space_matters,
            _ => false,
        };
        let (lower, upper) = core.split_at(from + 1);
        if let Some(address) = lower.iter().rposition(matters) {
            return Some(address);
        }
        let offset = upper.iter().rposition(matters)?;
        Some(lower.len() + offset)
    }

    /// A whole number of cycles. A small core gets short chains, because it runs out of cells that matter sooner.
    fn turns_per_chain(&self) -> usize {
        let most_cycles = MAX_TURNS_PER_CHAIN / self.movers.len();
        let cycles = most_cycles.min(self.settings.core_size.into());
        cycles * self.movers.len()
    }

    /// Plays so many turns, or up to a death. After a death, the head stays where the chain started.
    fn run_chain(&mut self, turns: usize, p_spaces: &mut PSpaces) -> ChainEnd {
        debug_assert!(self.programs.len() > 2 || turns.is_multiple_of(2));
        self.make_room(turns);
        // SAFETY: `load_round` and `make_room` have established the invariants. A duel's budget is always even.
        unsafe {
            let core = self.memory.as_mut_ptr().add(HEADER_CELLS).cast::<Cell>();
            let header = header_of(core);
            let start = self.queue.as_mut_ptr().add(self.head);
            header.write(Header {
                size: self.settings.core_size.into(),
                max_processes: self.settings.max_processes,
                start,
                stop: start.add(turns),
                p_spaces,
                living: self.movers.len(),
                movers: self.movers.as_ptr(),
                process_counts: self.process_counts,
            });
            let fatal_slot = if self.programs.len() == 2 {
                chain::run::<Duel>(core)
            } else {
                chain::run::<Melee>(core)
            };
            self.process_counts = (*header).process_counts;
            if !fatal_slot.is_null() {
                let turns_before = fatal_slot.offset_from_unsigned(start);
                return ChainEnd::Death { turns_before };
            }
        }
        self.head += turns;
        ChainEnd::AllAlive
    }

    /// Makes the queue long enough for `turns` more turns, each of which may be a split.
    fn make_room(&mut self, turns: usize) {
        let slots_in_use = self.most_processes() * self.movers.len();
        // Sliding back keeps a short queue in the cache, and is rare enough to cost a long queue little.
        if self.head >= 4 * slots_in_use {
            self.queue
                .copy_within(self.head..self.head + slots_in_use, 0);
            self.head = 0;
        }
        // A split takes two slots. The margin covers a cycle that is cut short, and a split that is written but not counted.
        let margin = 3 * self.movers.len();
        let needed = self.head + slots_in_use + 2 * turns + margin;
        if self.queue.len() < needed {
            self.queue.resize(needed, 0);
        }
    }

    /// Lays out the queue of a melee again, without the warrior that died `turns_before` turns after the head.
    fn eliminate(&mut self, turns_before: usize) {
        let old_stride = self.movers.len();
        let new_stride = old_stride - 1;
        let mut new_queue = vec![0; self.most_processes() * new_stride];
        // The mover after the dead one becomes mover 0, which puts the dead one last.
        let turns_played = turns_before + 1;
        self.movers.rotate_left(turns_played % old_stride);
        self.process_counts[..old_stride].rotate_left(turns_played % old_stride);
        self.movers.pop();
        let old_queue = &self.queue[self.head + turns_played..];
        for (mover, count) in self.process_counts().enumerate() {
            let processes = old_queue[mover..].iter().step_by(old_stride).take(count);
            let slots = new_queue[mover..].iter_mut().step_by(new_stride);
            for (slot, &process) in slots.zip(processes) {
                *slot = process;
            }
        }
        self.queue[..new_queue.len()].copy_from_slice(&new_queue);
        self.head = 0;
    }
}
