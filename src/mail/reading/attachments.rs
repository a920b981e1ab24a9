//! The warriors among the files of a message.

use std::collections::HashSet;
use std::io::Cursor;
use std::path::Path;

use corehill_core::redcode::{Directives, Source};
use mail_parser::{Encoding, Message, MessagePart, MimeHeaders, PartType};
use zip::ZipArchive;

use super::body::{bytes_of, parameter, text_of};
use super::code_or_prose::{has_certain_code, has_code};
use crate::archive::{is_named_as_warrior, is_visible, may_be_warrior, path_in_zip};
use crate::service::MAX_SUBMISSION_BYTES;

const PACKED_ENDINGS: [&str; 8] = [".zip", ".gz", ".tgz", ".tar", ".7z", ".rar", ".bz2", ".xz"];
/// Editors leave these beside a file. Such an old version would enter after the new one, and could kill it.
const BACKUP_ENDINGS: [&str; 8] = [
    "~", "#", ".bak", ".backup", ".old", ".orig", ".save", ".tmp",
];
const ZIP_SUBTYPES: [&str; 2] = ["zip", "x-zip-compressed"];
/// As in `application/pgp-signature`, `application/pgp-keys` and `text/x-vcard`.
const DECORATION_SUBTYPE_ENDINGS: [&str; 3] = ["signature", "keys", "vcard"];
/// UTF-16 takes two bytes for each that counts.
const MAX_WARRIOR_FILE_BYTES: usize = 2 * MAX_SUBMISSION_BYTES;
/// These two limits are for all the zip files of a message together.
const MAX_UNPACKED_FILES: usize = 100;
const MAX_UNPACKED_BYTES: usize = 4 << 20;
const ZIP_END_RECORD: &[u8] = b"PK\x05\x06";
/// The zip library tries each record that could end the file, and each try may read all of the file.
const MAX_ZIP_END_RECORDS: usize = 4;

struct File {
    name: String,
    source: Source,
}

#[derive(Default)]
pub struct Attachments {
    pub warriors: Vec<Source>,
    /// The names of the files that seem to be meant as warriors, and are not read as any.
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
            if is_forwarded_message(part) {
                attachments.has_other_document = true;
            } else if part.attachment_name().is_some() || listed.contains(&id) {
                attachments.add_part(message, part);
            }
        }
        attachments
    }

    fn add_part(&mut self, message: &Message, part: &MessagePart) {
        let warriors_before = self.warriors.len();
        let name = part.attachment_name().unwrap_or_default();
        if is_named_as_packed(name) || ZIP_SUBTYPES.contains(&subtype(part)) {
            self.add_packed(name, part.contents());
        } else if part.len() <= MAX_WARRIOR_FILE_BYTES || is_named_as_warrior(Path::new(name)) {
            self.add_file(File {
                name: name.to_owned(),
                source: source_of(message, part),
            });
        }
        if self.warriors.len() == warriors_before && !is_decoration(part) {
            self.has_other_document = true;
        }
    }

    fn add_packed(&mut self, name: &str, bytes: &[u8]) {
        let noted_before = self.count_noted_files();
        for file in self.unzip(bytes).unwrap_or_default() {
            self.add_file(file);
        }
        if self.count_noted_files() == noted_before {
            self.unread.push(name.to_owned());
        }
    }

    fn count_noted_files(&self) -> usize {
        self.warriors.len() + self.unread.len()
    }

    fn add_file(&mut self, file: File) {
        if file.is_warrior() {
            self.warriors.push(file.source);
        } else if file.seems_meant_as_warrior() {
            self.unread.push(file.name);
        }
    }

    /// Gives the files in order of name. `None` if it is no zip file, cannot be read whole, or is too large.
    fn unzip(&mut self, bytes: &[u8]) -> Option<Vec<File>> {
        if count_end_records(bytes) > MAX_ZIP_END_RECORDS {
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
            files.push(File { name, source });
        }
        files.sort_by(|one, other| one.name.cmp(&other.name));
        Some(files)
    }
}

