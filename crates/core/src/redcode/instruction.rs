//! What one cell of core holds.

use serde::{Deserialize, Serialize};
use strum::{EnumString, FromRepr, IntoStaticStr, VariantArray};

/// A word that was parsed as an [`Opcode`], a [`Modifier`] or a [`Pseudo`](super::Pseudo), and is not one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown opcode, modifier or pseudo-opcode")]
pub struct UnknownMnemonic;

pub(super) fn unknown_mnemonic(_word: &str) -> UnknownMnemonic {
    UnknownMnemonic
}

/// What an instruction does. Below, A and B are the cells that its operands point to.
///
/// The order is pMARS's, which its `-f` checksum depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, FromRepr, IntoStaticStr, VariantArray)]
#[strum(ascii_case_insensitive, serialize_all = "UPPERCASE")]
#[strum(parse_err_ty = UnknownMnemonic, parse_err_fn = unknown_mnemonic)]
#[repr(u8)]
pub enum Opcode {
    /// Copies A to B.
    Mov,
    /// Adds A to B.
    Add,
    /// Subtracts A from B.
    Sub,
    /// Multiplies B by A.
    Mul,
    /// Divides B by A. A zero divisor ends the process.
    Div,
    /// Replaces B by the remainder of B over A. A zero divisor ends the process.
    Mod,
    /// Jumps to A if B is zero.
    Jmz,
    /// Jumps to A if B is not zero.
    Jmn,
    /// Decrements B, and jumps to A if the result is not zero.
    Djn,
    /// ICWS '88's name for [`Opcode::Seq`]. The two act alike, but differ when instructions are compared.
    Cmp,
    /// Skips the next instruction if A is less than B.
    Slt,
    /// Starts a new process at A.
    Spl,
    /// Ends the process.
    Dat,
    /// Jumps to A.
    Jmp,
    /// Skips the next instruction if A equals B.
    Seq,
    /// Skips the next instruction if A differs from B.
    Sne,
    /// Only evaluates its operands.
    Nop,
    /// Loads into B the cell of P-space that A gives.
    Ldp,
    /// Stores A in the cell of P-space that B gives.
    Stp,
}

impl Opcode {
    pub(super) fn needs_p_space(self) -> bool {
        matches!(self, Self::Ldp | Self::Stp)
    }
}

/// Which numbers of its source and its target an instruction works on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, FromRepr, IntoStaticStr, VariantArray)]
#[strum(ascii_case_insensitive)]
#[strum(parse_err_ty = UnknownMnemonic, parse_err_fn = unknown_mnemonic)]
#[repr(u8)]
pub enum Modifier {
    /// From the A number to the A number.
    A,
    /// From the B number to the B number.
    B,
    /// From the A number to the B number.
    AB,
    /// From the B number to the A number.
    BA,
    /// Both numbers, each to its like.
    F,
    /// Both numbers, crossed over.
    X,
    /// The whole instruction. Only MOV, CMP, SEQ and SNE treat it differently from `F`.
    I,
}

/// How an operand finds its cell. In an indirect mode, the operand's number leads to a cell that holds a pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromRepr, VariantArray)]
#[repr(u8)]
pub enum Mode {
    /// `#`: the instruction itself.
    Immediate,
    /// `$`: the cell that lies so far from the instruction.
    Direct,
    /// `@`: the pointer is a B number.
    IndirectB,
    /// `<`: the pointer is a B number, which is first decremented.
    PredecrementB,
    /// `>`: the pointer is a B number, which is then incremented.
    PostincrementB,
    /// `*`: the pointer is an A number.
    IndirectA,
    /// `{`: the pointer is an A number, which is first decremented.
    PredecrementA,
    /// `}`: the pointer is an A number, which is then incremented.
    PostincrementA,
}

impl Mode {
    /// The sign that stands for the mode in Redcode, such as `#`.
    pub const fn symbol(self) -> char {
        b"#$@<>*{}"[self as usize] as char
    }

    /// The mode that a sign stands for, if any.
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

// A word's bits, from the lowest: three for the B mode, three for the A mode, three for the modifier, and the opcode.
const A_MODE_SHIFT: u32 = 3;
const MODIFIER_SHIFT: u32 = 6;
const OPCODE_SHIFT: u32 = 9;
const THREE_BITS: u16 = 0b111;

/// A number that is the [`Word::bits`] of no word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("not an instruction word")]
pub struct InvalidWord;

#[expect(
    clippy::missing_panics_doc,
    reason = "every way to make a word checks its bits, so reading them cannot fail"
)]
impl Word {
    /// One more than the largest [`Word::bits`].
    pub const LIMIT: usize = Opcode::VARIANTS.len() << OPCODE_SHIFT;

    /// Packs a word. Any combination is legal in ICWS '94.
    pub const fn new(opcode: Opcode, modifier: Modifier, a_mode: Mode, b_mode: Mode) -> Self {
        Self(
            (opcode as u16) << OPCODE_SHIFT
                | (modifier as u16) << MODIFIER_SHIFT
                | (a_mode as u16) << A_MODE_SHIFT
                | b_mode as u16,
        )
    }

    /// The word that has these [`Word::bits`], if there is one.
    pub const fn from_bits(bits: u16) -> Option<Self> {
        let has_opcode = (bits as usize) < Self::LIMIT;
        let has_modifier = (bits >> MODIFIER_SHIFT & THREE_BITS) <= Modifier::I as u16;
        if has_opcode && has_modifier {
            Some(Self(bits))
        } else {
            None
        }
    }

    /// The word as a number below [`Word::LIMIT`], which can index a table.
    #[inline(always)]
    pub const fn bits(self) -> u16 {
        self.0
    }

    /// What the instruction does.
    #[inline(always)]
    pub const fn opcode(self) -> Opcode {
        Opcode::from_repr((self.0 >> OPCODE_SHIFT) as u8).expect("checked when the word was made")
    }

    /// Which numbers the instruction works on.
    #[inline(always)]
    pub const fn modifier(self) -> Modifier {
        Modifier::from_repr((self.0 >> MODIFIER_SHIFT & THREE_BITS) as u8)
            .expect("checked when the word was made")
    }

    /// The mode of the first operand.
    #[inline(always)]
    pub const fn a_mode(self) -> Mode {
        Mode::from_repr((self.0 >> A_MODE_SHIFT & THREE_BITS) as u8).expect("there are eight modes")
    }

    /// The mode of the second operand.
    #[inline(always)]
    pub const fn b_mode(self) -> Mode {
        Mode::from_repr((self.0 & THREE_BITS) as u8).expect("there are eight modes")
    }
}

impl TryFrom<u16> for Word {
    type Error = InvalidWord;

    fn try_from(bits: u16) -> Result<Self, Self::Error> {
        Self::from_bits(bits).ok_or(InvalidWord)
    }
}

/// A word and its two numbers, each below the size of the core.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Instruction {
    /// The opcode, the modifier and the modes.
    pub word: Word,
    /// The number of the first operand.
    pub a: u16,
    /// The number of the second operand.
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
