//! From the arguments of the process to [`Options`].

use std::ffi::OsString;
use std::path::Path;

use clap::{CommandFactory, FromArgMatches};

use crate::options::Options;
use crate::shorthands;

/// The arguments of this process, starting with the name of the program.
///
/// On Windows the shell leaves wildcards such as `*.red` to the program, so there they are expanded here.
pub fn arguments() -> impl Iterator<Item = OsString> {
    #[cfg(windows)]
    let arguments = wild::args_os();
    #[cfg(not(windows))]
    let arguments = std::env::args_os();
    arguments
}

/// Reads the arguments that follow the name of the command. Where clap has something to say, it ends the process.
pub fn parse(arguments: impl Iterator<Item = OsString>) -> anyhow::Result<Options> {
    let arguments = shorthands::expand(arguments)?;
    let name = command_name(std::env::args_os());
    let command = Options::command()
        .no_binary_name(true)
        .bin_name(&name)
        .display_name(&name);
    Ok(Options::from_arg_matches(
        &command.get_matches_from(arguments),
    )?)
}

/// What the user typed to get here, for help and errors to repeat: `pmars` or `corehill mars`.
fn command_name(mut process_arguments: impl Iterator<Item = OsString>) -> String {
    const PMARS: &str = "pmars";
    let path = process_arguments.next().unwrap_or_default();
    let Some(program) = Path::new(&path).file_stem() else {
        return PMARS.to_owned();
    };
    // To `pmars` itself, `mars` is the name of a file.
    if program != PMARS
        && process_arguments
            .next()
            .is_some_and(|first| first == "mars")
    {
        format!("{} mars", program.display())
    } else {
        program.display().to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn name_for(line: &str) -> String {
        command_name(line.split_whitespace().map(OsString::from))
    }

    #[test]
    fn the_command_is_named_as_it_was_started() {
        assert_eq!(name_for("/usr/bin/pmars -b"), "pmars");
        assert_eq!(name_for("pmars.exe mars"), "pmars");
        assert_eq!(name_for("bin/corehill mars -b"), "corehill mars");
        assert_eq!(name_for(""), "pmars");
    }
}
