//! What a warrior does when it is alone, as strings of symbols.

use std::collections::{HashMap, VecDeque};

use corehill_core::mars::{Fight, FightError, Observer, Placement};
use corehill_core::redcode::{Code, Instruction, Mode, Modifier, Opcode, Settings};

/// The symbols in a string.
pub const DEPTH: usize = 3;
/// The strings that are kept of a warrior: those that it spends most on.
const STRINGS: usize = 48;

/// Long enough to get past a quickscan and a boot. Any longer, and a lone warrior mostly runs its own wreckage.
fn cycles(settings: &Settings) -> u64 {
    (u64::from(settings.core_size) * 3 / 8)
        .max(400)
        .min(settings.max_cycles)
}

/// What an instruction is for, without all that tuning or a change of place would alter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Symbol {
    /// Pads the history of a young process.
    Start,
    /// Keeps its step in its A-field, or in its B-field.
    Imp {
        steps_by_a: bool,
    },
    /// Moves a cell while both its pointers advance.
    Copy,
    /// Moves a cell to a place that its own pointer advances, or that something else does.
    Throw {
        is_wipe: bool,
        bomb: Bomb,
    },
    Step,
    Look,
    Jump,
    Other(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Bomb {
    Dat,
    Spl,
    Code,
}

/// An instruction that a process ran, and those that it ran before, latest first. Repeats count once.
pub type History = [Symbol; DEPTH];

/// The last thing that a turn wrote.
struct Written(Instruction);

impl Observer for Written {
    fn wrote(&mut self, _warrior: usize, _at: u16, instruction: Instruction) {
        self.0 = instruction;
    }
}

fn symbol(Instruction { word, a, .. }: Instruction, Written(written): Written) -> Symbol {
    use {Mode::*, Opcode::*};
    let advances = |mode| {
        matches!(
            mode,
            PredecrementA | PredecrementB | PostincrementA | PostincrementB
        )
    };
    match word.opcode() {
        Mov if word.modifier() != Modifier::I => Symbol::Other(Mov as u8),
        Mov if written.word == word && (a == 0 || word.a_mode() == Immediate) => Symbol::Imp {
            steps_by_a: word.b_mode() == IndirectA,
        },
        Mov if advances(word.a_mode()) && advances(word.b_mode()) => Symbol::Copy,
        Mov => Symbol::Throw {
            is_wipe: advances(word.b_mode()),
            bomb: match written.word.opcode() {
                Dat => Bomb::Dat,
                Spl => Bomb::Spl,
                _ => Bomb::Code,
            },
        },
        Add | Sub => Symbol::Step,
        Cmp | Seq | Sne | Jmz => Symbol::Look,
        Jmp | Djn => Symbol::Jump,
        opcode => Symbol::Other(opcode as u8),
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Behaviour {
    /// The strings that it runs most, each with its share. The shares add up to 1. One that dies at once has none.
    pub(super) strings: Vec<(History, f32)>,
    /// Its last process dies in the first hundredth of a round.
    pub dies_at_once: bool,
}

/// However long a round is, a later death than this is not one at once.
const AT_ONCE: u64 = 200;

impl Behaviour {
    pub fn of(code: &Code, settings: &Settings) -> Result<Self, FightError> {
        let max_cycles = cycles(settings);
        let mut arena = Fight::new(
            Settings {
                max_cycles,
                ..*settings
            },
            vec![code],
            1,
            Placement::CHECKSUM,
        )?
        .arena();
        // Each process has its own history, in step with the queue, so that it does not matter how they interleave.
        let mut histories = VecDeque::from([[Symbol::Start; DEPTH]]);
        let mut counts = HashMap::<History, u32>::new();
        while let (false, Some(mut history)) = (arena.is_over(), histories.pop_front()) {
            let (instruction, mut written) = (
                arena.core()[usize::from(arena.up_next().1)],
                Written(Instruction::EMPTY),
            );
            arena.turn(&mut written);
            let symbol = symbol(instruction, written);
            if history[0] != symbol {
                history.rotate_right(1);
                history[0] = symbol;
            }
            *counts.entry(history).or_default() += 1;
            histories.resize(arena.queue(0).len(), history);
        }
        let cycles: u32 = counts.values().sum();
        if histories.is_empty() && u64::from(cycles) <= (settings.max_cycles / 100).min(AT_ONCE) {
            return Ok(Self {
                strings: Vec::new(),
                dies_at_once: true,
            });
        }
        let mut counts: Vec<(History, u32)> = counts.into_iter().collect();
        counts.sort_unstable_by_key(|&(history, count)| (std::cmp::Reverse(count), history));
        counts.truncate(STRINGS);
        // The root keeps a short phase from being drowned by a long one.
        let weight = |count: u32| (count as f32).sqrt();
        let total: f32 = counts.iter().map(|&(_, count)| weight(count)).sum();
        let strings = counts
            .into_iter()
            .map(|(history, count)| (history, weight(count) / total))
            .collect();
        Ok(Self {
            strings,
            dies_at_once: false,
        })
    }
}
