//! What each name stands for, and the replacing of names by their meanings.

use std::collections::HashMap;
use std::rc::Rc;

use super::expression::Registers;
use super::keyword::Keyword;
use super::parse::{Grammar, parse};
use super::problem::Problem;
use super::settings::Target;
use super::token::{Digits, Name, Names, Span, Token, TokenKind, UseId};

/// The number of tokens that one assembly may handle, so that no source can make it run for long.
const BUDGET: usize = 1_000_000;
/// A name that `&` has built costs one more token for so many bytes.
const JOINED_BYTES_PER_TOKEN: usize = 4;
/// The most EQUs that may lie inside one another.
const MAX_EQU_DEPTH: usize = 100;
/// pMARS writes the counter of a FOR with at least this many digits: `01`, `02` and so on.
const COUNTER_DIGITS: usize = 2;

#[derive(Clone)]
pub enum Meaning {
    /// The index of the instruction.
    Label(usize),
    /// The lines of the body: at least one.
    Equ(Rc<Vec<Vec<Token>>>),
    Predefined(i64),
    /// The turn of a FOR, from 1.
    Counter(u16),
}

/// One use of an EQU.
struct Use {
    name: Name,
    site: Span,
}

/// When an operand is read. Labels count from the instruction whose index is `origin`.
#[derive(Clone, Copy)]
pub enum Stage {
    /// Only the names defined above are known, and `CURLINE` has a value.
    Expanding { origin: usize, curline: usize },
    /// All names are known.
    Encoding { origin: usize },
}

/// The tokens being gathered for an operand.
struct Output {
    tokens: Vec<Token>,
    stage: Stage,
    /// The last token came from a name, so a blank after it survives.
    is_after_name: bool,
}

impl Output {
    /// While it expands, pMARS drops most blanks, and so reads `1 2` as 12.
    fn push(&mut self, token: Token) {
        let is_parted = self.is_after_name && token.follows_blank;
        self.is_after_name = false;
        if self.is_expanding()
            && !is_parted
            && let TokenKind::Number(right) = token.kind
            && let Some(last) = self.tokens.last_mut()
            && let TokenKind::Number(left) = last.kind
        {
            last.kind = TokenKind::Number(left.join(right));
        } else {
            self.tokens.push(token);
        }
    }

    /// Pushes the value of `name`, in its place.
    fn push_value(&mut self, value: i64, name: Token) {
        if value < 0 {
            self.push(name.with_kind(TokenKind::Sign('-')));
        }
        self.push(name.with_kind(TokenKind::Number(Digits::of(value.abs()))));
    }

    fn push_label(&mut self, address: usize, name: Token) {
        let (Stage::Expanding { origin, .. } | Stage::Encoding { origin }) = self.stage;
        self.push_value(address as i64 - origin as i64, name);
    }

    fn push_counter(&mut self, turn: u16, name: Token) {
        let digits = Digits::of(turn.into()).padded_to(COUNTER_DIGITS as u32);
        self.push(name.with_kind(TokenKind::Number(digits)));
    }

    fn is_expanding(&self) -> bool {
        matches!(self.stage, Stage::Expanding { .. })
    }
}

/// The names, registers and budget of one assembly.
pub struct Scope {
    pub names: Names,
    pub meanings: HashMap<Name, Meaning>,
    registers: Registers,
    uses: Vec<Use>,
    spent: usize,
    exhausted_at: Option<Span>,
}

impl Scope {
    pub fn new(target: &Target) -> Self {
        let mut names = Names::default();
        let mut meanings = HashMap::new();
        for (word, value) in target.predefined() {
            meanings.insert(names.intern(word), Meaning::Predefined(value));
        }
        let mut registers = Registers::default();
        if target.is_first {
            registers.set('W', target.warriors as i64);
            registers.set('S', target.warriors as i64);
        }
        Self {
            names,
            meanings,
            registers,
            uses: Vec::new(),
            spent: 0,
            exhausted_at: None,
        }
    }

