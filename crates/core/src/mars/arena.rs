//! The general simulator: any number of warriors, read and write limits, one turn at a time.

use std::collections::VecDeque;
use std::sync::Arc;

use super::p_space::PSpaces;
use super::placement::{Placer, Start};
use super::step::{Address, Core, Field, Flow, step, wrap};
use super::tally::{Ending, Survivors};
use super::turn_budget::TurnBudget;
use crate::redcode::{Code, Instruction, Settings};

/// Sees what happens in an [`Arena`]. `()` sees nothing, and costs nothing.
pub trait Observer {
    /// A warrior is about to execute an instruction.
    fn executing(&mut self, _warrior: usize, _at: u16, _instruction: Instruction) {}
    /// The instruction being executed wrote to a cell, which now holds `instruction`.
    fn wrote(&mut self, _warrior: usize, _at: u16, _instruction: Instruction) {}
}

impl Observer for () {}

/// A fight in progress. It starts with its first round loaded.
#[derive(Clone)]
pub struct Arena {
    settings: Settings,
    warriors: Arc<[Code]>,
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
    pub(super) fn new(
        settings: Settings,
        warriors: Arc<[Code]>,
        mut placer: Placer,
        p_spaces: PSpaces,
    ) -> Self {
        let start = placer.next();
        let mut arena = Self {
            settings,
            placer,
            p_spaces,
            start: start.clone(),
            core: vec![Instruction::EMPTY; settings.core_size.into()],
            queues: vec![VecDeque::new(); warriors.len()],
            warriors,
            living: Vec::new(),
            mover: 0,
            budget: TurnBudget::new(&settings, 0),
        };
        arena.load(start);
        arena
    }

    /// Tells P-space how this round ended, and loads the next.
    pub fn next_round(&mut self) {
        self.p_spaces
            .record(self.survivors(), self.settings.core_size);
        let start = self.placer.next();
        self.load(start);
    }

    /// Plays one round with these P-spaces, in place of its own.
    pub(super) fn play(&mut self, start: &Start, p_spaces: &mut PSpaces) -> Ending {
        self.load(start.clone());
        std::mem::swap(&mut self.p_spaces, p_spaces);
        let survivors = self.finish(&mut ());
        std::mem::swap(&mut self.p_spaces, p_spaces);
        Ending {
            survivors,
            turns_left: self.budget.left_at_death,
        }
    }

    fn load(&mut self, start: Start) {
        let size = self.core.len();
        self.core.fill(Instruction::EMPTY);
        for ((code, &position), queue) in self
            .warriors
            .iter()
            .zip(start.positions())
            .zip(&mut self.queues)
        {
            for (offset, &instruction) in code.instructions.iter().enumerate() {
                self.core[(usize::from(position) + offset) % size] = instruction;
            }
            queue.clear();
            queue.push_back(((usize::from(position) + usize::from(code.start)) % size) as u16);
        }
        self.living = (0..self.warriors.len()).collect();
        self.mover = start.first_mover;
        self.budget = TurnBudget::new(&self.settings, self.warriors.len());
        self.start = start;
    }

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
    pub fn turn(&mut self, observer: &mut impl Observer) {
        if self.is_over() {
            return;
        }
        let warrior = self.living[self.mover];
        let queue = &mut self.queues[warrior];
        let pc = queue.pop_front().expect("a living warrior has a process");
        let instruction = self.core[usize::from(pc)];
        observer.executing(warrior, pc, instruction);
        let size = Address::from(self.settings.core_size);
        let mut view = View {
            core: &mut self.core,
            p_spaces: &mut self.p_spaces,
            settings: &self.settings,
            warrior,
            observer,
        };
        match step(&mut view, pc.into(), instruction.word) {
            Flow::Die if queue.is_empty() => return self.eliminate_mover(),
            Flow::Die => {}
            Flow::Go(next) => queue.push_back(wrap(wrap(next, size), size) as u16),
            Flow::Split(target) => {
                queue.push_back(wrap(Address::from(pc) + 1, size) as u16);
                if queue.len() < self.settings.max_processes as usize {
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
        self.mover = self.mover.checked_rem(self.living.len()).unwrap_or(0);
    }

    pub fn survivors(&self) -> Survivors {
        let dead = (0..self.queues.len()).filter(|&warrior| self.queues[warrior].is_empty());
        dead.fold(Survivors::all(self.queues.len()), Survivors::without)
    }

    /// The warrior whose turn it is, and where its next process stands. Only while the round lasts.
    pub fn up_next(&self) -> (usize, u16) {
        let warrior = self.living[self.mover];
        (warrior, self.queues[warrior][0])
    }

    /// Counting the one under way.
    pub fn cycles_left(&self) -> u64 {
        self.budget
            .turns_left
            .div_ceil(self.living.len().max(1) as u64)
    }

    pub fn set_cell(&mut self, at: u16, instruction: Instruction) {
        let size = self.settings.core_size;
        self.core[usize::from(at % size)] = Instruction {
            a: instruction.a % size,
            b: instruction.b % size,
            ..instruction
        };
    }

    pub fn start(&self) -> &Start {
        &self.start
    }

    pub fn core(&self) -> &[Instruction] {
        &self.core
    }

    /// A warrior's processes, the next to run first.
    pub fn queue(&self, warrior: usize) -> &VecDeque<u16> {
        &self.queues[warrior]
    }

    pub fn p_spaces(&self) -> &PSpaces {
        &self.p_spaces
    }
}

/// The arena as one warrior's instruction sees it.
struct View<'a, O> {
    core: &'a mut [Instruction],
    p_spaces: &'a mut PSpaces,
    settings: &'a Settings,
    warrior: usize,
    observer: &'a mut O,
}

impl<O> View<'_, O> {
    /// Brings `at` within half of `limit` of `pc`.
    #[inline(always)]
    fn fold(&self, pc: Address, at: Address, limit: Option<u16>) -> Address {
        let Some(limit) = limit.map(Address::from) else {
            return at;
        };
        let size = self.core.len() as Address;
        let offset = (at + size - pc) % limit;
        wrap(
            pc + if offset > limit / 2 {
                offset + size - limit
            } else {
                offset
            },
            size,
        )
    }
}

impl<O: Observer> Core for View<'_, O> {
    type Cell = Instruction;

    fn size(&self) -> Address {
        self.core.len() as Address
    }

    fn cell(&self, at: Address) -> Instruction {
        self.core[at as usize]
    }

    fn set_cell(&mut self, at: Address, cell: Instruction) {
        self.core[at as usize] = cell;
        self.observer.wrote(self.warrior, at as u16, cell);
    }

    fn number(&self, at: Address, field: Field) -> Address {
        let cell = &self.core[at as usize];
        Address::from(*if field == Field::A { &cell.a } else { &cell.b })
    }

    fn set_number(&mut self, at: Address, field: Field, number: Address) {
        let cell = &mut self.core[at as usize];
        *if field == Field::A {
            &mut cell.a
        } else {
            &mut cell.b
        } = number as u16;
        self.observer.wrote(self.warrior, at as u16, *cell);
    }

    fn load_private(&self, index: Address) -> Address {
        self.p_spaces.load(self.warrior, index as usize).into()
    }

    fn store_private(&mut self, index: Address, number: Address) {
        self.p_spaces
            .store(self.warrior, index as usize, number as u16);
    }

    fn within_read_limit(&self, pc: Address, at: Address) -> Address {
        self.fold(pc, at, self.settings.read_limit)
    }

    fn within_write_limit(&self, pc: Address, at: Address) -> Address {
        self.fold(pc, at, self.settings.write_limit)
    }
}
