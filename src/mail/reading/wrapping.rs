//! Where mail programs break long lines.

/// Mail programs allow lines of between so many columns.
pub const NARROWEST: usize = 70;
pub const WIDEST: usize = 80;
const TAB_COLUMNS: usize = 8;

/// Whether a mail program that allows at least so many `columns` could have moved the first word of `next` down from
/// the end of `line`.
pub fn could_be_broken(line: &str, next: &str, columns: usize) -> bool {
    let first_word = next.split([' ', '\t']).next().unwrap_or_default();
    let unbroken_width = width_with_tabs(line) + 1 + first_word.chars().count();
    !first_word.is_empty() && width(line) <= WIDEST && unbroken_width > columns
}

pub fn width(line: &str) -> usize {
    line.trim_end().chars().count()
}

/// Some mail programs count a tab as the columns that it takes on the screen.
fn width_with_tabs(line: &str) -> usize {
    let mut width: usize = 0;
    for c in line.trim_end().chars() {
        width += 1;
        if c == '\t' {
            width = width.next_multiple_of(TAB_COLUMNS);
        }
    }
    width
}

/// For comparing texts that may differ in how they are laid out.
pub fn without_blanks(text: &str) -> String {
    text.split_whitespace().collect()
}

/// Whether `wrapped` has the lines of `whole`, but with some of the long ones broken.
pub fn is_wrapped_form_of(wrapped: &str, whole: &str) -> bool {
    let mut pieces = lines_from_first_comment(wrapped);
    let mut has_break = false;
    for line in lines_from_first_comment(whole).map(without_blanks) {
        let Some(mut piece) = pieces.next() else {
            break;
        };
        let mut rest = line.as_str();
        loop {
            match rest.strip_prefix(&without_blanks(piece)) {
                Some("") => break,
                Some(after_piece) => rest = after_piece,
                // From here on the two forms differ in more than wrapping, as they do in a signature.
                None => return has_break,
            }
            match pieces.next() {
                Some(next) if could_be_broken(piece, next.trim_start(), NARROWEST) => piece = next,
                _ => return false,
            }
            has_break = true;
        }
    }
    has_break
}

/// Blank lines are left out.
fn lines_from_first_comment(text: &str) -> impl Iterator<Item = &str> {
    text.lines()
        .skip_while(|line| !line.contains(';'))
        .filter(|line| !line.trim().is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn comment_of(columns: usize) -> String {
        format!(";{}", "x".repeat(columns - 1))
    }

    #[test]
    fn a_line_is_broken_only_where_the_next_word_does_not_fit() {
        assert!(could_be_broken(&comment_of(67), "end", 70));
        assert!(!could_be_broken(&comment_of(66), "end", 70));
    }

    #[test]
    fn an_indented_line_was_not_moved_down() {
        assert!(!could_be_broken(&comment_of(70), " end", 70));
    }

    #[test]
    fn a_tab_counts_to_its_stop() {
        assert_eq!(width_with_tabs("ab\tc"), 9);
    }

    #[test]
    fn a_form_is_wrapped_only_if_a_long_line_is_broken() {
        let long = comment_of(70);
        assert!(is_wrapped_form_of(
            &format!("{long}\nend"),
            &format!("{long} end")
        ));
        assert!(!is_wrapped_form_of("; short\nend", "; short end"));
        assert!(!is_wrapped_form_of(&long, &long));
    }
}
