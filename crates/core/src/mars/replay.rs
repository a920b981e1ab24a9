//! A round of a duel, written down so that it can be shown without a simulator.

use super::arena::{Arena, Observer};
use crate::redcode::Instruction;

/// A recording stops here, at twice the turns of a round on the largest public hill.
const MAX_TURNS: usize = 2_000_000;
const NUMBERS_PER_CELL: usize = 4;

/// Plays a round of a duel that has just been loaded, and writes it down. `lengths` are those of its two warriors.
///
/// The recording is a series of little-endian 16-bit numbers:
///
/// 1. The size of the core, and the two lengths.
/// 2. The cells of both warriors. A cell is its address, its [`Word::bits`](crate::redcode::Word::bits), and its A
///    and B numbers.
/// 3. For each turn, the address executed, a summary, and the cells written. In the summary, bit 0 is the warrior,
///    bits 1 and 2 count the processes that the turn queued, and the higher bits count the cells written.
///
/// It ends with the round, or after two million turns.
///
/// # Panics
/// If the arena has only one warrior, or a length reaches past the end of the core.
pub fn record_round(mut arena: Arena, lengths: [usize; 2]) -> Vec<u8> {
    let mut recording = Recording::default();
    recording.add_warriors(&arena, lengths);
    for _ in 0..MAX_TURNS {
        if arena.is_over() {
            break;
        }
        recording.add_turn(&mut arena);
    }
    recording
        .numbers
        .into_iter()
        .flat_map(u16::to_le_bytes)
        .collect()
}

#[derive(Default)]
struct Recording {
    numbers: Vec<u16>,
}

impl Recording {
    fn add_warriors(&mut self, arena: &Arena, lengths: [usize; 2]) {
        self.numbers.push(arena.core().len() as u16);
        self.numbers.extend(lengths.map(|length| length as u16));
        for (warrior, length) in lengths.into_iter().enumerate() {
            let position = arena.start().positions()[warrior];
            for at in position..position + length as u16 {
                self.add_cell(at, arena.core()[usize::from(at)]);
            }
        }
    }

    fn add_cell(&mut self, at: u16, instruction: Instruction) {
        let numbers: [u16; NUMBERS_PER_CELL] =
            [at, instruction.word.bits(), instruction.a, instruction.b];
        self.numbers.extend(numbers);
    }

    /// Plays one turn, and writes it down.
    fn add_turn(&mut self, arena: &mut Arena) {
        let (warrior, at) = arena.next_turn();
        let waiting = arena.queue(warrior).len() - 1;
        self.numbers.push(at);
        // The summary comes before the cells, but is known only after them.
        let summary_index = self.numbers.len();
        self.numbers.push(0);
        arena.turn(self);
        let queued = arena.queue(warrior).len() - waiting;
        let cells_written = (self.numbers.len() - summary_index - 1) / NUMBERS_PER_CELL;
        self.numbers[summary_index] = (warrior | (queued << 1) | (cells_written << 3)) as u16;
    }
}

impl Observer for Recording {
    fn wrote(&mut self, _warrior: usize, at: u16, instruction: Instruction) {
        self.add_cell(at, instruction);
    }
}
