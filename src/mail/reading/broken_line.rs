//! Explains an assembled warrior's errors, or its odd labels, by a line that a mail program broke.

use std::collections::HashMap;

use corehill_core::redcode::{Diagnostics, Line, Source};
use itertools::Itertools;

use super::code_or_prose::{count_uses, has_keyword, words};
use super::wrapping::{NARROWEST, could_be_broken};

/// The number of the first line that seems to have been broken.
pub fn find_broken_line(source: &Source, diagnostics: &Diagnostics) -> Option<usize> {
    let lines: Vec<Line> = source.lines().collect();
    let uses = count_uses(lines.iter());
    for (line, next) in lines.iter().tuple_windows() {
        if next.text.starts_with(';') || !could_be_broken(line.text, next.text, NARROWEST) {
            continue;
        }
        let shows_break = if line.text.contains(';') {
            has_error(next, diagnostics) || is_stray_words(next, &uses)
        } else {
            has_error(next, diagnostics) || has_error(line, diagnostics)
        };
        if shows_break {
            return Some(line.number);
        }
    }
    None
}

fn has_error(line: &Line, diagnostics: &Diagnostics) -> bool {
    diagnostics
        .errors()
        .any(|error| error.place.is_some_and(|place| place.line == line.number))
}

/// As `quite slowly` is, once it is cut from a comment: it assembles, as labels that nothing uses.
fn is_stray_words(line: &Line, uses: &HashMap<&str, usize>) -> bool {
    !line.text.contains(';') && !has_keyword(line) && words(line.code()).any(|word| uses[word] == 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn broken_line_above(below: &str) -> Option<usize> {
        let source = Source::new(&format!(";{}\n{below}", "x".repeat(69)));
        find_broken_line(&source, &Diagnostics::default())
    }

    #[test]
    fn unused_labels_below_a_long_comment_show_a_break() {
        assert_eq!(broken_line_above("quite slowly\njmp 0"), Some(1));
    }

    #[test]
    fn a_label_that_is_used_shows_no_break() {
        assert_eq!(broken_line_above("top\njmp top"), None);
    }
}
