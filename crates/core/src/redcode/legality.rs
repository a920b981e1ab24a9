//! Which opcodes, modifiers and modes each dialect allows.

use super::instruction::{Mode, Modifier, Opcode, Word};
use super::settings::Dialect;

/// The symbols of the modes that each operand may have.
pub struct LegalModes {
    pub a: &'static str,
    pub b: &'static str,
}

/// Gives `None` if ICWS '88 does not have the opcode at all.
pub fn modes_in_88(opcode: Opcode) -> Option<LegalModes> {
    use Opcode::*;
    const ANY: &str = "#$@<";
    const NOT_IMMEDIATE: &str = "$@<";
    match opcode {
        Dat => Some(LegalModes { a: "#<", b: "#<" }),
        Mov | Add | Sub | Cmp => Some(LegalModes {
            a: ANY,
            b: NOT_IMMEDIATE,
        }),
        Slt => Some(LegalModes { a: ANY, b: ANY }),
        Jmp | Jmz | Jmn | Djn | Spl => Some(LegalModes {
            a: NOT_IMMEDIATE,
            b: ANY,
        }),
        _ => None,
    }
}

/// The modifier of an instruction that is written with none.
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
    /// The word as this dialect would have it, or `None` if its opcode or modes are illegal.
    ///
    /// ICWS '88 has no choice of modifier, so there the word gets the default one.
    pub fn admit(self, word: Word) -> Option<Word> {
        match self {
            Self::NoPSpace if word.opcode().needs_p_space() => None,
            Self::Icws94 | Self::NoPSpace => Some(word),
            Self::Icws88 => admit_to_88(word),
        }
    }
}

fn admit_to_88(word: Word) -> Option<Word> {
    let opcode = word.opcode();
    let a = word.a_mode();
    let b = word.b_mode();
    let legal = modes_in_88(opcode)?;
    if !legal.a.contains(a.symbol()) || !legal.b.contains(b.symbol()) {
        return None;
    }
    Some(Word::new(opcode, default_modifier(opcode, a, b), a, b))
}
