//! All that a message holds: its warriors and commands, and the reasons to be careful with them.

use corehill_core::redcode::Source;
use mail_parser::Message;

use super::attachments::Attachments;
use super::body::{Body, whole_texts};
use super::code_or_prose::has_certain_code;
use super::items::{Item, list_items};
use super::limits::{MAX_LINES, MAX_WARRIORS, count_lines};
use super::own_text::OwnText;
use super::skipped_code::{Unread, has_unread_code};
use super::wrap_damage::find_damaged_line;

/// There may be commands beside each warrior.
const MAX_ITEMS: usize = 2 * MAX_WARRIORS;
const REDCODE_MARKER: &[u8] = b";redcode";

/// Why nothing that a message asks for can be done.
#[derive(Clone, Copy)]
pub enum Flaw {
    /// It has too many warriors, lines or parts.
    TooLong,
    /// The mail program may have broken a line in a way that changes its meaning.
    Wrapped { line: usize },
}

#[derive(Default)]
pub struct Contents {
    pub items: Vec<Item>,
    pub flaw: Option<Flaw>,
    /// Redcode stands somewhere in the message, though perhaps where nothing is read.
    pub has_redcode: bool,
    /// `;test` is typed somewhere in the message, so it must change nothing.
    pub has_typed_test: bool,
    /// The signature has a command that does not count there.
    pub has_ignored_command: bool,
    /// Where a warrior could be that is not among the items.
    pub unread: Option<Unread>,
    /// The names of the files that seem to be meant as warriors, and are not read as any.
    pub unread_files: Vec<String>,
}

impl Contents {
    pub(super) fn too_long() -> Self {
        Self {
            flaw: Some(Flaw::TooLong),
            ..Self::default()
        }
    }

    pub(super) fn read(message: &Message, subject: &str) -> Self {
        let body = Body::of(message);
        let attachments = Attachments::of(message);
        if count_decoded_lines(&body, &attachments) > MAX_LINES {
            return Self::too_long();
        }
        let own = OwnText::of(&body.text);
        let items = list_items(subject, &own, &attachments);
        Self {
            flaw: find_flaw(&items, &body, &own),
            has_redcode: has_redcode_marker(message) || has_certain_code(&own.text),
            has_typed_test: own.has_test(),
            has_ignored_command: own.signature.has_ignored_command,
            unread: find_unread(message, &attachments, &items),
            unread_files: attachments.unread,
            items,
        }
    }

    pub fn count_warriors(&self) -> usize {
        warriors_among(&self.items).len()
    }
}

fn warriors_among(items: &[Item]) -> Vec<&Source> {
    let warriors = items.iter().filter(|item| item.is_warrior);
    warriors.map(|item| &item.source).collect()
}

/// Base64 and zip files can hold far more lines than the raw message has.
fn count_decoded_lines(body: &Body, attachments: &Attachments) -> usize {
    let texts = attachments.warriors.iter().chain([&body.text]);
    texts.map(|text| count_lines(text.text().as_bytes())).sum()
}

fn find_flaw(items: &[Item], body: &Body, own: &OwnText) -> Option<Flaw> {
    if items.len() > MAX_ITEMS || warriors_among(items).len() > MAX_WARRIORS {
        return Some(Flaw::TooLong);
    }
    if !body.may_be_wrapped || !items.iter().any(Item::is_typed_request) {
        return None;
    }
    let line = find_damaged_line(&own.text)?;
    Some(Flaw::Wrapped { line })
}

fn find_unread(message: &Message, attachments: &Attachments, items: &[Item]) -> Option<Unread> {
    if attachments.has_other_document || !attachments.unread.is_empty() {
        Some(Unread::File)
    } else if has_unread_code(&whole_texts(message), &warriors_among(items)) {
        Some(Unread::Code)
    } else {
        None
    }
}

fn has_redcode_marker(message: &Message) -> bool {
    message.parts.iter().any(|part| {
        // UTF-16 has a zero beside each letter.
        let mut bytes = part.contents().to_vec();
        bytes.retain(|&byte| byte != 0);
        bytes
            .windows(REDCODE_MARKER.len())
            .any(|window| window.eq_ignore_ascii_case(REDCODE_MARKER))
    })
}
