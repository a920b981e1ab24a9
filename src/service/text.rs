//! Users' names and labels, as they are stored and shown.

use itertools::Itertools;

use super::error::{Error, Result};

pub const MAX_NAME_CHARS: usize = 200;

/// With single spaces, and nothing that moves a cursor or turns the text around.
pub fn one_line(text: &str) -> String {
    text.split(is_gap).filter(|word| !word.is_empty()).join(" ")
}

fn is_gap(c: char) -> bool {
    let sets_direction = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let is_illegal_in_xml = matches!(c, '\u{fffe}' | '\u{ffff}');
    c.is_whitespace() || c.is_control() || sets_direction || is_illegal_in_xml
}

/// A name as tables show it. `field` says which name it is, for the error if it is empty or too long.
pub fn shown_name(field: &str, text: &str) -> Result<String> {
    let name = one_line(text);
    match name.chars().count() {
        1..=MAX_NAME_CHARS => Ok(name),
        _ => Err(Error::Invalid(format!(
            "The {field} must have 1 to {MAX_NAME_CHARS} characters."
        ))),
    }
}
