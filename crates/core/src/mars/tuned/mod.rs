//! The tuned simulator, and the only `unsafe` code in the project. It has no read or write limits, and no observer.
//!
//! One allocation holds a header, the core and two sentinel cells. One linear queue holds the processes of all the
//! living warriors, interleaved, so that a slot is a turn.
//!
//! Handlers check no bounds. They rely on these invariants, which [`Fight::new`] and this file establish:
//! - Every number in core is below its size, and every cell names a handler. Instructions only copy cells, and
//!   reduce each number that they write.
//! - A queued address is at most one past the size, so it is a cell or a sentinel.
//! - When a chain starts, two warriors or more are alive, and the queue has room for all that it can push.
//! - A duel's chain is whole cycles, since only its second seat looks for the end.
#![allow(unsafe_code)]

mod chain;
mod seats;
mod words;

use std::mem::MaybeUninit;

use chain::{Cell, Header, Slot};
use seats::{Duel, Melee};

use super::fight::Fight;
use super::p_space::PSpaces;
use super::tally::{Ending, Survivors};
use super::turn_budget::TurnBudget;
use crate::redcode::{Instruction, MAX_WARRIORS, Opcode, Settings};

/// The most turns in a chain. Rust does not promise that a handler's last call is a jump, so this bounds the stack.
const CHAIN: usize = if cfg!(debug_assertions) { 256 } else { 2048 };
const HEADER_CELLS: usize = size_of::<Header>().div_ceil(size_of::<Cell>());
const SENTINELS: usize = 2;

pub struct Tuned {
    settings: Settings,
    /// Whether what STP writes can be read.
    remembers: bool,
    memory: Vec<MaybeUninit<Cell>>,
    empty: Cell,
    /// Each warrior's cells, and its start.
    warriors: Vec<(Vec<Cell>, u16)>,
    queue: Vec<Slot>,
    /// The slot of the next turn, which is seat 0's.
    head: usize,
    /// The warrior in each seat.
    living: Vec<usize>,
    /// The processes in each seat.
    counts: [u32; MAX_WARRIORS],
}

impl Tuned {
    pub fn can_play(fight: &Fight) -> bool {
        fight.warriors().len() > 1 && !fight.settings().has_limits()
    }

    pub fn new(fight: &Fight) -> Self {
        assert!(Self::can_play(fight));
        let settings = *fight.settings();
        let cells = fight.warriors().iter().map(|code| {
            (
                code.instructions.iter().copied().map(Cell::new).collect(),
                code.start,
            )
        });
        Self {
            settings,
            remembers: fight.uses(Opcode::Ldp) && fight.uses(Opcode::Stp),
            memory: Box::new_uninit_slice(
                HEADER_CELLS + usize::from(settings.core_size) + SENTINELS,
            )
            .into_vec(),
            empty: Cell::new(Instruction::EMPTY),
            warriors: cells.collect(),
            queue: Vec::new(),
            head: 0,
            living: Vec::new(),
            counts: [0; MAX_WARRIORS],
        }
    }

    pub fn play(
        &mut self,
        positions: &[u16],
        first_mover: usize,
        p_spaces: &mut PSpaces,
    ) -> Ending {
        self.load(positions, first_mover);
        let mut survivors = Survivors::all(self.warriors.len());
        let (mut budget, mut witness) = (TurnBudget::new(&self.settings, self.warriors.len()), 0);
        // The rest of a round is skipped once there is no time, or no cell, to change a result.
        while self.turns_until_it_matters() <= budget.turns_left
            && self.find_cell_that_matters(&mut witness)
        {
            // Whole cycles, but for the last chain of a melee. A small core loses its last killer sooner.
            let cycles = (CHAIN / self.living.len()).min(self.settings.core_size.into());
            let turns = budget.turns_left.min((cycles * self.living.len()) as u64);
            match self.run(turns as usize, p_spaces) {
                None => budget.turns_left -= turns,
                Some(fatal) => {
                    budget.turns_left -= fatal as u64;
                    budget.take_fatal_turn(self.living.len());
                    survivors = survivors.without(self.living[fatal % self.living.len()]);
                    if budget.turns_left > 0 {
                        self.eliminate(fatal);
                    }
                }
            }
        }
        Ending {
            survivors,
            turns_left: budget.left_at_death,
        }
    }

