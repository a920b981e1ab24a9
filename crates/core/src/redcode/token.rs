//! Words, numbers and signs, each knowing where the player wrote it.

use std::collections::HashMap;

use strum::EnumString;

use super::instruction::Opcode;
use super::source::{is_blank, is_word_part};

/// A word, by its place in [`Names`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString)]
#[strum(ascii_case_insensitive)]
pub enum Pseudo {
    Equ,
    For,
    Rof,
    Org,
    End,
    Pin,
}

/// A word that can never be a label.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    Opcode(Opcode),
    Pseudo(Pseudo),
    Curline,
}

impl Keyword {
    pub fn of(word: &str) -> Option<Self> {
        (word.parse().map(Self::Opcode).ok())
            .or(word.parse().map(Self::Pseudo).ok())
            .or((word == "CURLINE").then_some(Self::Curline))
    }
}

/// A loop may word a message on each of its turns, so a message quotes no more of a word than this.
const MAX_QUOTED_BYTES: usize = 60;

struct KnownWord {
    text: Box<str>,
    /// Of a word that is too long to quote.
    abridged: Option<String>,
    keyword: Option<Keyword>,
}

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

    /// For a message, or to compare with a word of the language.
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
    pub fn of(value: i64, at_least: u32) -> Self {
        Self {
            value,
            count: (value.checked_ilog10().unwrap_or(0) + 1).max(at_least),
        }
    }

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
pub enum Kind {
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

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
    /// A blank stands before it.
    pub spaced: bool,
}

impl Token {
    pub fn is(&self, sign: char) -> bool {
        self.kind == Kind::Sign(sign)
    }

    pub fn name(&self) -> Option<Name> {
        match self.kind {
            Kind::Word(name) => Some(name),
            _ => None,
        }
    }
}

/// Cuts characters, each with its offset in the source, into tokens.
pub fn lex(characters: impl Iterator<Item = (usize, char)>, names: &mut Names) -> Vec<Token> {
    let mut characters = characters.peekable();
    let mut tokens = Vec::new();
    let mut word = String::new();
    let mut spaced = false;
    while let Some((start, first)) = characters.next() {
        if is_blank(first) {
            spaced = true;
            continue;
        }
        let mut end = start + first.len_utf8();
        let mut take = |wanted: fn(char) -> bool| {
            let (at, c) = characters.next_if(|&(_, c)| wanted(c))?;
            end = at + 1;
            Some(c)
        };
        let kind = if first.is_ascii_digit() {
            let digit = |c: char| Digits::of(i64::from(c as u8 - b'0'), 1);
            Kind::Number(
                std::iter::from_fn(|| take(|c| c.is_ascii_digit()))
                    .map(digit)
                    .fold(digit(first), Digits::join),
            )
        } else if is_word_part(first) {
            word.clear();
            word.push(first);
            word.extend(std::iter::from_fn(|| take(is_word_part)));
            Kind::Word(names.intern(&word))
        } else {
            Kind::Sign(first)
        };
        tokens.push(Token {
            kind,
            span: Span {
                start: start as u32,
                end: end as u32,
                via: None,
            },
            spaced,
        });
        spaced = false;
    }
    tokens
}
