//! The parts of pMARS's command line that stand for other arguments.

use std::ffi::OsString;

use anyhow::{Context, ensure};

use corehill_core::redcode::MAX_WARRIORS;

/// For one command, however they name one another.
const MAX_OPTION_FILES: usize = 100;

/// Replaces `-@ FILE` by the words in that file, and `3-` by `- - -`.
pub fn expand(
    arguments: impl IntoIterator<Item = OsString>,
    files_read: &mut usize,
) -> anyhow::Result<Vec<OsString>> {
    let mut arguments = arguments.into_iter();
    let mut expanded = Vec::new();
    while let Some(argument) = arguments.next() {
        let text = argument.to_str().unwrap_or_default();
        if let Some(flags) = text
            .strip_suffix('@')
            .filter(|flags| flags.starts_with('-'))
        {
            *files_read += 1;
            ensure!(
                *files_read <= MAX_OPTION_FILES,
                "there are over {MAX_OPTION_FILES} option files; does one name itself?"
            );
            expanded.extend((flags != "-").then(|| flags.into()));
            let file = arguments.next().context("-@ needs a file")?;
            let words = words(&file)
                .with_context(|| format!("cannot read options from {}", file.display()))?;
            expanded.extend(expand(words, files_read)?);
        } else if let Some(count @ 1..=MAX_WARRIORS) =
            text.strip_suffix('-').and_then(|count| count.parse().ok())
        {
            expanded.extend(std::iter::repeat_n("-".into(), count));
        } else {
            expanded.push(argument);
        }
    }
    Ok(expanded)
}

fn words(file: &OsString) -> anyhow::Result<Vec<OsString>> {
    if file == "-" {
        // A `$` ends the options, so that warriors can follow them.
        return split(std::io::stdin().lines().map_while(Result::ok));
    }
    split(
        crate::terminal::read_source(file.as_ref())?
            .text()
            .lines()
            .map(str::to_owned),
    )
}

/// As pMARS does: only double quotes group words, and a backslash or an apostrophe is a letter like any other.
fn split(lines: impl Iterator<Item = String>) -> anyhow::Result<Vec<OsString>> {
    let mut words = Vec::new();
    for line in lines {
        let mut rest = line.trim_start();
        while !rest.is_empty() && !rest.starts_with(';') {
            let (word, after) = match rest.strip_prefix('"') {
                Some(quoted) => quoted
                    .split_once('"')
                    .with_context(|| format!("a quote is not closed in `{line}`"))?,
                None => rest.split_once(char::is_whitespace).unwrap_or((rest, "")),
            };
            if word == "$" {
                return Ok(words);
            }
            words.push(word.into());
            rest = after.trim_start();
        }
    }
    Ok(words)
}
