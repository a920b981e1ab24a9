//! What the writer of a message typed.

use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::quoted_printable::quoted_printable_decode;
use mail_parser::{Encoding, Message, MessagePart, MimeHeaders, PartType};

use super::html;
use super::wrapping::{is_wrapped_form_of, unflow};
use corehill_core::redcode::Source;

pub struct Typed {
    pub text: Source,
    /// It came in a form that cannot tell a client's line breaks from the writer's.
    pub may_be_wrapped: bool,
}

pub fn typed(message: &Message) -> Typed {
    let form = |ids: &[u32]| {
        let parts = ids.iter().filter_map(|&id| message.part(id));
        let unnamed: Vec<&MessagePart> = parts
            .filter(|part| part.attachment_name().is_none())
            .collect();
        let texts: Vec<String> = unnamed.iter().map(|part| text_of(message, part)).collect();
        let is_fixed =
            |part: &&MessagePart| matches!(part.body, PartType::Text(_)) && !is_flowed(part);
        Typed {
            text: Source::new(&texts.join("\n")),
            may_be_wrapped: unnamed.iter().any(is_fixed),
        }
    };
    let plain = form(&message.text_body);
    // Each is the other where a message has but one form.
    if message.text_body == message.html_body {
        return plain;
    }
    let rich = form(&message.html_body);
    // Gmail wraps the plain form of a message and not its HTML, and some clients leave the plain form empty.
    if !plain.text.text().contains(';') || is_wrapped_form_of(plain.text.text(), rich.text.text()) {
        return rich;
    }
    // Had the plain form been wrapped, the HTML would have shown it.
    let is_vouched_for = !rich.may_be_wrapped && has_same_lines(&plain.text, &rich.text);
    Typed {
        may_be_wrapped: plain.may_be_wrapped && !is_vouched_for,
        ..plain
    }
}

/// Each part of the body, with all that is quoted or forwarded in it.
pub fn whole_texts(message: &Message) -> Vec<Source> {
    let ids = message.text_body.iter().chain(&message.html_body);
    let parts = ids.filter_map(|&id| message.part(id));
    parts
        .filter(|part| part.attachment_name().is_none())
        .map(|part| match &part.body {
            PartType::Html(html) => Source::new(&html::to_text(html, html::Extent::Whole)),
            _ => Source::new(&text_of(message, part)),
        })
        .collect()
}

fn has_same_lines(one: &Source, other: &Source) -> bool {
    let squashed = |text: &Source| -> Vec<String> {
        text.lines()
            .filter(|line| !line.is_blank())
            .map(|line| line.text.split_whitespace().collect())
            .collect()
    };
    squashed(one) == squashed(other)
}

pub fn parameter<'a>(part: &'a MessagePart, name: &str) -> Option<&'a str> {
    part.content_type()?.attribute(name)
}

fn has_parameter(part: &MessagePart, name: &str, value: &str) -> bool {
    parameter(part, name).is_some_and(|found| found.eq_ignore_ascii_case(value))
}

fn is_flowed(part: &MessagePart) -> bool {
    has_parameter(part, "format", "flowed")
}

/// A part's bytes as they were sent, before the parser applied a charset to them.
pub fn bytes_of(message: &Message, part: &MessagePart) -> Option<Vec<u8>> {
    let raw = message
        .raw_message
        .get(part.offset_body as usize..part.offset_end as usize)?;
    match part.encoding {
        Encoding::Base64 => base64_decode(raw),
        Encoding::QuotedPrintable => quoted_printable_decode(raw),
        Encoding::None => Some(raw.to_vec()),
    }
}

pub fn text_of(message: &Message, part: &MessagePart) -> String {
    match &part.body {
        PartType::Text(text) => {
            // A byte order mark is the file's own word, and the charset only a mail program's guess.
            let marked = bytes_of(message, part)
                .filter(|bytes| encoding_rs::Encoding::for_bom(bytes).is_some());
            let text = marked.map_or_else(
                || text.to_string(),
                |bytes| Source::from_bytes(&bytes).text().to_owned(),
            );
            if is_flowed(part) {
                unflow(&text, has_parameter(part, "delsp", "yes"))
            } else {
                text
            }
        }
        PartType::Html(text) => html::to_text(text, html::Extent::OwnText),
        _ => String::new(),
    }
}
