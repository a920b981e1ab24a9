//! Tells Redcode, even if it is mistyped, from the prose around it.

use std::collections::HashSet;

use strum::VariantArray;

use corehill_core::redcode::{
    Keyword, Line, Mode, Opcode, Pseudo, could_be_operands, is_word_part, leading_keyword,
};

/// Many are one slip away from an opcode, and a date looks like two operands.
const CALENDAR: [&str; 19] = [
    "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec", "mon",
    "tue", "wed", "thu", "fri", "sat", "sun",
];
/// An opcode stands within so many pieces of a line, after any labels.
const OPCODE_PLACES: usize = 3;

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !is_word_part(c))
        .filter(|word| !word.is_empty())
}

/// Whether a line has an opcode or a pseudo-opcode where Redcode has them.
pub fn has_keyword(line: &Line) -> bool {
    let pieces = line.pieces();
    let is_keyword_at = |at: usize| {
        let keyword = leading_keyword(pieces[at]);
        // FOR is left out: it is common in prose, and a real one has its ROF further down.
        let is_keyword = keyword.is_some_and(|keyword| keyword != Keyword::Pseudo(Pseudo::For));
        is_keyword
            && if at == 0 {
                !starts_sentence(line)
            } else {
                could_be_operands(&pieces[at + 1..])
            }
    };
    (0..pieces.len().min(OPCODE_PLACES)).any(is_keyword_at)
}

/// Such as "Add me to the list", or "Org: ACME".
fn starts_sentence(line: &Line) -> bool {
    match line.pieces()[..] {
        [first, ..] if line.code().trim_start().starts_with(&format!("{first}:")) => true,
        [first, second, third, ..] => {
            is_capitalised(first)
                && second.chars().all(char::is_alphabetic)
                && third.starts_with(char::is_alphabetic)
        }
        _ => false,
    }
}

/// Prose has such words, and code hardly ever.
fn is_capitalised(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase)
}

fn is_near_opcode(word: &str) -> bool {
    let word = word.to_ascii_uppercase();
    Opcode::VARIANTS
        .iter()
        .any(|opcode| strsim::osa_distance(&word, opcode.into()) <= 1)
}

/// The words of a text's code. Operands are made of these, and prose is not.
pub struct Names<'a>(HashSet<&'a str>);

impl<'a> Names<'a> {
    pub fn of(lines: &[Line<'a>]) -> Self {
        let code_lines = lines
            .iter()
            .rposition(has_keyword)
            .map_or(0, |last| last + 1);
        let is_lone_label = |line: &Line| words(line.code()).count() == 1;
        let with_names = lines[..code_lines]
            .iter()
            .filter(|line| has_keyword(line) || is_lone_label(line));
        Self(with_names.flat_map(|line| words(line.code())).collect())
    }

    /// Whether a line is meant as Redcode. In doubt it is: an error is better than a lost line.
    pub fn is_code(&self, line: &Line) -> bool {
        let pieces = line.pieces();
        has_keyword(line)
            || (0..pieces.len().min(OPCODE_PLACES)).any(|at| self.is_mistyped_at(&pieces, at))
    }

    fn is_mistyped_at(&self, pieces: &[&str], at: usize) -> bool {
        let opcode = pieces[at]
            .split('.')
            .next()
            .unwrap_or_default()
            .to_ascii_lowercase();
        let could_be_opcode = (2..=4).contains(&opcode.len())
            && opcode.bytes().all(|byte| byte.is_ascii_alphabetic());
        let is_written_as_prose = is_capitalised(pieces[at]) || opcode == "see";
        let is_date = is_written_as_prose && CALENDAR.iter().any(|name| opcode.starts_with(name));
        let operands = pieces[at + 1..].concat();
        if !could_be_opcode
            || is_date
            || operands.is_empty()
            || !could_be_operands(&pieces[at + 1..])
        {
            return false;
        }
        let has_two = operands.trim_end_matches(',').contains(',');
        let has_mode = operands.starts_with(|sign| Mode::from_symbol(sign).is_some());
        let is_telephone =
            operands.len() > 7 && !has_two && !has_mode && !operands.contains(char::is_alphabetic);
        let is_known = |word: &str| self.is_operand(word) || pieces[..at].contains(&word);
        let all_are_known = words(&operands).all(is_known);
        if is_near_opcode(&opcode) {
            has_mode
                || all_are_known && !is_telephone
                || has_two && (!is_written_as_prose || words(&operands).any(is_known))
        } else {
            opcode.len() == 3 && !is_written_as_prose && all_are_known && (has_two || has_mode)
        }
    }

    /// A name of this text, a number, or a predefined constant such as CORESIZE.
    fn is_operand(&self, word: &str) -> bool {
        let is_constant = word.len() > 4 && word.bytes().all(|byte| byte.is_ascii_uppercase());
        self.0.contains(word) || word.bytes().all(|byte| byte.is_ascii_digit()) || is_constant
    }
}