    /// Counts tokens against the budget. `span` is blamed if these are the first too many.
    pub fn spend(&mut self, tokens: usize, span: Span) -> Result<(), Problem> {
        self.spent += tokens;
        if self.spent > BUDGET {
            self.exhausted_at.get_or_insert(span);
        }
        match self.overrun() {
            Some(problem) => Err(problem),
            None => Ok(()),
        }
    }

    /// The error to report if the budget has run out.
    pub fn overrun(&self) -> Option<Problem> {
        let span = self.exhausted_at?;
        let message = format!("The source expands to over {BUDGET} words and signs");
        let help = "Use shorter FOR loops, or fewer EQUs inside one another.";
        Some(Problem::at(span, message, help))
    }

    pub fn is_exhausted(&self) -> bool {
        self.exhausted_at.is_some()
    }

    /// The first token and the rest. A name is joined to any counters after it: `x&i` is `x01` on the first turn.
    pub fn split_first<'a>(
        &mut self,
        tokens: &'a [Token],
    ) -> Result<Option<(Token, &'a [Token])>, Problem> {
        let Some((&first, mut rest)) = tokens.split_first() else {
            return Ok(None);
        };
        let mut joined = String::new();
        while let Some(name) = first.name()
            && let Some((turn, after)) = self.split_counter(rest)
        {
            if joined.is_empty() {
                joined.push_str(self.names.text(name));
            }
            joined.push_str(&format!("{turn:0COUNTER_DIGITS$}"));
            rest = after;
        }
        self.spend(1 + joined.len() / JOINED_BYTES_PER_TOKEN, first.span)?;
        if joined.is_empty() {
            return Ok(Some((first, rest)));
        }
        let word = TokenKind::Word(self.names.intern(&joined));
        Ok(Some((first.with_kind(word), rest)))
    }

    /// If `tokens` start with `&` and a counter, with no blanks: that counter's turn, and the rest.
    fn split_counter<'a>(&self, tokens: &'a [Token]) -> Option<(u16, &'a [Token])> {
        let [ampersand, counter, rest @ ..] = tokens else {
            return None;
        };
        if !ampersand.is('&') || ampersand.follows_blank || counter.follows_blank {
            return None;
        }
        match self.meanings.get(&counter.name()?)? {
            Meaning::Counter(turn) => Some((*turn, rest)),
            _ => None,
        }
    }

    /// A copy of these lines of an EQU's body, in which each token knows that `site` brought it in.
    pub fn instantiate(
        &mut self,
        name: Name,
        site: Token,
        body: &[Vec<Token>],
    ) -> Result<Vec<Vec<Token>>, Problem> {
        self.check_nesting(name, site.span)?;
        let cost = body.iter().map(|line| line.len() + 1).sum();
        self.spend(cost, site.span)?;
        let id = UseId(self.uses.len() as u32);
        self.uses.push(Use {
            name,
            site: site.span,
        });
        let mut lines = body.to_vec();
        for token in lines.iter_mut().flatten() {
            token.span.via = Some(id);
        }
        if let Some(first) = lines[0].first_mut() {
            first.follows_blank = site.follows_blank;
        }
        Ok(lines)
    }

    fn check_nesting(&self, name: Name, site: Span) -> Result<(), Problem> {
        let word = self.names.short_text(name);
        if self.uses_around(site).any(|outer| outer.name == name) {
            let message = format!("`{word}` is defined by itself");
            return Err(Problem::at(
                site,
                message,
                "Take the name out of its own EQU.",
            ));
        }
        if self.uses_around(site).count() >= MAX_EQU_DEPTH {
            let message = format!("`{word}` lies inside over {MAX_EQU_DEPTH} other EQUs");
            return Err(Problem::at(site, message, "Define it more directly."));
        }
        Ok(())
    }

    /// The uses of EQUs that brought `span` in, from the innermost outwards.
    fn uses_around(&self, span: Span) -> impl Iterator<Item = &Use> {
        std::iter::successors(self.use_of(span), |inner| self.use_of(inner.site))
    }

    fn use_of(&self, span: Span) -> Option<&Use> {
        span.via.map(|id| &self.uses[id.0 as usize])
    }

    /// If `span` is in the body of an EQU: the text outside any EQU that led there.
    pub fn outermost_use(&self, span: Span) -> Option<Span> {
        let outermost = self.uses_around(span).last()?;
        Some(outermost.site)
    }

    /// Replaces every known name by what it stands for.
    pub fn replace(&mut self, tokens: &[Token], stage: Stage) -> Result<Vec<Token>, Problem> {
        self.replace_after(&[], tokens, stage)
    }

    /// Like [`Scope::replace`], but the result starts with `kept`, unchanged.
    pub fn replace_after(
        &mut self,
        kept: &[Token],
        tokens: &[Token],
        stage: Stage,
    ) -> Result<Vec<Token>, Problem> {
        let mut output = Output {
            tokens: kept.to_vec(),
            stage,
            is_after_name: !kept.is_empty(),
        };
        self.replace_into(tokens, &mut output)?;
        Ok(output.tokens)
    }

    fn replace_into(&mut self, mut tokens: &[Token], output: &mut Output) -> Result<(), Problem> {
        while let Some((token, rest)) = self.split_first(tokens)? {
            tokens = rest;
            if let Some(name) = token.name() {
                self.replace_name(name, token, output)?;
                output.is_after_name = true;
            } else {
                output.push(token);
            }
        }
        Ok(())
    }

    fn replace_name(
        &mut self,
        name: Name,
        token: Token,
        output: &mut Output,
    ) -> Result<(), Problem> {
        if let Some(keyword) = self.names.keyword(name) {
            if keyword == Keyword::Curline
                && let Stage::Expanding { curline, .. } = output.stage
            {
                output.push_value(curline as i64, token);
                return Ok(());
            }
            return Err(self.reserved_word(keyword, name, token.span));
        }
        match self.meanings.get(&name).cloned() {
            Some(Meaning::Label(address)) => output.push_label(address, token),
            Some(Meaning::Predefined(value)) => output.push_value(value, token),
            Some(Meaning::Counter(turn)) => output.push_counter(turn, token),
            Some(Meaning::Equ(body)) if body.len() > 1 && output.is_expanding() => {
                let word = self.names.short_text(name);
                let message = format!("`{word}` has several lines, so it cannot be an operand");
                let help = "Put it where an instruction would stand.";
                return Err(Problem::at(token.span, message, help));
            }
            // Of an EQU that is defined below its use, pMARS takes only the first line.
            Some(Meaning::Equ(body)) => {
                let lines = self.instantiate(name, token, &body[..1])?;
                self.replace_into(&lines[0], output)?;
            }
            None => output.push(token),
        }
        Ok(())
    }

    fn reserved_word(&self, keyword: Keyword, name: Name, span: Span) -> Problem {
        let word = self.names.short_text(name);
        let message = format!("`{word}` is a reserved word, and has no value here");
        let help = if keyword == Keyword::Curline {
            "Put a blank after the opcode, and define any EQU that holds CURLINE above its use."
        } else {
            "Opcodes and EQU, FOR, ROF, ORG, END and PIN cannot be labels. Choose another name."
        };
        Problem::at(span, message, help)
    }

    /// The value of tokens whose names have been replaced. `preceding` is blamed if there are no tokens.
    pub fn evaluate(&mut self, tokens: &[Token], preceding: Span) -> Result<i64, Problem> {
        let expression = parse(tokens, preceding, &self.names, Grammar::Redcode)?;
        expression.evaluate(&mut self.registers)
    }
}
