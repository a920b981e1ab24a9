//! What an executed instruction is for.

use corehill_core::redcode::{Instruction, Mode, Modifier, Opcode};

/// The purpose of an instruction, without the numbers that tuning or moving the code would change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Symbol {
    /// Stands for the instructions that the first process has not yet run.
    Start,
    /// Copies itself ahead, as `mov 0, 1` does. `mov.i #2667, *0` keeps its step in its A-field.
    Imp {
        has_step_in_a: bool,
    },
    /// Moves a cell while both pointers advance, as `mov }1, >2` does.
    Copy,
    /// Any other move of a whole cell. In a clear, such as `mov 2, >3`, the move itself advances the target.
    Bomb {
        is_clear: bool,
        kind: BombKind,
    },
    /// Adds or subtracts, usually to advance a pointer.
    Step,
    /// Compares cells, or tests one for zero.
    Scan,
    Jump,
    /// Anything else, by the number of its opcode.
    Other(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum BombKind {
    Dat,
    Spl,
    Other,
}

impl Symbol {
    /// `written` is the last instruction that `executed` wrote to the core.
    pub fn of(executed: Instruction, written: Instruction) -> Self {
        match executed.word.opcode() {
            Opcode::Mov if executed.word.modifier() == Modifier::I => {
                Self::of_move(executed, written)
            }
            Opcode::Add | Opcode::Sub => Self::Step,
            Opcode::Cmp | Opcode::Seq | Opcode::Sne | Opcode::Jmz => Self::Scan,
            Opcode::Jmp | Opcode::Djn => Self::Jump,
            opcode => Self::Other(opcode as u8),
        }
    }

    fn of_move(executed: Instruction, written: Instruction) -> Self {
        let word = executed.word;
        let is_own_source = executed.a == 0 || word.a_mode() == Mode::Immediate;
        if is_own_source && written.word == word {
            return Self::Imp {
                has_step_in_a: word.b_mode() == Mode::IndirectA,
            };
        }
        if advances_pointer(word.a_mode()) && advances_pointer(word.b_mode()) {
            return Self::Copy;
        }
        Self::Bomb {
            is_clear: advances_pointer(word.b_mode()),
            kind: match written.word.opcode() {
                Opcode::Dat => BombKind::Dat,
                Opcode::Spl => BombKind::Spl,
                _ => BombKind::Other,
            },
        }
    }
}

fn advances_pointer(mode: Mode) -> bool {
    matches!(
        mode,
        Mode::PredecrementA | Mode::PredecrementB | Mode::PostincrementA | Mode::PostincrementB
    )
}

#[cfg(test)]
mod tests {
    use corehill_core::redcode::Settings;

    use super::*;
    use crate::test_support::code;

    fn symbol(executed: &str, written: &str) -> Symbol {
        let instruction = |text| code(text, Settings::default()).instructions[0];
        Symbol::of(instruction(executed), instruction(written))
    }

    #[test]
    fn a_move_of_itself_is_an_imp() {
        for (imp, has_step_in_a) in [("mov 0, 1", false), ("mov.i #2667, *0", true)] {
            assert_eq!(symbol(imp, imp), Symbol::Imp { has_step_in_a }, "{imp}");
        }
    }

    #[test]
    fn a_move_that_advances_both_pointers_is_a_copy() {
        assert_eq!(symbol("mov }1, >2", "spl 0"), Symbol::Copy);
    }

    #[test]
    fn a_move_that_advances_only_its_target_is_a_clear() {
        let clear = Symbol::Bomb {
            is_clear: true,
            kind: BombKind::Spl,
        };
        assert_eq!(symbol("mov 2, >3", "spl 0"), clear);
    }
}
