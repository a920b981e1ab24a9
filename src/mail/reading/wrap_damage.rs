//! Finds a line whose wrapping may have changed a warrior or a command. Such a text may well assemble, and then nobody
//! can tell what its writer meant.
//!
//! Each rule looks at a `line`, and at the `rest` below it that a mail program may have moved down from its end.

use std::collections::HashMap;

use corehill_core::redcode::{Keyword, Line, Pseudo, Source};
use itertools::Itertools;

use super::code_or_prose::{count_uses, has_keyword, is_lone_label, is_pseudo, words};
use super::wrapping::{NARROWEST, WIDEST, could_be_broken, width};

/// Few mail programs wrap as early as this. It is assumed only where the next line would be odd if it were meant.
const NARROWEST_UNUSUAL_WRAP: usize = 50;

/// The number of the first such line, counted from the `;redcode` line above it.
pub fn find_damaged_line(text: &Source) -> Option<usize> {
    let lines: Vec<Line> = text.lines().collect();
    let context = Context::of(&lines);
    if context.longest_whole_line > WIDEST {
        return None;
    }
    let mut redcode_line_index = 0;
    // A long line may be broken several times.
    let mut first_piece_index = 0;
    for (index, (piece, rest)) in lines.iter().tuple_windows().enumerate() {
        if piece.is_marker() {
            redcode_line_index = index;
        }
        let line = &lines[first_piece_index];
        let may_be_broken = is_redcode(line)
            && !rest.is_comment()
            && context.could_be_broken(piece, rest, NARROWEST_UNUSUAL_WRAP);
        if may_be_broken && context.is_damaged(line, piece, &lines[index + 1..]) {
            return Some(first_piece_index.saturating_sub(redcode_line_index) + 1);
        }
        if !may_be_broken || has_keyword(rest) {
            first_piece_index = index + 1;
        }
    }
    None
}

/// What the whole text tells about any one of its lines.
struct Context<'a> {
    /// The mail program allows at least so many columns, or it would have broken that line.
    longest_whole_line: usize,
    /// How often each word stands in an instruction.
    uses: HashMap<&'a str, usize>,
    /// How often each label is defined.
    definitions: HashMap<&'a str, usize>,
}

impl<'a> Context<'a> {
    fn of(lines: &'a [Line<'a>]) -> Self {
        let widths = lines
            .iter()
            .filter(|line| is_redcode(line) && has_blanks_to_break_at(line))
            .map(|line| width(line.text));
        Self {
            longest_whole_line: widths.max().unwrap_or_default(),
            uses: count_uses(lines.iter().filter(|line| has_keyword(line))),
            definitions: lines.iter().flat_map(labels).counts(),
        }
    }

    fn could_be_broken(&self, piece: &Line, rest: &Line, columns: usize) -> bool {
        could_be_broken(piece.text, rest.text, columns.max(self.longest_whole_line))
    }

    /// `piece` is the last piece of `line` so far, and `below` are all the lines below that.
    fn is_damaged(&self, line: &Line, piece: &Line, below: &[Line]) -> bool {
        let rest = &below[0];
        if line.password_line().is_some()
            || ends_warrior_early(line, below)
            || cuts_value_short(line, rest)
            || self.moves_label(line, rest)
        {
            return true;
        }
        self.could_be_broken(piece, rest, NARROWEST)
            && (cuts_operands_short(line, rest) || self.turns_comment_into_code(line, rest))
    }

    /// As `; back to the` above `top` does. The words of a broken comment become labels, which do no harm unless
    /// another line defines them too.
    fn moves_label(&self, line: &Line, rest: &Line) -> bool {
        let own_definitions = labels(rest).len();
        let is_defined_elsewhere = |word: &str| {
            self.definitions
                .get(word)
                .is_some_and(|&count| count > own_definitions)
        };
        has_comment(line) && !has_keyword(rest) && words(rest.code()).any(is_defined_elsewhere)
    }

    /// As `; and then it hits a` above `dat 0, 0` does.
    fn turns_comment_into_code(&self, line: &Line, rest: &Line) -> bool {
        if !has_comment(line) || is_ruler(line) || rest.looks_like_end() {
            return false;
        }
        if has_keyword(rest) {
            return !self.is_surely_meant_as_code(rest);
        }
        words(rest.code()).any(|word| Keyword::of(word).is_some())
    }

    fn is_surely_meant_as_code(&self, line: &Line) -> bool {
        is_laid_out(line) || is_org(line) || self.defines_needed_label(line)
    }

    /// As `bomb dat 0` does, if another instruction uses `bomb`.
    fn defines_needed_label(&self, line: &Line) -> bool {
        labels(line)
            .iter()
            .any(|label| self.definitions.get(label) == Some(&1) && self.uses.get(label) > Some(&1))
    }
}

