//! The arguments of pMARS that stand for other arguments.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, ensure};
use corehill_core::redcode::MAX_WARRIORS;

use crate::terminal::read_source;

/// Option files can name each other, so without a limit there might be no end to them.
const MAX_OPTION_FILES: usize = 100;

/// Replaces `-@ FILE` by the words in that file, and `3-` by `- - -`.
pub fn expand(arguments: impl Iterator<Item = OsString>) -> anyhow::Result<Vec<OsString>> {
    let mut expansion = Expansion::default();
    expansion.add_all(arguments)?;
    Ok(expansion.arguments)
}

#[derive(Default)]
struct Expansion {
    arguments: Vec<OsString>,
    files_read: usize,
}

impl Expansion {
    fn add_all(&mut self, mut arguments: impl Iterator<Item = OsString>) -> anyhow::Result<()> {
        while let Some(argument) = arguments.next() {
            let text = argument.to_str().unwrap_or_default();
            if let Some(switches) = text.strip_suffix('@')
                && switches.starts_with('-')
            {
                // Switches can come first, as in `-bk@ FILE`.
                if switches != "-" {
                    self.arguments.push(switches.into());
                }
                let file = arguments.next().context("-@ needs a file")?;
                self.add_option_file(file.as_ref())?;
            } else if let Some(count) = count_of_piped_warriors(text) {
                self.arguments
                    .extend(std::iter::repeat_n("-".into(), count));
            } else {
                self.arguments.push(argument);
            }
        }
        Ok(())
    }

    fn add_option_file(&mut self, file: &Path) -> anyhow::Result<()> {
        self.files_read += 1;
        ensure!(
            self.files_read <= MAX_OPTION_FILES,
            "there are over {MAX_OPTION_FILES} option files; does one name itself?"
        );
        let words = read_words(file)
            .with_context(|| format!("cannot read options from {}", file.display()))?;
        self.add_all(words.into_iter())
    }
}

/// The 3 of `3-`, which asks for three warriors from standard input.
fn count_of_piped_warriors(argument: &str) -> Option<usize> {
    let count = argument.strip_suffix('-')?.parse().ok()?;
    (1..=MAX_WARRIORS).contains(&count).then_some(count)
}

fn read_words(file: &Path) -> anyhow::Result<Vec<OsString>> {
    if file.as_os_str() == "-" {
        // Standard input is read a line at a time, since warriors may follow the `$` that ends the options.
        return split_words(std::io::stdin().lines().map_while(Result::ok));
    }
    let source = read_source(file)?;
    split_words(source.text().lines().map(str::to_owned))
}

/// Splits lines as pMARS does. Only double quotes group words, a `;` before a word starts a comment, and the word `$`
/// ends the options. A backslash or an apostrophe is a character like any other.
fn split_words(lines: impl Iterator<Item = String>) -> anyhow::Result<Vec<OsString>> {
    let mut words = Vec::new();
    for line in lines {
        let mut rest = line.trim_start();
        while !rest.is_empty() && !rest.starts_with(';') {
            let (word, after) = split_first_word(rest)
                .with_context(|| format!("a quote is not closed in `{line}`"))?;
            if word == "$" {
                return Ok(words);
            }
            words.push(word.into());
            rest = after.trim_start();
        }
    }
    Ok(words)
}

/// The first word and what follows it, or `None` if the word opens a quote and does not close it.
fn split_first_word(text: &str) -> Option<(&str, &str)> {
    match text.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"'),
        None => Some(text.split_once(char::is_whitespace).unwrap_or((text, ""))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> anyhow::Result<Vec<OsString>> {
        split_words(text.lines().map(str::to_owned))
    }

    #[test]
    fn a_count_before_a_dash_repeats_the_dash() {
        let arguments = ["3-", "37-"].into_iter().map(OsString::from);
        assert_eq!(expand(arguments).unwrap(), ["-", "-", "-", "37-"]);
    }

    #[test]
    fn only_double_quotes_group_words() {
        assert_eq!(
            words(r#""a b" it's c\ d"#).unwrap(),
            ["a b", "it's", r"c\", "d"]
        );
    }

    #[test]
    fn a_semicolon_starts_a_comment_only_before_a_word() {
        assert_eq!(words("a;b ;c\nd").unwrap(), ["a;b", "d"]);
    }

    #[test]
    fn a_dollar_ends_the_options() {
        assert_eq!(words("-b $ -k\njmp 0").unwrap(), ["-b"]);
    }

    #[test]
    fn an_open_quote_is_an_error() {
        let error = words("-= \"S").unwrap_err();
        assert_eq!(error.to_string(), "a quote is not closed in `-= \"S`");
    }
}
