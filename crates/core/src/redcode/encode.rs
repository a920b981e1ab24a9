//! Stage 3: replace the names that were defined below their use, and turn each statement into an instruction.

use super::expand::{Statement, Verb, WrittenModifier};
use super::instruction::{Instruction, Mode, Opcode, Word};
use super::legality::{default_modifier, modes_in_88};
use super::problem::{Problem, Problems};
use super::scope::{Scope, Stage};
use super::settings::{Dialect, Target};
use super::token::{Span, Token, TokenKind};
use super::warrior::Code;

/// It means nothing if there was an error.
pub struct Encoding {
    pub code: Code,
    pub breakpoints: Vec<usize>,
}

pub fn encode(
    statements: &[Statement],
    target: &Target,
    scope: &mut Scope,
    problems: &mut Problems,
) -> Encoding {
    let mut encoder = Encoder {
        target,
        scope,
        code: Code::default(),
        breakpoints: Vec::new(),
    };
    for statement in statements {
        if let Err(problem) = encoder.encode_statement(statement) {
            problems.add(problem);
        }
        if encoder.scope.is_exhausted() {
            break;
        }
    }
    if !problems.has_errors()
        && let Err(problem) = check_start(&encoder.code)
    {
        problems.add(problem.into_warning());
    }
    Encoding {
        code: encoder.code,
        breakpoints: encoder.breakpoints,
    }
}

fn check_start(code: &Code) -> Result<(), Problem> {
    if code.is_empty() {
        let help = "Start with `mov 0, 1`, the imp.";
        return Err(Problem::general("There are no instructions", help));
    }
    if !code.starts_inside() {
        let message = "The warrior starts outside its own code";
        return Err(Problem::general(message, "Check ORG and END."));
    }
    Ok(())
}

struct Operand {
    mode: Mode,
    number: u16,
    span: Span,
}

impl Operand {
    /// An operand whose number the source leaves out.
    fn zero(mode: Mode, span: Span) -> Self {
        Self {
            mode,
            number: 0,
            span,
        }
    }
}

struct Operands {
    a: Operand,
    b: Operand,
}

struct Encoder<'a> {
    target: &'a Target,
    scope: &'a mut Scope,
    code: Code,
    breakpoints: Vec<usize>,
}

