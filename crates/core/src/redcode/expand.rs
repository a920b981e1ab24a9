//! Stage 2: define labels and EQUs, unroll FOR, check `;assert`, and replace the names known so far.

use std::rc::Rc;

use super::diagnostic::{Problem, Report};
use super::instruction::{Modifier, Opcode};
use super::parse::unexpected;
use super::read::{Read, TokenLine};
use super::route::{Route, Visit};
use super::scope::{Meaning, Scope, Stage};
use super::settings::Target;
use super::token::{Keyword, Kind, Name, Pseudo, Span, Token};

const MAX_PENDING_LABELS: usize = 7;

#[derive(Clone, Copy)]
pub enum Verb {
    Instruction {
        opcode: Opcode,
        modifier: Option<(Modifier, Span)>,
        is_breakpoint: bool,
    },
    Org,
    End,
    Pin,
}

/// A line that is left after expansion. Its operands may still hold forward names.
pub struct Statement {
    pub verb: Verb,
    pub span: Span,
    pub operands: Vec<Token>,
}

/// The lines still to read: those of a macro, then those after its use. A loop returns to a copy of this.
#[derive(Clone)]
struct Cursor {
    lines: Rc<[TokenLine]>,
    next: usize,
    outer: Option<Rc<Cursor>>,
}

impl Cursor {
    fn leave_finished(&mut self) {
        while self.next == self.lines.len()
            && let Some(outer) = self.outer.take()
        {
            *self = Rc::unwrap_or_clone(outer);
        }
    }

    fn enter(&mut self, lines: Vec<Vec<Token>>) {
        self.leave_finished();
        let lines = lines
            .into_iter()
            .map(|line| TokenLine::Code(line.into()))
            .collect();
        *self = Self {
            lines,
            next: 0,
            outer: Some(Rc::new(self.clone())),
        };
    }

    fn next(&mut self) -> Option<TokenLine> {
        self.leave_finished();
        let line = self.lines.get(self.next)?.clone();
        self.next += 1;
        Some(line)
    }

    /// The place among the source's own lines of the one last read, or of the use of the macro that is being read.
    fn place_in_source(&self) -> usize {
        self.outer
            .as_ref()
            .map_or(self.next - 1, |outer| outer.place_in_source())
    }
}

struct Loop {
    span: Span,
    counter: Option<Name>,
    turn: u16,
    turns: u16,
    body: Cursor,
}

#[derive(Default)]
struct Flags {
    ignored: bool,
    tracing: bool,
    break_next: bool,
}

struct Expander<'a> {
    target: &'a Target,
    scope: &'a mut Scope,
    report: &'a mut Report,
    cursor: Cursor,
    loops: Vec<Loop>,
    /// Labels that wait for something to name.
    pending: Vec<(Name, Span)>,
    /// The names of the EQU that a further EQU line would continue.
    open_equ: Vec<Name>,
    flags: Flags,
    statements: Vec<Statement>,
    length: usize,
    first_surplus: Option<Span>,
    has_assert: bool,
    has_ended: bool,
}

/// `None` if the budget ran out.
pub fn expand(
    read: &Read,
    target: &Target,
    scope: &mut Scope,
    report: &mut Report,
) -> Option<(Vec<Statement>, Route)> {
    let mut route = Route {
        visits: read
            .line_numbers
            .iter()
            .map(|&last_line| Visit {
                last_line,
                was_obeyed: false,
            })
            .collect(),
        end: None,
    };
    let mut expander = Expander {
        target,
        scope,
        report,
        cursor: Cursor {
            lines: read.lines[..].into(),
            next: 0,
            outer: None,
        },
        loops: Vec::new(),
        pending: Vec::new(),
        open_equ: Vec::new(),
        flags: Flags::default(),
        statements: Vec::new(),
        length: 0,
        first_surplus: None,
        has_assert: false,
        has_ended: false,
    };
    while !expander.has_ended
        && let Some(line) = expander.cursor.next()
    {
        let visit = &mut route.visits[expander.cursor.place_in_source()];
        visit.was_obeyed = true;
        if let Err(problem) = expander.line(&line) {
            expander.report.add(problem);
        }
        if expander.has_ended {
            route.end = Some(visit.last_line);
        }
        if expander.scope.is_exhausted() {
            return None;
        }
    }
    Some((expander.finish(), route))
}

