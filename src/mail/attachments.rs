//! The warriors among the files of a message.

use std::collections::HashSet;
use std::io::Cursor;
use std::path::Path;

use mail_parser::{Encoding, Message, MessagePart, MimeHeaders, PartType};
use zip::ZipArchive;

use super::body::{bytes_of, parameter, text_of};
use super::extract::{has_code, has_instruction};
use crate::archive::{is_named_as_warrior, is_visible, may_be_warrior, path_in_zip};
use crate::service::MAX_SUBMISSION_BYTES;
use corehill_core::redcode::{Directives, Source};

const PACKED_ENDINGS: [&str; 8] = [".zip", ".gz", ".tgz", ".tar", ".7z", ".rar", ".bz2", ".xz"];
/// Of all the zip files of a message together.
const MAX_UNPACKED_FILES: usize = 100;
const MAX_UNPACKED_BYTES: usize = 4 << 20;

#[derive(Default)]
pub struct Attachments {
    pub warriors: Vec<Source>,
    /// The names of the files that may be meant as warriors, and are not read as any.
    pub unread: Vec<String>,
    /// Some file gave no warrior, though one could be in it, as in a PDF or a forwarded message.
    pub has_other_document: bool,
    unpacked_files: usize,
    unpacked_bytes: usize,
}

impl Attachments {
    pub fn of(message: &Message) -> Self {
        let listed: HashSet<u32> = message.attachments.iter().copied().collect();
        let mut attachments = Self::default();
        for (id, part) in (0..).zip(&message.parts) {
            let is_forwarded = part
                .content_type()
                .is_some_and(|kind| kind.ctype() == "message");
            if !is_forwarded && part.attachment_name().is_none() && !listed.contains(&id) {
                continue;
            }
            let warriors_before = attachments.warriors.len();
            if !is_forwarded {
                attachments.add_part(message, part);
            }
            if attachments.warriors.len() == warriors_before && !is_decoration(part) {
                attachments.has_other_document = true;
            }
        }
        attachments
    }

    fn add_part(&mut self, message: &Message, part: &MessagePart) {
        let name = part.attachment_name().unwrap_or_default();
        let subtype = part
            .content_type()
            .and_then(|kind| kind.subtype())
            .unwrap_or_default();
        if is_packed(name) || ["zip", "x-zip-compressed"].contains(&subtype) {
            self.add_packed(name, part.contents());
        } else if part.len() <= 2 * MAX_SUBMISSION_BYTES || is_named_as_warrior(Path::new(name)) {
            self.add_file(name, source_of(message, part));
        }
    }

    fn add_packed(&mut self, zip_name: &str, bytes: &[u8]) {
        let accounted_for = self.warriors.len() + self.unread.len();
        for (name, source) in self.unzip(bytes).unwrap_or_default() {
            self.add_file(&name, source);
        }
        if self.warriors.len() + self.unread.len() == accounted_for {
            self.unread.push(zip_name.to_owned());
        }
    }

    fn add_file(&mut self, name: &str, source: Source) {
        let directives = Directives::read(&source);
        let has_name_and_code =
            may_be_warrior(Path::new(name)) && directives.name.is_some() && has_code(&source);
        if is_named_as_warrior(Path::new(name)) || directives.key.is_some() || has_name_and_code {
            self.warriors.push(source);
        } else if is_packed(name)
            || name.to_lowercase().contains(".red.")
            || has_instruction(&source)
        {
            self.unread.push(name.to_owned());
        }
    }

    /// Its files, in order of name. `None` if it is no zip file, cannot be read whole, or is too large.
    fn unzip(&mut self, bytes: &[u8]) -> Option<Vec<(String, Source)>> {
        // The library tries each record that could end the file, and each try may read all of it.
        if bytes
            .windows(4)
            .filter(|window| window == b"PK\x05\x06")
            .count()
            > 4
        {
            return None;
        }
        let mut zip = ZipArchive::new(Cursor::new(bytes)).ok()?;
        let mut files = Vec::new();
        for index in 0..zip.len() {
            let name = path_in_zip(&zip, index)?;
            if name.ends_with('/') || !is_visible(Path::new(&name)) {
                continue;
            }
            self.unpacked_files += 1;
            if self.unpacked_files > MAX_UNPACKED_FILES || self.unpacked_bytes > MAX_UNPACKED_BYTES
            {
                return None;
            }
            let source = Source::read(zip.by_index(index).ok()?).ok()?;
            self.unpacked_bytes += source.text().len();
            files.push((name, source));
        }
        files.sort_by(|a, b| a.0.cmp(&b.0));
        Some(files)
    }
}

/// Whether it is what a mail program adds by itself: a picture, a digital signature, a key or a visiting card.
fn is_decoration(part: &MessagePart) -> bool {
    part.content_type().is_some_and(|kind| {
        let subtype = kind.subtype().unwrap_or_default();
        kind.ctype() == "image"
            || ["signature", "keys", "vcard"]
                .iter()
                .any(|ending| subtype.ends_with(ending))
    })
}

fn is_packed(name: &str) -> bool {
    PACKED_ENDINGS
        .iter()
        .any(|ending| name.to_lowercase().ends_with(ending))
}

fn source_of(message: &Message, part: &MessagePart) -> Source {
    match &part.body {
        // The parser has taken it for UTF-8, which a file need not be.
        PartType::Text(_)
            if part.encoding == Encoding::Base64 && parameter(part, "charset").is_none() =>
        {
            Source::from_bytes(&bytes_of(message, part).unwrap_or_default())
        }
        PartType::Binary(bytes) | PartType::InlineBinary(bytes) => Source::from_bytes(bytes),
        PartType::Text(_) => Source::new(&text_of(message, part)),
        _ => Source::new(""),
    }
}
