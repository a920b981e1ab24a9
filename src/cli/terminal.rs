//! Output that is safe on a terminal, whatever users have put in it.

use std::io::Write;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Replaces control characters, other than line ends and tabs, by a visible mark.
pub fn defuse(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}")
}

pub fn print(text: &str) {
    // A reader that has gone, as `head` does, is no fault of ours.
    let _ = std::io::stdout().write_all(defuse(text).as_bytes()).and_then(|()| std::io::stdout().flush());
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
