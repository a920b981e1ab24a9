//! What a hill takes from a source: one warrior, and the directives that count for it. The player is told of the rest.

use super::command::Command;
use super::diagnostic::{Diagnostic, Diagnostics};
use super::directives::Directives;
use super::headings::{UNMARKED_WARRIOR, is_warrior, warrior_numbers};
use super::lines::{Line, Section};
use super::password::PasswordLine;
use super::read::{ANONYMOUS, UNKNOWN};
use super::source::{Source, has_lost_bytes};
use super::token::Keyword;
use super::{Assembly, Code};

/// For a line that seems to hold a password, and is not read as one.
pub const PASSWORD_SPELLING: &str =
    "Write `;password`, a blank and the password, on a line of their own.";
pub const SAVE_AS_UTF_8: &str = "Save the file as UTF-8, or retype the line.";

/// An assembled source, as a hill reads it.
pub struct Entry<'a> {
    lines: Vec<Line<'a>>,
    /// The lines that may say who the warrior is: all but those of other warriors.
    own_lines: Vec<Line<'a>>,
    /// The lines of any warrior that stands above the `;redcode` line.
    unmarked_warrior: Vec<Line<'a>>,
    pub code: Code,
    pub directives: Directives,
    assembler_warnings: Diagnostics,
}

impl<'a> Entry<'a> {
    /// `assembly` is that of `source` without its passwords.
    pub fn new(source: &'a Source, assembly: Assembly) -> Self {
        let lines = assembly.lines(source);
        let mut own_lines = Vec::new();
        let mut unmarked_warrior = Vec::new();
        for (&line, warrior) in lines.iter().zip(warrior_numbers(&lines)) {
            if warrior == UNMARKED_WARRIOR {
                unmarked_warrior.push(line);
            } else if line.section != Section::NextWarrior {
                own_lines.push(line);
            }
        }
        let directives = Directives::of_lines(own_lines.iter().copied());
        Self {
            lines,
            own_lines,
            unmarked_warrior,
            code: assembly.warrior.code,
            directives,
            assembler_warnings: assembly.warnings,
        }
    }

    pub fn name(&self) -> &str {
        self.directives
            .name
            .as_deref()
            .filter(|name| !name.is_empty())
            .unwrap_or(UNKNOWN)
    }

    pub fn author(&self) -> &str {
        self.directives
            .author
            .as_deref()
            .filter(|author| !author.is_empty())
            .unwrap_or(ANONYMOUS)
    }

    /// The warrior itself, with no password: all of the source that may be stored and shown.
    pub fn text(&self) -> Source {
        let own = self.lines.iter().copied().filter(is_own);
        Source::of_lines(own.map(Line::without_password))
    }

    /// The text in this part, if it has a `;name` and instructions, and so is a warrior of its own.
    pub fn other_warrior(&self, section: Section) -> Option<Source> {
        let lines: Vec<Line> = match section {
            Section::Above => self.unmarked_warrior.clone(),
            _ => self.lines_in(section).collect(),
        };
        is_warrior(&lines).then(|| Source::of_lines(lines))
    }

    /// Whether it seems to be two warriors run together, one of which may be meant to stay secret.
    pub fn has_second_name(&self) -> bool {
        self.second_name().is_some()
    }

    /// Why it may not enter: each of these would cost a warrior or a secret for good. `has_proof` says that a password
    /// or a session came beside the source.
    pub fn refusal(&self, has_proof: bool) -> Option<Diagnostic> {
        if let Some(line) = self.own_lines().find(has_garbled_password) {
            return Some(Diagnostic::error(
                line,
                "The password has bytes that are not UTF-8",
                SAVE_AS_UTF_8,
            ));
        }
        let is_kill = |line: &Line| matches!(Command::of(*line), Some(Command::Kill(_)));
        if let Some(line) = self
            .lines_in(Section::Warrior)
            .filter(is_kill)
            .find(is_garbled)
        {
            return Some(Diagnostic::error(
                line,
                "The name to kill has bytes that are not UTF-8",
                SAVE_AS_UTF_8,
            ));
        }
        let mut opening = self
            .lines_in(Section::Warrior)
            .take_while(|line| !line.is_comment() && !line.looks_like_instruction());
        if let Some(line) = opening.find(is_mail_header) {
            return Some(Diagnostic::error(
                line,
                "This seems to be a mail header",
                "Remove it.",
            ));
        }
        let has_password = has_proof || self.directives.password.is_some();
        self.unread_password()
            .filter(|_| !has_password)
            .map(Diagnostic::into_error)
    }

