//! What a hill takes from a source: one warrior, and the directives that count for it. The player is told of the rest.

use super::assembly::Assembly;
use super::command::Command;
use super::diagnostic::{Diagnostic, Diagnostics};
use super::directives::Directives;
use super::headings::{UNMARKED_WARRIOR, is_warrior, warrior_numbers};
use super::keyword::Keyword;
use super::lines::{Line, Section};
use super::password::PasswordLine;
use super::source::{Source, has_lost_bytes};
use super::warrior::{Code, author_or_default, name_or_default};

/// The help for a line that seems to hold a password, and is not read as one.
pub const PASSWORD_SPELLING: &str =
    "Write `;password`, a blank and the password, on a line of their own.";
/// The help for a line whose bytes are not UTF-8.
pub const SAVE_AS_UTF_8: &str = "Save the file as UTF-8, or retype the line.";

/// An assembled source, as a hill reads it.
pub struct Entry<'a> {
    lines: Vec<Line<'a>>,
    /// The lines that may say who the warrior is: all but those of other warriors.
    own_lines: Vec<Line<'a>>,
    /// The lines of any warrior that stands above the `;redcode` line.
    unmarked_warrior: Vec<Line<'a>>,
    /// What fights.
    pub code: Code,
    /// Only the directives that count: none from another warrior, and no command that the assembler did not reach.
    pub directives: Directives,
    assembler_warnings: Diagnostics,
}

impl<'a> Entry<'a> {
    /// Reads `source`, given the assembly of [`Source::without_passwords`] for it.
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

    /// The warrior's name, or `Unknown`.
    pub fn name(&self) -> &str {
        name_or_default(self.directives.name.as_deref().unwrap_or_default())
    }

    /// The warrior's author, or [`ANONYMOUS`](super::ANONYMOUS).
    pub fn author(&self) -> &str {
        author_or_default(self.directives.author.as_deref().unwrap_or_default())
    }

    /// The warrior itself, with no password: all of the source that may be stored and shown.
    pub fn stored_text(&self) -> Source {
        let stored = self.lines.iter().copied().filter(is_stored);
        Source::of_lines(stored.map(Line::without_password))
    }

    /// The text in this section, if it has a `;name` and instructions, and so is a warrior of its own.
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

    /// Why the warrior may not enter, if it has a fault that would cost a warrior or a secret for good.
    ///
    /// `has_proof` says that a password or a session came beside the source.
    pub fn refusal(&self, has_proof: bool) -> Option<Diagnostic> {
        if let Some(line) = self.own_lines().find(has_garbled_password) {
            let message = "The password has bytes that are not UTF-8";
            return Some(Diagnostic::error(line, message, SAVE_AS_UTF_8));
        }
        if let Some(line) = self.lines_in(Section::Warrior).find(is_garbled_kill) {
            let message = "The name to kill has bytes that are not UTF-8";
            return Some(Diagnostic::error(line, message, SAVE_AS_UTF_8));
        }
        if let Some(line) = self.opening_lines().find(is_mail_header) {
            let message = "This seems to be a mail header";
            return Some(Diagnostic::error(line, message, "Remove it."));
        }
        if has_proof || self.directives.password.is_some() {
            return None;
        }
        self.unread_password().map(Diagnostic::into_error)
    }

    /// The error for an `;author` line whose bytes are not UTF-8. Such a name is not fit to be claimed.
    pub fn garbled_author(&self) -> Option<Diagnostic> {
        let line = self.last_remark("author").filter(is_garbled)?;
        let message = "The author's name has bytes that are not UTF-8";
        Some(Diagnostic::error(line, message, SAVE_AS_UTF_8))
    }

    /// The assembler's warnings, and one for each thing that is left out, not obeyed or garbled.
    pub fn warnings(&self) -> Diagnostics {
        let mut warnings = self.omissions();
        warnings.0.extend(self.unread_password());
        warnings.0.extend(self.garbled_fields());
        warnings.0.extend_from_slice(&self.assembler_warnings.0);
        warnings
    }

    /// A warning for each section of the source that is not stored, and for the commands that are not obeyed.
    pub fn omissions(&self) -> Diagnostics {
        let warnings = [
            self.omitted_text(
                Section::Above,
                "The text above the `;redcode` line is left out, and commands nothing",
                "Move below that line whatever belongs to the warrior.",
            ),
            self.joined_warrior(),
            self.omitted_text(
                Section::AfterEnd,
                "The text after END is left out",
                "To keep it, start it with `;`.",
            ),
            self.omitted_text(
                Section::NextWarrior,
                "A second warrior seems to start here, and is left out",
                "Send each warrior by itself.",
            ),
            self.ignored_command(
                Section::Skipped,
                "Commands in a FOR of no turns are not obeyed",
                "Move them out of it.",
            ),
            self.ignored_command(
                Section::AfterEnd,
                "Commands after END are not obeyed",
                "Move them above it.",
            ),
        ];
        Diagnostics(warnings.into_iter().flatten().collect())
    }

