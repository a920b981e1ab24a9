//! Output that is safe on a terminal, whatever users have put in it.

pub use corehill_pmars::terminal::{print, print_error, read_source};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Drawn on standard error, and only if that is a terminal.
pub fn progress_bar(length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left {msg}")
        .expect("the template is valid");
    ProgressBar::new(length as u64)
        .with_style(style)
        .with_finish(ProgressFinish::AndClear)
}
