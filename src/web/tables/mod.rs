//! The tables that both the pages and the API give.

mod by_name;
mod history;
mod lists;
mod what_if;

pub use by_name::HillTable;
pub use history::summary;
pub use lists::{challenge_results, challenges, status_in_words, warriors};
pub use what_if::{what_if_standings, would_be_gone};
