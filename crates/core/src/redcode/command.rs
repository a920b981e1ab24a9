//! One line that asks a hill for something.

use super::lines::{Line, Section};
use super::source::is_blank;

/// A comment that a hill obeys, other than those that say who a warrior is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Command<'a> {
    Strategy(&'a str),
    Url(&'a str),
    ShowSource,
    /// Any other `;show`.
    HideSource,
    Kill(&'a str),
    Help,
    Status(&'a str),
    Test,
}

impl<'a> Command<'a> {
    pub fn of(line: Line<'a>) -> Option<Self> {
        // Commands are stored and shown, so they must hold no password.
        let (word, value) = line.without_password().command()?;
        match word.as_str() {
            "strategy" | "strat" => Some(Self::Strategy(value)),
            "url" => Some(Self::Url(value)),
            "show" if value.eq_ignore_ascii_case("source") => Some(Self::ShowSource),
            "show" => Some(Self::HideSource),
            // A bare `;kill` would name all of an author's warriors, which is too much to do by accident.
            "kill" if !value.is_empty() => Some(Self::Kill(value)),
            "help" if value.is_empty() => Some(Self::Help),
            "status" if !value.contains(is_blank) => Some(Self::Status(value)),
            "test" if value.is_empty() => Some(Self::Test),
            _ => None,
        }
    }

    /// A command counts only where the assembler reads. One that holds something back also counts around the warrior.
    pub fn counts_in(&self, section: Section) -> bool {
        match self {
            Self::HideSource | Self::Test => section != Section::NextWarrior,
            _ => section == Section::Warrior,
        }
    }
}

impl Line<'_> {
    /// Whether it asks a hill for something, as `;kill` does.
    pub fn is_hill_command(&self) -> bool {
        Command::of(*self).is_some()
    }

    /// Whether it is `;test`.
    pub fn is_test_command(&self) -> bool {
        Command::of(*self) == Some(Command::Test)
    }

    /// Whether it is `;show source`.
    pub fn shows_source(&self) -> bool {
        Command::of(*self) == Some(Command::ShowSource)
    }

    /// Whether it is `;show source` or `;kill`, which would do lasting harm to the wrong warrior.
    pub fn is_irrevocable_command(&self) -> bool {
        matches!(
            Command::of(*self),
            Some(Command::ShowSource | Command::Kill(_))
        )
    }
}
