//! The comments that speak to a hill, not to the assembler.

use super::command::Command;
use super::headings::{FIRST_WARRIOR, warrior_numbers};
use super::lines::{Line, LineKind};
use super::password::{Password, PasswordLine};
use super::source::{Source, is_blank};

/// Which challenges a player wants to hear of by mail, beyond the one that pushes their warrior off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum NoticeLevel {
    Quiet,
    /// The successful ones.
    #[default]
    Normal,
    Verbose,
}

impl TryFrom<String> for NoticeLevel {
    type Error = strum::ParseError;

    fn try_from(word: String) -> Result<Self, Self::Error> {
        word.parse()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Directives {
    /// What follows `;redcode-`, in lower case. Empty for a bare `;redcode`, and `None` if there is no such line.
    pub key: Option<String>,
    /// `test` after the key: fight, but change nothing.
    pub is_test: bool,
    pub name: Option<String>,
    pub author: Option<String>,
    pub password: Option<Password>,
    /// Some line seems to hold a password, and is not written as it should be.
    pub has_misspelt_password: bool,
    pub strategy: Vec<String>,
    pub url: Option<String>,
    /// `None` if there is no `;show` line.
    pub show_source: Option<bool>,
    /// The start of the name of each warrior to kill.
    pub kills: Vec<String>,
    // The rest are for mail alone.
    pub notice_level: NoticeLevel,
    pub new_password: Option<Password>,
    pub wants_help: bool,
    /// The key after `;status`, which may be empty.
    pub status: Option<String>,
    /// `;test`.
    pub assemble_only: bool,
}

impl Directives {
    /// Those of the first warrior, as far as can be told without assembling it. An [`Entry`](super::Entry) has the
    /// ones that count on a hill.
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
            if let Some(command) =
                Command::of(line).filter(|command| command.counts_in(line.section))
            {
                directives.obey(command);
            }
        }
        directives
    }

    /// Fills in the hill, author, password and manner from commands that came beside these. `;kill` and `;show` are
    /// not inherited.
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
        match line.secret() {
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
