//! Works out what the commands that are typed outside any warrior mean for each warrior of their message.

use corehill_core::redcode::Directives;

use super::passwords::{PasswordFault, Passwords, author_of, is_one_name};
use super::reading::{Contents, Item};
use crate::service::Submission;

/// An item of a message, and all that is asked for it.
pub struct Request<'a> {
    pub item: &'a Item,
    /// What the item's own lines say.
    pub own: Directives,
    /// What the rest of the message says for it.
    added: Directives,
    pub password_fault: Option<PasswordFault>,
    /// A typed `;show source` may be meant for this warrior or for another, and so is not obeyed.
    pub is_show_withheld: bool,
}

impl<'a> Request<'a> {
    fn new(item: &'a Item) -> Self {
        Self {
            item,
            own: Directives::read(&item.source),
            added: Directives::default(),
            password_fault: None,
            is_show_withheld: false,
        }
    }

    /// Its own directives, with their gaps filled from the rest of the message.
    pub fn directives(&self) -> Directives {
        let mut directives = self.own.clone();
        directives.inherit(&self.added);
        if self.is_file_with_bare_marker() && self.added.key.is_some() {
            directives.key.clone_from(&self.added.key);
        }
        directives
    }

    /// Many old files start with a bare `;redcode`. That yields to a typed `;redcode-KEY`.
    fn is_file_with_bare_marker(&self) -> bool {
        !self.item.is_typed && self.own.key.as_deref() == Some("")
    }

    /// The source, with the directives that it inherits from the rest of the mail. The warrior's own directives are
    /// left to the service, which knows which of them the assembler reaches.
    pub fn submission(&self) -> Submission {
        let mut submission = Submission::of(self.item.source.clone());
        submission.hill = self.directives().key;
        submission.is_test = self.added.is_test;
        submission.kills.clone_from(&self.added.kills);
        if self.own.author.is_none() {
            submission.author = author_of(&self.added).map(str::to_owned);
        }
        if self.own.password.is_none() {
            submission.password.clone_from(&self.added.password);
        }
        if self.own.show_source.is_none() {
            submission.is_public = self.added.show_source == Some(true);
        }
        submission
    }

    /// Whether it has a `;kill` that goes with no warrior.
    pub fn has_lone_kill(&self) -> bool {
        !self.item.is_warrior && !self.own.kills.is_empty()
    }

    /// Whether it has a `;kill` that was typed outside any warrior.
    pub fn has_typed_kill(&self) -> bool {
        self.has_lone_kill() || !self.added.kills.is_empty()
    }
}

/// One request for each item, in their order. `hill_key` gives the key of the hill that a key or an alias names.
pub fn list_requests(contents: &Contents, hill_key: impl Fn(&str) -> String) -> Vec<Request<'_>> {
    let mut requests: Vec<Request> = contents.items.iter().map(Request::new).collect();
    join_adjacent_commands(&mut requests);
    for index in 0..requests.len() {
        if requests[index].item.is_warrior {
            continue;
        }
        let commands = requests[index].directives();
        fill_in_warriors(&mut requests, &commands);
        pass_on_show(&mut requests, &commands, contents);
        if let Some(warrior) = find_replacement(&mut requests, &commands, &hill_key) {
            warrior.added.kills.extend(commands.kills);
            requests[index].own.kills.clear();
        }
    }
    pass_on_doubtful_kills(&mut requests, &hill_key);
    share_passwords(&mut requests);
    refuse_warriors_of_unknown_author(&mut requests);
    spread_tests(&mut requests, contents);
    requests
}

fn warriors<'r, 'a>(requests: &'r mut [Request<'a>]) -> impl Iterator<Item = &'r mut Request<'a>> {
    requests
        .iter_mut()
        .filter(|request| request.item.is_warrior)
}

/// A `;kill Old` above a `;redcode-nano` line belongs with the `;author` and `;password` below that line.
fn join_adjacent_commands(requests: &mut [Request]) {
    for index in 1..requests.len() {
        if let [upper, lower] = &mut requests[index - 1..=index]
            && !upper.item.is_warrior
            && !lower.item.is_warrior
            && upper.own.key.is_none()
        {
            upper.added.inherit(&lower.own);
            lower.added.inherit(&upper.own);
        }
    }
}

/// A typed `;redcode-nano` or `;author Ann` holds for each warrior that has no such line. Passwords are left to
/// [`share_passwords`].
fn fill_in_warriors(requests: &mut [Request], commands: &Directives) {
    let mut without_password = commands.clone();
    without_password.password = None;
    for warrior in warriors(requests) {
        warrior.added.inherit(&without_password);
    }
}

/// A typed `;show source` cannot be taken back, so it is obeyed only if just one warrior can be meant.
fn pass_on_show(requests: &mut [Request], commands: &Directives, contents: &Contents) {
    let is_one_meant = contents.count_warriors() == 1 && contents.unread.is_none();
    for warrior in warriors(requests) {
        let names_another = commands.name.is_some() && commands.name != warrior.own.name;
        if is_one_meant && !names_another {
            warrior.added.show_source = warrior.added.show_source.or(commands.show_source);
        } else if commands.show_source == Some(true) && warrior.own.show_source.is_none() {
            warrior.is_show_withheld = true;
        }
    }
}

