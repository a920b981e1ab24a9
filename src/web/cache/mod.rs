//! Which answers may be kept, by the server and by a browser.

mod browser;
mod paths;
mod server;

pub use browser::limit_browser_cache;
pub use server::{PageCache, Streamed, serve_from_cache};
