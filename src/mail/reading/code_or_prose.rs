//! Tells Redcode, even if it is mistyped, from the prose around it.

use std::collections::{HashMap, HashSet};

use corehill_core::redcode::{
    Keyword, Line, Mode, Opcode, Pseudo, Source, could_be_operands, is_word_part, leading_keyword,
};
use itertools::Itertools;
use strum::VariantArray;

/// Many of these are one slip away from an opcode, and a date looks like two operands.
const MONTHS_AND_DAYS: [&str; 19] = [
    "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec", "mon",
    "tue", "wed", "thu", "fri", "sat", "sun",
];
/// An opcode is among the first three pieces of its line, since labels may stand before it.
const OPCODE_PLACES: usize = 3;
const SHORTEST_TELEPHONE_NUMBER: usize = 8;
const SHORTEST_CONSTANT: usize = 5;

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !is_word_part(c))
        .filter(|word| !word.is_empty())
}

/// How often each word stands in the code of these lines.
pub fn count_uses<'a>(lines: impl Iterator<Item = &'a Line<'a>>) -> HashMap<&'a str, usize> {
    lines.flat_map(|line| words(line.code())).counts()
}

pub fn is_pseudo(word: &str, pseudo: Pseudo) -> bool {
    Keyword::of(word) == Some(Keyword::Pseudo(pseudo))
}

/// Whether the line's code is one word, which can only be a label.
pub fn is_lone_label(line: &Line) -> bool {
    words(line.code()).count() == 1
}

/// Whether a line has an opcode or a pseudo-opcode in a place where Redcode has them. `top mov 0, 1` has one, and
/// `please add my warrior` has none.
pub fn has_keyword(line: &Line) -> bool {
    let pieces = line.pieces();
    let fits_at = |place: usize| {
        if place == 0 {
            !starts_as_field(line) && !starts_as_sentence(&pieces)
        } else {
            could_be_operands(&pieces[place + 1..])
        }
    };
    opcode_places(&pieces).any(|place| is_telling_keyword(pieces[place]) && fits_at(place))
}

/// Whether any line of a text is meant as Redcode, even a mistyped one.
pub fn has_code(text: &Source) -> bool {
    let lines: Vec<Line> = text.lines().collect();
    let vocabulary = Vocabulary::of(&lines);
    lines.iter().any(|line| vocabulary.is_code(line))
}

/// Whether a text has what nobody would write except as Redcode: `mov 0, 1`, or two lines such as `jmp top`. One
/// line such as `Add me` is not enough.
pub fn has_certain_code(text: &Source) -> bool {
    let instructions: Vec<Line> = text.lines().filter(Line::looks_like_instruction).collect();
    instructions.len() > 1 || instructions.iter().any(has_comma_or_final_number)
}

fn has_comma_or_final_number(line: &Line) -> bool {
    let code = line.code().trim_end();
    code.contains(',') || code.ends_with(|c: char| c.is_ascii_digit())
}

fn opcode_places(pieces: &[&str]) -> std::ops::Range<usize> {
    0..pieces.len().min(OPCODE_PLACES)
}

/// FOR tells nothing, since prose such as `for you` is common. A real FOR has its ROF further down.
fn is_telling_keyword(piece: &str) -> bool {
    leading_keyword(piece).is_some_and(|keyword| keyword != Keyword::Pseudo(Pseudo::For))
}

/// As `Org: ACME` does, in a signature.
fn starts_as_field(line: &Line) -> bool {
    let code = line.code().trim_start();
    line.pieces()
        .first()
        .is_some_and(|first| code.starts_with(&format!("{first}:")))
}

/// As `Add me to the list` does.
fn starts_as_sentence(pieces: &[&str]) -> bool {
    let [first, second, third, ..] = pieces else {
        return false;
    };
    is_capitalised(first)
        && second.chars().all(char::is_alphabetic)
        && third.starts_with(char::is_alphabetic)
}

/// Prose has words such as `Add`, where code has `add` or `ADD`.
fn is_capitalised(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase)
}

/// The words in a text's code. Operands are made of these words, and prose is not.
pub struct Vocabulary<'a>(HashSet<&'a str>);

impl<'a> Vocabulary<'a> {
    pub fn of(lines: &[Line<'a>]) -> Self {
        let code_end = lines
            .iter()
            .rposition(has_keyword)
            .map_or(0, |last| last + 1);
        let code = lines[..code_end]
            .iter()
            .filter(|line| has_keyword(line) || is_lone_label(line));
        Self(code.flat_map(|line| words(line.code())).collect())
    }

    /// Whether a line is meant as Redcode. In doubt it is, since an error is better than a lost line.
    pub fn is_code(&self, line: &Line) -> bool {
        if has_keyword(line) {
            return true;
        }
        let pieces = line.pieces();
        opcode_places(&pieces)
            .filter_map(|place| Guess::with_opcode_at(&pieces, place))
            .any(|guess| guess.is_mistyped_instruction(self))
    }

    /// Whether it is a word of this text's code, a number, or a predefined constant such as `CORESIZE`.
    fn has_operand(&self, word: &str) -> bool {
        let is_number = word.bytes().all(|byte| byte.is_ascii_digit());
        let is_constant =
            word.len() >= SHORTEST_CONSTANT && word.bytes().all(|byte| byte.is_ascii_uppercase());
        self.0.contains(word) || is_number || is_constant
    }
}

/// A line, read as if one of its pieces were a mistyped opcode.
struct Guess<'a> {
    labels: &'a [&'a str],
    /// In lower case, and with no modifier.
    opcode: String,
    /// The opcode is written as prose has it: `Jo` in `Jo Doe, PhD`, or `see` in `see you, Jo`.
    looks_like_prose: bool,
    /// With no blanks.
    operands: String,
}

