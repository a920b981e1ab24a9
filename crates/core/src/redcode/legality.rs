//! Which words a dialect has.

use super::instruction::{Mode, Modifier, Opcode, Word};
use super::settings::Dialect;

/// The modes that ICWS '88 allows in each operand, if it has the opcode at all.
pub fn modes_in_88(opcode: Opcode) -> Option<[&'static str; 2]> {
    use Opcode::*;
    match opcode {
        Dat => Some(["#<", "#<"]),
        Mov | Add | Sub | Cmp => Some(["#$@<", "$@<"]),
        Slt => Some(["#$@<", "#$@<"]),
        Jmp | Jmz | Jmn | Djn | Spl => Some(["$@<", "#$@<"]),
        _ => None,
    }
}

pub fn default_modifier(opcode: Opcode, a: Mode, b: Mode) -> Modifier {
    use Opcode::*;
    match opcode {
        Dat | Nop => Modifier::F,
        Jmp | Spl | Jmz | Jmn | Djn => Modifier::B,
        _ if a == Mode::Immediate => Modifier::AB,
        _ if b == Mode::Immediate => Modifier::B,
        Mov | Cmp | Seq | Sne => Modifier::I,
        Add | Sub | Mul | Div | Mod => Modifier::F,
        Slt | Ldp | Stp => Modifier::B,
    }
}

impl Dialect {
    /// The word as this dialect can write it, if it can: '88 has no choice of modifier.
    pub fn admit(self, word: Word) -> Option<Word> {
        let (opcode, a, b) = (word.opcode(), word.a_mode(), word.b_mode());
        match self {
            Self::Icws94 => Some(word),
            Self::NoPSpace => Some(word).filter(|_| !matches!(opcode, Opcode::Ldp | Opcode::Stp)),
            Self::Icws88 => {
                let [a_modes, b_modes] = modes_in_88(opcode)?;
                (a_modes.contains(a.symbol()) && b_modes.contains(b.symbol()))
                    .then(|| Word::new(opcode, default_modifier(opcode, a, b), a, b))
            }
        }
    }
}
