//! A raw message, read: who it is from, whether to answer it, and what it holds.

use mail_parser::{Message as Parsed, MessageParser};
use sha2::{Digest, Sha256};

use super::contents::Contents;
use super::headers;
use super::limits::safe_to_parse;
use crate::service::{Envelope, Thread};

/// Of a message that is past a limit, this much is read to learn whom to tell.
const HEAD_BYTES: usize = 32 << 10;
const MAX_QUOTED_TOKENS: usize = 10;

pub struct Message {
    pub envelope: Envelope,
    pub contents: Contents,
}

impl Message {
    /// `None` for what is no request at all: junk, a bounce, or an automatic reply.
    /// `sender` is the envelope's, if the route knows it.
    pub fn read(raw: &[u8], sender: Option<&str>) -> Option<Self> {
        let raw = without_mbox_line(raw);
        let safe = safe_to_parse(raw);
        let parsed = match &safe {
            Some(safe) => MessageParser::default().parse(safe)?,
            None => parse_head(raw)?,
        };
        let address = headers::sender_address(&parsed, sender)?;
        if headers::is_bounce_or_automatic_reply(&parsed, address) {
            return None;
        }
        let subject = headers::safe_subject(&parsed);
        let contents = match safe {
            Some(_) => Contents::read(&parsed, &subject),
            None => Contents::too_long(),
        };
        let envelope = Envelope {
            digest: digest(&parsed, address, &subject, &contents),
            token: None,
            address: address.to_owned(),
            thread: thread(&parsed, address, subject),
            quoted_tokens: quoted_tokens(&parsed),
        };
        Some(Self { envelope, contents })
    }
}

pub fn has_return_path(raw: &[u8]) -> bool {
    parse_head(without_mbox_line(raw)).is_some_and(|head| head.header("Return-Path").is_some())
}

/// A local delivery starts with a line such as `From ann@example.org Sat Jan  2 10:00:00 2027`, which is no header.
fn without_mbox_line(raw: &[u8]) -> &[u8] {
    if !raw.starts_with(b"From ") {
        return raw;
    }
    match raw.iter().position(|&byte| byte == b'\n') {
        Some(line_end) => &raw[line_end + 1..],
        None => &[],
    }
}

fn parse_head(raw: &[u8]) -> Option<Parsed<'_>> {
    MessageParser::default().parse_headers(&raw[..raw.len().min(HEAD_BYTES)])
}

/// It is the same for each delivery of a message, whatever headers the mail servers add on the way.
fn digest(parsed: &Parsed, address: &str, subject: &str, contents: &Contents) -> Vec<u8> {
    let id = parsed.message_id().unwrap_or_default();
    let date = headers::first_header(parsed, "Date").unwrap_or_default();
    let mut digest = Sha256::new();
    digest.update(format!("{address}\n{id}\n{date}\n{subject}\n"));
    for item in &contents.items {
        // With the passwords in it, the digest would be a quick way to test guesses at them.
        digest.update(item.source.without_passwords().text().trim_end());
    }
    digest.finalize().to_vec()
}

/// `None` if the message must not be answered.
fn thread(parsed: &Parsed, address: &str, subject: String) -> Option<Thread> {
    if !headers::may_be_answered(parsed, address) {
        return None;
    }
    Some(Thread {
        subject,
        references: headers::references(parsed),
    })
}

/// The token of each link such as `https://hill.example/notices/3fa9`. Every mail of ours ends with such a link.
fn quoted_tokens(parsed: &Parsed) -> Vec<String> {
    parsed
        .parts
        .iter()
        .filter_map(|part| part.text_contents())
        .flat_map(|text| text.split("/notices/").skip(1))
        .map(|rest| rest.chars().take_while(char::is_ascii_hexdigit).collect())
        .take(MAX_QUOTED_TOKENS)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn envelope(raw: &str) -> Envelope {
        Message::read(raw.as_bytes(), None).unwrap().envelope
    }

    #[test]
    fn an_mbox_line_is_skipped() {
        let raw = "From mbox@x Sat Jan  2 10:00:00 2027\nFrom: ann@x\n\nHi";
        assert_eq!(envelope(raw).address, "ann@x");
    }

    #[test]
    fn the_digest_depends_on_the_commands_but_not_on_a_password() {
        let digest = |body: &str| envelope(&format!("From: ann@x\n\n{body}")).digest;
        assert_eq!(digest(";help\n;password a"), digest(";help\n;password b"));
        assert_ne!(digest(";help"), digest(";status"));
    }

    #[test]
    fn a_quoted_link_gives_its_token() {
        let raw = "From: ann@x\n\n> https://hill.example/notices/3fa9.";
        assert_eq!(envelope(raw).quoted_tokens, ["3fa9"]);
    }
}
