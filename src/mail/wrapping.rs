//! Lines that a mail client has broken.

use std::collections::HashMap;

use itertools::Itertools;

use super::prose::{has_keyword, words};
use corehill_core::redcode::{Diagnostics, Line, Source};

/// The columns at which clients wrap.
pub const NARROWEST: usize = 70;
pub const WIDEST: usize = 80;

/// Undoes `format=flowed` (RFC 3676). Quoted lines are left as they are, since nothing reads them.
pub fn unflow(text: &str, deletes_space: bool) -> String {
    let mut joined = String::new();
    let mut is_open = false;
    for line in text.lines() {
        let is_quoted = line.starts_with('>');
        let line = line.strip_prefix(' ').unwrap_or(line);
        let stands_alone = is_quoted || line == "-- ";
        joined.extend((is_open && stands_alone).then_some('\n'));
        is_open = line.ends_with(' ') && !stands_alone;
        joined.push_str(&line[..line.len() - usize::from(is_open && deletes_space)]);
        joined.extend((!is_open).then_some('\n'));
    }
    joined
}

/// Whether a client would have moved the first word of `next` down from the end of `line`.
fn could_be_broken(line: &str, next: &str) -> bool {
    could_be_broken_at(NARROWEST, line, next)
}

/// The same, for a client that allows lines of at least this many columns.
pub fn could_be_broken_at(columns: usize, line: &str, next: &str) -> bool {
    let moved = next
        .split([' ', '\t'])
        .next()
        .unwrap_or_default()
        .chars()
        .count();
    moved > 0 && width(line) <= WIDEST && width_on_screen(line) + 1 + moved > columns
}

pub fn width(line: &str) -> usize {
    line.trim_end().chars().count()
}

/// Some clients count a tab as the columns that it takes.
fn width_on_screen(line: &str) -> usize {
    line.trim_end().chars().fold(0, |width, c| {
        if c == '\t' {
            (width + 1_usize).next_multiple_of(8)
        } else {
            width + 1
        }
    })
}

/// How often each word stands in the code of these lines.
pub fn count_uses<'a>(lines: impl Iterator<Item = &'a Line<'a>>) -> HashMap<&'a str, usize> {
    lines.flat_map(|line| words(line.code())).counts()
}

/// Whether `wrapped` has the lines of `whole`, but with some of the long ones broken.
pub fn is_wrapped_form_of(wrapped: &str, whole: &str) -> bool {
    let squashed = |line: &str| line.split_whitespace().collect::<String>();
    let from_first_comment = |text| {
        str::lines(text)
            .skip_while(|line| !line.contains(';'))
            .filter(|line| !line.trim().is_empty())
    };
    let (mut pieces, mut is_broken) = (from_first_comment(wrapped), false);
    for line in from_first_comment(whole).map(squashed) {
        let Some(mut piece) = pieces.next() else {
            break;
        };
        let mut rest = line.strip_prefix(&squashed(piece));
        while let Some(left) = rest.filter(|left| !left.is_empty()) {
            let Some(next) = pieces
                .next()
                .filter(|next| could_be_broken(piece, next.trim_start()))
            else {
                return false;
            };
            (piece, rest, is_broken) = (next, left.strip_prefix(&squashed(next)), true);
        }
        // From here on the two forms differ in more than wrapping, as at a signature.
        if rest.is_none() {
            break;
        }
    }
    is_broken
}

/// The number of a line that seems to have been broken: one with an error at the break, or a comment whose end has
/// become a line of labels that nothing uses.
pub fn broken_line(source: &Source, diagnostics: &Diagnostics) -> Option<usize> {
    let lines: Vec<Line> = source.lines().collect();
    let uses = count_uses(lines.iter());
    let has_error = |number| {
        diagnostics
            .errors()
            .any(|error| error.place.is_some_and(|place| place.line == number))
    };
    let has_comment = |line: &Line| line.text.contains(';');
    let is_stray = |line: &Line| {
        !has_comment(line) && !has_keyword(line) && words(line.code()).any(|word| uses[word] == 1)
    };
    let is_broken = |line: &Line, next: &Line| {
        let is_hurt = has_error(next.number)
            || if has_comment(line) {
                is_stray(next)
            } else {
                has_error(line.number)
            };
        could_be_broken(line.text, next.text) && !next.text.starts_with(';') && is_hurt
    };
    lines
        .windows(2)
        .find(|pair| is_broken(&pair[0], &pair[1]))
        .map(|pair| pair[0].number)
}
