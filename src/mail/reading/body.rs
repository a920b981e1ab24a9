//! The text of a message's body, from whichever of its forms is truest to what was typed.

use corehill_core::redcode::Source;
use itertools::Itertools;
use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::quoted_printable::quoted_printable_decode;
use mail_parser::{Encoding, Message, MessagePart, MimeHeaders, PartType};

use super::flowed::{FinalBlank, unflow};
use super::html;
use super::wrapping::{is_wrapped_form_of, without_blanks};

pub struct Body {
    pub text: Source,
    /// It came in a form in which a mail program's line breaks look the same as the writer's.
    pub may_be_wrapped: bool,
}

impl Body {
    pub fn of(message: &Message) -> Self {
        let mut plain = Self::of_parts(message, &message.text_body);
        // The parser lists the same parts twice if a message has only one form.
        if message.text_body == message.html_body {
            return plain;
        }
        let html = Self::of_parts(message, &message.html_body);
        // Some mail programs leave the plain form empty. Gmail wraps the plain form, and not the HTML.
        let plain_text = plain.text.text();
        if !plain_text.contains(';') || is_wrapped_form_of(plain_text, html.text.text()) {
            return html;
        }
        // Had the plain form been wrapped, its lines would differ from those of the HTML.
        if !html.may_be_wrapped && bare_lines(&plain.text) == bare_lines(&html.text) {
            plain.may_be_wrapped = false;
        }
        plain
    }

    fn of_parts(message: &Message, ids: &[u32]) -> Self {
        let text = unnamed_parts(message, ids)
            .map(|part| text_of(message, part))
            .join("\n");
        Self {
            text: Source::new(&text),
            may_be_wrapped: unnamed_parts(message, ids).any(has_unmarked_breaks),
        }
    }
}

/// Each part of the body, in each form, with all that is quoted or forwarded in it.
pub fn whole_texts(message: &Message) -> Vec<Source> {
    let plain = unnamed_parts(message, &message.text_body);
    let html = unnamed_parts(message, &message.html_body);
    plain
        .chain(html)
        .map(|part| match &part.body {
            PartType::Html(html) => Source::new(&html::whole_text(html)),
            _ => Source::new(&text_of(message, part)),
        })
        .collect()
}

/// A part with a name is a file, even if it is shown in the body.
fn unnamed_parts<'a>(
    message: &'a Message<'a>,
    ids: &'a [u32],
) -> impl Iterator<Item = &'a MessagePart<'a>> {
    ids.iter()
        .filter_map(|&id| message.part(id))
        .filter(|part| part.attachment_name().is_none())
}

/// The lines that are not blank, each without its blanks.
fn bare_lines(text: &Source) -> Vec<String> {
    text.lines()
        .filter(|line| !line.is_blank())
        .map(|line| without_blanks(line.text))
        .collect()
}

fn has_unmarked_breaks(part: &MessagePart) -> bool {
    matches!(part.body, PartType::Text(_)) && !is_flowed(part)
}

fn is_flowed(part: &MessagePart) -> bool {
    has_parameter(part, "format", "flowed")
}

fn has_parameter(part: &MessagePart, name: &str, value: &str) -> bool {
    parameter(part, name).is_some_and(|found| found.eq_ignore_ascii_case(value))
}

/// A parameter of the part's `Content-Type`.
pub fn parameter<'a>(part: &'a MessagePart, name: &str) -> Option<&'a str> {
    part.content_type()?.attribute(name)
}

/// A part's bytes as they were sent, before the parser applied a charset to them.
pub fn bytes_of(message: &Message, part: &MessagePart) -> Option<Vec<u8>> {
    let range = part.offset_body as usize..part.offset_end as usize;
    let raw = message.raw_message.get(range)?;
    match part.encoding {
        Encoding::Base64 => base64_decode(raw),
        Encoding::QuotedPrintable => quoted_printable_decode(raw),
        Encoding::None => Some(raw.to_vec()),
    }
}

pub fn text_of(message: &Message, part: &MessagePart) -> String {
    let text = match &part.body {
        PartType::Text(text) => decode_by_mark(message, part).unwrap_or_else(|| text.to_string()),
        PartType::Html(html) => return html::own_text(html),
        _ => return String::new(),
    };
    if !is_flowed(part) {
        text
    } else if has_parameter(part, "delsp", "yes") {
        unflow(&text, FinalBlank::OnlyAMark)
    } else {
        unflow(&text, FinalBlank::PartOfText)
    }
}

/// `None` if the part has no byte order mark. A mark comes from the file itself, and so is trusted above the charset,
/// which is only a mail program's guess.
fn decode_by_mark(message: &Message, part: &MessagePart) -> Option<String> {
    let bytes = bytes_of(message, part)?;
    encoding_rs::Encoding::for_bom(&bytes)?;
    Some(Source::from_bytes(&bytes).text().to_owned())
}
