//! A raw message, read: who it is from, whether to answer it, and what it holds.

use mail_parser::{MessageParser, MimeHeaders};
use sha2::{Digest, Sha256};

use super::attachments::Attachments;
use super::body::{typed, whole_texts};
use super::doubt::doubtful_line;
use super::extract::{has_code, has_instruction, own_text, segments};
use super::limits::{MAX_LINES, count_lines, safe_to_parse};
use super::signature::{Signature, is_test};
use super::unread::{Unread, has_unread_code};
use crate::service::{Envelope, Thread};
use corehill_core::redcode::{Directives, Source};

const MAX_SUBJECT_CHARS: usize = 150;
const MAX_REFERENCES: usize = 10;
/// Of a message that is past a limit, this much is read to learn whom to tell.
const HEAD_BYTES: usize = 32 << 10;

/// A warrior, or only commands.
pub struct Item {
    pub source: Source,
    pub is_warrior: bool,
    /// Typed into the message, where a client may have wrapped it.
    pub is_typed: bool,
}

impl Item {
    fn is_typed_request(&self) -> bool {
        self.is_typed && (self.is_warrior || self.source.lines().any(|line| line.is_hill_command()))
    }
}

/// Why nothing that a message asks for can be done.
pub enum Flaw {
    /// It has too many lines or parts.
    TooLong,
    /// The line of this number may have been broken in two.
    Wrapped(usize),
}

pub struct Message {
    pub envelope: Envelope,
    pub items: Vec<Item>,
    /// Whether Redcode stands anywhere in it, even where nothing is read.
    pub has_redcode: bool,
    /// The names of the files that may be meant as warriors, and are not read as any.
    pub unread_files: Vec<String>,
    /// Its signature has a command that does not count there.
    pub has_ignored_command: bool,
    /// `;test` is typed somewhere in it, so it must change nothing.
    pub has_typed_test: bool,
    pub unread: Option<Unread>,
    pub flaw: Option<Flaw>,
}

impl Message {
    /// `None` for what is no request at all: junk, a bounce, or a robot's answer.
    /// `sender` is the envelope's, if the route knows it.
    pub fn read(raw: &[u8], sender: Option<&str>) -> Option<Self> {
        let raw = without_mbox_line(raw);
        let safe = safe_to_parse(raw);
        let message = match &safe {
            Some(safe) => MessageParser::default().parse(safe)?,
            None => head(raw)?,
        };
        // The first of a name is the one that our own server added.
        let header = |name: &str| {
            message
                .headers_raw()
                .find(|(found, _)| found.eq_ignore_ascii_case(name))
                .map(|(_, value)| value.trim())
        };
        let from = || message.from()?.first()?.address();
        let address = sender
            .or_else(|| header("Return-Path"))
            .or_else(from)?
            .trim()
            .trim_matches(['<', '>']);
        let local = address.split('@').next().unwrap_or_default().to_lowercase();
        let automatic = header("Auto-Submitted").unwrap_or("no").to_lowercase();
        let is_report = message
            .content_type()
            .is_some_and(|kind| kind.subtype() == Some("report"));
        if local.is_empty()
            || local == "mailer-daemon"
            || automatic.starts_with("auto-replied")
            || is_report
        {
            return None;
        }

        // RFC 3834. A program may send a warrior, but is not answered.
        let is_list = message
            .headers_raw()
            .any(|(name, _)| name.to_lowercase().starts_with("list-"))
            || header("Precedence")
                .is_some_and(|value| ["list", "bulk", "junk"].contains(&&*value.to_lowercase()))
            || local.starts_with("owner-")
            || local.ends_with("-request");
        let is_person = automatic.split([' ', ';', '(']).next() == Some("no") && !is_list;
        let subject = Source::new(message.subject().unwrap_or_default()).without_passwords();
        let subject: String = subject
            .text()
            .replace(char::is_control, " ")
            .chars()
            .take(MAX_SUBJECT_CHARS)
            .collect();

        let typed = typed(&message);
        let attachments = Attachments::of(&message);
        let texts = attachments.warriors.iter().chain([&typed.text]);
        let decoded_lines: usize = texts.map(|text| count_lines(text.text().as_bytes())).sum();
        let is_too_long = safe.is_none() || decoded_lines > MAX_LINES;
        let (own, signature) = if is_too_long {
            Default::default()
        } else {
            own_text(&typed.text)
        };
        let items = if is_too_long {
            Vec::new()
        } else {
            items(&own, &signature, &attachments, &subject)
        };
        let flaw = if is_too_long {
            Some(Flaw::TooLong)
        } else if typed.may_be_wrapped && items.iter().any(Item::is_typed_request) {
            doubtful_line(&own).map(Flaw::Wrapped)
        } else {
            None
        };
        let warriors: Vec<&Source> = items
            .iter()
            .filter(|item| item.is_warrior)
            .map(|item| &item.source)
            .collect();
        let unread = if attachments.has_other_document || !attachments.unread.is_empty() {
            Some(Unread::File)
        } else if !is_too_long && has_unread_code(&whole_texts(&message), &warriors) {
            Some(Unread::Code)
        } else {
            None
        };
        // Passwords are left out, or the digest would be a quick way to guess at them.
        let sources = items.iter().map(|item| item.source.without_passwords());
        let mut digest = Sha256::new();
        for field in [
            address,
            message.message_id().unwrap_or_default(),
            header("Date").unwrap_or_default(),
            &subject,
        ] {
            digest.update([field, "\n"].concat());
        }
        sources.for_each(|source| digest.update(source.text().trim_end()));
        let thread = (is_person && address.parse::<lettre::Address>().is_ok()).then(|| Thread {
            subject,
            references: references(&message),
        });
        Some(Self {
            envelope: Envelope {
                digest: digest.finalize().to_vec(),
                token: None,
                address: address.to_owned(),
                thread,
                quoted_tokens: quoted_tokens(&message),
            },
            items,
            has_redcode: has_redcode(&message) || has_instruction(&own),
            unread_files: attachments.unread,
            has_ignored_command: signature.has_ignored_command,
            has_typed_test: own
                .lines()
                .chain(signature.commands.lines())
                .any(|line| is_test(&line)),
            unread,
            flaw,
        })
    }
}

