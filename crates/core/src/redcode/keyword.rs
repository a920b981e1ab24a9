//! The reserved words of Redcode.

use strum::EnumString;

use super::instruction::{Opcode, UnknownMnemonic, unknown_mnemonic};

/// A word that stands where an opcode would, and speaks to the assembler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString)]
#[strum(ascii_case_insensitive)]
#[strum(parse_err_ty = UnknownMnemonic, parse_err_fn = unknown_mnemonic)]
pub enum Pseudo {
    /// Defines a name for a piece of text.
    Equ,
    /// Starts lines that are repeated.
    For,
    /// Ends the lines of a FOR.
    Rof,
    /// Says where the first process starts.
    Org,
    /// Ends the warrior, and may say where the first process starts.
    End,
    /// Gives the number by which warriors share their P-space.
    Pin,
}

/// A word that can never be a label.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    /// Such as `mov`.
    Opcode(Opcode),
    /// Such as `equ`.
    Pseudo(Pseudo),
    /// `CURLINE`, the number of instructions so far.
    Curline,
}

impl Keyword {
    /// The keyword that `word` spells. Case matters only for `CURLINE`.
    pub fn of(word: &str) -> Option<Self> {
        if let Ok(opcode) = word.parse() {
            Some(Self::Opcode(opcode))
        } else if let Ok(pseudo) = word.parse() {
            Some(Self::Pseudo(pseudo))
        } else if word == "CURLINE" {
            Some(Self::Curline)
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_matters_only_for_curline() {
        assert_eq!(Keyword::of("mOv"), Some(Keyword::Opcode(Opcode::Mov)));
        assert_eq!(Keyword::of("eNd"), Some(Keyword::Pseudo(Pseudo::End)));
        assert_eq!(Keyword::of("CURLINE"), Some(Keyword::Curline));
        assert_eq!(Keyword::of("curline"), None);
    }
}
