//! The general simulator: any number of warriors, read and write limits, one turn at a time.

use std::collections::VecDeque;

use super::lineup::Lineup;
use super::p_space::PSpaces;
use super::placement::Start;
use super::placer::Placer;
use super::step::{Address, Core, Field, Flow, step, wrap};
use super::tally::{Ending, Survivors};
use super::turn_budget::TurnBudget;
use crate::redcode::{Instruction, Settings};

/// Sees what happens in an [`Arena`]. The observer `()` sees nothing, and costs nothing.
pub trait Observer {
    /// A warrior is about to execute the instruction at an address.
    fn executing(&mut self, _warrior: usize, _at: u16, _instruction: Instruction) {}
    /// The instruction being executed wrote to a cell, which now holds `instruction`.
    fn wrote(&mut self, _warrior: usize, _at: u16, _instruction: Instruction) {}
}

impl Observer for () {}

/// A fight in progress, which can be stepped, read and changed.
///
/// [`Fight::arena`](super::Fight::arena) makes one, with its first round loaded.
#[derive(Clone)]
pub struct Arena {
    lineup: Lineup,
    placer: Placer,
    p_spaces: PSpaces,
    start: Start,
    core: Vec<Instruction>,
    queues: Vec<VecDeque<u16>>,
    /// The living warriors, in order of play.
    living: Vec<usize>,
    /// Whose turn it is, as an index into `living`.
    mover: usize,
    budget: TurnBudget,
}

impl Arena {
    pub(super) fn new(lineup: Lineup, mut placer: Placer, p_spaces: PSpaces) -> Self {
        let warriors = lineup.warriors().len();
        let mut arena = Self {
            start: placer.next(),
            core: vec![Instruction::EMPTY; lineup.settings().core_size.into()],
            queues: vec![VecDeque::new(); warriors],
            living: Vec::new(),
            mover: 0,
            budget: TurnBudget::new(lineup.settings(), warriors),
            lineup,
            placer,
            p_spaces,
        };
        arena.load_round();
        arena
    }

    /// Tells P-space who is alive, and loads the next round. An arena never runs out of rounds.
    pub fn next_round(&mut self) {
        self.p_spaces.store_results(self.survivors());
        self.start = self.placer.next();
        self.load_round();
    }

    /// Plays one round with these P-spaces in place of the arena's own.
    pub(super) fn play(&mut self, start: &Start, p_spaces: &mut PSpaces) -> Ending {
        self.start = start.clone();
        self.load_round();
        std::mem::swap(&mut self.p_spaces, p_spaces);
        let survivors = self.finish(&mut ());
        std::mem::swap(&mut self.p_spaces, p_spaces);
        Ending {
            survivors,
            turns_left: self.budget.left_at_death,
        }
    }

    /// Empties the core, and puts each warrior where `self.start` says, with one process.
    fn load_round(&mut self) {
        let warriors = self.lineup.warriors();
        let size = self.core.len();
        self.core.fill(Instruction::EMPTY);
        for (warrior, code) in warriors.iter().enumerate() {
            let position = usize::from(self.start.positions()[warrior]);
            for (offset, &instruction) in code.instructions.iter().enumerate() {
                self.core[(position + offset) % size] = instruction;
            }
            let first_process = (position + usize::from(code.start)) % size;
            self.queues[warrior].clear();
            self.queues[warrior].push_back(first_process as u16);
        }
        self.living = (0..warriors.len()).collect();
        self.mover = self.start.first_mover;
        self.budget = TurnBudget::new(self.lineup.settings(), warriors.len());
    }

    /// Whether the round has ended, by deaths or for lack of cycles.
    pub fn is_over(&self) -> bool {
        self.budget.turns_left == 0
    }

    /// Plays the rest of the round.
    pub fn finish(&mut self, observer: &mut impl Observer) -> Survivors {
        while !self.is_over() {
            self.turn(observer);
        }
        self.survivors()
    }

