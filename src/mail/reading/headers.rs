//! Who a message is from, and whether it may be answered. RFC 3834 has the rules that keep two programs from
//! answering each other for ever.

use corehill_core::redcode::Source;
use mail_parser::{Message, MimeHeaders};

const MAX_SUBJECT_CHARS: usize = 150;
const MAX_REFERENCES: usize = 10;
const MAX_MESSAGE_ID_BYTES: usize = 250;

/// The first header of a name is the one that our own mail server added.
pub fn first_header<'a>(message: &'a Message, name: &str) -> Option<&'a str> {
    message
        .headers_raw()
        .find(|(found, _)| found.eq_ignore_ascii_case(name))
        .map(|(_, value)| value.trim())
}

/// The address that a reply goes to.
pub fn sender_address<'a>(
    message: &'a Message,
    envelope_sender: Option<&'a str>,
) -> Option<&'a str> {
    let address = envelope_sender
        .or_else(|| first_header(message, "Return-Path"))
        .or_else(|| message.from()?.first()?.address())?;
    Some(address.trim().trim_matches(['<', '>']))
}

/// As a message is that comes from `<>` or `MAILER-DAEMON@…`, or has `Auto-Submitted: auto-replied`.
pub fn is_bounce_or_automatic_reply(message: &Message, address: &str) -> bool {
    let user = user_of(address);
    let is_delivery_report = message
        .content_type()
        .is_some_and(|kind| kind.subtype() == Some("report"));
    user.is_empty()
        || user == "mailer-daemon"
        || auto_submitted(message).starts_with("auto-replied")
        || is_delivery_report
}

/// A program or a list may send a warrior, but is not answered.
pub fn may_be_answered(message: &Message, address: &str) -> bool {
    !is_from_program(message)
        && !is_from_list(message, address)
        && address.parse::<lettre::Address>().is_ok()
}

/// As a message with `Auto-Submitted: auto-generated` is.
fn is_from_program(message: &Message) -> bool {
    auto_submitted(message).split([' ', ';', '(']).next() != Some("no")
}

/// As a message is that has `List-Id:` or `Precedence: bulk`, or comes from `koth-request@…`.
fn is_from_list(message: &Message, address: &str) -> bool {
    let has_list_header = message
        .headers_raw()
        .any(|(name, _)| name.to_lowercase().starts_with("list-"));
    let precedence = first_header(message, "Precedence")
        .unwrap_or_default()
        .to_lowercase();
    let user = user_of(address);
    has_list_header
        || ["list", "bulk", "junk"].contains(&precedence.as_str())
        || user.starts_with("owner-")
        || user.ends_with("-request")
}

fn auto_submitted(message: &Message) -> String {
    first_header(message, "Auto-Submitted")
        .unwrap_or("no")
        .to_lowercase()
}

/// What stands before the `@`, in lower case.
fn user_of(address: &str) -> String {
    address.split('@').next().unwrap_or_default().to_lowercase()
}

/// The subject as it may be stored and sent back: one short line, with no password.
pub fn safe_subject(message: &Message) -> String {
    let subject = Source::new(message.subject().unwrap_or_default()).without_passwords();
    let one_line = subject.text().replace(char::is_control, " ");
    one_line.chars().take(MAX_SUBJECT_CHARS).collect()
}

/// The ids of the latest messages of the thread, ending with this message's own.
pub fn references(message: &Message) -> Vec<String> {
    let earlier = message.references().as_text_list().unwrap_or_default();
    let mut ids: Vec<String> = earlier
        .iter()
        .map(AsRef::as_ref)
        .chain(message.message_id())
        .filter(|id| is_safe_in_header(id))
        .map(|id| format!("<{id}>"))
        .collect();
    ids.split_off(ids.len().saturating_sub(MAX_REFERENCES))
}

fn is_safe_in_header(id: &str) -> bool {
    id.len() <= MAX_MESSAGE_ID_BYTES
        && id.bytes().all(|byte| byte.is_ascii_graphic())
        && !id.contains(['<', '>'])
}

#[cfg(test)]
mod tests {
    use mail_parser::MessageParser;

    use super::*;

    const ANN: &str = "ann@example.org";

    fn parse(raw: &str) -> Message<'_> {
        MessageParser::default().parse(raw).unwrap()
    }

    #[test]
    fn the_envelope_comes_before_the_first_return_path_and_that_before_from() {
        let message = parse("Return-Path: <a@x>\nReturn-Path: <b@x>\nFrom: c@x\n\n");
        assert_eq!(sender_address(&message, Some("<e@x>")), Some("e@x"));
        assert_eq!(sender_address(&message, None), Some("a@x"));
        assert_eq!(sender_address(&parse("From: c@x\n\n"), None), Some("c@x"));
    }

    #[test]
    fn a_bounce_is_known_by_its_sender() {
        let message = parse("Subject: Hi\n\n");
        assert!(is_bounce_or_automatic_reply(&message, ""));
        assert!(is_bounce_or_automatic_reply(&message, "MAILER-DAEMON@x"));
        assert!(!is_bounce_or_automatic_reply(&message, ANN));
    }

    #[test]
    fn an_automatic_reply_is_known_by_its_header() {
        let message = parse("Auto-Submitted: Auto-Replied\n\n");
        assert!(is_bounce_or_automatic_reply(&message, ANN));
    }

    #[test]
    fn a_program_is_not_answered() {
        assert!(!may_be_answered(
            &parse("Auto-Submitted: auto-generated\n\n"),
            ANN
        ));
        assert!(may_be_answered(
            &parse("Auto-Submitted: no (a person)\n\n"),
            ANN
        ));
    }

    #[test]
    fn a_list_is_not_answered() {
        assert!(!may_be_answered(
            &parse("List-Id: <koth.example.org>\n\n"),
            ANN
        ));
        assert!(!may_be_answered(&parse("Precedence: bulk\n\n"), ANN));
        assert!(!may_be_answered(
            &parse("Subject: Hi\n\n"),
            "koth-request@example.org"
        ));
    }

    #[test]
    fn a_subject_loses_its_password() {
        assert_eq!(safe_subject(&parse("Subject: koth;password x\n\n")), "koth");
    }
}
