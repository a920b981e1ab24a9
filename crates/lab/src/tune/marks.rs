//! The constants that a source marks with `;tune NAME LOW..HIGH step N`, and the source with other values for them.

use std::num::NonZeroU32;
use std::ops::{Range, RangeInclusive};

use anyhow::{Context, bail, ensure};
use corehill_core::redcode::{Line, Section};
use itertools::Itertools;

const MAX_CONSTANTS: usize = 32;

/// A constant that is defined by `NAME equ NUMBER`, and marked by a `;tune` line.
#[derive(Clone, Debug)]
pub struct Constant {
    /// Its label.
    pub name: String,
    /// The range to search, which need not hold the original value.
    pub range: RangeInclusive<i32>,
    /// Its value in the source.
    pub original: i32,
    /// The distance from one value to the next, starting at the low end of the range.
    step: NonZeroU32,
    /// How many definitions of the same name come before the real one, in text that the assembler does not read.
    ignored_definitions: usize,
}

impl Constant {
    /// How many values there are to try.
    pub(super) fn value_count(&self) -> u64 {
        let width = self.range.end().abs_diff(*self.range.start());
        u64::from(width / self.step) + 1
    }

    /// `index` is below the count of values.
    pub(super) fn nth_value(&self, index: u64) -> i32 {
        self.range
            .start()
            .wrapping_add_unsigned(index as u32 * self.step.get())
    }
}

/// Reads the `;tune` lines among the lines of an assembly. A mark counts only where the assembler reads.
///
/// # Errors
/// If a mark is malformed or its constant is not a plain number, or if there are no marks or more than 32.
pub fn marked_constants(lines: &[Line]) -> anyhow::Result<Vec<Constant>> {
    let how_to_mark = format!(
        "mark 1 to {MAX_CONSTANTS} constants, each with a line such as `;tune step 1..799` between `;redcode` and END"
    );
    let mut constants: Vec<Constant> = Vec::new();
    for line in lines.iter().filter(|line| line.section == Section::Warrior) {
        let number = line.number;
        let Some((_, mark)) = line.command().filter(|(word, _)| word == "tune") else {
            ensure!(
                !has_misplaced_mark(line.text),
                "line {number}: give a mark a line of its own, as `;tune NAME 1..799`"
            );
            continue;
        };
        let constant =
            parse_mark(mark, lines).with_context(|| format!("in the ;tune of line {number}"))?;
        let is_new = constants.iter().all(|known| known.name != constant.name);
        ensure!(is_new, "`{}` is marked twice", constant.name);
        ensure!(constants.len() < MAX_CONSTANTS, how_to_mark);
        constants.push(constant);
    }
    ensure!(!constants.is_empty(), how_to_mark);
    Ok(constants)
}

/// Whether a comment looks meant as a mark, as in `; tune hop 1..9` or `hop equ 5 ;tune hop 1..9`.
fn has_misplaced_mark(line: &str) -> bool {
    let Some((_, comment)) = line.split_once(';') else {
        return false;
    };
    let mut words = comment.trim_start().split([' ', '\t', ':']);
    let first_word = words.next().unwrap_or_default();
    first_word.eq_ignore_ascii_case("tune") && comment.contains("..")
}

/// `mark` is what follows `;tune`, such as `hop 4..78 step 4 ; a comment`.
fn parse_mark(mark: &str, lines: &[Line]) -> anyhow::Result<Constant> {
    const USAGE: &str = "write it as `;tune NAME 1..799`";
    let without_comment = mark.split(';').next().unwrap_or_default();
    let words: Vec<&str> = without_comment.split_whitespace().collect();
    let [name, range, rest @ ..] = words.as_slice() else {
        bail!(USAGE);
    };
    let range = parse_range(range).context(USAGE)?;
    ensure!(!range.is_empty(), "the range is empty");
    let step = parse_step(rest)?;

    let mut ignored_definitions = 0;
    for line in lines {
        let Some(definition) = Definition::in_line(line.text.as_bytes(), name) else {
            continue;
        };
        if line.section == Section::Warrior {
            return Ok(Constant {
                name: name.to_string(),
                range,
                original: definition.value,
                step,
                ignored_definitions,
            });
        }
        ignored_definitions += 1;
    }
    bail!("there is no line `{name} equ NUMBER`")
}

