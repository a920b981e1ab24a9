//! The constants that a source marks with `;tune NAME LOW..HIGH step N`, and the source with other values for them.

use std::num::NonZeroU32;
use std::ops::{Range, RangeInclusive};

use anyhow::{Context, bail, ensure};

use corehill_core::redcode::{Line, Section};

const MAX_CONSTANTS: usize = 32;

#[derive(Clone, Debug)]
pub struct Constant {
    pub name: String,
    pub range: RangeInclusive<i32>,
    /// From one value to the next, starting at the low end of the range.
    step: NonZeroU32,
    pub original: i32,
    /// How many lines above its own would define it too, if the assembler read them.
    ignored_definitions: usize,
}

impl Constant {
    /// How many values there are to try.
    pub fn count(&self) -> u64 {
        u64::from(self.range.end().abs_diff(*self.range.start()) / self.step) + 1
    }

    /// `place` is below the count.
    pub fn value(&self, place: u64) -> i32 {
        self.range
            .start()
            .wrapping_add_unsigned(place as u32 * self.step.get())
    }
}

/// Where the number stands in a line `NAME equ NUMBER`, and its value.
fn number_in(line: &[u8], name: &str) -> Option<(Range<usize>, i32)> {
    let code = std::str::from_utf8(line.split(|&byte| byte == b';').next()?)
        .ok()?
        .trim_end();
    let [label, equ, number] = code.split_whitespace().collect::<Vec<_>>()[..] else {
        return None;
    };
    let is_definition = label.trim_end_matches(':') == name && equ.eq_ignore_ascii_case("equ");
    is_definition.then_some((code.len() - number.len()..code.len(), number.parse().ok()?))
}

/// Where a constant's number stands, and its value. Bytes, so that a file keeps its encoding and its line ends.
fn find_number(text: &[u8], constant: &Constant) -> Option<(Range<usize>, i32)> {
    let mut next_offset = 0;
    let mut definitions = text
        .split_inclusive(|byte| b"\r\n".contains(byte))
        .filter_map(|line| {
            let offset = next_offset;
            next_offset += line.len();
            let (place, value) = number_in(line, &constant.name)?;
            Some((offset + place.start..offset + place.end, value))
        });
    definitions.nth(constant.ignored_definitions)
}

/// The constant of a mark, given what follows its `;tune`.
fn constant(mark: &str, lines: &[Line]) -> anyhow::Result<Constant> {
    let without_comment = mark.split(';').next().unwrap_or_default();
    let mut words = without_comment.split_whitespace();
    let name = words.next();
    let ends = words.next().and_then(|range| range.split_once(".."));
    let range = ends.and_then(|(low, high)| Some(low.parse().ok()?..=high.parse().ok()?));
    let (name, range) = name.zip(range).context("write it as `;tune NAME 1..799`")?;
    ensure!(!range.is_empty(), "the range is empty");
    let step = match words.collect::<Vec<_>>()[..] {
        [] => NonZeroU32::MIN,
        [word, step] if word.eq_ignore_ascii_case("step") => step
            .parse()
            .ok()
            .context("a step is a whole number from 1")?,
        ref rest => {
            bail!(
                "`{}` is not understood: after the range only `step N` or a `;` comment may follow",
                rest.join(" ")
            )
        }
    };
    let definitions = lines
        .iter()
        .filter_map(|line| Some((line.section, number_in(line.text.as_bytes(), name)?.1)));
    let (ignored_definitions, (_, original)) = definitions
        .enumerate()
        .find(|&(_, (section, _))| section == Section::Warrior)
        .with_context(|| format!("there is no line `{name} equ NUMBER`"))?;
    Ok(Constant {
        name: name.to_owned(),
        range,
        step,
        original,
        ignored_definitions,
    })
}

/// Such as `; tune hop 1..9`, or a mark after code.
fn has_misplaced_mark(line: &Line) -> bool {
    let comment = line.text.split_once(';').map_or("", |(_, comment)| comment);
    let first_word = comment
        .trim_start()
        .split([' ', '\t', ':'])
        .next()
        .unwrap_or_default();
    first_word.eq_ignore_ascii_case("tune") && comment.contains("..")
}

/// `lines` are an assembly's. A mark counts only where the assembler reads.
pub fn constants(lines: &[Line]) -> anyhow::Result<Vec<Constant>> {
    let how_to_mark = format!(
        "mark 1 to {MAX_CONSTANTS} constants, each with a line such as `;tune step 1..799` between `;redcode` and END"
    );
    let mut constants: Vec<Constant> = Vec::new();
    for line in lines.iter().filter(|line| line.section == Section::Warrior) {
        let Some((_, mark)) = line.command().filter(|(word, _)| word == "tune") else {
            ensure!(
                !has_misplaced_mark(line),
                "line {}: give a mark a line of its own, as `;tune NAME 1..799`",
                line.number
            );
            continue;
        };
        let constant = constant(mark, lines)
            .with_context(|| format!("in the ;tune of line {}", line.number))?;
        ensure!(
            constants.iter().all(|known| known.name != constant.name),
            "`{}` is marked twice",
            constant.name
        );
        ensure!(constants.len() < MAX_CONSTANTS, how_to_mark);
        constants.push(constant);
    }
    ensure!(!constants.is_empty(), how_to_mark);
    Ok(constants)
}

/// The same bytes, but for the numbers of these constants.
pub fn rewrite(text: &[u8], constants: &[Constant], values: &[i32]) -> Vec<u8> {
    let mut text = text.to_vec();
    for (constant, value) in constants.iter().zip(values) {
        if let Some((place, _)) = find_number(&text, constant).filter(|(_, old)| old != value) {
            text.splice(place, value.to_string().into_bytes());
        }
    }
    text
}
