//! Keeps the cost of parsing a message in proportion to its size. The parser sets no limits of its own.

use mail_parser::{MessageParser, MimeHeaders};

/// Lines and parts cost far more than their bytes. The largest attachment that fits has fewer lines than this.
pub const MAX_LINES: usize = 200_000;
pub const MAX_PARTS: usize = 500;
/// The time for a header grows with the square of its parameters.
const MAX_MIME_HEADER_BYTES: usize = 4096;
const MIME_HEADERS: [&[u8]; 2] = [b"content-type:", b"content-disposition:"];
/// The parser does not look inside a part of this type.
const SEALED: &[u8] = b"content-type:message/x";

pub fn count_lines(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| byte == b'\n').count()
}

/// The message with each forwarded one sealed, or `None` if it is past a limit.
///
/// Forwarded messages are never read. The parser would follow them to any depth, until stack or memory ran out.
pub fn safe_to_parse(raw: &[u8]) -> Option<Vec<u8>> {
    let starts: Vec<usize> = (0..raw.len())
        .filter(|&at| starts_mime_header(&raw[at..]))
        .collect();
    if count_lines(raw) > MAX_LINES || starts.len() > MIME_HEADERS.len() * MAX_PARTS {
        return None;
    }
    let mut safe = raw.to_vec();
    // From the last, since one may lie inside another.
    for start in starts.into_iter().rev() {
        let header = &mut safe[start..start + header_length(&raw[start..])?];
        if holds_messages(header) {
            header.fill(b' ');
            header[..SEALED.len()].copy_from_slice(SEALED);
        }
    }
    Some(safe)
}

/// To the parser, blanks within a header's name do not count.
fn starts_mime_header(text: &[u8]) -> bool {
    let is_named = |name: &[u8]| {
        let letters = text
            .iter()
            .filter(|&&byte| byte == b'\n' || !byte.is_ascii_whitespace());
        letters
            .map(u8::to_ascii_lowercase)
            .take(name.len())
            .eq(name.iter().copied())
    };
    text[0].eq_ignore_ascii_case(&b'c') && MIME_HEADERS.into_iter().any(is_named)
}

/// With the lines that continue it. `None` if it is too long.
fn header_length(text: &[u8]) -> Option<usize> {
    let is_end = |at: &usize| match text[*at..] {
        [b'\n', b' ' | b'\t', ..] => false,
        [b'\n', ..] | [] => true,
        _ => false,
    };
    (0..=text.len().min(MAX_MIME_HEADER_BYTES)).find(is_end)
}

/// Asks the parser itself, since a header can be written in many ways.
fn holds_messages(header: &[u8]) -> bool {
    let alone = [header, b"\n\n"].concat();
    let message = MessageParser::default().parse_headers(&alone);
    let kind = message.as_ref().and_then(|message| message.content_type());
    matches!(
        kind.map(|kind| (kind.ctype(), kind.subtype())),
        Some(("message", Some("rfc822" | "global")) | ("multipart", Some("digest")))
    )
}
