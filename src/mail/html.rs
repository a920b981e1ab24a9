//! HTML mail as the lines that its writer typed.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

const BLOCKS: [&[u8]; 9] = [
    b"div", b"p", b"pre", b"tr", b"li", b"h1", b"h2", b"h3", b"hr",
];
const UNSEEN: [&[u8]; 3] = [b"style", b"script", b"title"];

/// Where Gmail, Outlook, Apple Mail and Thunderbird start a signature or the mail being answered.
fn ends_own_text(tag: &StartTag<()>) -> bool {
    const MARKS: [&str; 6] = [
        "gmail_quote",
        "gmail_signature",
        "divRplyFwdMsg",
        "appendonsend",
        "moz-signature",
        "moz-cite-prefix",
    ];
    let value = |name: &str| {
        tag.attributes
            .get(name.as_bytes())
            .map(|value| String::from_utf8_lossy(value))
            .unwrap_or_default()
    };
    let is_marked = |name| {
        value(name)
            .split_whitespace()
            .any(|word| MARKS.contains(&word))
    };
    is_marked("class") || is_marked("id") || value("id") == "Signature" || value("type") == "cite"
}

fn keeps_line_ends(tag: &StartTag<()>) -> bool {
    let style = tag
        .attributes
        .get(b"style".as_slice())
        .map(|style| String::from_utf8_lossy(style).replace(' ', ""));
    tag.name == b"pre" || style.is_some_and(|style| style.contains("white-space:pre"))
}

pub fn to_text(html: &str) -> String {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut text = String::new();
    let mut is_unseen = false;
    let mut has_comment = false;
    // The element that keeps line ends, and how many of its name are open.
    let mut verbatim: Option<(Vec<u8>, usize)> = None;
    for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
        let name = match token {
            Token::StartTag(tag) if ends_own_text(&tag) && has_comment => break,
            Token::StartTag(tag) => {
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
                has_comment |= words.contains(&b';');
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