    /// The error for an `;author` line whose name is not fit to be claimed.
    pub fn garbled_author(&self) -> Option<Diagnostic> {
        let line = self.lines_with_remark("author").last().filter(is_garbled)?;
        Some(Diagnostic::error(
            line,
            "The author's name has bytes that are not UTF-8",
            SAVE_AS_UTF_8,
        ))
    }

    /// The assembler's, and a word on each thing that is left out, not obeyed or garbled.
    pub fn warnings(&self) -> Diagnostics {
        let mut warnings = self.omissions();
        warnings.0.extend(self.unread_password());
        warnings.0.extend(self.garbled_fields());
        warnings.0.extend(self.assembler_warnings.0.iter().cloned());
        warnings
    }

    /// A warning for each part of the source that is not stored, and for the commands that are not obeyed.
    pub fn omissions(&self) -> Diagnostics {
        let above = self.omission(
            Section::Above,
            "The text above the `;redcode` line is left out, and commands nothing",
            "Move below that line whatever belongs to the warrior.",
        );
        let after_end = self.omission(
            Section::AfterEnd,
            "The text after END is left out",
            "To keep it, start it with `;`.",
        );
        let next = self.omission(
            Section::NextWarrior,
            "A second warrior seems to start here, and is left out",
            "Send each warrior by itself.",
        );
        let joined = self.second_name().map(|line| {
            let help = "They fight as one, and the source stays secret. Send each by itself, or remove a `;name` line.";
            Diagnostic::warning(line, "A second warrior seems to start here, with no END above it", help)
        });
        let omissions = [above, joined, after_end, next].into_iter().flatten();
        Diagnostics(omissions.chain(self.ignored_commands()).collect())
    }

    /// A warning for each of `;test` and `;newpasswd`, for a source that did not come by mail.
    pub fn mail_commands(&self) -> Vec<Diagnostic> {
        let test = self
            .own_lines()
            .find(|&line| Command::of(line) == Some(Command::Test));
        let test = test.map(|line| {
            Diagnostic::warning(
                line,
                "`;test` works only by mail",
                "Write `test` after the key of the `;redcode` line.",
            )
        });
        let change = self
            .own_lines()
            .find(|line| matches!(line.secret(), Some(PasswordLine::NewPassword(_))));
        let change = change.map(|line| {
            Diagnostic::warning(
                line,
                "`;newpasswd` works only by mail",
                "Change the password on your account's page.",
            )
        });
        test.into_iter().chain(change).collect()
    }