/// A local delivery starts with one.
fn without_mbox_line(raw: &[u8]) -> &[u8] {
    if raw.starts_with(b"From ") {
        raw.splitn(2, |&byte| byte == b'\n')
            .nth(1)
            .unwrap_or_default()
    } else {
        raw
    }
}

fn head(raw: &[u8]) -> Option<mail_parser::Message<'_>> {
    MessageParser::default().parse_headers(&raw[..raw.len().min(HEAD_BYTES)])
}

pub fn has_return_path(raw: &[u8]) -> bool {
    head(without_mbox_line(raw)).is_some_and(|message| message.header("Return-Path").is_some())
}

fn has_redcode(message: &mail_parser::Message) -> bool {
    let is_in = |bytes: &[u8]| {
        bytes
            .windows(8)
            .any(|window| window.eq_ignore_ascii_case(b";redcode"))
    };
    // UTF-16 has a zero beside each letter.
    let without_zeros = |bytes: &[u8]| {
        bytes
            .iter()
            .copied()
            .filter(|&byte| byte != 0)
            .collect::<Vec<u8>>()
    };
    message
        .parts
        .iter()
        .any(|part| is_in(&without_zeros(part.contents())))
}

/// Those of the links that end our own mails.
fn quoted_tokens(message: &mail_parser::Message) -> Vec<String> {
    let texts = message.parts.iter().filter_map(|part| part.text_contents());
    let after_links = texts.flat_map(|text| text.split("/notices/").skip(1));
    let token = |text: &str| text.chars().take_while(char::is_ascii_hexdigit).collect();
    after_links.map(token).take(MAX_REFERENCES).collect()
}

fn references(message: &mail_parser::Message) -> Vec<String> {
    let earlier = message
        .references()
        .as_text_list()
        .unwrap_or_default()
        .iter()
        .map(AsRef::as_ref);
    let is_sound = |id: &&str| {
        id.len() <= 250
            && id
                .bytes()
                .all(|byte| byte.is_ascii_graphic() && !b"<>".contains(&byte))
    };
    let ids: Vec<String> = earlier
        .chain(message.message_id())
        .filter(is_sound)
        .map(|id| format!("<{id}>"))
        .collect();
    ids[ids.len().saturating_sub(MAX_REFERENCES)..].to_vec()
}

fn items(
    own: &Source,
    signature: &Signature,
    attachments: &Attachments,
    subject: &str,
) -> Vec<Item> {
    let files: Vec<Source> = attachments
        .warriors
        .iter()
        .flat_map(Source::warriors_with_headings)
        .collect();
    let squashed = |source: &Source| source.text().split_whitespace().collect::<String>();
    let attached: std::collections::HashSet<String> = files.iter().map(squashed).collect();
    let is_typed_too = |file: &String| squashed(own).contains(file);
    let has_other_files =
        !attachments.unread.is_empty() || attached.len() > 1 || !attached.iter().all(is_typed_too);
    let typed = segments(own, has_other_files)
        .into_iter()
        .filter(|source| !attached.contains(&squashed(source)))
        .map(|source| {
            // With a `;name` and no code, the code has been lost, and the sender should hear so.
            let directives = Directives::read(&source);
            let has_lost_code = directives.name.is_some()
                && directives.new_password.is_none()
                && files.is_empty()
                && directives.key.is_some();
            Item {
                is_warrior: has_code(&source) || has_lost_code,
                is_typed: true,
                source,
            }
        });
    let is_help = |text: &str| {
        ["help", "koth help"]
            .iter()
            .any(|help| text.trim().eq_ignore_ascii_case(help))
    };
    let asks_for_help =
        is_help(subject) || own.text().trim_start().lines().next().is_some_and(is_help);
    let help = asks_for_help.then(|| Item {
        source: Source::new(";help"),
        is_warrior: false,
        is_typed: true,
    });
    let mut items: Vec<Item> = help.into_iter().chain(typed).collect();
    if !signature.commands.text().is_empty() {
        items.push(Item {
            source: signature.commands.clone(),
            is_warrior: false,
            is_typed: true,
        });
    }
    items.extend(files.into_iter().map(|source| Item {
        source,
        is_warrior: true,
        is_typed: false,
    }));
    items
}