/// The warrior that a typed `;kill` goes with: the first that is for the same hill and by the same author. A test's kill
/// goes with a test, and a real one with a real warrior if there is one.
fn find_replacement<'r, 'a>(
    requests: &'r mut [Request<'a>],
    commands: &Directives,
    hill_key: impl Fn(&str) -> String,
) -> Option<&'r mut Request<'a>> {
    let hill_of = |directives: &Directives| {
        let key = directives.key.as_deref().filter(|key| !key.is_empty());
        key.map(&hill_key)
    };
    let candidates = warriors(requests).filter(|warrior| {
        let warrior = warrior.directives();
        let is_for_same_hill = commands.key.is_none() || hill_of(commands) == hill_of(&warrior);
        is_for_same_hill && !have_different_authors(commands, &warrior)
    });
    candidates.min_by_key(|warrior| warrior.directives().is_test != commands.is_test)
}

/// A `;kill` below a warrior is for that warrior's hill and author. It goes with the first of their warriors there, so
/// that it takes off none of the others.
fn pass_on_doubtful_kills(requests: &mut [Request], hill_key: impl Fn(&str) -> String) {
    for index in 0..requests.len() {
        let kills = requests[index].item.doubtful_kills.clone();
        if kills.is_empty() {
            continue;
        }
        let mut directives = requests[index].directives();
        // With no key at all, it would go with a warrior for any hill.
        directives.key.get_or_insert_default();
        if let Some(warrior) = find_replacement(requests, &directives, &hill_key) {
            warrior.added.kills.extend(kills);
        }
    }
}

fn have_different_authors(one: &Directives, other: &Directives) -> bool {
    match (author_of(one), author_of(other)) {
        (Some(one), Some(other)) => !is_one_name(one, other),
        _ => false,
    }
}

/// A password counts for its author throughout the message, whatever the order of the warriors.
fn share_passwords(requests: &mut [Request]) {
    let mut passwords = Passwords::default();
    for request in requests.iter() {
        passwords.add(request.item, &request.directives());
    }
    for request in requests {
        let directives = request.directives();
        request.password_fault = passwords.fault_of(request.item, &directives);
        if directives.password.is_none() {
            request.added.password = passwords.find(&directives).cloned();
        }
    }
}

/// If the typed commands name several authors, a warrior that names none could be any one's.
fn refuse_warriors_of_unknown_author(requests: &mut [Request]) {
    let commands = requests.iter().filter(|request| !request.item.is_warrior);
    let mut authors = commands.filter_map(|request| author_of(&request.own));
    let Some(first) = authors.next() else {
        return;
    };
    if authors.all(|author| is_one_name(first, author)) {
        return;
    }
    for warrior in warriors(requests) {
        if author_of(&warrior.own).is_none() {
            warrior.password_fault = Some(PasswordFault::NoAuthorAmongSeveral);
        }
    }
}

/// A typed `;test` covers the whole message. A typed `;redcode-nano test` covers the files, since one of them may be
/// a copy of that warrior.
fn spread_tests(requests: &mut [Request], contents: &Contents) {
    let has_typed_test_fight = requests
        .iter()
        .any(|request| request.item.is_typed && request.own.is_test);
    for request in requests {
        if contents.has_typed_test {
            request.added.assemble_only = true;
        }
        if has_typed_test_fight && !request.item.is_typed {
            request.added.is_test = true;
        }
    }
}

#[cfg(test)]
mod tests {
    use corehill_core::redcode::{Password, Source};

    use super::*;

    /// What is submitted for each of the `files`, beside these typed commands.
    fn submissions(commands: &str, files: &[&str]) -> Vec<Submission> {
        let mut contents = Contents::default();
        for (index, text) in [commands].iter().chain(files).enumerate() {
            contents.items.push(Item {
                source: Source::new(text),
                is_warrior: index > 0,
                is_typed: index == 0,
                doubtful_kills: Vec::new(),
            });
        }
        let requests = list_requests(&contents, str::to_owned);
        requests[1..].iter().map(Request::submission).collect()
    }

    #[test]
    fn the_typed_hill_is_for_files_that_name_none() {
        let all = submissions(";redcode-nano", &["", ";redcode", ";redcode-tiny"]);
        let hills: Vec<String> = all.into_iter().filter_map(|file| file.hill).collect();
        assert_eq!(hills, ["nano", "nano", "tiny"]);
    }

    #[test]
    fn a_show_is_only_for_a_single_warrior() {
        assert!(submissions(";show source", &[""])[0].is_public);
        assert!(!submissions(";show source", &["", ""])[0].is_public);
    }

    #[test]
    fn a_kill_goes_with_the_first_warrior_of_its_hill_and_author() {
        let commands = ";redcode-nano\n;author Ann\n;kill Old";
        let all = submissions(commands, &[";redcode-tiny", ";author Zed", "", ""]);
        let kills: Vec<usize> = all.iter().map(|file| file.kills.len()).collect();
        assert_eq!(kills, [0, 0, 1, 0]);
    }

    #[test]
    fn a_password_is_only_for_its_author() {
        let all = submissions(";author Ann\n;password x", &[";author ann", ";author Zed"]);
        assert_eq!(all[0].password, Password::new("x"));
        assert_eq!(all[1].password, None);
    }

    #[test]
    fn a_typed_test_fight_covers_the_files() {
        assert!(submissions(";redcode-nano test", &[";redcode-nano"])[0].is_test);
    }
}