impl File {
    /// `imp.red` is one, and so is any file with a `;redcode` line. `imp.txt` is one if it has a `;name` and code.
    fn is_warrior(&self) -> bool {
        if has_ending(&self.name, &BACKUP_ENDINGS) {
            return false;
        }
        let path = Path::new(&self.name);
        let directives = Directives::read(&self.source);
        if is_named_as_warrior(path) || directives.key.is_some() {
            return true;
        }
        may_be_warrior(path) && directives.name.is_some() && has_code(&self.source)
    }

    /// As do `inner.zip`, `imp.red.docx`, and an `imp.asm` that has instructions.
    fn seems_meant_as_warrior(&self) -> bool {
        is_named_as_packed(&self.name)
            || self.name.to_lowercase().contains(".red.")
            || has_certain_code(&self.source)
    }
}

fn count_end_records(zip: &[u8]) -> usize {
    zip.windows(ZIP_END_RECORD.len())
        .filter(|&window| window == ZIP_END_RECORD)
        .count()
}

fn is_named_as_packed(name: &str) -> bool {
    has_ending(name, &PACKED_ENDINGS)
}

fn has_ending(name: &str, endings: &[&str]) -> bool {
    let name = name.to_lowercase();
    endings.iter().any(|ending| name.ends_with(ending))
}

fn is_forwarded_message(part: &MessagePart) -> bool {
    has_type(part, "message")
}

/// Whether it is what a mail program adds by itself: a picture, a digital signature, a key or a contact card.
fn is_decoration(part: &MessagePart) -> bool {
    has_type(part, "image")
        || DECORATION_SUBTYPE_ENDINGS
            .iter()
            .any(|ending| subtype(part).ends_with(ending))
}

fn has_type(part: &MessagePart, name: &str) -> bool {
    part.content_type().is_some_and(|kind| kind.ctype() == name)
}

fn subtype<'a>(part: &'a MessagePart) -> &'a str {
    part.content_type()
        .and_then(|kind| kind.subtype())
        .unwrap_or_default()
}

fn source_of(message: &Message, part: &MessagePart) -> Source {
    let is_encoded_with_no_charset =
        part.encoding == Encoding::Base64 && parameter(part, "charset").is_none();
    match &part.body {
        // The parser has taken the file for UTF-8, which it need not be.
        PartType::Text(_) if is_encoded_with_no_charset => {
            Source::from_bytes(&bytes_of(message, part).unwrap_or_default())
        }
        PartType::Text(_) => Source::new(&text_of(message, part)),
        PartType::Binary(bytes) | PartType::InlineBinary(bytes) => Source::from_bytes(bytes),
        _ => Source::default(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(name: &str, text: &str) -> File {
        File {
            name: name.to_owned(),
            source: Source::new(text),
        }
    }

    #[test]
    fn a_warrior_is_known_by_its_ending_or_its_redcode_line() {
        assert!(file("imp.red", "mov 0, 1").is_warrior());
        assert!(file("imp.asm", ";redcode\nmov 0, 1").is_warrior());
    }

    #[test]
    fn a_text_file_needs_a_name_and_code() {
        assert!(file("imp.txt", ";name Imp\nmov 0, 1").is_warrior());
        assert!(!file("imp.txt", "mov 0, 1").is_warrior());
        assert!(!file("imp.txt", ";name Imp").is_warrior());
    }

    #[test]
    fn a_file_seems_meant_as_a_warrior_by_its_name_or_its_instructions() {
        assert!(file("inner.zip", "").seems_meant_as_warrior());
        assert!(file("imp.red.docx", "").seems_meant_as_warrior());
        assert!(file("imp.asm", "mov 0, 1").seems_meant_as_warrior());
        assert!(!file("README", "Have fun.").seems_meant_as_warrior());
    }
}