impl Expander<'_> {
    fn line(&mut self, line: &TokenLine) -> Result<(), Problem> {
        self.pay_for(line)?;
        match *line {
            TokenLine::Code(ref tokens) => return self.code(tokens),
            TokenLine::Assert(ref tokens, span) => return self.assert(tokens, span),
            TokenLine::Break => self.flags.break_next = true,
            TokenLine::Trace(on) => self.flags.tracing = on,
            TokenLine::Debug(on) => self.flags.ignored = !on,
        }
        Ok(())
    }

    fn pay_for(&mut self, line: &TokenLine) -> Result<(), Problem> {
        let tokens: &[Token] = if let TokenLine::Code(tokens) | TokenLine::Assert(tokens, _) = line
        {
            tokens
        } else {
            &[]
        };
        let blamed = self
            .loops
            .first()
            .map(|outermost| outermost.span)
            .or(tokens.first().map(|token| token.span));
        self.scope
            .spend(1 + tokens.len(), blamed.unwrap_or_default())
    }

    /// Reads labels up to the word that says what the line does.
    fn code(&mut self, mut tokens: &[Token]) -> Result<(), Problem> {
        let continued = std::mem::take(&mut self.open_equ);
        let earlier_labels = self.pending.len();
        while let Some((token, rest)) = self.scope.next(tokens)? {
            let Some(name) = token.name() else {
                return Err(self.not_an_instruction(&token, earlier_labels));
            };
            match (
                self.scope.names.keyword(name),
                self.scope.meanings.get(&name).cloned(),
            ) {
                (Some(Keyword::Opcode(opcode)), _) => {
                    return self.instruction(opcode, token.span, rest);
                }
                (Some(Keyword::Pseudo(Pseudo::Equ)), _) => {
                    return self.equ(continued, token.span, rest);
                }
                (Some(Keyword::Pseudo(Pseudo::For)), _) => {
                    return self.start_loop(token.span, rest);
                }
                (Some(Keyword::Pseudo(Pseudo::Rof)), _) => return self.end_turn(token.span),
                (Some(Keyword::Pseudo(Pseudo::Org)), _) => {
                    return self.pseudo(Verb::Org, token.span, rest);
                }
                (Some(Keyword::Pseudo(Pseudo::Pin)), _) => {
                    return self.pseudo(Verb::Pin, token.span, rest);
                }
                (Some(Keyword::Pseudo(Pseudo::End)), _) => {
                    return self.pseudo(Verb::End, token.span, rest);
                }
                (_, Some(Meaning::Equ(body))) => {
                    let mut lines = self.scope.instantiate(name, token, &body)?;
                    lines.last_mut().expect("a body has a line").extend(rest);
                    self.cursor.enter(lines);
                    return Ok(());
                }
                (_, Some(Meaning::Label(_))) => {
                    let message = format!(
                        "`{}` is already a label, so this line is dropped",
                        self.short_text(name)
                    );
                    return Err(
                        Problem::at(token.span, message, "Give it another name.").only_warn()
                    );
                }
                (Some(Keyword::Curline), _)
                | (_, Some(Meaning::Predefined(_) | Meaning::Counter(_))) => {
                    let message = format!(
                        "`{}` already has a value, so it cannot be a label",
                        self.short_text(name)
                    );
                    return Err(Problem::at(token.span, message, "Choose another name."));
                }
                (None, None) => self.add_label(name, token.span)?,
            }
            tokens = match rest {
                [colon, rest @ ..] if colon.is(':') && !colon.spaced => rest,
                _ => rest,
            };
        }
        Ok(())
    }

    fn short_text(&self, name: Name) -> &str {
        self.scope.names.short_text(name)
    }

    fn add_label(&mut self, name: Name, span: Span) -> Result<(), Problem> {
        if self.pending.iter().any(|&(known, _)| known == name) {
            return Ok(());
        }
        if self.pending.len() == MAX_PENDING_LABELS {
            self.pending.clear();
            let message = format!("There are over {MAX_PENDING_LABELS} labels in a row");
            return Err(Problem::at(
                span,
                message,
                "If this is prose, start the line with `;`.",
            ));
        }
        self.pending.push((name, span));
        Ok(())
    }

    fn not_an_instruction(&mut self, token: &Token, earlier_labels: usize) -> Problem {
        let on_this_line = self
            .pending
            .split_off(earlier_labels.min(self.pending.len()));
        // A label here may well be used elsewhere, where it should not be blamed again.
        self.pending
            .extend(on_this_line.first().filter(|_| on_this_line.len() > 1));
        self.bind_labels();
        let is_ordinary = !matches!(token.kind, Kind::Sign(sign) if !sign.is_ascii_graphic());
        match on_this_line.get(1).or(on_this_line.first()) {
            _ if !is_ordinary => unexpected(token, &self.scope.names),
            Some(&(name, span)) => Problem::at(
                span,
                format!("`{}` is not an opcode", self.short_text(name)),
                "Check its spelling. If the line is prose, start it with `;`.",
            ),
            None if token.span.via.is_some() => Problem::at(
                token.span,
                "This EQU is used where a label or an opcode belongs",
                "A name can be defined only once. Choose another for its second use.",
            ),
            None => Problem::at(
                token.span,
                "An opcode is missing",
                "Start the line with a label, an opcode or `;`.",
            ),
        }
    }

    fn bind_labels(&mut self) {
        self.scope.meanings.extend(
            self.pending
                .drain(..)
                .map(|(name, _)| (name, Meaning::Label(self.length))),
        );
    }

    fn here(&self) -> Stage {
        Stage::Expanding {
            origin: self.length,
            line: self.length,
        }
    }

    fn instruction(&mut self, opcode: Opcode, span: Span, tokens: &[Token]) -> Result<(), Problem> {
        // pMARS leaves whatever is stuck to the opcode for the last stage.
        let (stuck, rest) =
            tokens.split_at(tokens.iter().take_while(|token| !token.spaced).count());
        let operands = self.scope.replace(stuck, rest, self.here());
        let is_breakpoint = (std::mem::take(&mut self.flags.break_next) || self.flags.tracing)
            && !self.flags.ignored;
        self.bind_labels();
        self.length += 1;
        if self.length > self.target.settings.max_length as usize {
            self.first_surplus.get_or_insert(span);
            return Ok(());
        }
        let mut operands = operands?;
        let modifier = self.take_modifier(&mut operands)?;
        self.statements.push(Statement {
            verb: Verb::Instruction {
                opcode,
                modifier,
                is_breakpoint,
            },
            span,
            operands,
        });
        Ok(())
    }

    fn take_modifier(&self, tokens: &mut Vec<Token>) -> Result<Option<(Modifier, Span)>, Problem> {
        let Some(dot) = tokens.first().filter(|token| token.is('.')) else {
            return Ok(None);
        };
        let span = tokens.get(1).unwrap_or(dot).span;
        let modifier = tokens
            .get(1)
            .and_then(Token::name)
            .and_then(|name| self.short_text(name).parse().ok());
        let modifier = modifier.ok_or_else(|| {
            Problem::at(
                span,
                "This is not a modifier",
                "Use .A, .B, .AB, .BA, .F, .X or .I.",
            )
        })?;
        tokens.drain(..2);
        Ok(Some((modifier, span)))
    }

    fn pseudo(&mut self, verb: Verb, span: Span, tokens: &[Token]) -> Result<(), Problem> {
        self.has_ended = matches!(verb, Verb::End);
        let operands = self.scope.replace(
            &[],
            tokens,
            Stage::Expanding {
                origin: 0,
                line: self.length,
            },
        );
        self.bind_labels();
        self.statements.push(Statement {
            verb,
            span,
            operands: operands?,
        });
        Ok(())
    }

    fn equ(&mut self, continued: Vec<Name>, span: Span, tokens: &[Token]) -> Result<(), Problem> {
        let named: Vec<Name> = self.pending.drain(..).map(|(name, _)| name).collect();
        self.open_equ = if named.is_empty() { continued } else { named };
        if self.open_equ.is_empty() {
            return Err(Problem::at(
                span,
                "This EQU has no name, and is ignored",
                "Put a name before it.",
            )
            .only_warn());
        }
        for &name in &self.open_equ {
            if let Meaning::Equ(body) = self
                .scope
                .meanings
                .entry(name)
                .or_insert(Meaning::Equ(Rc::default()))
            {
                Rc::make_mut(body).push(tokens.to_vec());
            }
        }
        Ok(())
    }

    fn start_loop(&mut self, span: Span, tokens: &[Token]) -> Result<(), Problem> {
        let counter = self.pending.pop().map(|(name, _)| name);
        let count = self
            .scope
            .replace(&[], tokens, self.here())
            .and_then(|tokens| self.scope.evaluate(&tokens, span));
        self.bind_labels();
        // pMARS counts turns in 16 bits.
        let turns = count.and_then(|count| match count as u16 {
            _ if count <= 0 => Ok(0),
            0 => Err(Problem::at(
                span,
                "This loop has too many turns",
                "Use at most 65535.",
            )),
            turns => Ok(turns),
        });
        match turns {
            Ok(turns @ 1..) => {
                self.scope
                    .meanings
                    .extend(counter.map(|name| (name, Meaning::Counter(1))));
                self.loops.push(Loop {
                    span,
                    counter,
                    turn: 1,
                    turns,
                    body: self.cursor.clone(),
                });
                Ok(())
            }
            skipped => self.skip_loop().and(skipped.map(drop)),
        }
    }

    /// Skipped lines are only scanned, as far as their first token that could not be a label.
    fn skip_loop(&mut self) -> Result<(), Problem> {
        let mut depth = 1;
        while depth > 0
            && let Some(line) = self.cursor.next()
        {
            self.pay_for(&line)?;
            let TokenLine::Code(tokens) = line else {
                continue;
            };
            let is_verb = |keyword: &Keyword| *keyword != Keyword::Curline;
            let words = tokens.iter().take_while(|token| token.name().is_some());
            match words
                .filter_map(|token| self.scope.keyword(token))
                .find(is_verb)
            {
                Some(Keyword::Pseudo(Pseudo::For)) => depth += 1,
                Some(Keyword::Pseudo(Pseudo::Rof)) => depth -= 1,
                _ => {}
            }
        }
        Ok(())
    }

    fn end_turn(&mut self, span: Span) -> Result<(), Problem> {
        let unmatched =
            || Problem::at(span, "This ROF closes no FOR", "Remove it, or add the FOR.");
        let innermost = self.loops.last_mut().ok_or_else(unmatched)?;
        if innermost.turn < innermost.turns {
            innermost.turn += 1;
            self.scope.meanings.extend(
                innermost
                    .counter
                    .map(|name| (name, Meaning::Counter(innermost.turn))),
            );
            self.cursor = innermost.body.clone();
        } else {
            self.drop_loop();
        }
        Ok(())
    }

    fn drop_loop(&mut self) -> Option<Span> {
        let innermost = self.loops.pop()?;
        innermost
            .counter
            .and_then(|name| self.scope.meanings.remove(&name));
        Some(innermost.span)
    }

    fn assert(&mut self, tokens: &[Token], span: Span) -> Result<(), Problem> {
        let replaced = self.scope.replace(&[], tokens, self.here())?;
        let value = self.scope.evaluate(&replaced, span).map_err(|problem| {
            let message = format!("This assertion cannot be checked. {}", problem.message);
            Problem::at(problem.span.unwrap_or(span), message, problem.help).only_warn()
        })?;
        self.has_assert = true;
        if value != 0 {
            return Ok(());
        }
        let is_mentioned = |word: &str| {
            tokens
                .iter()
                .filter_map(Token::name)
                .any(|name| self.short_text(name) == word)
        };
        let mentioned = self
            .target
            .predefined()
            .into_iter()
            .filter(|(word, _)| is_mentioned(word));
        let values: String = mentioned
            .map(|(word, value)| format!("{word} is {value} here. "))
            .collect();
        Err(Problem::at(
            span,
            "This assertion fails",
            values + "Change it, or choose the hill that it was written for.",
        ))
    }

    fn finish(mut self) -> Vec<Statement> {
        while let Some(span) = self.drop_loop() {
            self.report.add(
                Problem::at(span, "This FOR has no ROF, so it runs once", "Add the ROF.")
                    .only_warn(),
            );
        }
        if let Some(&(name, span)) = self.pending.first() {
            let message = format!("`{}` labels nothing, and is dropped", self.short_text(name));
            self.report
                .add(Problem::at(span, message, "Put END after it, or remove it.").only_warn());
        }
        if let Some(span) = self.first_surplus {
            let (length, limit) = (self.length, self.target.settings.max_length);
            let message =
                format!("The warrior has {length} instructions, and the limit is {limit}");
            self.report.add(Problem::at(
                span,
                message,
                "Shorten it: this is the first one too many.",
            ));
        }
        if !self.has_assert {
            let help = format!(
                "Add `;assert CORESIZE == {}` to say what it was written for.",
                self.target.settings.core_size
            );
            self.report
                .add(Problem::general("There is no ;assert line", help).only_warn());
        }
        self.statements
    }
}
