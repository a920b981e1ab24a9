//! Lists the warriors and commands of a message, typed and attached, each once.

use std::collections::HashSet;

use corehill_core::redcode::{Directives, Line, PasswordLine, Source};

use super::attachments::Attachments;
use super::code_or_prose::has_code;
use super::own_text::OwnText;
use super::typed_warriors;
use super::wrapping::without_blanks;

/// A warrior, or some commands that stand outside any warrior.
pub struct Item {
    pub source: Source,
    pub is_warrior: bool,
    /// It is typed into the message, and not attached to it.
    pub is_typed: bool,
    /// The `;kill` lines that are typed next to the warrior, and may be meant for another.
    pub doubtful_kills: Vec<String>,
}

impl Item {
    fn typed_commands(source: Source) -> Self {
        Self {
            source,
            is_warrior: false,
            is_typed: true,
            doubtful_kills: Vec::new(),
        }
    }

    fn attached_warrior(source: Source) -> Self {
        Self {
            source,
            is_warrior: true,
            is_typed: false,
            doubtful_kills: Vec::new(),
        }
    }

    /// Whether it is typed and asks for something, so that a line which the mail program broke could do harm.
    pub(super) fn is_typed_request(&self) -> bool {
        self.is_typed && (self.is_warrior || self.source.lines().any(|line| line.is_hill_command()))
    }
}

/// The typed items come first.
pub fn list_items(subject: &str, own: &OwnText, attachments: &Attachments) -> Vec<Item> {
    let attached: Vec<Source> = attachments
        .warriors
        .iter()
        .flat_map(Source::warriors_with_headings)
        .collect();
    let mut items = Vec::new();
    if asks_for_help(subject, &own.text) {
        items.push(Item::typed_commands(Source::new(";help")));
    }
    let attached_texts: HashSet<String> = attached.iter().map(comparable_text).collect();
    for source in typed_warriors::split(&own.text) {
        if attached_texts.contains(&comparable_text(&source)) {
            // A warrior that is both pasted and attached enters once.
            items.extend(password_of(&source).map(Item::typed_commands));
        } else if has_code(&source) || (attached.is_empty() && has_lost_its_code(&source)) {
            items.extend(typed_warrior(&source));
        } else {
            items.push(Item::typed_commands(source));
        }
    }
    if !own.signature.commands.text().is_empty() {
        items.push(Item::typed_commands(own.signature.commands.clone()));
    }
    items.extend(attached.into_iter().map(Item::attached_warrior));
    items
}

/// The warrior, and then any commands that are not surely its own.
fn typed_warrior(source: &Source) -> Vec<Item> {
    let (source, doubtful) = typed_warriors::take_doubtful_commands(source);
    let mut warrior = Item {
        source,
        is_warrior: true,
        is_typed: true,
        doubtful_kills: Vec::new(),
    };
    let directives = Directives::read(&doubtful);
    if directives.author.is_some() {
        return vec![warrior, Item::typed_commands(doubtful)];
    }
    warrior.doubtful_kills = directives.kills;
    match doubtful.lines().find(Line::shows_source) {
        Some(show) => vec![warrior, Item::typed_commands(Source::of_lines([show]))],
        None => vec![warrior],
    }
}

/// The same for a file and for a pasted copy of it, which has lost some blanks and most of its heading, and may have
/// gained a password.
fn comparable_text(warrior: &Source) -> String {
    let warrior = typed_warriors::with_only_above(warrior, &["name"]);
    let lines = warrior.lines().filter(|line| !is_own_password(line));
    without_blanks(Source::of_lines(lines).text())
}

fn is_own_password(line: &Line) -> bool {
    matches!(line.password_line(), Some(PasswordLine::Password(_)))
}

/// A warrior's `;author` and `;password` lines, if it has a password.
fn password_of(warrior: &Source) -> Option<Source> {
    warrior.lines().find(is_own_password)?;
    let is_kept = |line: &Line| is_own_password(line) || line.remark("author").is_some();
    Some(Source::of_lines(warrior.lines().filter(is_kept)))
}

/// As `;redcode` and `;name Imp` with nothing below them have. The sender should hear that no code arrived.
fn has_lost_its_code(source: &Source) -> bool {
    let directives = Directives::read(source);
    directives.key.is_some() && directives.name.is_some() && directives.new_password.is_none()
}

/// By `Help` or `koth help`, as the subject or as the first line.
fn asks_for_help(subject: &str, text: &Source) -> bool {
    let first_line = text.text().trim_start().lines().next().unwrap_or_default();
    is_help(subject) || is_help(first_line)
}

fn is_help(line: &str) -> bool {
    let line = line.trim();
    line.eq_ignore_ascii_case("help") || line.eq_ignore_ascii_case("koth help")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn items(subject: &str, typed: &str, files: &[&str]) -> Vec<Item> {
        let mut attachments = Attachments::default();
        attachments.warriors = files.iter().map(|text| Source::new(text)).collect();
        list_items(subject, &OwnText::of(&Source::new(typed)), &attachments)
    }

    fn count_warriors(typed: &str, files: &[&str]) -> usize {
        let items = items("", typed, files);
        items.iter().filter(|item| item.is_warrior).count()
    }

    #[test]
    fn a_warrior_that_is_pasted_and_attached_is_listed_once() {
        assert_eq!(
            count_warriors(";redcode\nmov 0,1", &[";redcode\n  mov 0, 1\n"]),
            1
        );
    }

    #[test]
    fn a_heading_does_not_hide_that_a_file_is_pasted() {
        let text = ";name Imp\n;author Ann\n;redcode\nmov 0, 1";
        assert_eq!(count_warriors(text, &[text]), 1);
    }

    #[test]
    fn a_name_with_no_code_is_a_warrior_unless_a_file_has_the_code() {
        assert_eq!(count_warriors(";redcode\n;name Imp", &[]), 1);
        assert_eq!(count_warriors(";redcode\n;name Imp", &["mov 0, 1"]), 1);
    }

    #[test]
    fn help_is_asked_for_in_the_subject_or_the_first_line() {
        assert_eq!(items("koth help", "", &[])[0].source.text(), ";help");
        assert_eq!(items("", "\nHelp\nAnn", &[])[0].source.text(), ";help");
    }
}
