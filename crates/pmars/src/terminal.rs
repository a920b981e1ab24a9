//! Standard input and output. Control characters are replaced, so that a warrior's name cannot drive the terminal.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use corehill_core::redcode::{Source, replace_control_characters};

/// Reads a file, or standard input if the name is `-`.
///
/// # Errors
/// If it cannot be read, or is too large for a source.
pub fn read_source(file: &Path) -> io::Result<Source> {
    if file == "-" {
        Source::read(io::stdin())
    } else {
        Source::read(File::open(file)?)
    }
}

/// Writes to standard output. If that fails for any reason but a closed pipe, it ends the program.
pub fn print(text: &str) {
    let mut stdout = io::stdout();
    let written = stdout.write_all(replace_control_characters(text).as_bytes());
    if let Err(error) = written.and_then(|()| stdout.flush()) {
        exit_unless_pipe_closed(&error);
    }
}

/// Deals with a failed write to standard output.
///
/// It is no fault if the reader has gone, as `head` does. Any other failure would lose output, so it ends the program.
pub(crate) fn exit_unless_pipe_closed(error: &io::Error) {
    if error.kind() != ErrorKind::BrokenPipe {
        print_error(&format!("error: cannot write the output: {error}\n"));
        std::process::exit(1);
    }
}

/// Writes to standard error.
pub fn print_error(text: &str) {
    // There is nowhere left to report a failure.
    let _ = io::stderr().write_all(replace_control_characters(text).as_bytes());
}