    fn lines_in(&self, section: Section) -> impl Iterator<Item = Line<'a>> {
        self.lines
            .iter()
            .copied()
            .filter(move |line| line.section == section)
    }

    /// Those that may say who the warrior is.
    fn own_lines(&self) -> impl Iterator<Item = Line<'a>> {
        self.own_lines.iter().copied()
    }

    fn lines_with_remark(&self, word: &str) -> impl Iterator<Item = Line<'a>> {
        self.own_lines()
            .filter(move |line| line.remark(word).is_some())
    }

    /// A `;name` line between instructions, below another.
    fn second_name(&self) -> Option<Line<'a>> {
        let is_name = |line: &Line| line.remark("name").is_some();
        let mut lines = self.lines_in(Section::Warrior);
        lines.find(is_name)?;
        lines.find(Line::looks_like_instruction)?;
        let second = lines.find(is_name)?;
        lines.find(Line::looks_like_instruction).and(Some(second))
    }

    fn omission(&self, section: Section, message: &str, help: &str) -> Option<Diagnostic> {
        let is_obeyed = |line: &Line| {
            section == Section::Above && self.unmarked_warrior.is_empty() && is_identity(line)
        };
        let first = self
            .lines_in(section)
            .find(|line| !is_own(line) && !line.is_blank() && !is_obeyed(line))?;
        Some(Diagnostic::warning(first, message, help))
    }

    /// For the first of them in each of the two places where they are kept as comments.
    fn ignored_commands(&self) -> impl Iterator<Item = Diagnostic> {
        let is_ignored = |line: &Line| {
            Command::of(*line).is_some_and(|command| !command.counts_in(line.section))
        };
        let places = [
            (
                Section::Skipped,
                "Commands in a FOR of no turns are not obeyed",
                "Move them out of it.",
            ),
            (
                Section::AfterEnd,
                "Commands after END are not obeyed",
                "Move them above it.",
            ),
        ];
        places
            .into_iter()
            .filter_map(move |(section, message, help)| {
                let line = self.lines_in(section).find(is_ignored)?;
                Some(Diagnostic::warning(line, message, help))
            })
    }

    fn unread_password(&self) -> Option<Diagnostic> {
        if let Some(line) = self
            .own_lines()
            .find(|line| line.secret() == Some(PasswordLine::Misspelt))
        {
            let help = format!("{PASSWORD_SPELLING} If it is no password, use another word.");
            return Some(Diagnostic::warning(
                line,
                "This line seems to hold a password, and is not read as one",
                help,
            ));
        }
        if self.directives.password.is_some() {
            return None;
        }
        let line = self
            .lines
            .iter()
            .copied()
            .find(|line| line.secret().is_some())?;
        Some(Diagnostic::warning(
            line,
            "This password is in another warrior",
            "Put one below its `;author` line.",
        ))
    }

    fn garbled_fields(&self) -> Vec<Diagnostic> {
        let name = self.lines_with_remark("name").last().filter(is_garbled);
        let author = self.lines_with_remark("author").last().filter(is_garbled);
        let is_shown = |line: &Line| {
            matches!(
                Command::of(*line),
                Some(Command::Strategy(_) | Command::Url(_))
            )
        };
        let other = self
            .lines_in(Section::Warrior)
            .filter(is_shown)
            .find(is_garbled);
        let message = "This line has bytes that are not UTF-8, which will show as \u{fffd}";
        [name, author, other]
            .into_iter()
            .flatten()
            .map(|line| Diagnostic::warning(line, message, SAVE_AS_UTF_8))
            .collect()
    }
}

/// Whether a line is kept with the warrior.
fn is_own(line: &Line) -> bool {
    match line.section {
        Section::Warrior | Section::Skipped => true,
        Section::AfterEnd => line.is_comment() || line.is_blank(),
        Section::Above | Section::NextWarrior => false,
    }
}

/// Such a line may assemble, as a row of labels.
fn is_mail_header(line: &Line) -> bool {
    let Some((name, value)) = line.code().split_once(": ") else {
        return false;
    };
    let first_word = value.split_whitespace().next();
    ["From", "To", "Cc", "Subject", "Date"].contains(&name)
        && first_word.is_some_and(|word| Keyword::of(word).is_none())
}

fn is_identity(line: &Line) -> bool {
    line.remark("name").is_some() || line.remark("author").is_some() || line.secret().is_some()
}

fn is_garbled(line: &Line) -> bool {
    has_lost_bytes(line.without_password().text)
}

fn has_garbled_password(line: &Line) -> bool {
    matches!(line.secret(), Some(PasswordLine::Password(password) | PasswordLine::NewPassword(password)) if password.is_garbled())
}
