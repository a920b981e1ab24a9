//! HTML mail as the lines that its writer typed.

use corehill_core::redcode::Source;
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::signature::matters_in_signature;

const BLOCKS: [&[u8]; 9] = [
    b"div", b"p", b"pre", b"tr", b"li", b"h1", b"h2", b"h3", b"hr",
];
const BLOCKQUOTE: &[u8] = b"blockquote";
const HIDDEN: [&[u8]; 3] = [b"style", b"script", b"title"];
/// The classes and ids with which Outlook, Yahoo and Zoho start the mail being answered. All the rest belongs to that mail.
const FINAL_QUOTE_MARKS: [&str; 4] = [
    "divRplyFwdMsg",
    "appendonsend",
    "yahoo_quoted",
    "zmail_extra",
];
/// Those with which Gmail, Thunderbird and Proton start it. A writer may answer below their `<blockquote>`.
const QUOTE_MARKS: [&str; 3] = ["gmail_quote", "moz-cite-prefix", "protonmail_quote"];
/// Those with which they start a signature.
const SIGNATURE_MARKS: [&str; 3] = ["gmail_signature", "Signature", "moz-signature"];

/// The text up to the mail being answered. Of a signature, only the lines that matter are kept, below a `--` line.
pub fn own_text(html: &str) -> String {
    let mut writer = TextWriter::default();
    let mut signature_start = None;
    let mut tokens = tokens(html);
    while let Some(token) = tokens.next() {
        if let Token::StartTag(tag) = &token {
            // Until a comment has been seen, the writer's own text may be still to come.
            if has_mark(tag, &FINAL_QUOTE_MARKS) || (writer.has_comment && starts_quote(tag)) {
                break;
            }
            if tag.name == BLOCKQUOTE && starts_quote(tag) {
                skip_blockquote(&mut tokens);
                // So that the line above, which says who wrote it, is not taken to introduce what follows.
                writer.text.push_str("\n>\n");
                continue;
            }
            if writer.has_comment && signature_start.is_none() && has_mark(tag, &SIGNATURE_MARKS) {
                signature_start = Some(writer.text.len());
            }
        }
        writer.add(token);
    }
    match signature_start {
        Some(start) => with_plain_signature(&writer.text[..start], &writer.text[start..]),
        None => writer.text,
    }
}

pub fn whole_text(html: &str) -> String {
    let mut writer = TextWriter::default();
    for token in tokens(html) {
        writer.add(token);
    }
    writer.text
}

fn tokens(html: &str) -> impl Iterator<Item = Token> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter).flatten()
}

/// Passes over the rest of a `<blockquote>` that has just been opened.
fn skip_blockquote(tokens: &mut impl Iterator<Item = Token>) {
    let mut depth = 1;
    for token in tokens {
        match token {
            Token::StartTag(tag) if tag.name == BLOCKQUOTE => depth += 1,
            Token::EndTag(tag) if tag.name == BLOCKQUOTE => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return;
        }
    }
}

fn with_plain_signature(text: &str, signature: &str) -> String {
    let signature = Source::of_lines(Source::new(signature).lines().filter(matters_in_signature));
    if signature.text().is_empty() {
        text.to_owned()
    } else {
        format!("{text}\n--\n{}", signature.text())
    }
}

/// Apple Mail marks a quote with `type="cite"`.
fn starts_quote(tag: &StartTag<()>) -> bool {
    has_mark(tag, &QUOTE_MARKS) || attribute(tag, "type") == "cite"
}

fn has_mark(tag: &StartTag<()>, marks: &[&str]) -> bool {
    let names = format!("{} {}", attribute(tag, "class"), attribute(tag, "id"));
    names.split_whitespace().any(|name| marks.contains(&name))
}

fn keeps_line_ends(tag: &StartTag<()>) -> bool {
    let style = attribute(tag, "style").replace(' ', "");
    tag.name == b"pre" || style.contains("white-space:pre")
}

