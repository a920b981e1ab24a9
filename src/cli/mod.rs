//! The command line: one file for each subcommand, and the options and helpers that several share.

mod admin;
mod bench;
mod client;
mod compose;
mod data;
mod evolve;
mod files;
mod fleet;
mod hill;
mod import;
mod log;
mod lookalikes;
mod mail;
mod output;
mod preset;
mod search;
mod serve;
mod stop_signal;
mod submit;
mod terminal;
mod tls;
mod tune;
mod worker;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;
use terminal::print_error;

/// A Core War King-of-the-Hill server, and the tools around it.
#[derive(Parser)]
#[command(name = "corehill", version)]
enum Command {
    /// Run the server
    Serve(serve::Options),
    /// Fight warriors, as pMARS does; `corehill mars --help` lists its options
    Mars,
    /// Enter warriors on a hill without a server, and print its tables
    Hill(hill::Options),
    /// Score a warrior against a folder of others
    Bench(bench::Options),
    /// Breed warriors against a folder of others
    Evolve(evolve::Options),
    /// Search for better values of the constants that a source marks
    Tune(tune::Options),
    /// Say what a warrior does, and which of a folder of others it resembles
    Lookalikes(lookalikes::Options),
    /// Compile a brain and its roles to one P-space switcher
    Compose(compose::Options),
    /// Challenge a hill on a server, and wait for the verdict
    Submit(submit::Options),
    /// Enter a folder or a zip file of warriors on one of the server's hills
    Import(import::Options),
    /// Hand the message on standard input to the server, for Postfix, Exim or .forward
    Mail(mail::Options),
    /// Play fights for a server or a command on another machine
    Worker(worker::Options),
    /// A keeper's commands, such as ban and backup, which work while the server runs
    Admin(admin::Options),
}

pub fn main() -> ExitCode {
    let arguments: Vec<OsString> = corehill_pmars::arguments().collect();
    if let Some(pmars_arguments) = pmars_arguments(&arguments) {
        return corehill_pmars::run(pmars_arguments.iter().cloned());
    }
    let command = match Command::try_parse_from(&arguments) {
        Ok(command) => command,
        // With any other status, the mail server would bounce the mail for a slip of the keeper's.
        Err(error) if error.use_stderr() && is_subcommand(&arguments, "mail") => {
            print_error(&error.to_string());
            return ExitCode::from(mail::TRY_AGAIN);
        }
        Err(error) => error.exit(),
    };
    run(command).unwrap_or_else(|error| {
        print_error(&format!("error: {error:#}\n"));
        ExitCode::FAILURE
    })
}

/// pMARS's syntax is more than clap can read, so `mars` reads its own arguments. A link named `pmars` runs it too.
fn pmars_arguments(arguments: &[OsString]) -> Option<&[OsString]> {
    let program = Path::new(arguments.first()?).file_stem();
    if program.is_some_and(|name| name == "pmars") {
        Some(&arguments[1..])
    } else if is_subcommand(arguments, "mars") {
        Some(&arguments[2..])
    } else {
        None
    }
}

fn is_subcommand(arguments: &[OsString], name: &str) -> bool {
    arguments.get(1).is_some_and(|argument| argument == name)
}

fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Serve(options) => serve::run(options)?,
        Command::Mars => return Ok(corehill_pmars::run(std::iter::empty())),
        Command::Hill(options) => hill::run(options)?,
        Command::Bench(options) => bench::run(options)?,
        Command::Evolve(options) => evolve::run(options)?,
        Command::Tune(options) => tune::run(&options)?,
        Command::Lookalikes(options) => lookalikes::run(&options)?,
        Command::Compose(options) => compose::run(&options)?,
        Command::Submit(options) => submit::run(options)?,
        Command::Import(options) => import::run(options)?,
        Command::Mail(options) => return Ok(mail::run(&options)),
        Command::Worker(options) => worker::run(&options)?,
        Command::Admin(options) => admin::run(options)?,
    }
    Ok(ExitCode::SUCCESS)
}
