//! The command line: one file or folder for each subcommand.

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

use std::path::Path;
use std::process::ExitCode;

use clap::Parser;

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
    /// Seat a folder or a zip file of warriors on one of the server's hills
    Import(import::Options),
    /// Hand the message on standard input to the server, for Postfix, Exim or .forward
    Mail(mail::Options),
    /// Play fights for a server or a command on another machine
    Worker(fleet::WorkerOptions),
    /// A keeper's chores, which work while the server runs
    Admin(admin::Options),
}

pub fn main() -> ExitCode {
    // `mars` has pMARS's syntax, which is more than clap's, so it reads its own arguments.
    let mut arguments = std::env::args_os();
    let is_pmars = arguments.next().is_some_and(|program| {
        Path::new(&program)
            .file_stem()
            .is_some_and(|name| name == "pmars")
    });
    if is_pmars || arguments.next().is_some_and(|command| command == "mars") {
        return corehill_pmars::run(arguments);
    }
    let command = match Command::try_parse() {
        // Any other status would bounce the mail.
        Err(error)
            if error.use_stderr()
                && std::env::args_os()
                    .nth(1)
                    .is_some_and(|command| command == "mail") =>
        {
            terminal::print_error(&error.to_string());
            return ExitCode::from(mail::TRY_AGAIN);
        }
        command => command.unwrap_or_else(|error| error.exit()),
    };
    let done = match command {
        Command::Serve(options) => serve::run(options),
        Command::Mars => return corehill_pmars::run(arguments),
        Command::Hill(options) => hill::run(options),
        Command::Evolve(options) => evolve::run(options),
        Command::Tune(options) => tune::run(&options),
        Command::Lookalikes(options) => lookalikes::run(&options),
        Command::Compose(options) => compose::run(&options),
        Command::Submit(options) => submit::run(options),
        Command::Import(options) => import::run(options),
        Command::Mail(options) => return mail::run(&options),
        Command::Worker(options) => fleet::run_worker(&options),
        Command::Admin(options) => admin::run(options),
        Command::Bench(options) => bench::run(options),
    };
    done.inspect_err(|error| terminal::print_error(&format!("error: {error:#}\n")))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
