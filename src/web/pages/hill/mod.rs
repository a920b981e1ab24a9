//! The pages of one hill.

mod feed;
mod head;
mod page;
mod paging;
mod pictures;
mod tab;
mod what_if;

pub use feed::{show_classic_table, show_feed};
pub use page::{show_standings, show_tab};
pub use what_if::show_what_if;
