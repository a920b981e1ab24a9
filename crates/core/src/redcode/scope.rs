//! What each name stands for, and the replacing of names by that.

use std::collections::HashMap;
use std::rc::Rc;

use super::diagnostic::Problem;
use super::expression::{Expression, Registers};
use super::settings::Target;
use super::token::{Digits, Keyword, Kind, Name, Names, Span, Token, UseId};

/// Tokens that one assembly may handle.
const BUDGET: usize = 1_000_000;
/// EQUs inside one another.
const MAX_EQU_DEPTH: usize = 100;

#[derive(Clone)]
pub enum Meaning {
    Label(usize),
    /// The lines of the body: at least one.
    Equ(Rc<Vec<Vec<Token>>>),
    Predefined(i64),
    /// The turn of a FOR, from 1.
    Counter(u16),
}

struct Use {
    name: Name,
    site: Span,
}

/// Where and when an operand is read.
#[derive(Clone, Copy)]
pub enum Stage {
    /// While expanding: labels count from `origin`, and `CURLINE` is `line`.
    Expanding { origin: usize, line: usize },
    /// Afterwards, when the forward names are known.
    Encoding { origin: usize },
}

pub struct Scope {
    pub names: Names,
    pub meanings: HashMap<Name, Meaning>,
    registers: Registers,
    uses: Vec<Use>,
    spent: usize,
    exhausted_at: Option<Span>,
}

/// Tokens being gathered for an operand.
struct Output {
    tokens: Vec<Token>,
    /// The last token came from a name, so a blank after it survives.
    after_name: bool,
}

impl Output {
    fn push(&mut self, token: Token, stage: Stage) {
        let joins = matches!(stage, Stage::Expanding { .. }) && !(self.after_name && token.spaced);
        match (
            self.tokens.last_mut().map(|last| &mut last.kind),
            token.kind,
        ) {
            (Some(Kind::Number(left)), Kind::Number(right)) if joins => *left = left.join(right),
            _ => self.tokens.push(token),
        }
        self.after_name = false;
    }

    fn push_value(&mut self, value: i64, digits: u32, name: Token, stage: Stage) {
        if value < 0 {
            self.push(
                Token {
                    kind: Kind::Sign('-'),
                    ..name
                },
                stage,
            );
        }
        self.push(
            Token {
                kind: Kind::Number(Digits::of(value.abs(), digits)),
                ..name
            },
            stage,
        );
    }
}

impl Scope {
    pub fn new(target: &Target) -> Self {
        let mut names = Names::default();
        let meanings = target
            .predefined()
            .map(|(word, value)| (names.intern(word), Meaning::Predefined(value)))
            .into();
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

    pub fn spend(&mut self, tokens: usize, span: Span) -> Result<(), Problem> {
        self.spent += tokens;
        if self.spent > BUDGET {
            self.exhausted_at.get_or_insert(span);
        }
        self.overrun().map_or(Ok(()), Err)
    }

    pub fn overrun(&self) -> Option<Problem> {
        let span = self.exhausted_at?;
        let message = format!("The source expands to over {BUDGET} words and signs");
        Some(Problem::at(
            span,
            message,
            "Use shorter FOR loops, or fewer EQUs inside one another.",
        ))
    }

    pub fn is_exhausted(&self) -> bool {
        self.exhausted_at.is_some()
    }

    pub fn keyword(&self, token: &Token) -> Option<Keyword> {
        self.names.keyword(token.name()?)
    }

    /// Takes the first token, joined to any `&counter`s that follow it. Gives it and the rest.
    pub fn next<'a>(
        &mut self,
        tokens: &'a [Token],
    ) -> Result<Option<(Token, &'a [Token])>, Problem> {
        let Some((&(mut token), mut rest)) = tokens.split_first() else {
            return Ok(None);
        };
        let mut joined = String::new();
        while let (Some(name), [and, counter, after @ ..]) = (token.name(), rest)
            && and.is('&')
            && !(and.spaced || counter.spaced)
            && let Some(&Meaning::Counter(turn)) = counter
                .name()
                .and_then(|counter| self.meanings.get(&counter))
        {
            if joined.is_empty() {
                joined.push_str(self.names.text(name));
            }
            joined.push_str(&format!("{turn:02}"));
            rest = after;
        }
        self.spend(1 + joined.len() / 4, token.span)?;
        if !joined.is_empty() {
            token.kind = Kind::Word(self.names.intern(&joined));
        }
        Ok(Some((token, rest)))
    }

