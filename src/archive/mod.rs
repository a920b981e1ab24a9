//! Warriors in folders and zip files.

mod file_names;
mod reader;

pub use file_names::{
    is_named_as_warrior, is_visible, may_be_warrior, path_in_zip, strategy_label,
};
pub use reader::Archive;
