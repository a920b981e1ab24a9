//! Playing by mail, as a thin translation to the service.
//!
//! In: `routes` take a raw message from each provider, and `reading` finds the warriors and commands in it.
//! `requests` works out which command and which of the `passwords` is for which warrior. `receive` carries that out,
//! and replies in the words of `answers`.
//!
//! Out: `letters` words each letter of the outbox, and `mail_sender` sends it by a `transport`.

mod answers;
mod letters;
mod mail_sender;
mod passwords;
mod reading;
mod receive;
mod requests;
mod routes;
mod standings;
mod transport;

pub use mail_sender::MailSender;
pub use reading::{Message, has_return_path};
pub use routes::{ENVELOPE_HEADER, MAX_MAIL_BYTES, router};
