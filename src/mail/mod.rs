//! Playing by mail, as a thin translation to the service.
//!
//! In: `routes` take a raw message from each provider, `message` reads its headers, `body` and `attachments` find its
//! texts, `extract` finds the warriors in those, and `orders` carries them out. Out: `report` words a letter, and
//! `mail_sender` sends it by a `transport`.

mod attachments;
mod body;
mod doubt;
mod extract;
mod html;
mod limits;
mod mail_sender;
mod message;
mod orders;
mod passwords;
mod prose;
mod report;
mod routes;
mod signature;
mod transport;
mod unread;
mod wrapping;

pub use mail_sender::MailSender;
pub use message::{Message, has_return_path};
pub use routes::{ENVELOPE_HEADER, MAX_MAIL_BYTES, router};
