//! Keeps the cost of a message in proportion to its size. The parser sets no limits of its own.

use mail_parser::{MessageParser, MimeHeaders};

pub const MAX_WARRIORS: usize = 20;
/// Lines and parts cost far more than their bytes. The largest attachment that fits has fewer lines than this.
pub const MAX_LINES: usize = 200_000;
pub const MAX_PARTS: usize = 500;
/// The time for a header grows with the square of its parameters.
const MAX_MIME_HEADER_BYTES: usize = 4096;
const MIME_HEADERS: [&[u8]; 2] = [b"content-type:", b"content-disposition:"];
/// The parser does not look inside a part of this type.
const UNPARSED_TYPE: &[u8] = b"content-type:message/x";

pub fn count_lines(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| byte == b'\n').count()
}

/// A copy of the message in which the parser will not look inside forwarded messages. It would follow them to any
/// depth, until stack or memory ran out. `None` if the message is past a limit.
pub fn safe_to_parse(raw: &[u8]) -> Option<Vec<u8>> {
    let header_starts: Vec<usize> = (0..raw.len())
        .filter(|&at| starts_mime_header(&raw[at..]))
        .collect();
    if count_lines(raw) > MAX_LINES || header_starts.len() > MIME_HEADERS.len() * MAX_PARTS {
        return None;
    }
    let mut safe = raw.to_vec();
    // The last comes first, since one header may lie inside another.
    for start in header_starts.into_iter().rev() {
        let end = start + header_length(&raw[start..])?;
        let header = &mut safe[start..end];
        if announces_messages(header) {
            header.fill(b' ');
            header[..UNPARSED_TYPE.len()].copy_from_slice(UNPARSED_TYPE);
        }
    }
    Some(safe)
}

fn starts_mime_header(text: &[u8]) -> bool {
    // The first letter is a quick test, since this is asked at every byte of a message.
    text[0].eq_ignore_ascii_case(&b'c')
        && MIME_HEADERS.iter().any(|name| starts_with_name(text, name))
}

/// To the parser, case and blanks do not count in a header's name, so `Content - Type :` is `content-type:`.
fn starts_with_name(text: &[u8], name: &[u8]) -> bool {
    text.iter()
        .filter(|&&byte| byte == b'\n' || !byte.is_ascii_whitespace())
        .map(u8::to_ascii_lowercase)
        .take(name.len())
        .eq(name.iter().copied())
}

/// The length of the header that `text` starts with, with the lines that continue it. `None` if it is too long.
fn header_length(text: &[u8]) -> Option<usize> {
    let is_end = |at: &usize| match text[*at..] {
        [b'\n', b' ' | b'\t', ..] => false,
        [b'\n', ..] | [] => true,
        _ => false,
    };
    (0..=text.len().min(MAX_MIME_HEADER_BYTES)).find(is_end)
}

/// Whether a header says that its part holds messages. The parser decides, since it can be written in many ways.
fn announces_messages(header: &[u8]) -> bool {
    let alone = [header, b"\n\n"].concat();
    let parsed = MessageParser::default().parse_headers(&alone);
    let Some(kind) = parsed.as_ref().and_then(|parsed| parsed.content_type()) else {
        return false;
    };
    matches!(
        (kind.ctype(), kind.subtype()),
        ("message", Some("rfc822" | "global")) | ("multipart", Some("digest"))
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_forwarded_message_gets_a_type_that_is_not_parsed() {
        let safe = safe_to_parse(b"Content - Type :\n message/rfc822\n\nHi").unwrap();
        assert_eq!(safe, b"content-type:message/x          \n\nHi");
    }

    #[test]
    fn a_header_that_is_too_long_is_past_a_limit() {
        let raw = format!("Content-Type: text/plain{}", ";a=b".repeat(2000));
        assert_eq!(safe_to_parse(raw.as_bytes()), None);
    }
}
