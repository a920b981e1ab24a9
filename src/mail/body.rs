//! The texts of a message: what its writer typed, and the files attached.

use std::collections::HashSet;

use mail_parser::decoders::base64::base64_decode;
use mail_parser::{Encoding, Message, MessagePart, MimeHeaders, PartType};

use super::html;
use super::wrapping::{is_wrapped_form_of, unflow};
use crate::redcode::{Directives, Source};
use crate::service::MAX_SUBMISSION_BYTES;

pub struct Texts {
    pub typed: Source,
    pub files: Vec<Source>,
}

pub fn texts(message: &Message) -> Texts {
    let typed = |parts: &[u32]| {
        let unnamed = parts.iter().filter_map(|&id| message.part(id)).filter(|part| part.attachment_name().is_none());
        Source::new(&unnamed.map(typed_text).collect::<Vec<_>>().join("\n"))
    };
    // Each is the other where a message has but one form.
    let (plain, rich) = (typed(&message.text_body), typed(&message.html_body));
    // Gmail wraps the plain form of a message and not its HTML, and some clients leave the plain form empty.
    let is_plain_worse = !plain.text().contains(';') || is_wrapped_form_of(plain.text(), rich.text());
    let attached: HashSet<&u32> = message.attachments.iter().collect();
    let is_file = |(id, part): &(u32, &MessagePart)| part.attachment_name().is_some() || attached.contains(id);
    let files = (0..).zip(&message.parts).filter(is_file).filter_map(|(_, part)| file(message, part)).collect();
    Texts { typed: if is_plain_worse { rich } else { plain }, files }
}

fn parameter<'a>(part: &'a MessagePart, name: &str) -> Option<&'a str> {
    part.content_type()?.attribute(name)
}

fn typed_text(part: &MessagePart) -> String {
    let has = |name, value| parameter(part, name).is_some_and(|found| found.eq_ignore_ascii_case(value));
    match &part.body {
        PartType::Text(text) if has("format", "flowed") => unflow(text, has("delsp", "yes")),
        PartType::Text(text) => text.to_string(),
        PartType::Html(text) => html::to_text(text),
        _ => String::new(),
    }
}

/// A file counts if it is named as a warrior or has a `;redcode` line.
fn file(message: &Message, part: &MessagePart) -> Option<Source> {
    let name = part.attachment_name().unwrap_or_default().to_lowercase();
    let is_named = name.ends_with(".red") || name.ends_with(".rc");
    let is_forwarded = part.content_type().is_some_and(|kind| kind.ctype() == "message");
    let source = match &part.body {
        _ if is_forwarded => return None,
        _ if !is_named && part.len() > 2 * MAX_SUBMISSION_BYTES => return None,
        // The parser has taken it for UTF-8, and so has spoilt a file in UTF-16.
        PartType::Text(_) if part.encoding == Encoding::Base64 && parameter(part, "charset").is_none() => {
            Source::from_bytes(&base64_decode(
                message.raw_message.get(part.offset_body as usize..part.offset_end as usize)?,
            )?)
        }
        PartType::Text(_) => Source::new(&typed_text(part)),
        PartType::Binary(bytes) | PartType::InlineBinary(bytes) => Source::from_bytes(bytes),
        _ => return None,
    };
    (is_named || Directives::read(&source).key.is_some()).then_some(source)
}
