//! HTML mail as the lines that its writer typed.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::signature::matters_in_signature;
use corehill_core::redcode::Source;

const BLOCKS: [&[u8]; 9] = [
    b"div", b"p", b"pre", b"tr", b"li", b"h1", b"h2", b"h3", b"hr",
];
const UNSEEN: [&[u8]; 3] = [b"style", b"script", b"title"];

/// The classes and ids with which Gmail, Outlook and Thunderbird start the mail being answered.
const QUOTE_MARKS: [&str; 4] = [
    "gmail_quote",
    "divRplyFwdMsg",
    "appendonsend",
    "moz-cite-prefix",
];
const SIGNATURE_MARKS: [&str; 3] = ["gmail_signature", "moz-signature", "Signature"];

fn starts_quote(tag: &StartTag<()>) -> bool {
    let kind = tag.attributes.get(b"type".as_slice());
    has_mark(tag, &QUOTE_MARKS) || kind.is_some_and(|kind| kind.as_slice() == b"cite")
}

fn has_mark(tag: &StartTag<()>, marks: &[&str]) -> bool {
    let value = |name: &str| {
        tag.attributes
            .get(name.as_bytes())
            .map(|value| String::from_utf8_lossy(value))
            .unwrap_or_default()
    };
    let is_marked = |name| {
        value(name)
            .split_whitespace()
            .any(|word| marks.contains(&word))
    };
    is_marked("class") || is_marked("id")
}

fn keeps_line_ends(tag: &StartTag<()>) -> bool {
    let style = tag
        .attributes
        .get(b"style".as_slice())
        .map(|style| String::from_utf8_lossy(style).replace(' ', ""));
    tag.name == b"pre" || style.is_some_and(|style| style.contains("white-space:pre"))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// Up to the mail being answered.
    OwnText,
    Whole,
}

pub fn to_text(html: &str, extent: Extent) -> String {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut text = String::new();
    let mut is_unseen = false;
    let mut has_comment = false;
    let mut signature_start = None;
    // The element that keeps line ends, and how many of its name are open.
    let mut verbatim: Option<(Vec<u8>, usize)> = None;
    for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
        let name = match token {
            Token::StartTag(tag) if starts_quote(&tag) && has_comment => break,
            Token::StartTag(tag) => {
                if has_comment && has_mark(&tag, &SIGNATURE_MARKS) {
                    signature_start.get_or_insert(text.len());
                }
                is_unseen = UNSEEN.contains(&tag.name.as_slice());
                match &mut verbatim {
                    Some((name, open)) => *open += usize::from(tag.name == *name),
                    None => verbatim = keeps_line_ends(&tag).then(|| (tag.name.to_vec(), 1)),
                }
                text.extend((tag.name == b"br").then_some('\n'));
                tag.name
            }
            Token::EndTag(tag) => {
                is_unseen = false;
                verbatim.take_if(|(name, open)| {
                    *open -= usize::from(tag.name == *name);
                    *open == 0
                });
                text.extend((tag.name == b"td").then_some(' '));
                tag.name
            }
            Token::String(words) if !is_unseen => {
                has_comment |= extent == Extent::OwnText && words.contains(&b';');
                append(
                    &mut text,
                    &String::from_utf8_lossy(&words),
                    verbatim.is_some(),
                );
                continue;
            }
            _ => continue,
        };
        if BLOCKS.contains(&name.as_slice()) && !is_at_line_start(&text) {
            text.push('\n');
        }
    }
    let signature = Source::new(&text.split_off(signature_start.unwrap_or(text.len())));
    let signature = Source::of_lines(signature.lines().filter(matters_in_signature));
    if !signature.text().is_empty() {
        text += "\n--\n";
        text += signature.text();
    }
    text
}

fn is_at_line_start(text: &str) -> bool {
    text.is_empty() || text.ends_with('\n')
}

/// Outside `<pre>`, a line end in the HTML is only a blank.
fn append(text: &mut String, words: &str, is_verbatim: bool) {
    if is_verbatim {
        return text.push_str(words);
    }
    let words = if is_at_line_start(text) {
        words.trim_ascii_start()
    } else {
        words
    };
    text.push_str(&words.replace(['\r', '\n'], " "));
}