    fn load(&mut self, positions: &[u16], first_mover: usize) {
        assert_eq!(positions.len(), self.warriors.len());
        let size = usize::from(self.settings.core_size);
        let (core, sentinels) = self.memory[HEADER_CELLS..].split_at_mut(size);
        core.fill(MaybeUninit::new(self.empty));
        sentinels.write_copy_of_slice(&[Cell::SENTINEL; SENTINELS]);
        self.living.clear();
        self.living
            .extend((first_mover..positions.len()).chain(0..first_mover));
        self.queue.resize(self.queue.len().max(positions.len()), 0);
        for (&warrior, slot) in self.living.iter().zip(&mut self.queue) {
            let ((cells, start), position) =
                (&self.warriors[warrior], usize::from(positions[warrior]));
            core[position..][..cells.len()].write_copy_of_slice(cells);
            *slot = ((position + usize::from(*start)) % size) as Slot;
        }
        (self.head, self.counts) = (0, [1; MAX_WARRIORS]);
    }

    fn counts(&self) -> impl Iterator<Item = usize> {
        self.counts[..self.living.len()]
            .iter()
            .map(|&count| count as usize)
    }

    /// At the very least: a warrior takes a turn for each process that it loses.
    fn turns_until_it_matters(&self) -> u64 {
        if self.remembers {
            return 1;
        }
        ((self.counts().min().unwrap_or(1) - 1) * self.living.len() + 1) as u64
    }

    /// Whether any cell can end a process, or change a later round. `last` is where one was found before, and most
    /// often it is still there.
    fn find_cell_that_matters(&self, last: &mut usize) -> bool {
        // SAFETY: `load` has filled the core.
        let core = unsafe {
            self.memory[HEADER_CELLS..][..self.settings.core_size.into()].assume_init_ref()
        };
        let matters = |cell: &Cell| match cell.word.opcode() {
            Opcode::Dat | Opcode::Div | Opcode::Mod => true,
            Opcode::Stp => self.remembers,
            _ => false,
        };
        let (up_to, after) = core.split_at(*last + 1);
        let found = up_to
            .iter()
            .rposition(matters)
            .or_else(|| Some(up_to.len() + after.iter().rposition(matters)?));
        found.inspect(|&at| *last = at).is_some()
    }

    /// Plays a chain. If a warrior dies, leaves the head where it was and gives the number of turns before that one.
    fn run(&mut self, turns: usize, p_spaces: &mut PSpaces) -> Option<usize> {
        debug_assert!(self.warriors.len() > 2 || turns.is_multiple_of(2));
        self.make_room(turns);
        // SAFETY: `load` and `make_room` have established the invariants. A duel's clock is always even.
        unsafe {
            let core = self.memory.as_mut_ptr().add(HEADER_CELLS).cast::<Cell>();
            let (header, start) = (chain::header(core), self.queue.as_mut_ptr().add(self.head));
            header.write(Header {
                size: self.settings.core_size.into(),
                max_processes: self.settings.max_processes,
                start,
                stop: start.add(turns),
                p_spaces,
                living: self.living.len(),
                seated: self.living.as_ptr(),
                counts: self.counts,
            });
            let fatal = if self.warriors.len() == 2 {
                chain::run::<Duel>(core)
            } else {
                chain::run::<Melee>(core)
            };
            self.counts = (*header).counts;
            if !fatal.is_null() {
                return Some(fatal.offset_from_unsigned(start));
            }
        }
        self.head += turns;
        None
    }

    /// Makes the queue long enough for `turns` more turns, each of which may be a split.
    fn make_room(&mut self, turns: usize) {
        let live = self.counts().max().unwrap_or(0) * self.living.len();
        // Sliding back keeps a short queue in cache, and is rare enough to cost a long one little.
        if self.head >= 4 * live {
            self.queue.copy_within(self.head..self.head + live, 0);
            self.head = 0;
        }
        self.queue.resize(
            self.queue
                .len()
                .max(self.head + live + 2 * turns + 3 * self.living.len()),
            0,
        );
    }

    /// Lays out the queue of a melee again, without the warrior that died `fatal` turns after the head.
    fn eliminate(&mut self, fatal: usize) {
        let before = self.living.len();
        let mut queue = vec![0; self.counts().max().unwrap_or(0) * (before - 1)];
        self.living.rotate_left((fatal + 1) % before);
        self.counts[..before].rotate_left((fatal + 1) % before);
        self.living.pop();
        for (seat, count) in self.counts().enumerate() {
            let processes = self.queue[self.head + fatal + 1 + seat..]
                .iter()
                .step_by(before)
                .take(count);
            queue[seat..]
                .iter_mut()
                .step_by(before - 1)
                .zip(processes)
                .for_each(|(slot, &process)| *slot = process);
        }
        self.queue[..queue.len()].copy_from_slice(&queue);
        self.head = 0;
    }
}
