//! Which of a message's passwords is for which author.

use corehill_core::hill::is_same_author;
use corehill_core::redcode::{Directives, Password};

use super::reading::Item;

/// Looking for a likeness between names is slow, so longer names must be equal to count as one.
const MAX_LOOKALIKE_BYTES: usize = 250;

/// Why a warrior must not enter: it would be nobody's for good, or claim a name with the wrong password.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PasswordFault {
    /// The message has a line such as `;passwd x`, and the warrior has no password.
    Misspelt,
    /// The message has a password, but not for this warrior's author.
    ForAnotherAuthor,
    /// A password is typed with no `;author` line, and the message names several authors.
    ForUnknownAuthor,
    /// The warrior has no `;author` line, and several are typed outside it.
    NoAuthorAmongSeveral,
}

struct AuthorsPassword {
    author: String,
    password: Password,
}

/// All that a message says about passwords.
#[derive(Default)]
pub struct Passwords {
    by_author: Vec<AuthorsPassword>,
    /// It is typed outside any warrior, with no `;author` line.
    without_author: Option<Password>,
    first_author: Option<String>,
    has_several_authors: bool,
    has_password_line: bool,
    has_misspelt_line: bool,
}

impl Passwords {
    /// Takes note of one item of the message. `directives` are those that hold for it.
    pub fn add(&mut self, item: &Item, directives: &Directives) {
        self.has_password_line |= has_password_line(item);
        self.has_misspelt_line |= directives.has_misspelt_password;
        let Some(author) = author_of(directives) else {
            if !item.is_warrior && self.without_author.is_none() {
                self.without_author = directives.password.clone();
            }
            return;
        };
        let first_author = self.first_author.get_or_insert_with(|| author.to_owned());
        self.has_several_authors |= !is_one_name(first_author, author);
        if let Some(password) = &directives.password {
            self.by_author.push(AuthorsPassword {
                author: author.to_owned(),
                password: password.clone(),
            });
        }
    }

    /// The password for an item that has none of its own.
    pub fn find(&self, directives: &Directives) -> Option<&Password> {
        if let Some(author) = author_of(directives)
            && let Some(given) = self
                .by_author
                .iter()
                .find(|given| is_one_name(&given.author, author))
        {
            return Some(&given.password);
        }
        if self.has_several_authors {
            return None;
        }
        self.without_author.as_ref()
    }

    pub fn fault_of(&self, warrior: &Item, directives: &Directives) -> Option<PasswordFault> {
        if self.without_author.is_some() && self.has_several_authors {
            return Some(PasswordFault::ForUnknownAuthor);
        }
        // The service judges a warrior's own password lines, and can point to the one that is wrong.
        let is_covered = has_password_line(warrior) || self.find(directives).is_some();
        if is_covered || !self.has_password_line {
            None
        } else if self.has_misspelt_line {
            Some(PasswordFault::Misspelt)
        } else {
            Some(PasswordFault::ForAnotherAuthor)
        }
    }
}

pub fn author_of(directives: &Directives) -> Option<&str> {
    directives
        .author
        .as_deref()
        .filter(|author| !author.is_empty())
}

/// Whether the hill takes both names for one author, as it does `Bea` and `bea`.
pub fn is_one_name(one: &str, other: &str) -> bool {
    let are_short = one.len().max(other.len()) <= MAX_LOOKALIKE_BYTES;
    one == other || (are_short && is_same_author(one, other))
}

fn has_password_line(item: &Item) -> bool {
    item.source
        .lines()
        .any(|line| line.password_line().is_some())
}

#[cfg(test)]
mod tests {
    use corehill_core::redcode::Source;

    use super::*;

    fn item(text: &str, is_warrior: bool) -> Item {
        Item {
            source: Source::new(text),
            is_warrior,
            is_typed: true,
            doubtful_kills: Vec::new(),
        }
    }

    /// The fault of a warrior by Ann with no password, beside these typed commands and another warrior.
    fn fault(commands: &str, other_warrior: &str) -> Option<PasswordFault> {
        let anns = item(";author Ann", true);
        let mut passwords = Passwords::default();
        for item in [&item(commands, false), &anns, &item(other_warrior, true)] {
            passwords.add(item, &Directives::read(&item.source));
        }
        passwords.fault_of(&anns, &Directives::read(&anns.source))
    }

    #[test]
    fn a_message_may_have_no_password_at_all() {
        assert_eq!(fault("", ";author Zed"), None);
    }

    #[test]
    fn a_password_covers_a_name_that_looks_alike() {
        assert_eq!(fault("", ";author ann\n;password x"), None);
    }

    #[test]
    fn a_password_covers_no_other_author() {
        assert_eq!(
            fault("", ";author Zed\n;password x"),
            Some(PasswordFault::ForAnotherAuthor)
        );
    }

    #[test]
    fn a_password_with_no_author_needs_there_to_be_only_one() {
        assert_eq!(fault(";password x", ";author Ann"), None);
        assert_eq!(
            fault(";password x", ";author Zed"),
            Some(PasswordFault::ForUnknownAuthor)
        );
    }

    #[test]
    fn a_misspelt_password_covers_nobody() {
        assert_eq!(fault(";passwd x", ""), Some(PasswordFault::Misspelt));
    }
}
