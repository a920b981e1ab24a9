//! Which words get a specialised handler. Words that act alike share one.

use crate::redcode::{Instruction, Mode, Modifier, Opcode, Word};

/// The length of [`SPECIALISED`]. The build fails if it is wrong.
pub const SPECIALISED_COUNT: usize = 3202;

/// Every word that is its own [`representative`], in the order of their bits.
pub const SPECIALISED: [Word; SPECIALISED_COUNT] = {
    let mut words = [Instruction::EMPTY.word; SPECIALISED_COUNT];
    let mut found = 0;
    let mut bits = 0;
    while (bits as usize) < Word::LIMIT {
        if let Some(word) = Word::from_bits(bits)
            && let Some(representative) = representative(word)
            && representative.bits() == bits
        {
            words[found] = word;
            found += 1;
        }
        bits += 1;
    }
    assert!(found == SPECIALISED_COUNT);
    words
};

/// The index in [`SPECIALISED`] of a word's representative, or `None` if it is left to the general handler.
pub fn specialised_index(word: Word) -> Option<usize> {
    static WORDS: [Word; SPECIALISED_COUNT] = SPECIALISED;
    let bits = representative(word)?.bits();
    WORDS.binary_search_by_key(&bits, |word| word.bits()).ok()
}

/// Whether a representative is among those that most turns execute. A melee specialises no others, which shortens
/// the build.
pub const fn is_common(word: Word) -> bool {
    use Opcode::*;
    match word.opcode() {
        Dat | Jmp | Spl | Nop | Djn => true,
        Mov if matches!(word.modifier(), Modifier::I) => true,
        _ => is_common_mode(word.a_mode()) && is_common_mode(word.b_mode()),
    }
}

const fn is_common_mode(mode: Mode) -> bool {
    matches!(mode, Mode::Immediate | Mode::Direct | Mode::IndirectB)
}

/// The word that stands for all those that act as `word` does. For example, `JMP.F $, #` stands for `JMP.B $, @`.
///
/// It is `None` for an opcode that is rare enough for the general handler.
const fn representative(word: Word) -> Option<Word> {
    use Modifier::*;
    use Opcode::*;
    let opcode = word.opcode();
    let a = word.a_mode();
    let b = word.b_mode();
    Some(match (opcode, word.modifier()) {
        (Mul | Div | Mod | Ldp | Stp, _) => return None,
        (Dat | Nop, _) => Word::new(opcode, F, side_effect_only(a), side_effect_only(b)),
        (Jmp | Spl, _) => Word::new(opcode, F, a, side_effect_only(b)),
        (Jmz | Jmn | Djn, BA) => Word::new(opcode, A, a, b),
        (Jmz | Jmn | Djn, AB) => Word::new(opcode, B, a, b),
        (Jmz | Jmn | Djn, X) | (Jmz | Jmn | Djn | Add | Sub | Slt, I) => Word::new(opcode, F, a, b),
        (Cmp, modifier) => Word::new(Seq, modifier, a, b),
        _ => word,
    })
}

/// The simplest mode with the same decrement or increment, for an operand whose value is not used.
const fn side_effect_only(mode: Mode) -> Mode {
    match mode {
        Mode::Direct | Mode::IndirectA | Mode::IndirectB => Mode::Immediate,
        _ => mode,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_jump_ignores_its_modifier_and_a_b_operand_without_side_effect() {
        let word = Word::new(Opcode::Jmp, Modifier::B, Mode::Direct, Mode::IndirectB);
        let simplest = Word::new(Opcode::Jmp, Modifier::F, Mode::Direct, Mode::Immediate);
        assert_eq!(representative(word), Some(simplest));
    }

    #[test]
    fn every_representative_has_a_handler() {
        for word in (0..Word::LIMIT as u16).filter_map(Word::from_bits) {
            let specialised = specialised_index(word).map(|index| SPECIALISED[index]);
            assert_eq!(specialised, representative(word));
        }
    }
}
