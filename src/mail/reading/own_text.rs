//! What the writer wrote this time, without the mail being answered or forwarded.

use corehill_core::redcode::{Keyword, Line, Pseudo, Source};

use super::code_or_prose::{has_keyword, is_pseudo, words};
use super::signature::Signature;

/// "From", as Outlook heads the mail being answered in its commonest languages.
const FROM: [&str; 13] = [
    "From",
    "Von",
    "De",
    "Van",
    "Da",
    "Fra",
    "Från",
    "Od",
    "От",
    "Lähettäjä",
    "发件人",
    "差出人",
    "보낸 사람",
];

pub struct OwnText {
    /// All that stands above the signature.
    pub text: Source,
    pub signature: Signature,
}

impl OwnText {
    pub fn of(body: &Source) -> Self {
        let mut lines: Vec<Line> = body.lines().collect();
        lines.truncate(count_own_lines(&lines));
        lines.retain(|line| !is_quoted(line));
        let signature = lines.split_off(find_signature(&lines).unwrap_or(lines.len()));
        Self {
            text: Source::of_lines(lines),
            signature: Signature::read(&signature),
        }
    }

    /// Whether `;test` stands anywhere in it.
    pub fn has_test(&self) -> bool {
        let mut lines = self.text.lines().chain(self.signature.commands.lines());
        lines.any(|line| line.is_test_command())
    }
}

/// The lines above the mail being answered or forwarded. A warrior's `for 0` block may hold any prose at all.
fn count_own_lines(lines: &[Line]) -> usize {
    let mut is_in_comment_block = false;
    for (index, line) in lines.iter().enumerate() {
        match line.pieces()[..] {
            [word, "0"] if is_pseudo(word, Pseudo::For) => is_in_comment_block = true,
            [word] if is_pseudo(word, Pseudo::Rof) => is_in_comment_block = false,
            _ => {}
        }
        let rest = &lines[index..];
        if !is_in_comment_block && (starts_unmarked_quote(rest) || starts_earlier_mail(rest)) {
            return index;
        }
    }
    lines.len()
}

/// Zoho puts a blank before the mark.
fn is_quoted(line: &Line) -> bool {
    line.text.starts_with('>') || line.text.starts_with(" > ") || line.text == " >"
}

/// Yahoo puts the mail being answered below a line such as `On Monday, Bob wrote:`, with no `>`.
fn starts_unmarked_quote(lines: &[Line]) -> bool {
    if !introduces_quote(&lines[0]) {
        return false;
    }
    let next = lines[1..].iter().find(|line| !line.is_blank());
    next.is_some_and(|line| !is_quoted(line))
}

/// As do `On 4 January, Bob wrote:`, `---- Bob <bob@example.org> wrote ---` and `----- Forwarded Message -----`. In
/// another language, such a line has a date and an address, and ends in a colon or a dash.
fn introduces_quote(line: &Line) -> bool {
    if is_quoted(line) || line.text.contains(';') || line.looks_like_instruction() {
        return false;
    }
    let text = line.text.trim().to_lowercase();
    let has_date = text.contains(|c: char| c.is_ascii_digit());
    let has_address = has_address(line);
    let says_wrote = text.trim_end_matches([':', '-', ' ']).ends_with(" wrote");
    let is_dated_in_english = text.trim_start_matches(['-', ' ']).starts_with("on ") && has_date;
    let names_a_message = text.contains("forwarded message") || text.contains("original message");
    (says_wrote && (has_address || is_dated_in_english))
        || (has_address && has_date && text.ends_with([':', '-']))
        || (text.starts_with("--") && names_a_message)
}

/// Outlook and forwarding put an earlier mail below the writer's text, with no `>`. It starts with a line such as
/// `-----Original Message-----` or `From: Bob`, and then two headers. After `From:`, a `Sent:` header is enough.
fn starts_earlier_mail(lines: &[Line]) -> bool {
    let second = lines.get(1).and_then(header_name);
    let third = lines.get(2).and_then(header_name);
    let has_two_headers = second.is_some() && third.is_some();
    if is_from_header(&lines[0]) {
        return has_two_headers || second == Some("Sent");
    }
    has_two_headers && (is_rule(&lines[0]) || are_headers_with_address(&lines[..3]))
}

/// In any language, the sender or the recipient is among the first three headers.
fn are_headers_with_address(lines: &[Line]) -> bool {
    let is_header = |line: &Line| header_name(line).is_some() && !has_keyword(line);
    lines.iter().all(is_header) && lines.iter().any(has_address)
}

/// As `To: koth@example.org` has, and `next: mov 0, @ptr` has not.
fn has_address(line: &Line) -> bool {
    let mut parts = line
        .code()
        .split_whitespace()
        .filter_map(|word| word.split_once('@'));
    parts.any(|(name, domain)| !name.is_empty() && domain.contains('.'))
}