fn parse_range(text: &str) -> Option<RangeInclusive<i32>> {
    let (low, high) = text.split_once("..")?;
    Some(low.parse().ok()?..=high.parse().ok()?)
}

fn parse_step(words: &[&str]) -> anyhow::Result<NonZeroU32> {
    match words {
        [] => Ok(NonZeroU32::MIN),
        [keyword, step] if keyword.eq_ignore_ascii_case("step") => {
            step.parse().ok().context("a step is a whole number from 1")
        }
        _ => bail!(
            "`{}` is not understood: after the range only `step N` or a `;` comment may follow",
            words.join(" ")
        ),
    }
}

/// A source with other values for its constants. It takes and gives bytes, so that a file keeps its encoding and
/// its line ends.
pub fn replace_values(source: &[u8], constants: &[Constant], values: &[i32]) -> Vec<u8> {
    let mut source = source.to_vec();
    for (constant, &value) in constants.iter().zip(values) {
        if let Some(definition) = Definition::in_source(&source, constant)
            && definition.value != value
        {
            source.splice(definition.span, value.to_string().into_bytes());
        }
    }
    source
}

/// The number of a line `NAME equ NUMBER`.
struct Definition {
    value: i32,
    /// Where the number stands in the bytes that were searched.
    span: Range<usize>,
}

impl Definition {
    fn in_line(line: &[u8], name: &str) -> Option<Self> {
        let before_comment = line.split(|&byte| byte == b';').next()?;
        let code = std::str::from_utf8(before_comment).ok()?.trim_end();
        let (label, equ, number) = code.split_whitespace().collect_tuple()?;
        if label.trim_end_matches(':') != name || !equ.eq_ignore_ascii_case("equ") {
            return None;
        }
        Some(Self {
            value: number.parse().ok()?,
            span: code.len() - number.len()..code.len(),
        })
    }

    fn in_source(source: &[u8], constant: &Constant) -> Option<Self> {
        let mut definitions = Vec::new();
        let mut line_start = 0;
        for line in source.split_inclusive(|byte| b"\r\n".contains(byte)) {
            if let Some(Self { value, span }) = Self::in_line(line, &constant.name) {
                let span = line_start + span.start..line_start + span.end;
                definitions.push(Self { value, span });
            }
            line_start += line.len();
        }
        definitions.into_iter().nth(constant.ignored_definitions)
    }
}

#[cfg(test)]
mod tests {
    use corehill_core::redcode::Source;

    use super::*;
    use crate::test_support::{assert_fails_with, rules};

    fn constants_of(text: &str) -> anyhow::Result<Vec<Constant>> {
        let source = Source::new(text);
        let assembly = rules("94").assemble(&source).unwrap();
        marked_constants(&assembly.lines(&source))
    }

    #[test]
    fn a_wrong_mark_is_named() {
        for (source, message) in [
            ("jmp 0", "mark 1 to 32"),
            (";tune a 1-5\na equ 1\njmp a", "line 1: write it as"),
            (
                ";tune a 1..5 by 2\na equ 1\njmp a",
                "`by 2` is not understood",
            ),
            (
                ";tune a 1..5\na equ 1\nb equ 1 ; tune b 1..5\njmp a, b",
                "line 3: give a mark a line of its own",
            ),
            (
                ";tune a 1..5 step 0\na equ 1\njmp a",
                "a whole number from 1",
            ),
            (";tune a 1..5\na equ 1+1\njmp a", "no line `a equ NUMBER`"),
        ] {
            assert_fails_with(constants_of(source), message);
        }
    }

    #[test]
    fn only_a_comment_with_a_range_is_taken_for_a_misplaced_mark() {
        assert!(has_misplaced_mark("; tune hop 1..9"));
        assert!(has_misplaced_mark("hop equ 5 ;tune hop 1..9"));
        assert!(!has_misplaced_mark("; tune this later"));
    }

    #[test]
    fn values_go_in_steps_from_the_low_end() {
        let constants = constants_of(";tune a 4..14 step 4 ; a comment\na equ 1\njmp a").unwrap();
        let constant = &constants[0];
        let indexes = 0..constant.value_count();
        let values: Vec<i32> = indexes.map(|index| constant.nth_value(index)).collect();
        assert_eq!(values, [4, 8, 12]);
    }
}
