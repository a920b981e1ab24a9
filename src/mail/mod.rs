//! Playing by mail, as a thin translation to the service.
//!
//! In: `routes` take a raw message from each provider, `message` reads its headers, `body` finds its texts, `extract`
//! finds the warriors in those, and `orders` carries them out. Out: `report` words a letter, and `courier` sends it by
//! a `transport`.

mod body;
mod courier;
mod extract;
mod html;
mod limits;
mod message;
mod orders;
mod report;
mod routes;
mod transport;
mod wrapping;

pub use courier::Courier;
pub use message::Message;
pub use routes::{ENVELOPE_HEADER, MAX_MAIL_BYTES, router};
