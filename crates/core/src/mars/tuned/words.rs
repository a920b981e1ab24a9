//! Which words get a handler of their own. Words that act alike share one.

use crate::redcode::{Mode, Modifier, Opcode, Word};

/// The word whose handler does what `word` does, or `None` if it is rare enough for the general handler.
const fn representative(word: Word) -> Option<Word> {
    use Modifier::*;
    use Opcode::*;
    // Of an operand that is not used, only its side effect is left.
    const fn unused(mode: Mode) -> Mode {
        if matches!(mode, Mode::Direct | Mode::IndirectA | Mode::IndirectB) {
            Mode::Immediate
        } else {
            mode
        }
    }
    let (opcode, a, b) = (word.opcode(), word.a_mode(), word.b_mode());
    Some(match (opcode, word.modifier()) {
        (Mul | Div | Mod | Ldp | Stp, _) => return None,
        (Dat | Nop, _) => Word::new(opcode, F, unused(a), unused(b)),
        (Jmp | Spl, _) => Word::new(opcode, F, a, unused(b)),
        (Jmz | Jmn | Djn, BA) => Word::new(opcode, A, a, b),
        (Jmz | Jmn | Djn, AB) => Word::new(opcode, B, a, b),
        (Jmz | Jmn | Djn, X) | (Jmz | Jmn | Djn | Add | Sub | Slt, I) => Word::new(opcode, F, a, b),
        (Cmp, modifier) => Word::new(Seq, modifier, a, b),
        _ => word,
    })
}

/// The representatives that most turns go to. A melee specialises no others, which saves time in the build.
pub const fn is_common(word: Word) -> bool {
    use Opcode::*;
    match word.opcode() {
        Dat | Jmp | Spl | Nop | Djn => true,
        Mov if matches!(word.modifier(), Modifier::I) => true,
        _ => {
            word.a_mode() as u8 <= Mode::IndirectB as u8
                && word.b_mode() as u8 <= Mode::IndirectB as u8
        }
    }
}

pub const COUNT: usize = 3202;

/// Every representative, in the order of their bits.
pub const SPECIALISED: [Word; COUNT] = {
    let mut words = [crate::redcode::Instruction::EMPTY.word; COUNT];
    let (mut bits, mut found) = (0, 0);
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
    assert!(found == COUNT);
    words
};

/// The place of a word's representative in [`SPECIALISED`].
pub fn index_of(word: Word) -> Option<usize> {
    static WORDS: [Word; COUNT] = SPECIALISED;
    WORDS
        .binary_search_by_key(&representative(word)?.bits(), |word| word.bits())
        .ok()
}