impl Encoder<'_> {
    fn encode_statement(&mut self, statement: &Statement) -> Result<(), Problem> {
        match statement.verb {
            Verb::Instruction {
                opcode,
                modifier,
                is_breakpoint,
            } => {
                let index = self.code.len();
                if is_breakpoint {
                    self.breakpoints.push(index);
                }
                // A faulty instruction keeps its place, so that the labels below it keep their values.
                self.code.instructions.push(Instruction::EMPTY);
                self.code.instructions[index] =
                    self.instruction(index, opcode, modifier, statement)?;
            }
            Verb::Org => {
                self.require_94(statement.span, "ORG", "Name the start after END.")?;
                let start = self.argument(statement)?;
                self.code.start = self.reduce(start);
            }
            Verb::Pin => {
                self.require_94(statement.span, "PIN", "Remove it.")?;
                self.require_p_space(statement.span, "PIN")?;
                self.code.pin = Some(self.argument(statement)?);
            }
            Verb::End => self.encode_end(statement)?,
        }
        Ok(())
    }

    /// As in pMARS, END sets the start unless an ORG has set it to something other than 0.
    fn encode_end(&mut self, statement: &Statement) -> Result<(), Problem> {
        let start = self.argument(statement)?;
        if self.code.start == 0 {
            self.code.start = self.reduce(start);
        } else if start != 0 {
            let message = "ORG has set the start already";
            return Err(Problem::at(statement.span, message, "Leave END bare.").into_warning());
        }
        Ok(())
    }

    /// The value modulo the size of the core.
    fn reduce(&self, value: i64) -> u16 {
        let core_size = i64::from(self.target.settings.core_size);
        value.checked_rem_euclid(core_size).unwrap_or(0) as u16
    }

    /// The value after an ORG, END or PIN, or 0 if there is none.
    fn argument(&mut self, statement: &Statement) -> Result<i64, Problem> {
        let stage = Stage::Encoding { origin: 0 };
        let tokens = self.scope.replace(&statement.operands, stage)?;
        if tokens.is_empty() {
            return Ok(0);
        }
        self.scope.evaluate(&tokens, statement.span)
    }

    fn instruction(
        &mut self,
        index: usize,
        opcode: Opcode,
        written: Option<WrittenModifier>,
        statement: &Statement,
    ) -> Result<Instruction, Problem> {
        let span = statement.span;
        let stage = Stage::Encoding { origin: index };
        let tokens = self.scope.replace(&statement.operands, stage)?;
        let operands = match tokens.iter().position(|token| token.is(',')) {
            Some(comma) => self.two_operands(&tokens, comma, span)?,
            None => self.one_operand(opcode, &tokens, span)?,
        };
        if let Some(written) = written {
            self.require_94(written.span, "A modifier", "Remove it.")?;
        }
        if self.target.settings.dialect == Dialect::Icws88 {
            check_88(opcode, span, &operands)?;
        }
        if opcode.needs_p_space() {
            self.require_p_space(span, opcode.into())?;
        }
        let Operands { a, b } = operands;
        let modifier = match written {
            Some(written) => written.modifier,
            None => default_modifier(opcode, a.mode, b.mode),
        };
        Ok(Instruction {
            word: Word::new(opcode, modifier, a.mode, b.mode),
            a: a.number,
            b: b.number,
        })
    }

    /// The A operand may be a bare mode: `mov #, 1` is `mov #0, 1`.
    fn two_operands(
        &mut self,
        tokens: &[Token],
        comma: usize,
        span: Span,
    ) -> Result<Operands, Problem> {
        let a_tokens = &tokens[..comma];
        let a = if let [only] = a_tokens
            && let Some(mode) = mode_of(only)
        {
            Operand::zero(mode, span)
        } else {
            self.operand(a_tokens, span)?
        };
        let b = self.operand(&tokens[comma + 1..], tokens[comma].span)?;
        Ok(Operands { a, b })
    }

    /// `dat 1` is `dat #0, 1`, and `jmp 1` is `jmp 1, $0`.
    fn one_operand(
        &mut self,
        opcode: Opcode,
        tokens: &[Token],
        span: Span,
    ) -> Result<Operands, Problem> {
        match opcode {
            Opcode::Dat => Ok(Operands {
                a: Operand::zero(Mode::Immediate, span),
                b: self.operand(tokens, span)?,
            }),
            Opcode::Jmp | Opcode::Spl | Opcode::Nop => Ok(Operands {
                a: self.operand(tokens, span)?,
                b: Operand::zero(Mode::Direct, span),
            }),
            _ => {
                let message = format!("{} needs two operands", <&str>::from(opcode));
                Err(Problem::at(span, message, "Put a comma between them."))
            }
        }
    }

    /// `preceding` is blamed if there are no tokens.
    fn operand(&mut self, tokens: &[Token], preceding: Span) -> Result<Operand, Problem> {
        let span = tokens.first().map_or(preceding, |token| token.span);
        let mode = tokens.first().and_then(mode_of);
        let expression = if mode.is_some() { &tokens[1..] } else { tokens };
        let value = self.scope.evaluate(expression, span)?;
        Ok(Operand {
            mode: mode.unwrap_or(Mode::Direct),
            number: self.reduce(value),
            span,
        })
    }

    fn require_94(&self, span: Span, what: &str, help: &str) -> Result<(), Problem> {
        if self.target.settings.dialect == Dialect::Icws88 {
            return Err(not_in_88(span, what, help));
        }
        Ok(())
    }

    fn require_p_space(&self, span: Span, what: &str) -> Result<(), Problem> {
        if self.target.settings.dialect == Dialect::NoPSpace {
            let message = format!("{what} needs P-space, and this hill has none");
            let help = "Remove it, or choose a hill with P-space.";
            return Err(Problem::at(span, message, help));
        }
        Ok(())
    }
}

/// Checks that ICWS '88 has this opcode, with these modes.
fn check_88(opcode: Opcode, span: Span, operands: &Operands) -> Result<(), Problem> {
    let name = <&str>::from(opcode);
    let Some(legal) = modes_in_88(opcode) else {
        return Err(not_in_88(span, name, "Use a '94 hill, or do without it."));
    };
    check_88_mode(name, 'A', &operands.a, legal.a)?;
    check_88_mode(name, 'B', &operands.b, legal.b)
}

fn check_88_mode(opcode: &str, field: char, operand: &Operand, legal: &str) -> Result<(), Problem> {
    let mode = operand.mode.symbol();
    if legal.contains(mode) {
        return Ok(());
    }
    let what = format!("`{mode}` in the {field} operand of {opcode}");
    let help = format!("Use one of the modes {legal}");
    Err(not_in_88(operand.span, &what, &help))
}

fn not_in_88(span: Span, what: &str, help: &str) -> Problem {
    Problem::at(span, format!("{what} is not part of ICWS '88"), help)
}

fn mode_of(token: &Token) -> Option<Mode> {
    match token.kind {
        TokenKind::Sign(sign) => Mode::from_symbol(sign),
        _ => None,
    }
}
