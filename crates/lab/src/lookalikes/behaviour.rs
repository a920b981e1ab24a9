//! What a warrior does when it is alone.

use std::cmp::Reverse;
use std::collections::{HashMap, VecDeque};

use corehill_core::mars::{Arena, Fight, FightError, Observer, Placement};
use corehill_core::redcode::{Code, Instruction, Settings};

use super::symbol::Symbol;

const HISTORY_LENGTH: usize = 3;
/// Only a warrior's most frequent histories are kept.
const MAX_PATTERNS: usize = 48;
const MIN_CYCLES_WATCHED: u64 = 400;
/// However long a round is, a warrior that lives longer than this does not die at once.
const MAX_CYCLES_OF_EARLY_DEATH: u64 = 200;

/// The last symbols that a process ran, latest first. A symbol that is run several times in a row counts once.
pub type History = [Symbol; HISTORY_LENGTH];

/// A history that a warrior's processes often have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pattern {
    pub history: History,
    /// The shares of a warrior's patterns add up to 1.
    pub share: f32,
}

/// What a warrior does when it is alone. Its constants, its decoys and the layout of its code make no difference.
#[derive(Clone, Debug, PartialEq)]
pub struct Behaviour {
    pub(super) patterns: Vec<Pattern>,
    /// Whether its last process dies within a hundredth of a round, or 200 cycles if that is less. Such a warrior
    /// matches no other.
    pub dies_at_once: bool,
}

impl Behaviour {
    /// Runs a warrior alone for the start of a round.
    ///
    /// # Errors
    /// If the warrior cannot be loaded under these settings.
    pub fn of(code: &Code, settings: &Settings) -> Result<Self, FightError> {
        let short_round = Settings {
            max_cycles: cycles_to_watch(settings),
            ..*settings
        };
        let fight = Fight::new(short_round, vec![code], 1, Placement::CHECKSUM)?;
        let mut arena = fight.arena();
        let counts = count_histories(&mut arena);

        let cycles: u32 = counts.values().sum();
        let early = (settings.max_cycles / 100).min(MAX_CYCLES_OF_EARLY_DEATH);
        let dies_at_once = arena.queue(0).is_empty() && u64::from(cycles) <= early;
        let patterns = if dies_at_once {
            Vec::new()
        } else {
            most_frequent(counts)
        };
        Ok(Self {
            patterns,
            dies_at_once,
        })
    }
}

/// Long enough to get past a quickscan and a boot. Any longer, and a lone warrior mostly runs code that it has
/// bombed itself.
fn cycles_to_watch(settings: &Settings) -> u64 {
    let cycles = u64::from(settings.core_size) * 3 / 8;
    cycles.max(MIN_CYCLES_WATCHED).min(settings.max_cycles)
}

/// Plays the round to its end, and counts the cycles that were run with each history.
fn count_histories(arena: &mut Arena) -> HashMap<History, u32> {
    let mut counts = HashMap::new();
    // Each process has its own history, queued as the processes are, so that their interleaving does not matter.
    let mut histories = VecDeque::from([[Symbol::Start; HISTORY_LENGTH]]);
    while !arena.is_over()
        && let Some(mut history) = histories.pop_front()
    {
        let symbol = run_one_instruction(arena);
        if history[0] != symbol {
            history.rotate_right(1);
            history[0] = symbol;
        }
        *counts.entry(history).or_default() += 1;
        // The process goes to the back of the queue once, or twice if it split, or not at all if it died.
        histories.resize(arena.queue(0).len(), history);
    }
    counts
}

fn run_one_instruction(arena: &mut Arena) -> Symbol {
    let (_, address) = arena.next_turn();
    let executed = arena.core()[usize::from(address)];
    let mut last_write = LastWrite(Instruction::EMPTY);
    arena.turn(&mut last_write);
    Symbol::of(executed, last_write.0)
}

struct LastWrite(Instruction);

impl Observer for LastWrite {
    fn wrote(&mut self, _warrior: usize, _at: u16, instruction: Instruction) {
        self.0 = instruction;
    }
}

fn most_frequent(counts: HashMap<History, u32>) -> Vec<Pattern> {
    let mut counts: Vec<(History, u32)> = counts.into_iter().collect();
    counts.sort_unstable_by_key(|&(history, count)| (Reverse(count), history));
    counts.truncate(MAX_PATTERNS);
    // The square root keeps a long phase from outweighing a short one entirely.
    let weight = |count: u32| (count as f32).sqrt();
    let total: f32 = counts.iter().map(|&(_, count)| weight(count)).sum();
    counts
        .into_iter()
        .map(|(history, count)| Pattern {
            history,
            share: weight(count) / total,
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::code;

    const DWARF: &str = "add #4, 3\nmov 2, @2\njmp -2\ndat 0, 0";

    fn behaviour(text: &str) -> Behaviour {
        let settings = Settings::default();
        Behaviour::of(&code(text, settings), &settings).unwrap()
    }

    #[test]
    fn constants_decoys_and_shifts_do_not_matter() {
        let disguised =
            "spl 5, 5\ndat 1\ngo add #3044, 3\nmov 2, @2\njmp -2\ndat 0, 0\nmul 1, 2\nend go";
        assert_eq!(behaviour(DWARF), behaviour(disguised));
    }

    #[test]
    fn another_strategy_is_another_behaviour() {
        assert_ne!(behaviour(DWARF), behaviour("mov 0, 1"));
    }

    #[test]
    fn a_warrior_that_dies_at_once_has_no_patterns() {
        let dead = behaviour("spl 1\ndat 0");
        assert!(dead.dies_at_once);
        assert_eq!(dead.patterns, []);
    }
}
