//! Text in `format=flowed` (RFC 3676), where a blank at the end of a line marks a break that the mail program made.

/// What that blank is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FinalBlank {
    PartOfText,
    /// The header has `delsp=yes`.
    OnlyAMark,
}

/// Joins the lines that were broken. Quoted lines stay apart, since they are no part of any warrior.
pub fn unflow(text: &str, final_blank: FinalBlank) -> String {
    let mut joined = String::new();
    let mut is_mid_line = false;
    for line in text.lines() {
        let is_quoted = line.starts_with('>');
        // The format adds a blank to a line that starts with one.
        let line = line.strip_prefix(' ').unwrap_or(line);
        let stands_alone = is_quoted || line == "-- ";
        if is_mid_line && stands_alone {
            joined.push('\n');
        }
        joined.push_str(line);
        is_mid_line = line.ends_with(' ') && !stands_alone;
        if !is_mid_line {
            joined.push('\n');
        } else if final_blank == FinalBlank::OnlyAMark {
            joined.pop();
        }
    }
    joined
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_final_blank_joins_two_lines() {
        assert_eq!(unflow("mov \n0, 1", FinalBlank::PartOfText), "mov 0, 1\n");
        assert_eq!(unflow("mo \nv 0, 1", FinalBlank::OnlyAMark), "mov 0, 1\n");
    }

    #[test]
    fn a_quote_and_a_signature_line_join_nothing() {
        let text = "a \n> b \nc \n-- \nd\n";
        assert_eq!(unflow(text, FinalBlank::PartOfText), text);
    }
}
