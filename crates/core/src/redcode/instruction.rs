//! What one cell of core holds.

use serde::{Deserialize, Serialize};
use strum::{EnumString, FromRepr, IntoStaticStr, VariantArray};

/// In pMARS's order, which its `-f` checksum depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, FromRepr, IntoStaticStr, VariantArray)]
#[strum(ascii_case_insensitive, serialize_all = "UPPERCASE")]
#[repr(u8)]
pub enum Opcode {
    Mov,
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    Jmz,
    Jmn,
    Djn,
    Cmp,
    Slt,
    Spl,
    Dat,
    Jmp,
    Seq,
    Sne,
    Nop,
    Ldp,
    Stp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, FromRepr, IntoStaticStr, VariantArray)]
#[strum(ascii_case_insensitive)]
#[repr(u8)]
pub enum Modifier {
    A,
    B,
    AB,
    BA,
    F,
    X,
    I,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FromRepr, VariantArray)]
#[repr(u8)]
pub enum Mode {
    Immediate,
    Direct,
    IndirectB,
    PredecrementB,
    PostincrementB,
    IndirectA,
    PredecrementA,
    PostincrementA,
}

impl Mode {
    pub const fn symbol(self) -> char {
        b"#$@<>*{}"[self as usize] as char
    }

    pub fn from_symbol(symbol: char) -> Option<Self> {
        Self::VARIANTS
            .iter()
            .copied()
            .find(|mode| mode.symbol() == symbol)
    }
}

/// An instruction without its numbers: opcode, modifier and both modes, packed in 14 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "u16")]
pub struct Word(u16);

impl Word {
    /// One more than the largest [`Word::bits`].
    pub const LIMIT: usize = Opcode::VARIANTS.len() << 9;

    pub const fn new(opcode: Opcode, modifier: Modifier, a_mode: Mode, b_mode: Mode) -> Self {
        Self((opcode as u16) << 9 | (modifier as u16) << 6 | (a_mode as u16) << 3 | b_mode as u16)
    }

    pub const fn from_bits(bits: u16) -> Option<Self> {
        if (bits as usize) < Self::LIMIT && (bits >> 6 & 7) <= Modifier::I as u16 {
            Some(Self(bits))
        } else {
            None
        }
    }

    #[inline(always)]
    pub const fn bits(self) -> u16 {
        self.0
    }

    #[inline(always)]
    pub const fn opcode(self) -> Opcode {
        Opcode::from_repr((self.0 >> 9) as u8).expect("checked when the word was made")
    }

    #[inline(always)]
    pub const fn modifier(self) -> Modifier {
        Modifier::from_repr((self.0 >> 6 & 7) as u8).expect("checked when the word was made")
    }

    #[inline(always)]
    pub const fn a_mode(self) -> Mode {
        Mode::from_repr((self.0 >> 3 & 7) as u8).expect("there are eight modes")
    }

    #[inline(always)]
    pub const fn b_mode(self) -> Mode {
        Mode::from_repr((self.0 & 7) as u8).expect("there are eight modes")
    }
}

impl TryFrom<u16> for Word {
    type Error = &'static str;

    fn try_from(bits: u16) -> Result<Self, Self::Error> {
        Self::from_bits(bits).ok_or("not an instruction word")
    }
}

/// A word and its two numbers, each below the size of the core.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Instruction {
    pub word: Word,
    pub a: u16,
    pub b: u16,
}

impl Instruction {
    /// `DAT.F $0, $0`, which fills the core before a round.
    pub const EMPTY: Self = Self {
        word: Word::new(Opcode::Dat, Modifier::F, Mode::Direct, Mode::Direct),
        a: 0,
        b: 0,
    };
}
