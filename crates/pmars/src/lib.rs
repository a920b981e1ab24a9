//! `corehill mars`: a drop-in for pMARS.

mod arguments;
mod commands;
mod debugger;
mod options;
mod report;
mod session;
pub mod terminal;
mod threads;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;
use options::{Options, is_on};
use session::{Session, TraceFormat};

use corehill_core::mars::{Fight, Tally};
use corehill_core::redcode::{Listing, Source, Target, Warrior, assemble};
use terminal::{print, print_error, read_source};
pub use threads::start_threads;

/// Why a run stops early. Each has pMARS's exit status.
enum Stop {
    Usage(anyhow::Error),
    Assembly(String),
    Quit,
}

impl<E: Into<anyhow::Error>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Usage(error.into())
    }
}

/// `arguments` are those after the name of the command.
pub fn run(arguments: impl Iterator<Item = OsString>) -> ExitCode {
    let (status, text) = match fight(arguments) {
        Ok(()) => (0, String::new()),
        Err(Stop::Usage(error)) => (2, format!("error: {error:#}\n")),
        Err(Stop::Assembly(text)) => (3, text),
        Err(Stop::Quit) => (4, String::new()),
    };
    print_error(&text);
    ExitCode::from(status)
}

fn fight(arguments: impl Iterator<Item = OsString>) -> Result<(), Stop> {
    let options = Options::parse_from(
        std::iter::once("corehill mars".into()).chain(arguments::expand(arguments, &mut 0)?),
    );
    let (settings, rounds, placement) =
        (options.settings(), options.rounds(), options.placement()?);
    let points = options.score_formula.points(options.files.len())?;
    let warriors = load(&options)?;
    if rounds == 0 || is_on(options.assemble_only) {
        return Ok(());
    }
    let fight = Fight::new(settings, &warriors, rounds, placement)?;
    let report = |tally: &Tally| match is_on(options.koth) {
        true => report::koth(tally, &points),
        false => report::plain(tally, &points, &warriors, is_on(options.sort)),
    };
    let tally = if is_on(options.debug) {
        debugger::debug(Session::new(&fight, options.trace), &warriors, &report)
            .ok_or(Stop::Quit)?
    } else if options.trace.is_some() {
        Session::new(&fight, options.trace).finish()
    } else {
        if rounds > 1 {
            start_threads(options.threads)?;
        }
        fight.play()
    };
    if is_json(&options) {
        print_error(&report(&tally))
    } else {
        print(&report(&tally))
    }
    Ok(())
}

/// Whether standard output is to hold JSON lines, and so nothing else.
fn is_json(options: &Options) -> bool {
    matches!(options.trace, Some(TraceFormat::Json))
}

/// Assembles and lists the warriors in turn, up to the first that fails.
fn load(options: &Options) -> Result<Vec<Warrior>, Stop> {
    let settings = options.settings();
    let mut piped = None;
    let mut warriors = Vec::new();
    for file in &options.files {
        let unreadable = |error| {
            Stop::Assembly(format!(
                "Error:\n        Unable to open file '{}': {error}\n",
                file.display()
            ))
        };
        let source = read(file, &mut piped)
            .map_err(unreadable)?
            .without_passwords();
        let target = Target {
            settings,
            warriors: options.files.len(),
            rounds: options.rounds(),
            is_first: warriors.is_empty(),
        };
        let assembly = assemble(&source, &target)
            .map_err(|errors| Stop::Assembly(report::diagnostics(&errors, &source)))?;
        print_error(&report::diagnostics(&assembly.warnings, &source));
        if !is_on(options.brief) && !is_json(options) {
            let list = if is_on(options.assemble_only) {
                Listing::load_file
            } else {
                Listing::program
            };
            print(&list(Listing(&settings), &assembly.warrior));
        }
        warriors.push(assembly.warrior);
    }
    Ok(warriors)
}

/// `piped` holds the warriors on standard input that no `-` has taken yet.
fn read(file: &Path, piped: &mut Option<std::vec::IntoIter<Source>>) -> std::io::Result<Source> {
    if file != "-" {
        return read_source(file);
    }
    let piped = match piped {
        Some(piped) => piped,
        None => piped.insert(read_source(file)?.warriors().into_iter()),
    };
    Ok(piped.next().unwrap_or_default())
}
