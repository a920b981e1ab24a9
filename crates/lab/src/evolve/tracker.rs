//! Watches a duel for the fitness variables that need more than its result.

use corehill_core::mars::{Arena, Observer};
use corehill_core::redcode::Instruction;

/// Who first loaded a cell, and who last changed it: 1 or 2, or 0 for nobody.
#[derive(Clone, Copy, Default)]
pub struct Provenance {
    pub loader: u8,
    pub changer: u8,
}

pub struct Tracker {
    cells: Vec<(Instruction, Provenance)>,
    /// For each warrior, of each instruction that it has run, as it was then.
    pub history: [Vec<Provenance>; 2],
    /// How often each warrior has run each cell.
    runs: [Vec<u32>; 2],
}

impl Tracker {
    /// Of a round that has just been loaded, with warriors of these lengths.
    pub fn new(arena: &Arena, lengths: [usize; 2]) -> Self {
        let mut cells: Vec<_> = arena
            .core()
            .iter()
            .map(|&instruction| (instruction, Provenance::default()))
            .collect();
        for ((&position, length), id) in arena.start().positions().iter().zip(lengths).zip(1..) {
            cells[position.into()..][..length]
                .iter_mut()
                .for_each(|(_, provenance)| provenance.loader = id);
        }
        Self {
            history: Default::default(),
            runs: [(); 2].map(|()| vec![0; cells.len()]),
            cells,
        }
    }

    /// The share of its cycles that a warrior spent on its most executed cell.
    pub fn busiest_share(&self, warrior: usize) -> f64 {
        f64::from(self.runs[warrior].iter().copied().max().unwrap_or(0))
            / self.history[warrior].len().max(1) as f64
    }
}

impl Observer for Tracker {
    fn executing(&mut self, warrior: usize, at: u16, _: Instruction) {
        self.history[warrior].push(self.cells[usize::from(at)].1);
        self.runs[warrior][usize::from(at)] += 1;
    }

    fn wrote(&mut self, warrior: usize, at: u16, instruction: Instruction) {
        let (old, provenance) = &mut self.cells[usize::from(at)];
        if std::mem::replace(old, instruction) != instruction {
            provenance.changer = warrior as u8 + 1;
        }
    }
}
