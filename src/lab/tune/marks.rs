//! The constants that a source marks with `;tune NAME LOW..HIGH`, and the source with other values for them.

use std::ops::{Range, RangeInclusive};

use anyhow::{Context, ensure};

use crate::redcode::Source;

const MAX_CONSTANTS: usize = 32;

#[derive(Clone, Debug)]
pub struct Constant {
    pub name: String,
    pub range: RangeInclusive<i32>,
    pub original: i32,
}

/// Where the number of `NAME equ NUMBER` stands. Bytes, so that a file keeps its encoding and its line ends.
fn find_number(text: &[u8], name: &str) -> Option<(Range<usize>, i32)> {
    let mut offset = 0;
    text.split_inclusive(|byte| b"\r\n".contains(byte)).find_map(|line| {
        offset += line.len();
        let code = std::str::from_utf8(line.split(|&byte| byte == b';').next()?).ok()?.trim_end();
        let [label, equ, number] = code.split_whitespace().collect::<Vec<_>>()[..] else { return None };
        let end = offset - line.len() + code.len();
        (label.trim_end_matches(':') == name && equ.eq_ignore_ascii_case("equ"))
            .then_some((end - number.len()..end, number.parse().ok()?))
    })
}

pub fn constants(source: &Source) -> anyhow::Result<Vec<Constant>> {
    let constant = |words: &[&str]| {
        let range =
            |text: &str| text.split_once("..").and_then(|(low, high)| Some(low.parse().ok()?..=high.parse().ok()?));
        let (&name, range) =
            words.first().zip(words.get(1).copied().and_then(range)).context("write it as `;tune NAME 1..799`")?;
        ensure!(!range.is_empty(), "the range is empty");
        let (_, original) = find_number(source.text().as_bytes(), name)
            .with_context(|| format!("there is no line `{name} equ NUMBER`"))?;
        Ok(Constant { name: name.to_owned(), range, original })
    };
    let mut constants: Vec<Constant> = Vec::new();
    for (line, number) in source.text().lines().zip(1..) {
        if let [mark, words @ ..] = &line.split_whitespace().collect::<Vec<_>>()[..]
            && mark.eq_ignore_ascii_case(";tune")
        {
            let constant = constant(words).with_context(|| format!("in the ;tune of line {number}"))?;
            ensure!(constants.iter().all(|known| known.name != constant.name), "`{}` is marked twice", constant.name);
            constants.push(constant);
        }
    }
    ensure!(
        (1..=MAX_CONSTANTS).contains(&constants.len()),
        "mark 1 to {MAX_CONSTANTS} constants, each with a line such as `;tune step 1..799`"
    );
    Ok(constants)
}

/// The same bytes, but for the numbers of these constants.
pub fn rewrite(text: &[u8], constants: &[Constant], values: &[i32]) -> Vec<u8> {
    let mut text = text.to_vec();
    for (constant, value) in constants.iter().zip(values) {
        if let Some((place, _)) = find_number(&text, &constant.name).filter(|(_, old)| old != value) {
            text.splice(place, value.to_string().into_bytes());
        }
    }
    text
}