/// Empty if the tag has none of that name.
fn attribute(tag: &StartTag<()>, name: &str) -> String {
    match tag.attributes.get(name.as_bytes()) {
        Some(value) => String::from_utf8_lossy(value).into_owned(),
        None => String::new(),
    }
}

/// An open element, such as `<pre>`, in which a line end in the HTML is a line end in the text.
struct Preformatted {
    name: Vec<u8>,
    /// How many elements of that name are open, counting itself.
    depth: usize,
}

#[derive(Default)]
struct TextWriter {
    text: String,
    has_comment: bool,
    is_hidden: bool,
    preformatted: Option<Preformatted>,
}

impl TextWriter {
    fn add(&mut self, token: Token) {
        match token {
            Token::StartTag(tag) => self.open(&tag),
            Token::EndTag(tag) => self.close(&tag.name),
            Token::String(words) if !self.is_hidden => self.write(&String::from_utf8_lossy(&words)),
            _ => {}
        }
    }

    fn open(&mut self, tag: &StartTag<()>) {
        let name = tag.name.as_slice();
        self.is_hidden = HIDDEN.contains(&name);
        match &mut self.preformatted {
            Some(element) if element.name == name => element.depth += 1,
            None if keeps_line_ends(tag) => {
                self.preformatted = Some(Preformatted {
                    name: name.to_vec(),
                    depth: 1,
                });
            }
            _ => {}
        }
        if name == b"br" {
            self.text.push('\n');
        }
        self.end_line_at_block(name);
    }

    fn close(&mut self, name: &[u8]) {
        self.is_hidden = false;
        if let Some(element) = &mut self.preformatted
            && element.name == name
        {
            element.depth -= 1;
            if element.depth == 0 {
                self.preformatted = None;
            }
        }
        if name == b"td" {
            self.text.push(' ');
        }
        self.end_line_at_block(name);
    }

    fn write(&mut self, words: &str) {
        self.has_comment |= words.contains(';');
        if self.preformatted.is_some() {
            self.text.push_str(words);
            return;
        }
        let words = if self.is_at_line_start() {
            words.trim_ascii_start()
        } else {
            words
        };
        self.text.push_str(&words.replace(['\r', '\n'], " "));
    }

    fn end_line_at_block(&mut self, name: &[u8]) {
        if BLOCKS.contains(&name) && !self.is_at_line_start() {
            self.text.push('\n');
        }
    }

    fn is_at_line_start(&self) -> bool {
        self.text.is_empty() || self.text.ends_with('\n')
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_blocks_and_breaks_end_lines() {
        assert_eq!(own_text("<p>mov\n0, 1</p>jmp 0<br>"), "mov 0, 1\njmp 0\n");
    }

    #[test]
    fn preformatted_text_keeps_its_line_ends() {
        let html = "<div style='white-space: pre'><div>a</div>b\nc</div>d\ne";
        assert_eq!(own_text(html), "a\nb\nc\nd e");
    }

    #[test]
    fn a_style_is_hidden() {
        assert_eq!(own_text("<style>p { margin:0; }</style>a"), "a");
    }

    #[test]
    fn a_quote_ends_the_own_text() {
        let html = ";help<blockquote type=cite><p>dat 0";
        assert_eq!(own_text(html), ";help");
        assert_eq!(whole_text(html), ";help\ndat 0");
    }

    #[test]
    fn an_answer_may_stand_below_a_quote_which_is_left_out() {
        let html = "Hi<blockquote type=cite><blockquote>;a</blockquote>;b</blockquote>;help";
        assert_eq!(own_text(html), "Hi\n>\n;help");
    }

    #[test]
    fn outlooks_quote_ends_even_a_text_with_no_comment() {
        assert_eq!(own_text("Hi<div id=divRplyFwdMsg></div>;kill Old"), "Hi");
    }

    #[test]
    fn a_signature_keeps_its_password_and_loses_its_warrior() {
        let html = ";help<div class=gmail_signature>;redcode<br>;password x<br>dat 0";
        assert_eq!(own_text(html), ";help\n--\n;password x");
    }
}
