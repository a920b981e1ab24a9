//! Finds Redcode in a message that is not taken as a warrior. A typed `;kill` or `;show source` may be meant for it.

use std::collections::HashSet;

use corehill_core::redcode::{Line, Section, Source};
use itertools::Itertools;

use super::code_or_prose::has_certain_code;
use super::wrapping::without_blanks;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unread {
    /// A file from which no warrior is read, such as `new.7z`.
    File,
    /// Instructions that belong to none of the warriors, such as `> mov 0, 1`.
    Code,
}

/// `texts` are the forms of the message's body, with all that is quoted or forwarded in them.
pub fn has_unread_code(texts: &[Source], warriors: &[&Source]) -> bool {
    let read: HashSet<String> = warriors
        .iter()
        .flat_map(|warrior| warrior.lines())
        .map(|line| without_blanks(line.code()))
        .collect();
    warriors
        .iter()
        .any(|warrior| has_code_outside_warrior(warrior))
        || texts.iter().any(|text| has_other_code(text, &read))
}

/// Whether a source has code below its END or above its `;redcode` line, as a file of two warriors may.
fn has_code_outside_warrior(source: &Source) -> bool {
    let above = source
        .lines()
        .take_while(|line| line.section == Section::Above);
    let from_end = source.lines().skip_while(|line| !line.looks_like_end());
    above
        .chain(from_end)
        .any(|line| line.looks_like_instruction())
}

fn has_other_code(text: &Source, read: &HashSet<String>) -> bool {
    let unquoted = without_quote_marks(text);
    let others = unquoted
        .lines()
        .filter(|line| !is_from_our_reply(line) && !read.contains(&without_blanks(line.code())));
    has_certain_code(&Source::of_lines(others))
}

fn without_quote_marks(text: &Source) -> Source {
    let mut lines = text
        .lines()
        .map(|line| line.text.trim_start_matches(['>', ' ', '\t']));
    Source::new(&lines.join("\n"))
}

/// Two kinds of line in the hill's own replies may look like instructions: the one that a warning points to, as
/// `5 | mov 0, 1`, and a row of results, as `Add 3   12   30   100`.
fn is_from_our_reply(line: &Line) -> bool {
    match line.pieces()[..] {
        [number, "|", ..] => is_number(number),
        [_, .., wins, losses, ties] => is_number(wins) && is_number(losses) && is_number(ties),
        _ => false,
    }
}

fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_unread(text: &str, warrior: &str) -> bool {
        has_unread_code(&[Source::new(text)], &[&Source::new(warrior)])
    }

    #[test]
    fn quoted_code_is_unread() {
        assert!(is_unread("> > top spl 0\n> > jmp top", "mov 0, 1"));
    }

    #[test]
    fn the_code_of_a_warrior_is_read() {
        assert!(!is_unread("mov 0, 1\n> mov  0,1", "mov 0, 1\nend"));
    }

    #[test]
    fn code_outside_the_warrior_of_a_file_is_unread() {
        assert!(is_unread("", "mov 0, 1\nend\njmp 0"));
        assert!(is_unread("", "jmp 0\n;redcode\nmov 0, 1"));
    }

    #[test]
    fn our_own_replies_hold_no_code() {
        assert!(!is_unread("> 5 | mov 0, 1\n>   Add 3   12   30   100", ""));
    }
}
