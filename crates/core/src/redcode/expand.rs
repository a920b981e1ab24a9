//! Stage 2: define labels and EQUs, unroll FOR, check `;assert`, and replace the names known so far.

use std::rc::Rc;

use super::cursor::Cursor;
use super::instruction::{Modifier, Opcode};
use super::keyword::{Keyword, Pseudo};
use super::lines_reached::LinesReached;
use super::parse::unexpected;
use super::problem::{Problem, Problems};
use super::read::{Program, TokenLine};
use super::scope::{Meaning, Scope, Stage};
use super::settings::Target;
use super::token::{Name, Span, Token, TokenKind};

/// pMARS allows an instruction this many labels.
const MAX_PENDING_LABELS: usize = 7;

/// A modifier that the source spells out.
#[derive(Clone, Copy)]
pub struct WrittenModifier {
    pub modifier: Modifier,
    pub span: Span,
}

/// What a statement does.
#[derive(Clone, Copy)]
pub enum Verb {
    Instruction {
        opcode: Opcode,
        modifier: Option<WrittenModifier>,
        is_breakpoint: bool,
    },
    Org,
    End,
    Pin,
}

/// A line that is left after expansion. Its operands may still hold names that are defined further down.
pub struct Statement {
    pub verb: Verb,
    /// Where the verb is written.
    pub span: Span,
    pub operands: Vec<Token>,
}

pub struct Expansion {
    pub statements: Vec<Statement>,
    pub lines_reached: LinesReached,
}

/// Gives `None` if the scope's budget runs out.
pub fn expand(
    program: &Program,
    target: &Target,
    scope: &mut Scope,
    problems: &mut Problems,
) -> Option<Expansion> {
    let mut lines_reached = LinesReached::new(&program.line_numbers);
    let mut expander = Expander::new(program, target, scope);
    while lines_reached.end.is_none()
        && let Some(line) = expander.cursor.next_line()
    {
        let visit = &mut lines_reached.visits[expander.cursor.index_in_source()];
        visit.was_obeyed = true;
        if let Err(problem) = expander.expand_line(&line) {
            problems.add(problem);
        }
        if expander.has_ended {
            lines_reached.end = Some(visit.last_line);
        }
        if expander.scope.is_exhausted() {
            return None;
        }
    }
    let statements = expander.finish(problems);
    Some(Expansion {
        statements,
        lines_reached,
    })
}

/// A FOR that is being unrolled.
struct Loop {
    span: Span,
    counter: Option<Name>,
    turn: u16,
    turns: u16,
    body: Cursor,
}

#[derive(Clone, Copy)]
struct Label {
    name: Name,
    span: Span,
}

/// What `;debug`, `;trace` and `;break` have said so far.
#[derive(Default)]
struct DebugFlags {
    is_off: bool,
    is_tracing: bool,
    breaks_at_next: bool,
}

impl DebugFlags {
    /// Whether the next instruction is a breakpoint. This uses up any `;break`.
    fn take_breakpoint(&mut self) -> bool {
        let is_flagged = self.breaks_at_next || self.is_tracing;
        self.breaks_at_next = false;
        is_flagged && !self.is_off
    }
}

struct Expander<'a> {
    target: &'a Target,
    scope: &'a mut Scope,
    cursor: Cursor,
    /// The outermost loop is first.
    loops: Vec<Loop>,
    /// Labels that wait for something to name.
    pending: Vec<Label>,
    /// The names of the EQU that a further EQU line would continue.
    open_equ: Vec<Name>,
    debug: DebugFlags,
    statements: Vec<Statement>,
    /// The number of instructions so far, even past the limit.
    length: usize,
    /// The first instruction past the limit.
    first_surplus: Option<Span>,
    has_assert: bool,
    has_ended: bool,
}

impl<'a> Expander<'a> {
    fn new(program: &Program, target: &'a Target, scope: &'a mut Scope) -> Self {
        Self {
            target,
            scope,
            cursor: Cursor::new(&program.lines),
            loops: Vec::new(),
            pending: Vec::new(),
            open_equ: Vec::new(),
            debug: DebugFlags::default(),
            statements: Vec::new(),
            length: 0,
            first_surplus: None,
            has_assert: false,
            has_ended: false,
        }
    }

    fn expand_line(&mut self, line: &TokenLine) -> Result<(), Problem> {
        self.spend_budget_on(line)?;
        match line {
            TokenLine::Code(tokens) => self.expand_code(tokens)?,
            TokenLine::Assert { condition, span } => self.check_assertion(condition, *span)?,
            TokenLine::Break => self.debug.breaks_at_next = true,
            TokenLine::Trace { is_on } => self.debug.is_tracing = *is_on,
            TokenLine::Debug { is_on } => self.debug.is_off = !is_on,
        }
        Ok(())
    }