impl<'a> Guess<'a> {
    /// `None` if the line does not have the shape of an instruction.
    fn with_opcode_at(pieces: &'a [&'a str], place: usize) -> Option<Self> {
        let opcode = pieces[place].split('.').next()?.to_ascii_lowercase();
        let operands = &pieces[place + 1..];
        if !could_be_opcode(&opcode) || operands.is_empty() || !could_be_operands(operands) {
            return None;
        }
        Some(Self {
            labels: &pieces[..place],
            looks_like_prose: is_capitalised(pieces[place]) || opcode == "see",
            opcode,
            operands: operands.concat(),
        })
    }

    fn is_mistyped_instruction(&self, vocabulary: &Vocabulary) -> bool {
        if self.is_date() {
            return false;
        }
        if !is_one_slip_from_opcode(&self.opcode) {
            return self.is_instruction_in_all_but_opcode(vocabulary);
        }
        self.starts_with_mode()
            || self.has_known_operands(vocabulary)
            || self.has_two_likely_operands(vocabulary)
    }

    /// As `Sep 9, 2026` is.
    fn is_date(&self) -> bool {
        self.looks_like_prose
            && MONTHS_AND_DAYS
                .iter()
                .any(|name| self.opcode.starts_with(name))
    }

    /// As `Mob 07700 900123` is.
    fn is_telephone_number(&self) -> bool {
        self.operands.len() >= SHORTEST_TELEPHONE_NUMBER
            && !self.has_two_operands()
            && !self.starts_with_mode()
            && !self.operands.contains(char::is_alphabetic)
    }

    /// As `xyz #1, CORESIZE` is.
    fn is_instruction_in_all_but_opcode(&self, vocabulary: &Vocabulary) -> bool {
        self.opcode.len() == 3
            && !self.looks_like_prose
            && self.knows_every_word(vocabulary)
            && (self.has_two_operands() || self.starts_with_mode())
    }

    /// As `jpm 1+step` has, in a warrior that defines `step`.
    fn has_known_operands(&self, vocabulary: &Vocabulary) -> bool {
        self.knows_every_word(vocabulary) && !self.is_telephone_number()
    }

    /// As `dta x, y` has. `See you, Jo` has two as well, but looks like prose and has no word of the code.
    fn has_two_likely_operands(&self, vocabulary: &Vocabulary) -> bool {
        let knows_a_word = words(&self.operands).any(|word| self.knows(word, vocabulary));
        self.has_two_operands() && (!self.looks_like_prose || knows_a_word)
    }

    /// As `mvo @far` does.
    fn starts_with_mode(&self) -> bool {
        self.operands
            .starts_with(|sign| Mode::from_symbol(sign).is_some())
    }

    fn has_two_operands(&self) -> bool {
        self.operands.trim_end_matches(',').contains(',')
    }

    fn knows_every_word(&self, vocabulary: &Vocabulary) -> bool {
        words(&self.operands).all(|word| self.knows(word, vocabulary))
    }

    fn knows(&self, word: &str, vocabulary: &Vocabulary) -> bool {
        vocabulary.has_operand(word) || self.labels.contains(&word)
    }
}

/// An opcode has three letters, and a slip adds or drops one at most.
fn could_be_opcode(word: &str) -> bool {
    (2..=4).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_alphabetic())
}

/// As `mvo` and `move` are from `mov`.
fn is_one_slip_from_opcode(word: &str) -> bool {
    let word = word.to_ascii_uppercase();
    Opcode::VARIANTS
        .iter()
        .any(|opcode| strsim::osa_distance(&word, opcode.into()) <= 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether `line` counts as code at the foot of a warrior that defines `step`.
    fn is_code(line: &str) -> bool {
        let source = Source::new(&format!("step equ 4\nmov 0, step\n{line}"));
        let lines: Vec<Line> = source.lines().collect();
        Vocabulary::of(&lines).is_code(&lines[2])
    }

    #[test]
    fn a_keyword_after_a_label_is_code() {
        assert!(is_code("top mov 0, 1"));
    }

    #[test]
    fn a_keyword_before_two_words_is_prose() {
        assert!(!is_code("please add my warrior"));
    }

    #[test]
    fn for_is_prose() {
        assert!(!is_code("for you"));
    }

    #[test]
    fn a_field_is_prose() {
        assert!(!is_code("Org: Acme"));
    }

    #[test]
    fn a_sentence_is_prose() {
        assert!(!is_code("Add me to the list"));
    }

    #[test]
    fn a_date_is_prose() {
        assert!(!is_code("Sep 9, 2026"));
    }

    #[test]
    fn a_telephone_number_is_prose() {
        assert!(!is_code("Mob 07700 900123"));
    }

    #[test]
    fn a_farewell_with_a_comma_is_prose() {
        assert!(!is_code("See you, Jo"));
        assert!(!is_code("see you, Jo"));
    }

    #[test]
    fn a_slip_before_a_mode_is_code() {
        assert!(is_code("mvo @far"));
    }

    #[test]
    fn a_slip_before_known_words_is_code() {
        assert!(is_code("jpm 1+step"));
        assert!(!is_code("jpm 1+far"));
    }

    #[test]
    fn a_slip_before_two_operands_is_code() {
        assert!(is_code("dta x, y"));
    }

    #[test]
    fn any_three_letters_before_known_operands_are_code() {
        assert!(is_code("xyz #1, CORESIZE"));
        assert!(!is_code("xyz #1, far"));
    }

    #[test]
    fn one_line_with_a_word_for_its_operand_is_not_certain() {
        assert!(!has_certain_code(&Source::new("Add me")));
        assert!(has_certain_code(&Source::new("spl top\njmp top")));
        assert!(has_certain_code(&Source::new("jmp 0")));
    }
}
