//! A drop-in for pMARS 0.9.5, with the same options, output and exit statuses.
//!
//! This is the whole of both the `pmars` program and the `corehill mars` command:
//!
//! ```no_run
//! let status = corehill_pmars::run(corehill_pmars::arguments().skip(1));
//! ```
//!
//! To fight warriors from your own code, use [`corehill_core`].

#![warn(missing_docs, clippy::missing_errors_doc, clippy::missing_panics_doc)]

mod command_line;
mod debugger;
mod diagnostics;
mod load;
mod options;
mod report;
mod session;
mod shorthands;
pub mod terminal;
mod threads;
mod trace;

use std::ffi::OsString;
use std::process::ExitCode;

use corehill_core::mars::Fight;

pub use command_line::arguments;
use load::{LoadError, load_warriors};
use options::{Options, is_on};
use report::Report;
use session::Session;
use terminal::{print, print_error};
pub use threads::start_threads;

// pMARS's exit statuses.
const BAD_USAGE: u8 = 2;
const BAD_WARRIOR: u8 = 3;
const USER_QUIT: u8 = 4;

/// Does what pMARS does with these arguments, which are those after the name of the command.
///
/// The status is 0, or 2 for a bad command line, 3 for a warrior that is missing or does not assemble, and 4 after
/// `quit` in the debugger. For `--help`, `--version` and an option that cannot be parsed, the process exits at once.
pub fn run(arguments: impl Iterator<Item = OsString>) -> ExitCode {
    let outcome = command_line::parse(arguments).and_then(|options| run_with(&options));
    outcome.unwrap_or_else(|error| {
        print_error(&format!("error: {error:#}\n"));
        ExitCode::from(BAD_USAGE)
    })
}

/// An error is a fault in the options. Any other failure has been reported, and is in the status.
fn run_with(options: &Options) -> anyhow::Result<ExitCode> {
    let placement = options.placement()?;
    let points = options.score_formula.points(options.files.len())?;
    let warriors = match load_warriors(options) {
        Ok(warriors) => warriors,
        Err(LoadError(message)) => {
            print_error(&message);
            return Ok(ExitCode::from(BAD_WARRIOR));
        }
    };
    let rounds = options.rounds();
    if rounds == 0 || is_on(options.assemble_only) {
        return Ok(ExitCode::SUCCESS);
    }
    let fight = Fight::new(options.settings(), &warriors, rounds, placement)?;
    let report = Report {
        format: options.report_format(),
        warriors: &warriors,
        points: &points,
    };
    let tally = if is_on(options.debug) {
        let session = Session::new(&fight, options.trace);
        match debugger::debug(session, &warriors, &report) {
            Some(tally) => tally,
            None => return Ok(ExitCode::from(USER_QUIT)),
        }
    } else if options.trace.is_some() {
        Session::new(&fight, options.trace).finish()
    } else {
        if rounds > 1 {
            start_threads(options.threads)?;
        }
        fight.play()
    };
    if options.prints_json() {
        print_error(&report.render(&tally));
    } else {
        print(&report.render(&tally));
    }
    Ok(ExitCode::SUCCESS)
}
