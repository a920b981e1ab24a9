//! The form in which a player checks, tries and submits a warrior.

mod feedback;
mod form;
mod page;
mod receive;

pub use page::show_form;
pub use receive::submit_form;