    /// If the budget runs out inside a loop, the outermost FOR is blamed.
    fn spend_budget_on(&mut self, line: &TokenLine) -> Result<(), Problem> {
        let tokens = line.tokens();
        let blamed = match self.loops.first() {
            Some(outermost) => outermost.span,
            None => tokens.first().map(|token| token.span).unwrap_or_default(),
        };
        self.scope.spend(1 + tokens.len(), blamed)
    }

    /// Reads labels up to the word that says what the line does.
    fn expand_code(&mut self, mut tokens: &[Token]) -> Result<(), Problem> {
        let equ_above = std::mem::take(&mut self.open_equ);
        let earlier_labels = self.pending.len();
        while let Some((token, rest)) = self.scope.split_first(tokens)? {
            let span = token.span;
            let Some(name) = token.name() else {
                return Err(self.reject_line(&token, earlier_labels));
            };
            match self.scope.names.keyword(name) {
                Some(Keyword::Opcode(opcode)) => return self.add_instruction(opcode, span, rest),
                Some(Keyword::Pseudo(pseudo)) => return self.obey(pseudo, span, rest, equ_above),
                Some(Keyword::Curline) => return Err(self.cannot_be_label(name, span)),
                None => {}
            }
            match self.scope.meanings.get(&name).cloned() {
                Some(Meaning::Equ(body)) => return self.use_macro(name, token, &body, rest),
                Some(Meaning::Label(_)) => return Err(self.repeated_label(name, span)),
                Some(Meaning::Predefined(_) | Meaning::Counter(_)) => {
                    return Err(self.cannot_be_label(name, span));
                }
                None => self.add_label(Label { name, span })?,
            }
            tokens = match rest {
                [colon, rest @ ..] if colon.is(':') && !colon.follows_blank => rest,
                _ => rest,
            };
        }
        Ok(())
    }

    /// `equ_above` has the names that the line above defined, if that line was an EQU.
    fn obey(
        &mut self,
        pseudo: Pseudo,
        span: Span,
        operands: &[Token],
        equ_above: Vec<Name>,
    ) -> Result<(), Problem> {
        match pseudo {
            Pseudo::Equ => self.define_equ(equ_above, span, operands),
            Pseudo::For => self.start_loop(span, operands),
            Pseudo::Rof => self.end_turn(span),
            Pseudo::Org => self.add_pseudo(Verb::Org, span, operands),
            Pseudo::Pin => self.add_pseudo(Verb::Pin, span, operands),
            Pseudo::End => {
                self.has_ended = true;
                self.add_pseudo(Verb::End, span, operands)
            }
        }
    }

    /// Whatever follows the macro's name goes on the end of its last line.
    fn use_macro(
        &mut self,
        name: Name,
        site: Token,
        body: &[Vec<Token>],
        rest: &[Token],
    ) -> Result<(), Problem> {
        let mut lines = self.scope.instantiate(name, site, body)?;
        lines.last_mut().expect("a body has a line").extend(rest);
        self.cursor.enter_macro(lines);
        Ok(())
    }

    fn short_text(&self, name: Name) -> &str {
        self.scope.names.short_text(name)
    }

    fn repeated_label(&self, name: Name, span: Span) -> Problem {
        let label = self.short_text(name);
        let message = format!("`{label}` is already a label, so this line is dropped");
        Problem::at(span, message, "Give it another name.").into_warning()
    }

    fn cannot_be_label(&self, name: Name, span: Span) -> Problem {
        let word = self.short_text(name);
        let message = format!("`{word}` already has a value, so it cannot be a label");
        Problem::at(span, message, "Choose another name.")
    }

    fn add_label(&mut self, label: Label) -> Result<(), Problem> {
        if self.pending.iter().any(|known| known.name == label.name) {
            return Ok(());
        }
        if self.pending.len() == MAX_PENDING_LABELS {
            self.pending.clear();
            let message = format!("There are over {MAX_PENDING_LABELS} labels in a row");
            let help = "If this is prose, start the line with `;`.";
            return Err(Problem::at(label.span, message, help));
        }
        self.pending.push(label);
        Ok(())
    }

    /// Gives the pending labels the address of the next instruction.
    fn bind_labels(&mut self) {
        for label in self.pending.drain(..) {
            let address = Meaning::Label(self.length);
            self.scope.meanings.insert(label.name, address);
        }
    }

