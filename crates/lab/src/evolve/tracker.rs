//! Watches a round for the fitness variables that need more than its result.

use corehill_core::mars::{Arena, Observer};
use corehill_core::redcode::{Code, Instruction};

/// Where a cell's contents came from. Each field is a warrior's [`id`], or 0 for nobody.
#[derive(Clone, Copy, Default)]
pub struct Provenance {
    pub loaded_by: u8,
    pub changed_by: u8,
}

/// The number by which a formula knows the warrior with this index.
pub fn id(warrior: usize) -> u8 {
    warrior as u8 + 1
}

struct Cell {
    instruction: Instruction,
    provenance: Provenance,
}

/// What one warrior has executed.
#[derive(Clone)]
pub struct Trace {
    /// The provenance of each instruction when it was executed, oldest first.
    executed: Vec<Provenance>,
    executions_by_address: Vec<u32>,
}

impl Trace {
    pub fn cycles(&self) -> u64 {
        self.executed.len() as u64
    }

    /// The provenance of the instruction that was executed `back` instructions before the last.
    pub fn recent(&self, back: i64) -> Option<Provenance> {
        let back = usize::try_from(back).ok()?;
        self.executed.iter().nth_back(back).copied()
    }

    /// The share of its cycles that the warrior spent on its most executed cell.
    pub fn busiest_cell_share(&self) -> f64 {
        let most = self
            .executions_by_address
            .iter()
            .copied()
            .max()
            .unwrap_or(0);
        f64::from(most) / self.cycles().max(1) as f64
    }
}

pub struct Tracker {
    cells: Vec<Cell>,
    traces: Vec<Trace>,
}

impl Tracker {
    /// `arena` has just been loaded with these warriors.
    pub fn new(arena: &Arena, warriors: &[Code]) -> Self {
        let mut cells: Vec<Cell> = arena
            .core()
            .iter()
            .map(|&instruction| Cell {
                instruction,
                provenance: Provenance::default(),
            })
            .collect();
        for (warrior, code) in warriors.iter().enumerate() {
            let start = usize::from(arena.start().positions()[warrior]);
            for cell in &mut cells[start..start + code.len()] {
                cell.provenance.loaded_by = id(warrior);
            }
        }
        let empty_trace = Trace {
            executed: Vec::new(),
            executions_by_address: vec![0; cells.len()],
        };
        Self {
            cells,
            traces: vec![empty_trace; warriors.len()],
        }
    }

    pub fn trace(&self, warrior: usize) -> &Trace {
        &self.traces[warrior]
    }
}

impl Observer for Tracker {
    fn executing(&mut self, warrior: usize, at: u16, _: Instruction) {
        let address = usize::from(at);
        let trace = &mut self.traces[warrior];
        trace.executed.push(self.cells[address].provenance);
        trace.executions_by_address[address] += 1;
    }

    fn wrote(&mut self, warrior: usize, at: u16, instruction: Instruction) {
        let cell = &mut self.cells[usize::from(at)];
        if cell.instruction != instruction {
            cell.instruction = instruction;
            cell.provenance.changed_by = id(warrior);
        }
    }
}