    /// The given lines of an EQU's body, marked as brought in by `site`.
    pub fn instantiate(
        &mut self,
        name: Name,
        site: Token,
        body: &[Vec<Token>],
    ) -> Result<Vec<Vec<Token>>, Problem> {
        let problem = |message, help| {
            Err(Problem::at(
                site.span,
                format!("`{}` {message}", self.names.short_text(name)),
                help,
            ))
        };
        if self.trail(site.span).any(|outer| outer.name == name) {
            return problem(
                "is defined by itself".to_owned(),
                "Take the name out of its own EQU.",
            );
        }
        if self.trail(site.span).count() >= MAX_EQU_DEPTH {
            return problem(
                format!("lies inside over {MAX_EQU_DEPTH} other EQUs"),
                "Define it more directly.",
            );
        }
        self.spend(body.iter().map(|line| line.len() + 1).sum(), site.span)?;
        let via = Some(UseId(self.uses.len() as u32));
        self.uses.push(Use {
            name,
            site: site.span,
        });
        let mark = |token: &Token| Token {
            span: Span { via, ..token.span },
            ..*token
        };
        let mut lines: Vec<Vec<Token>> = body
            .iter()
            .map(|line| line.iter().map(mark).collect())
            .collect();
        if let Some(first) = lines[0].first_mut() {
            first.spaced = site.spaced;
        }
        Ok(lines)
    }

    fn trail(&self, span: Span) -> impl Iterator<Item = &Use> {
        let find = |span: Span| span.via.map(|id| &self.uses[id.0 as usize]);
        std::iter::successors(find(span), move |inner| find(inner.site))
    }

    /// The text outside any EQU that led to `span`, unless that is `span` itself.
    pub fn outermost_use(&self, span: Span) -> Option<Span> {
        self.trail(span).last().map(|outermost| outermost.site)
    }

    /// Replaces every known name by what it stands for, after the tokens `kept`.
    pub fn replace(
        &mut self,
        kept: &[Token],
        tokens: &[Token],
        stage: Stage,
    ) -> Result<Vec<Token>, Problem> {
        let mut output = Output {
            tokens: kept.to_vec(),
            after_name: !kept.is_empty(),
        };
        self.replace_into(tokens, stage, &mut output)?;
        Ok(output.tokens)
    }

    fn replace_into(
        &mut self,
        mut tokens: &[Token],
        stage: Stage,
        output: &mut Output,
    ) -> Result<(), Problem> {
        let (Stage::Expanding { origin, .. } | Stage::Encoding { origin }) = stage;
        while let Some((token, rest)) = self.next(tokens)? {
            tokens = rest;
            let Some(name) = token.name() else {
                output.push(token, stage);
                continue;
            };
            match (
                self.names.keyword(name),
                self.meanings.get(&name).cloned(),
                stage,
            ) {
                (Some(Keyword::Curline), _, Stage::Expanding { line, .. }) => {
                    output.push_value(line as i64, 1, token, stage);
                }
                (Some(keyword), ..) => return Err(self.reserved(keyword, name, token.span)),
                (_, Some(Meaning::Label(address)), _) => {
                    output.push_value(address as i64 - origin as i64, 1, token, stage);
                }
                (_, Some(Meaning::Predefined(value)), _) => {
                    output.push_value(value, 1, token, stage)
                }
                (_, Some(Meaning::Counter(turn)), _) => {
                    output.push_value(turn.into(), 2, token, stage)
                }
                (_, Some(Meaning::Equ(body)), Stage::Expanding { .. }) if body.len() > 1 => {
                    let message = format!(
                        "`{}` has several lines, so it cannot be an operand",
                        self.names.short_text(name)
                    );
                    return Err(Problem::at(
                        token.span,
                        message,
                        "Put it where an instruction would stand.",
                    ));
                }
                (_, Some(Meaning::Equ(body)), _) => {
                    let lines = self.instantiate(name, token, &body[..1])?;
                    self.replace_into(&lines[0], stage, output)?;
                }
                (None, None, _) => output.push(token, stage),
            }
            output.after_name = true;
        }
        Ok(())
    }

    fn reserved(&self, keyword: Keyword, name: Name, span: Span) -> Problem {
        let help = match keyword {
            Keyword::Curline => {
                "Put a blank after the opcode, and define any EQU that holds CURLINE above its use."
            }
            _ => {
                "Opcodes and EQU, FOR, ROF, ORG, END and PIN cannot be labels. Choose another name."
            }
        };
        Problem::at(
            span,
            format!(
                "`{}` is a reserved word, and has no value here",
                self.names.short_text(name)
            ),
            help,
        )
    }

    /// The value of tokens whose names have been replaced. `after` is blamed if there are none.
    pub fn evaluate(&mut self, tokens: &[Token], after: Span) -> Result<i64, Problem> {
        Expression::parse(tokens, after, &self.names, None)?.evaluate(&mut self.registers)
    }
}
