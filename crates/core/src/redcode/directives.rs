//! The comments that speak to a hill, not to the assembler.

use super::command::Command;
use super::headings::{FIRST_WARRIOR, warrior_numbers};
use super::lines::{Line, LineKind};
use super::password::{Password, PasswordLine};
use super::source::{Source, is_blank};

/// Which challenges a player wants to hear of by mail, beyond the one that pushes their warrior off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[strum(parse_err_ty = UnknownNoticeLevel, parse_err_fn = unknown_notice_level)]
pub enum NoticeLevel {
    /// No other challenges.
    Quiet,
    /// The successful challenges.
    #[default]
    Normal,
    /// Every challenge.
    Verbose,
}

/// A word that names no [`NoticeLevel`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not quiet, normal or verbose")]
pub struct UnknownNoticeLevel(String);

fn unknown_notice_level(word: &str) -> UnknownNoticeLevel {
    UnknownNoticeLevel(word.to_owned())
}

/// What the comments of one warrior ask of a hill. Where a directive is given twice, the last one counts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Directives {
    /// What follows `;redcode-`, in lower case. Empty for a bare `;redcode`, and `None` if there is no such line.
    pub key: Option<String>,
    /// Whether `test` follows the key: the warrior fights, but the hill does not change.
    pub is_test: bool,
    /// From `;name`.
    pub name: Option<String>,
    /// From `;author`.
    pub author: Option<String>,
    /// From `;password`.
    pub password: Option<Password>,
    /// Some line seems to hold a password, and is not written as it should be.
    pub has_misspelt_password: bool,
    /// The text of each `;strategy` line.
    pub strategy: Vec<String>,
    /// From `;url`. It has not been checked.
    pub url: Option<String>,
    /// Whether a `;show` line says `source`, or `None` if there is no such line.
    pub show_source: Option<bool>,
    /// The start of the name of each warrior to kill.
    pub kills: Vec<String>,
    /// From `quiet` or `verbose` after the key. Only for mail.
    pub notice_level: NoticeLevel,
    /// From `;newpasswd`. Only for mail.
    pub new_password: Option<Password>,
    /// Whether there is a `;help` line. Only for mail.
    pub wants_help: bool,
    /// The key after `;status`, which may be empty. Only for mail.
    pub status: Option<String>,
    /// Whether there is a `;test` line: the warrior is assembled, and does not fight. Only for mail.
    pub assemble_only: bool,
}

impl Directives {
    /// Reads the first warrior's directives without assembling it.
    ///
    /// So a command after END, or in a FOR of no turns, counts here. [`Entry`](super::Entry) leaves such commands out.
    pub fn read(source: &Source) -> Self {
        let lines: Vec<Line> = source.lines().collect();
        let warriors = warrior_numbers(&lines);
        let numbered = lines.into_iter().zip(warriors);
        let own = numbered.filter(|&(_, warrior)| warrior == FIRST_WARRIOR);
        Self::of_lines(own.map(|(line, _)| line))
    }

    pub(super) fn of_lines<'a>(lines: impl IntoIterator<Item = Line<'a>>) -> Self {
        let mut directives = Self::default();
        for line in lines {
            directives.read_identity(line);
            if let LineKind::Marker(rest) = line.without_password().kind() {
                directives.read_marker(&rest.to_lowercase());
            }
            if let Some(command) = Command::of(line)
                && command.counts_in(line.section)
            {
                directives.obey(command);
            }
        }
        directives
    }

    /// Fills in the hill, author, password, notice level and tests from commands that came beside the warrior, as
    /// in a mail's body. `;kill` and `;show` are not inherited.
    pub fn inherit(&mut self, beside: &Self) {
        self.key = self.key.take().or(beside.key.clone());
        self.password = self.password.take().or(beside.password.clone());
        self.author = self.author.take().or(beside.author.clone());
        if self.notice_level == NoticeLevel::Normal {
            self.notice_level = beside.notice_level;
        }
        self.has_misspelt_password |= beside.has_misspelt_password;
        self.is_test |= beside.is_test;
        self.assemble_only |= beside.assemble_only;
    }

    /// pMARS reads `;name` and `;author` even where it reads no code, and the password goes with the author.
    fn read_identity(&mut self, line: Line) {
        match line.password_line() {
            Some(PasswordLine::Password(password)) => self.password = Some(password),
            Some(PasswordLine::NewPassword(password)) => self.new_password = Some(password),
            Some(PasswordLine::Misspelt) => self.has_misspelt_password = true,
            None => {}
        }
        let line = line.without_password();
        if let Some(name) = line.remark("name") {
            self.name = Some(name.trim_end().to_owned());
        }
        if let Some(author) = line.remark("author") {
            self.author = Some(author.trim_end().to_owned());
        }
    }

    /// `rest` follows the word `;redcode`, as `-94nop test quiet` does.
    fn read_marker(&mut self, rest: &str) {
        let (key, words) = rest.split_once(is_blank).unwrap_or((rest, ""));
        self.key = Some(key.strip_prefix('-').unwrap_or_default().to_owned());
        self.is_test = words.split_whitespace().any(|word| word == "test");
        self.notice_level = words
            .split_whitespace()
            .find_map(|word| word.parse().ok())
            .unwrap_or_default();
    }

    fn obey(&mut self, command: Command) {
        match command {
            Command::Strategy(text) => self.strategy.push(text.to_owned()),
            Command::Url(url) => self.url = Some(url.to_owned()),
            Command::ShowSource => self.show_source = Some(true),
            Command::HideSource => self.show_source = Some(false),
            Command::Kill(start) => self.kills.push(start.to_owned()),
            Command::Help => self.wants_help = true,
            Command::Status(key) => self.status = Some(key.to_lowercase()),
            Command::Test => self.assemble_only = true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shows_source(text: &str) -> bool {
        Directives::read(&Source::new(text)).show_source == Some(true)
    }

    #[test]
    fn only_the_exact_command_shows_a_source() {
        assert!(shows_source(";show source"));
        assert!(shows_source("  ;SHOW  Source "));
        assert!(!shows_source(";show nosource"));
        assert!(!shows_source("; show source"));
        assert!(!shows_source(";show source to nobody"));
    }

    #[test]
    fn a_second_warrior_does_not_show_the_first() {
        assert!(!shows_source(";redcode\ndat 0\n;redcode\n;show source"));
    }

    #[test]
    fn the_redcode_line_gives_a_key_and_options() {
        let directives = Directives::read(&Source::new(";redcode-94NOP test quiet"));
        assert_eq!(directives.key.as_deref(), Some("94nop"));
        assert!(directives.is_test);
        assert_eq!(directives.notice_level, NoticeLevel::Quiet);
    }
}