    /// A warning for each of `;test` and `;newpasswd`, for a source that did not come by mail.
    pub fn mail_only_warnings(&self) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        if let Some(line) = self.own_lines().find(Line::is_test_command) {
            let message = "`;test` makes this a test, which changes nothing";
            let help = "Remove it to enter the hill.";
            warnings.push(Diagnostic::warning(line, message, help));
        }
        if let Some(line) = self.own_lines().find(has_new_password) {
            let message = "`;newpasswd` works only by mail";
            let help = "Change the password on your account's page.";
            warnings.push(Diagnostic::warning(line, message, help));
        }
        warnings
    }

    fn lines_in(&self, section: Section) -> impl Iterator<Item = Line<'a>> {
        self.lines
            .iter()
            .copied()
            .filter(move |line| line.section == section)
    }

    fn own_lines(&self) -> impl DoubleEndedIterator<Item = Line<'a>> {
        self.own_lines.iter().copied()
    }

    /// The warrior's lines above its first comment or instruction.
    fn opening_lines(&self) -> impl Iterator<Item = Line<'a>> {
        self.lines_in(Section::Warrior)
            .take_while(|line| !line.is_comment() && !line.looks_like_instruction())
    }

    fn last_remark(&self, word: &str) -> Option<Line<'a>> {
        self.own_lines().rfind(|line| line.remark(word).is_some())
    }

    /// A `;name` line between instructions, below another `;name` line.
    fn second_name(&self) -> Option<Line<'a>> {
        let mut lines = self.lines_in(Section::Warrior);
        lines.find(is_name)?;
        lines.find(Line::looks_like_instruction)?;
        let second = lines.find(is_name)?;
        lines.find(Line::looks_like_instruction)?;
        Some(second)
    }

    fn joined_warrior(&self) -> Option<Diagnostic> {
        let line = self.second_name()?;
        let message = "A second warrior seems to start here, with no END above it";
        let help = "They fight as one, and the source stays secret. Send each by itself, or remove a `;name` line.";
        Some(Diagnostic::warning(line, message, help))
    }

    /// A warning at the first line of a section that is neither stored nor obeyed.
    fn omitted_text(&self, section: Section, message: &str, help: &str) -> Option<Diagnostic> {
        let line = self.lines_in(section).find(|line| self.is_omitted(line))?;
        Some(Diagnostic::warning(line, message, help))
    }

    fn is_omitted(&self, line: &Line) -> bool {
        let is_heading = line.section == Section::Above && self.unmarked_warrior.is_empty();
        let is_obeyed = is_heading && is_identity(line);
        !is_stored(line) && !line.is_blank() && !is_obeyed
    }

    /// A warning at the first command of a section that is stored there as a mere comment.
    fn ignored_command(&self, section: Section, message: &str, help: &str) -> Option<Diagnostic> {
        let line = self.lines_in(section).find(is_ignored_command)?;
        Some(Diagnostic::warning(line, message, help))
    }

    /// A warning for a password that is misspelt, or that only another warrior has.
    fn unread_password(&self) -> Option<Diagnostic> {
        if let Some(line) = self.own_lines().find(has_misspelt_password) {
            let message = "This line seems to hold a password, and is not read as one";
            let help = format!("{PASSWORD_SPELLING} If it is no password, use another word.");
            return Some(Diagnostic::warning(line, message, help));
        }
        if self.directives.password.is_some() {
            return None;
        }
        let &line = self
            .lines
            .iter()
            .find(|line| line.password_line().is_some())?;
        let message = "This password is in another warrior";
        let help = "Put one below its `;author` line.";
        Some(Diagnostic::warning(line, message, help))
    }

    fn garbled_fields(&self) -> Vec<Diagnostic> {
        let name = self.last_remark("name").filter(is_garbled);
        let author = self.last_remark("author").filter(is_garbled);
        let description = self
            .lines_in(Section::Warrior)
            .filter(is_description)
            .find(is_garbled);
        let message = "This line has bytes that are not UTF-8, which will show as \u{fffd}";
        [name, author, description]
            .into_iter()
            .flatten()
            .map(|line| Diagnostic::warning(line, message, SAVE_AS_UTF_8))
            .collect()
    }
}

/// Whether a line is kept with the warrior.
fn is_stored(line: &Line) -> bool {
    match line.section {
        Section::Warrior | Section::Skipped => true,
        Section::AfterEnd => line.is_comment() || line.is_blank(),
        Section::Above | Section::NextWarrior => false,
    }
}

/// Such as `Subject: my plan`, which would assemble as a row of labels. In `To: mov 0, 1` the word is a label.
fn is_mail_header(line: &Line) -> bool {
    let Some((name, value)) = line.code().split_once(": ") else {
        return false;
    };
    let first_word = value.split_whitespace().next();
    ["From", "To", "Cc", "Subject", "Date"].contains(&name)
        && first_word.is_some_and(|word| Keyword::of(word).is_none())
}

fn is_name(line: &Line) -> bool {
    line.remark("name").is_some()
}

fn is_identity(line: &Line) -> bool {
    is_name(line) || line.remark("author").is_some() || line.password_line().is_some()
}

fn is_description(line: &Line) -> bool {
    matches!(
        Command::of(*line),
        Some(Command::Strategy(_) | Command::Url(_))
    )
}

fn is_ignored_command(line: &Line) -> bool {
    Command::of(*line).is_some_and(|command| !command.counts_in(line.section))
}

fn is_garbled(line: &Line) -> bool {
    has_lost_bytes(line.without_password().text)
}

fn is_garbled_kill(line: &Line) -> bool {
    matches!(Command::of(*line), Some(Command::Kill(_))) && is_garbled(line)
}

fn has_new_password(line: &Line) -> bool {
    matches!(line.password_line(), Some(PasswordLine::NewPassword(_)))
}

fn has_misspelt_password(line: &Line) -> bool {
    line.password_line() == Some(PasswordLine::Misspelt)
}

fn has_garbled_password(line: &Line) -> bool {
    match line.password_line() {
        Some(PasswordLine::Password(password) | PasswordLine::NewPassword(password)) => {
            password.is_garbled()
        }
        Some(PasswordLine::Misspelt) | None => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_header(text: &str) -> bool {
        Source::new(text).lines().all(|line| is_mail_header(&line))
    }

    #[test]
    fn a_label_before_an_opcode_is_no_mail_header() {
        assert!(is_header("Subject: my plan"));
        assert!(!is_header("To: mov 0, 1"));
    }
}
