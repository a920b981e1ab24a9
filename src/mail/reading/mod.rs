//! From the bytes of a message to the warriors and commands in it. Nothing here needs the server.
//!
//! `message` leads through the steps:
//! 1. `limits` makes the message safe to parse, and `headers` tell who sent it.
//! 2. `body` finds the typed text, with `flowed` and `html`, and `attachments` finds the files.
//! 3. `own_text` cuts off quotes and the `signature`. `typed_warriors` cuts the rest into warriors, and asks
//!    `code_or_prose` where each starts and ends. `items` lists those with the attached ones.
//! 4. `contents` adds the reasons for care: `unread` warriors, and `wrap_damage`.

mod attachments;
mod body;
mod broken_line;
mod code_or_prose;
mod contents;
mod flowed;
mod headers;
mod html;
mod items;
mod limits;
mod message;
mod own_text;
mod signature;
mod skipped_code;
mod typed_warriors;
mod wrap_damage;
mod wrapping;

pub use broken_line::find_broken_line;
pub use contents::{Contents, Flaw};
pub use items::Item;
pub use limits::{MAX_LINES, MAX_PARTS, MAX_WARRIORS};
pub use message::{Message, has_return_path};
pub use skipped_code::Unread;