/// As `; keep on until the` above `end` does, if the warrior goes on below.
fn ends_warrior_early(line: &Line, below: &[Line]) -> bool {
    let mut later = below[1..].iter().take_while(|line| !line.is_marker());
    has_comment(line)
        && below[0].looks_like_end()
        && later.any(|line| line.looks_like_instruction() || line.looks_like_end())
}

/// As `;kill Stone of the` above `north` does, which would kill every Stone of the anything. A `;strategy` that is
/// cut short harms nobody, and an END below such a line is left to [`ends_warrior_early`].
fn cuts_value_short(line: &Line, rest: &Line) -> bool {
    let is_command = line.is_hill_command() && line.remark("strategy").is_none();
    let is_remark = ["name", "author", "assert"]
        .iter()
        .any(|word| line.remark(word).is_some());
    (is_command || is_remark) && !has_keyword(rest) && !rest.looks_like_end()
}

/// As `dat 1` above `+step` does.
fn cuts_operands_short(line: &Line, rest: &Line) -> bool {
    !has_comment(line) && rest.text.starts_with([',', '+', '-', '*', '/', '%'])
}

fn is_redcode(line: &Line) -> bool {
    line.is_comment() || has_keyword(line) || line.password_line().is_some()
}

fn has_comment(line: &Line) -> bool {
    line.text.contains(';')
}

/// No mail program breaks a word, so a long line such as `;url https://…` does not show how wide lines may be.
fn has_blanks_to_break_at(line: &Line) -> bool {
    line.text.trim().matches(' ').count() > 1
}

/// As `;------` is.
fn is_ruler(line: &Line) -> bool {
    !line.text.contains(char::is_alphanumeric)
}

/// As `here  dat 0` is. The end of a comment would have no tab, no two blanks together and no comment of its own.
fn is_laid_out(line: &Line) -> bool {
    line.text.contains(['\t', ';']) || line.text.trim_end().contains("  ")
}

/// `org start` often stands directly below a warrior's opening comments.
fn is_org(line: &Line) -> bool {
    words(line.code())
        .next()
        .is_some_and(|word| is_pseudo(word, Pseudo::Org))
}

/// The words before the line's opcode, or its only word.
fn labels<'a>(line: &Line<'a>) -> Vec<&'a str> {
    if !has_keyword(line) && !is_lone_label(line) {
        return Vec::new();
    }
    words(line.code())
        .take_while(|word| Keyword::of(word).is_none())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether damage is found when `line`, filled to 70 columns, stands above `below`.
    fn is_damaged(line: &str, below: &str) -> bool {
        let text = format!("top spl 0\n{line:x<70}\n{below}");
        find_damaged_line(&Source::new(&text)).is_some()
    }

    #[test]
    fn a_password_may_be_cut_short() {
        assert!(is_damaged(";password the longest ", "half"));
    }

    #[test]
    fn a_comment_may_end_the_warrior_early() {
        assert!(is_damaged("; keep on until the ", "end\n jmp top"));
        assert!(!is_damaged("; keep on until the ", "end"));
    }

    #[test]
    fn a_value_may_be_cut_short() {
        assert!(is_damaged(";kill Stone of the ", "north"));
        assert!(!is_damaged(";strategy Stone of the ", "north"));
    }

    #[test]
    fn a_comment_may_move_a_label() {
        assert!(is_damaged("; back to the ", "top"));
        assert!(!is_damaged("; back to the ", "start"));
    }

    #[test]
    fn operands_may_be_cut_short() {
        assert!(is_damaged("dat 1 + ", "+step"));
    }

    #[test]
    fn a_comment_may_turn_into_code() {
        assert!(is_damaged("; and then it hits a ", "dat 0, 0"));
    }

    #[test]
    fn code_that_is_surely_meant_is_no_damage() {
        for below in ["here  dat 0", "org top", "bomb dat 0\n mov bomb, 9"] {
            assert!(!is_damaged("; and then it hits a ", below), "{below}");
        }
    }

    #[test]
    fn a_ruler_is_not_broken() {
        let text = format!("{:-<70}\ndat 0", ";");
        assert_eq!(find_damaged_line(&Source::new(&text)), None);
    }

    #[test]
    fn a_longer_whole_line_shows_that_nothing_was_broken() {
        assert!(!is_damaged(
            "; back to the ",
            &format!("top\n{:x<90}", "; a b ")
        ));
    }

    #[test]
    fn a_longer_link_shows_nothing() {
        assert!(is_damaged(
            "; back to the ",
            &format!("top\n{:x<90}", ";url ")
        ));
    }

    #[test]
    fn lines_are_counted_from_the_redcode_line() {
        let text = format!("Hi\n;redcode\n{:x<70}\nnorth", ";name Stone of the ");
        assert_eq!(find_damaged_line(&Source::new(&text)), Some(2));
    }
}
