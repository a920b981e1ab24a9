//! Words, numbers and signs, each knowing where the player wrote it.

use std::collections::HashMap;
use std::ops::Range;

use super::keyword::Keyword;
use super::source::{is_blank, is_word_part};

/// A message quotes no more of a word than this, since a loop may build the message on each of its turns.
const MAX_QUOTED_BYTES: usize = 60;

/// A word, by its place in [`Names`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name(u32);

struct KnownWord {
    text: Box<str>,
    /// The start of the word, if all of it is too long to quote.
    abridged: Option<String>,
    keyword: Option<Keyword>,
}

/// The words of one source, each stored once.
#[derive(Default)]
pub struct Names {
    known: HashMap<Box<str>, Name>,
    words: Vec<KnownWord>,
}

impl Names {
    pub fn intern(&mut self, word: &str) -> Name {
        if let Some(&name) = self.known.get(word) {
            return name;
        }
        let name = Name(self.words.len() as u32);
        let abridged =
            (word.len() > MAX_QUOTED_BYTES).then(|| format!("{}...", &word[..MAX_QUOTED_BYTES]));
        self.words.push(KnownWord {
            text: word.into(),
            abridged,
            keyword: Keyword::of(word),
        });
        self.known.insert(word.into(), name);
        name
    }

    pub fn text(&self, name: Name) -> &str {
        &self.words[name.0 as usize].text
    }

    /// The word, cut short if it is long. That is enough for a message, or to compare with a word of the language.
    pub fn short_text(&self, name: Name) -> &str {
        let word = &self.words[name.0 as usize];
        word.abridged.as_deref().unwrap_or(&word.text)
    }

    pub fn keyword(&self, name: Name) -> Option<Keyword> {
        self.words[name.0 as usize].keyword
    }
}

/// A number with the count of its digits, because pMARS joins neighbours as text: `1 02` is 102.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Digits {
    pub value: i64,
    pub count: u32,
}

impl Digits {
    pub fn of(value: i64) -> Self {
        Self {
            value,
            count: value.checked_ilog10().unwrap_or(0) + 1,
        }
    }

    /// The same number, with as many leading zeros as it takes to have `count` digits.
    pub fn padded_to(self, count: u32) -> Self {
        Self {
            count: self.count.max(count),
            ..self
        }
    }

    /// The number that is written as this one followed by `next`.
    pub fn join(self, next: Self) -> Self {
        let value = self
            .value
            .saturating_mul(10_i64.saturating_pow(next.count))
            .saturating_add(next.value);
        Self {
            value,
            count: self.count.saturating_add(next.count),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Word(Name),
    Number(Digits),
    Sign(char),
}

/// One use of an EQU, by its place in the scope's list of uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UseId(pub u32);

/// Bytes of the source, and the use of an EQU that brought them here.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
    pub via: Option<UseId>,
}

impl Span {
    pub fn new(bytes: Range<usize>) -> Self {
        Self {
            start: bytes.start as u32,
            end: bytes.end as u32,
            via: None,
        }
    }

    pub fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
    pub follows_blank: bool,
}

impl Token {
    /// Another token in the same place.
    pub fn with_kind(self, kind: TokenKind) -> Self {
        Self { kind, ..self }
    }

    pub fn is(&self, sign: char) -> bool {
        self.kind == TokenKind::Sign(sign)
    }

    pub fn name(&self) -> Option<Name> {
        match self.kind {
            TokenKind::Word(name) => Some(name),
            _ => None,
        }
    }
}

/// Cuts characters, each with its offset in the source, into tokens.
pub fn lex(characters: impl Iterator<Item = (usize, char)>, names: &mut Names) -> Vec<Token> {
    let mut characters = characters.peekable();
    let mut tokens = Vec::new();
    let mut word = String::new();
    let mut follows_blank = false;
    while let Some((start, first)) = characters.next() {
        if is_blank(first) {
            follows_blank = true;
            continue;
        }
        let mut end = start + first.len_utf8();
        let kind = if first.is_ascii_digit() {
            let mut digits = digit(first);
            while let Some((at, next)) = characters.next_if(|&(_, c)| c.is_ascii_digit()) {
                digits = digits.join(digit(next));
                end = at + 1;
            }
            TokenKind::Number(digits)
        } else if is_word_part(first) {
            word.clear();
            word.push(first);
            while let Some((at, next)) = characters.next_if(|&(_, c)| is_word_part(c)) {
                word.push(next);
                end = at + 1;
            }
            TokenKind::Word(names.intern(&word))
        } else {
            TokenKind::Sign(first)
        };
        tokens.push(Token {
            kind,
            span: Span::new(start..end),
            follows_blank,
        });
        follows_blank = false;
    }
    tokens
}

fn digit(character: char) -> Digits {
    Digits::of(i64::from(character as u8 - b'0'))
}
