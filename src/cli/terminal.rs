//! Output that is safe on a terminal, whatever users have put in it.

use std::io::{ErrorKind, Write};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::redcode::defuse;

pub fn print(text: &str) {
    is_written(std::io::stdout().write_all(defuse(text).as_bytes()).and_then(|()| std::io::stdout().flush()));
}

/// A reader that has gone, as `head` does, is no fault. Any other failure would lose output, so it ends the program.
pub fn is_written(outcome: std::io::Result<()>) -> bool {
    match outcome {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            complain(&format!("error: cannot write the output: {error}\n"));
            std::process::exit(1)
        }
        outcome => outcome.is_ok(),
    }
}

pub fn complain(text: &str) {
    let _ = std::io::stderr().write_all(defuse(text).as_bytes());
}

/// Drawn on standard error, and only if that is a terminal.
pub fn progress_bar(length: usize) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left {msg}").expect("the template is valid");
    ProgressBar::new(length as u64).with_style(style).with_finish(ProgressFinish::AndClear)
}
