//! Reads, assembles and lists the warriors that the command line names.

use std::io;
use std::path::Path;

use corehill_core::redcode::{Listing, Source, Target, Warrior, assemble};

use crate::diagnostics;
use crate::options::{Options, is_on};
use crate::terminal::{print, print_error, read_source};

/// A warrior is missing or does not assemble. This holds all that pMARS would print about it.
pub struct LoadError(pub String);

/// Assembles and lists the warriors in turn, up to the first that fails.
pub fn load_warriors(options: &Options) -> Result<Vec<Warrior>, LoadError> {
    let mut reader = SourceReader::default();
    let mut warriors = Vec::new();
    for file in &options.files {
        let source = reader
            .read(file)
            .map_err(|error| unreadable(file, &error))?;
        let target = Target {
            settings: options.settings(),
            warriors: options.files.len(),
            rounds: options.rounds(),
            is_first: warriors.is_empty(),
        };
        let warrior = assemble_and_warn(&source.without_passwords(), &target)?;
        print_listing(&warrior, options);
        warriors.push(warrior);
    }
    Ok(warriors)
}

fn unreadable(file: &Path, error: &io::Error) -> LoadError {
    let file = file.display();
    LoadError(format!(
        "Error:\n        Unable to open file '{file}': {error}\n"
    ))
}

fn assemble_and_warn(source: &Source, target: &Target) -> Result<Warrior, LoadError> {
    let assembly = assemble(source, target)
        .map_err(|errors| LoadError(diagnostics::render(&errors, source)))?;
    print_error(&diagnostics::render(&assembly.warnings, source));
    Ok(assembly.warrior)
}

fn print_listing(warrior: &Warrior, options: &Options) {
    if is_on(options.brief) || options.prints_json() {
        return;
    }
    let settings = options.settings();
    let listing = Listing(&settings);
    if is_on(options.assemble_only) {
        print(&listing.load_file(warrior));
    } else {
        print(&listing.program(warrior));
    }
}

/// Reads files, and gives the next warrior on standard input for each `-`.
#[derive(Default)]
struct SourceReader {
    /// The warriors on standard input that no `-` has taken yet. It is `None` until the first `-`.
    piped: Option<std::vec::IntoIter<Source>>,
}

impl SourceReader {
    fn read(&mut self, file: &Path) -> io::Result<Source> {
        if file != "-" {
            return read_source(file);
        }
        if self.piped.is_none() {
            self.piped = Some(read_source(file)?.split_at_markers().into_iter());
        }
        let next = self.piped.as_mut().and_then(Iterator::next);
        Ok(next.unwrap_or_default())
    }
}