fn is_rule(line: &Line) -> bool {
    line.text.starts_with("-----") || line.text.starts_with("_____")
}

/// `From: Bob` is one. `De: mov 0, 1` is an instruction with a label.
fn is_from_header(line: &Line) -> bool {
    let Some((_, value)) = split_header(line) else {
        return false;
    };
    let is_instruction = words(value).next().and_then(Keyword::of).is_some();
    !is_instruction && header_name(line).is_some_and(|name| FROM.contains(&name))
}

/// Gives `Sent` for `Sent: Saturday`, and for `*Sent :* Saturday`, which is how bold text comes.
fn header_name<'a>(line: &Line<'a>) -> Option<&'a str> {
    let (name, _) = split_header(line)?;
    let name = name.trim_matches([' ', '*']);
    let is_name = name
        .chars()
        .all(|c| c.is_alphabetic() || c == ' ' || c == '-');
    is_name.then_some(name)
}

fn split_header<'a>(line: &Line<'a>) -> Option<(&'a str, &'a str)> {
    line.text.split_once([':', '：'])
}

/// The place of the `--` line. One above a ROF is in a block of comments, and one above a `;redcode` line is above
/// a warrior, so neither starts a signature.
fn find_signature(lines: &[Line]) -> Option<usize> {
    let earliest = lines
        .iter()
        .rposition(|line| line.is_marker() || is_pseudo(line.text.trim(), Pseudo::Rof))
        .unwrap_or(0);
    (earliest..lines.len()).find(|&at| lines[at].text.trim_end() == "--")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn own_text(body: &str) -> String {
        OwnText::of(&Source::new(body)).text.text().to_owned()
    }

    #[test]
    fn quoted_lines_are_left_out() {
        assert_eq!(own_text("> dat 0\njmp 0"), "jmp 0");
    }

    #[test]
    fn a_rule_above_two_headers_starts_an_earlier_mail() {
        let body = "jmp 0\n-----Original Message-----\nVon: Bob\nGesendet: Samstag\ndat 0";
        assert_eq!(own_text(body), "jmp 0");
    }

    #[test]
    fn from_and_sent_start_an_earlier_mail() {
        assert_eq!(
            own_text("jmp 0\n*From :* Bob\n*Sent :* Saturday\ndat 0"),
            "jmp 0"
        );
    }

    #[test]
    fn a_line_that_says_who_wrote_starts_a_quote_with_no_marks() {
        for introduction in [
            "  On Monday, January 4, 2027, Hill wrote:  ",
            "Am Montag, 4. Januar 2027, 10:00:00 MEZ hat koth@example.org Folgendes geschrieben:",
            "---- On Mon, 04 Jan 2027 10:00:00 +0100 Ann <ann@example.org> wrote ---",
            "Ann Example <ann@example.org> wrote:",
            "   ----- Forwarded Message ----- From: Ann <ann@example.org>To: koth@example.org",
        ] {
            assert_eq!(
                own_text(&format!("jmp 0\n{introduction}\n\ndat 0")),
                "jmp 0"
            );
        }
    }

    #[test]
    fn an_answer_may_stand_below_a_marked_quote() {
        let text = own_text("On 4 January, Hill wrote:\n\n> dat 0\njmp 0");
        assert!(text.ends_with("\njmp 0"));
    }

    #[test]
    fn three_headers_with_an_address_start_an_earlier_mail_in_any_language() {
        let body =
            "jmp 0\nKimden: Cy\nGönderildi: 4 Ocak 2027 10:00\nKime: koth@example.org\n\n;kill Cy";
        assert_eq!(own_text(body), "jmp 0");
    }

    #[test]
    fn headers_in_a_block_of_comments_start_no_earlier_mail() {
        let body = "for 0\nFrom: a@b.org\nDate: today\nSubject: imps\nrof\njmp 0";
        assert_eq!(own_text(body), body);
    }

    #[test]
    fn a_sign_off_with_an_address_hides_no_command_below_it() {
        let body = "jmp 0\n-- Ann <ann@example.org>\n;test";
        assert_eq!(own_text(body), body);
    }

    #[test]
    fn the_last_line_of_a_marked_quote_introduces_nothing() {
        assert_eq!(own_text("> Bob <bob@example.org> wrote:\njmp 0"), "jmp 0");
    }

    #[test]
    fn labels_with_colons_start_no_earlier_mail() {
        let body = "De: mov 0, 1\nx: jmp 0\ny: dat 0";
        assert_eq!(own_text(body), body);
    }

    #[test]
    fn two_dashes_start_a_signature() {
        assert_eq!(own_text("jmp 0\n-- \ndat 0"), "jmp 0");
    }

    #[test]
    fn two_dashes_above_a_rof_or_a_warrior_start_no_signature() {
        for body in ["for 0\n--\nrof\njmp 0", "Hi\n--\n;redcode\njmp 0"] {
            assert_eq!(own_text(body), body);
        }
    }
}