    /// Gives up on a line that has reached a sign or a number with no opcode, and says why.
    ///
    /// In `top mvo 0, 1` the second word is blamed. `top` stays a label, so that its uses draw no more errors.
    fn reject_line(&mut self, token: &Token, earlier_labels: usize) -> Problem {
        let words = self
            .pending
            .split_off(earlier_labels.min(self.pending.len()));
        if words.len() > 1 {
            self.pending.push(words[0]);
        }
        self.bind_labels();
        if matches!(token.kind, TokenKind::Sign(sign) if !sign.is_ascii_graphic()) {
            return unexpected(token, &self.scope.names);
        }
        if let Some(word) = words.get(1).or(words.first()) {
            let message = format!("`{}` is not an opcode", self.short_text(word.name));
            let help = "Check its spelling. If the line is prose, start it with `;`.";
            return Problem::at(word.span, message, help);
        }
        if token.span.via.is_some() {
            let message = "This EQU is used where a label or an opcode belongs";
            let help = "A name can be defined only once. Choose another for its second use.";
            return Problem::at(token.span, message, help);
        }
        let help = "Start the line with a label, an opcode or `;`.";
        Problem::at(token.span, "An opcode is missing", help)
    }

    /// Labels count from the instruction that comes next.
    fn relative_stage(&self) -> Stage {
        Stage::Expanding {
            origin: self.length,
            curline: self.length,
        }
    }

    fn add_instruction(
        &mut self,
        opcode: Opcode,
        span: Span,
        tokens: &[Token],
    ) -> Result<(), Problem> {
        // pMARS leaves whatever is stuck to the opcode for the last stage.
        let stuck_count = tokens
            .iter()
            .take_while(|token| !token.follows_blank)
            .count();
        let (stuck, rest) = tokens.split_at(stuck_count);
        let operands = self.scope.replace_after(stuck, rest, self.relative_stage());
        // A faulty instruction still takes its address, so errors wait until it is counted.
        let is_breakpoint = self.debug.take_breakpoint();
        self.bind_labels();
        self.length += 1;
        if self.length > self.target.settings.max_length as usize {
            self.first_surplus.get_or_insert(span);
            return Ok(());
        }
        let mut operands = operands?;
        let modifier = self.take_modifier(&mut operands)?;
        let verb = Verb::Instruction {
            opcode,
            modifier,
            is_breakpoint,
        };
        self.statements.push(Statement {
            verb,
            span,
            operands,
        });
        Ok(())
    }

    /// Takes a dot and a modifier off the front of `tokens`, if they start with a dot.
    fn take_modifier(&self, tokens: &mut Vec<Token>) -> Result<Option<WrittenModifier>, Problem> {
        let Some(dot) = tokens.first().filter(|token| token.is('.')) else {
            return Ok(None);
        };
        let word = tokens.get(1).unwrap_or(dot);
        let span = word.span;
        let modifier = word
            .name()
            .and_then(|name| self.short_text(name).parse().ok());
        let Some(modifier) = modifier else {
            let help = "Use .A, .B, .AB, .BA, .F, .X or .I.";
            return Err(Problem::at(span, "This is not a modifier", help));
        };
        tokens.drain(..2);
        Ok(Some(WrittenModifier { modifier, span }))
    }

    /// Adds an ORG, END or PIN. Labels in its operand count from the first instruction.
    fn add_pseudo(&mut self, verb: Verb, span: Span, tokens: &[Token]) -> Result<(), Problem> {
        let stage = Stage::Expanding {
            origin: 0,
            curline: self.length,
        };
        let operands = self.scope.replace(tokens, stage);
        self.bind_labels();
        self.statements.push(Statement {
            verb,
            span,
            operands: operands?,
        });
        Ok(())
    }

    /// An EQU with no name adds a line to the EQU above it.
    fn define_equ(
        &mut self,
        equ_above: Vec<Name>,
        span: Span,
        tokens: &[Token],
    ) -> Result<(), Problem> {
        let names: Vec<Name> = self.pending.drain(..).map(|label| label.name).collect();
        self.open_equ = if names.is_empty() { equ_above } else { names };
        if self.open_equ.is_empty() {
            let message = "This EQU has no name, and is ignored";
            return Err(Problem::at(span, message, "Put a name before it.").into_warning());
        }
        for &name in &self.open_equ {
            let meaning = self.scope.meanings.entry(name);
            if let Meaning::Equ(body) = meaning.or_insert(Meaning::Equ(Rc::default())) {
                Rc::make_mut(body).push(tokens.to_vec());
            }
        }
        Ok(())
    }

    /// The last label before FOR is its counter. A loop whose count is faulty is skipped.
    fn start_loop(&mut self, span: Span, tokens: &[Token]) -> Result<(), Problem> {
        let counter = self.pending.pop().map(|label| label.name);
        let turns = self.count_turns(span, tokens);
        self.bind_labels();
        match turns {
            Ok(0) => self.skip_loop(),
            Ok(turns) => {
                self.set_counter(counter, 1);
                self.loops.push(Loop {
                    span,
                    counter,
                    turn: 1,
                    turns,
                    body: self.cursor.clone(),
                });
                Ok(())
            }
            Err(problem) => {
                self.skip_loop()?;
                Err(problem)
            }
        }
    }

