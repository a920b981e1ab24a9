//! Whether wrapping may have changed a warrior or a command. Such a text may well assemble, and then nobody can tell
//! what its writer meant.

use std::collections::HashMap;

use itertools::Itertools;

use super::prose::{has_keyword, words};
use super::wrapping::{NARROWEST, WIDEST, could_be_broken_at, count_uses, width};
use corehill_core::redcode::{Keyword, Line, Pseudo, Source};

/// Few clients wrap as early as this. It is assumed only where the next line would be odd if it were meant.
const RARELY_NARROWEST: usize = 50;

/// What the rest of a text says about one of its lines.
struct Evidence<'a> {
    /// No client leaves a line whole that is longer than it allows.
    longest_whole_line: usize,
    /// How often each word stands in an instruction.
    uses: HashMap<&'a str, usize>,
    /// How often each label is defined.
    definitions: HashMap<&'a str, usize>,
}

fn is_redcode(line: &Line) -> bool {
    line.is_comment() || has_keyword(line) || line.secret().is_some()
}

/// Those before its opcode, or its only word.
fn labels<'a>(line: &Line<'a>) -> Vec<&'a str> {
    let is_label = |word: &&str| Keyword::of(word).is_none();
    let has_labels = has_keyword(line) || words(line.code()).count() == 1;
    words(line.code())
        .take_while(|word| has_labels && is_label(word))
        .collect()
}

/// The number of the first line in doubt, counted from the `;redcode` line above it.
pub fn doubtful_line(text: &Source) -> Option<usize> {
    let lines: Vec<Line> = text.lines().collect();
    // No client breaks a word, so a line of few proves nothing.
    let breakable = lines
        .iter()
        .filter(|line| is_redcode(line) && line.text.trim().matches(' ').count() > 1);
    let evidence = Evidence {
        longest_whole_line: breakable
            .map(|line| width(line.text))
            .max()
            .unwrap_or_default(),
        uses: count_uses(lines.iter().filter(|line| has_keyword(line))),
        definitions: lines.iter().flat_map(labels).counts(),
    };
    if evidence.longest_whole_line > WIDEST {
        return None;
    }
    // The line that the one in hand is, or may be the rest of.
    let mut start = 0;
    let mut marker = 0;
    for (at, (line, next)) in lines.iter().tuple_windows().enumerate() {
        if line.is_marker() {
            marker = at;
        }
        let first = &lines[start];
        let breaks_at = |columns: usize| {
            could_be_broken_at(
                columns.max(evidence.longest_whole_line),
                line.text,
                next.text,
            )
        };
        let may_go_on = is_redcode(first) && !next.is_comment() && breaks_at(RARELY_NARROWEST);
        let is_in_doubt = may_go_on
            && (would_cut_short(first, &lines[at + 1..])
                || evidence.would_move_label(first, next)
                || breaks_at(NARROWEST) && evidence.would_change_code(first, next));
        if is_in_doubt {
            return Some(start.saturating_sub(marker) + 1);
        }
        if !may_go_on || has_keyword(next) {
            start = at + 1;
        }
    }
    None
}

/// Whether the first of `below`, as the rest of `line`, would leave a command or a warrior without its end.
fn would_cut_short(line: &Line, below: &[Line]) -> bool {
    let rest = &below[0];
    if line.secret().is_some() {
        return true;
    }
    if line.text.contains(';') && rest.looks_like_end() {
        let mut later = below[1..].iter().take_while(|line| !line.is_marker());
        return later.any(|line| line.looks_like_instruction() || line.looks_like_end());
    }
    let is_command = line.is_hill_command() && line.remark("strategy").is_none();
    let has_value = is_command
        || ["name", "author", "assert"]
            .iter()
            .any(|word| line.remark(word).is_some());
    has_value && !has_keyword(rest)
}

impl Evidence<'_> {
    /// Whether `rest`, as the rest of `line`, would add to the code or be lost from it.
    fn would_change_code(&self, line: &Line, rest: &Line) -> bool {
        if !line.text.contains(';') {
            return rest.text.starts_with([',', '+', '-', '*', '/', '%']);
        }
        let is_ruler = !line.text.contains(char::is_alphanumeric);
        if is_ruler || rest.looks_like_end() {
            return false;
        }
        if has_keyword(rest) {
            return !self.is_surely_code(rest);
        }
        words(rest.code()).any(|word| Keyword::of(word).is_some())
    }

    /// The words of a broken comment become labels, which do no harm unless they are another line's.
    fn would_move_label(&self, line: &Line, rest: &Line) -> bool {
        let own_definitions = labels(rest).len();
        let is_taken = |word: &str| {
            self.definitions
                .get(word)
                .is_some_and(|&count| count > own_definitions)
        };
        line.text.contains(';') && !has_keyword(rest) && words(rest.code()).any(is_taken)
    }

    fn is_surely_code(&self, line: &Line) -> bool {
        let is_laid_out = line.text.contains(['\t', ';']) || line.text.trim_end().contains("  ");
        let is_needed = |label: &&str| {
            self.definitions.get(label) == Some(&1) && self.uses.get(label) > Some(&1)
        };
        let is_org =
            words(line.code()).next().and_then(Keyword::of) == Some(Keyword::Pseudo(Pseudo::Org));
        is_laid_out || is_org || labels(line).iter().any(is_needed)
    }
}