    /// Executes one instruction, unless the round is over.
    #[inline(always)]
    #[expect(
        clippy::missing_panics_doc,
        reason = "a living warrior always has a process"
    )]
    pub fn turn(&mut self, observer: &mut impl Observer) {
        if self.is_over() {
            return;
        }
        let settings = self.lineup.settings();
        let warrior = self.living[self.mover];
        let queue = &mut self.queues[warrior];
        let pc = queue.pop_front().expect("a living warrior has a process");
        let instruction = self.core[usize::from(pc)];
        observer.executing(warrior, pc, instruction);
        let size = Address::from(settings.core_size);
        let mut core = ObservedCore {
            cells: &mut self.core,
            p_spaces: &mut self.p_spaces,
            settings,
            warrior,
            observer,
        };
        match step(&mut core, pc.into(), instruction.word) {
            Flow::Die if queue.is_empty() => return self.eliminate_mover(),
            Flow::Die => {}
            // In a core of one cell, a skip goes round twice.
            Flow::Go(next) => queue.push_back(wrap(wrap(next, size), size) as u16),
            Flow::Split(target) => {
                queue.push_back(wrap(Address::from(pc) + 1, size) as u16);
                if queue.len() < settings.max_processes as usize {
                    queue.push_back(target as u16);
                }
            }
        }
        self.budget.turns_left -= 1;
        self.mover = wrap(self.mover as u32 + 1, self.living.len() as u32) as usize;
    }

    #[cold]
    fn eliminate_mover(&mut self) {
        self.budget.take_fatal_turn(self.living.len());
        self.living.remove(self.mover);
        if self.mover == self.living.len() {
            self.mover = 0;
        }
    }

    /// The warriors that still have a process.
    pub fn survivors(&self) -> Survivors {
        let mut survivors = Survivors::all(self.queues.len());
        for (warrior, queue) in self.queues.iter().enumerate() {
            if queue.is_empty() {
                survivors = survivors.without(warrior);
            }
        }
        survivors
    }

    /// The warrior whose turn it is, and the address of the instruction that it will execute.
    ///
    /// # Panics
    /// If no warrior is alive, which happens only when a warrior that fights alone has died.
    pub fn next_turn(&self) -> (usize, u16) {
        let warrior = self.living[self.mover];
        (warrior, self.queues[warrior][0])
    }

    /// The cycles until the round is a tie, counting the cycle under way.
    pub fn cycles_left(&self) -> u64 {
        let turns_per_cycle = self.living.len().max(1) as u64;
        self.budget.turns_left.div_ceil(turns_per_cycle)
    }

    /// Overwrites a cell. The address and the instruction's numbers are taken modulo the size of the core.
    pub fn set_cell(&mut self, at: u16, instruction: Instruction) {
        let size = self.lineup.settings().core_size;
        self.core[usize::from(at % size)] = Instruction {
            word: instruction.word,
            a: instruction.a % size,
            b: instruction.b % size,
        };
    }

    /// How the current round started.
    pub fn start(&self) -> &Start {
        &self.start
    }

    /// Every cell of the core, by address.
    pub fn core(&self) -> &[Instruction] {
        &self.core
    }

    /// The addresses of a warrior's processes, the next to run first. A dead warrior has none.
    ///
    /// # Panics
    /// If the fight has no such warrior.
    pub fn queue(&self, warrior: usize) -> &VecDeque<u16> {
        &self.queues[warrior]
    }

    /// The warriors' P-spaces, as they are now.
    pub fn p_spaces(&self) -> &PSpaces {
        &self.p_spaces
    }
}

/// The core for one turn of one warrior. It applies the read and write limits, and tells the observer of each write.
struct ObservedCore<'a, O> {
    cells: &'a mut [Instruction],
    p_spaces: &'a mut PSpaces,
    settings: &'a Settings,
    warrior: usize,
    observer: &'a mut O,
}

impl<O> ObservedCore<'_, O> {
    /// Moves `at` by a multiple of `limit`, so that it lies within half of `limit` on either side of `pc`.
    #[inline(always)]
    fn within_limit(&self, pc: Address, at: Address, limit: Option<u16>) -> Address {
        let Some(limit) = limit.map(Address::from) else {
            return at;
        };
        let size = self.cells.len() as Address;
        let mut offset = (at + size - pc) % limit;
        if offset > limit / 2 {
            offset += size - limit;
        }
        wrap(pc + offset, size)
    }
}

impl<O: Observer> Core for ObservedCore<'_, O> {
    type Cell = Instruction;

    fn size(&self) -> Address {
        self.cells.len() as Address
    }

    fn cell(&self, at: Address) -> Instruction {
        self.cells[at as usize]
    }

    fn set_cell(&mut self, at: Address, cell: Instruction) {
        self.cells[at as usize] = cell;
        self.observer.wrote(self.warrior, at as u16, cell);
    }

    fn number(&self, at: Address, field: Field) -> Address {
        let cell = &self.cells[at as usize];
        let number = match field {
            Field::A => &cell.a,
            Field::B => &cell.b,
        };
        Address::from(*number)
    }

    fn set_number(&mut self, at: Address, field: Field, number: Address) {
        let cell = &mut self.cells[at as usize];
        let target = match field {
            Field::A => &mut cell.a,
            Field::B => &mut cell.b,
        };
        *target = number as u16;
        self.observer.wrote(self.warrior, at as u16, *cell);
    }

    fn load_p_space(&self, index: Address) -> Address {
        self.p_spaces.load(self.warrior, index as usize).into()
    }

    fn store_p_space(&mut self, index: Address, number: Address) {
        self.p_spaces
            .store(self.warrior, index as usize, number as u16);
    }

    fn within_read_limit(&self, pc: Address, at: Address) -> Address {
        self.within_limit(pc, at, self.settings.read_limit)
    }

    fn within_write_limit(&self, pc: Address, at: Address) -> Address {
        self.within_limit(pc, at, self.settings.write_limit)
    }
}