    /// pMARS counts turns in 16 bits, so `for 65537` has one turn.
    fn count_turns(&mut self, span: Span, tokens: &[Token]) -> Result<u16, Problem> {
        let tokens = self.scope.replace(tokens, self.relative_stage())?;
        let count = self.scope.evaluate(&tokens, span)?;
        if count <= 0 {
            return Ok(0);
        }
        let turns = count as u16;
        if turns == 0 {
            let message = "This loop has too many turns";
            return Err(Problem::at(span, message, "Use at most 65535."));
        }
        Ok(turns)
    }

    fn set_counter(&mut self, counter: Option<Name>, turn: u16) {
        if let Some(name) = counter {
            self.scope.meanings.insert(name, Meaning::Counter(turn));
        }
    }

    /// Moves past the ROF that closes the FOR just read.
    fn skip_loop(&mut self) -> Result<(), Problem> {
        let mut depth = 1;
        while depth > 0
            && let Some(line) = self.cursor.next_line()
        {
            self.spend_budget_on(&line)?;
            let TokenLine::Code(tokens) = line else {
                continue;
            };
            match self.verb_of_skipped_line(&tokens) {
                Some(Keyword::Pseudo(Pseudo::For)) => depth += 1,
                Some(Keyword::Pseudo(Pseudo::Rof)) => depth -= 1,
                _ => {}
            }
        }
        Ok(())
    }

    /// A skipped line is only scanned, as far as its first token that could not be a label.
    fn verb_of_skipped_line(&self, tokens: &[Token]) -> Option<Keyword> {
        tokens
            .iter()
            .map_while(Token::name)
            .filter_map(|name| self.scope.names.keyword(name))
            .find(|&keyword| keyword != Keyword::Curline)
    }

    fn end_turn(&mut self, span: Span) -> Result<(), Problem> {
        let Some(mut innermost) = self.loops.pop() else {
            let help = "Remove it, or add the FOR.";
            return Err(Problem::at(span, "This ROF closes no FOR", help));
        };
        if innermost.turn < innermost.turns {
            innermost.turn += 1;
            self.set_counter(innermost.counter, innermost.turn);
            self.cursor = innermost.body.clone();
            self.loops.push(innermost);
        } else {
            self.forget_counter(&innermost);
        }
        Ok(())
    }

    fn forget_counter(&mut self, finished: &Loop) {
        if let Some(name) = finished.counter {
            self.scope.meanings.remove(&name);
        }
    }

    fn check_assertion(&mut self, condition: &[Token], span: Span) -> Result<(), Problem> {
        let replaced = self.scope.replace(condition, self.relative_stage())?;
        let value = self.scope.evaluate(&replaced, span).map_err(|problem| {
            let message = format!("This assertion cannot be checked. {}", problem.message);
            Problem::at(problem.span.unwrap_or(span), message, problem.help).into_warning()
        })?;
        self.has_assert = true;
        if value == 0 {
            let help = self.help_for_failed_assertion(condition);
            return Err(Problem::at(span, "This assertion fails", help));
        }
        Ok(())
    }

    /// Gives the value of each predefined name that the condition mentions.
    fn help_for_failed_assertion(&self, condition: &[Token]) -> String {
        let mut help = String::new();
        for (word, value) in self.target.predefined() {
            let mut names = condition.iter().filter_map(Token::name);
            if names.any(|name| self.short_text(name) == word) {
                help += &format!("{word} is {value} here. ");
            }
        }
        help + "Change it, or choose the hill that it was written for."
    }

    /// Reports the faults that show only at the end of the source.
    fn finish(mut self, problems: &mut Problems) -> Vec<Statement> {
        while let Some(unclosed) = self.loops.pop() {
            self.forget_counter(&unclosed);
            let message = "This FOR has no ROF, so it runs once";
            problems.add(Problem::at(unclosed.span, message, "Add the ROF.").into_warning());
        }
        if let Some(label) = self.pending.first() {
            let word = self.short_text(label.name);
            let message = format!("`{word}` labels nothing, and is dropped");
            let help = "Put END after it, or remove it.";
            problems.add(Problem::at(label.span, message, help).into_warning());
        }
        if let Some(span) = self.first_surplus {
            let length = self.length;
            let limit = self.target.settings.max_length;
            let message =
                format!("The warrior has {length} instructions, and the limit is {limit}");
            let help = "Shorten it: this is the first one too many.";
            problems.add(Problem::at(span, message, help));
        }
        if !self.has_assert {
            let size = self.target.settings.core_size;
            let help = format!("Add `;assert CORESIZE == {size}` to say what it was written for.");
            problems.add(Problem::general("There is no ;assert line", help).into_warning());
        }
        self.statements
    }
}
