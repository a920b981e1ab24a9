//! Stage 3: replace the forward names, and turn each statement into an instruction.

use super::Code;
use super::diagnostic::{Problem, Report};
use super::expand::{Statement, Verb};
use super::instruction::{Instruction, Mode, Modifier, Opcode, Word};
use super::legality::{default_modifier, modes_in_88};
use super::scope::{Scope, Stage};
use super::settings::{Dialect, Target};
use super::token::{Kind, Span, Token};

struct Operand {
    mode: Mode,
    number: u16,
    span: Span,
}

struct Encoder<'a> {
    target: &'a Target,
    scope: &'a mut Scope,
    code: Code,
    breakpoints: Vec<usize>,
}

/// The code and its breakpoints. They mean nothing if the report holds an error.
pub fn encode(
    statements: &[Statement],
    target: &Target,
    scope: &mut Scope,
    report: &mut Report,
) -> (Code, Vec<usize>) {
    let mut encoder = Encoder {
        target,
        scope,
        code: Code::default(),
        breakpoints: Vec::new(),
    };
    for statement in statements {
        if let Err(problem) = encoder.statement(statement) {
            report.add(problem);
        }
        if encoder.scope.is_exhausted() {
            break;
        }
    }
    let Encoder {
        code, breakpoints, ..
    } = encoder;
    if code.is_empty() && !report.has_errors() {
        report.add(
            Problem::general(
                "There are no instructions",
                "Start with `mov 0, 1`, the imp.",
            )
            .only_warn(),
        );
    } else if usize::from(code.start) >= code.len() && !report.has_errors() {
        report.add(
            Problem::general(
                "The warrior starts outside its own code",
                "Check ORG and END.",
            )
            .only_warn(),
        );
    }
    (code, breakpoints)
}

impl Encoder<'_> {
    fn statement(&mut self, statement: &Statement) -> Result<(), Problem> {
        let span = statement.span;
        match statement.verb {
            Verb::Instruction {
                opcode,
                modifier,
                is_breakpoint,
            } => {
                self.breakpoints
                    .extend(is_breakpoint.then_some(self.code.len()));
                let instruction = self.instruction(opcode, modifier, statement);
                // A faulty one keeps its place, so that the labels below it keep their values.
                self.code
                    .instructions
                    .push(*instruction.as_ref().unwrap_or(&Instruction::EMPTY));
                instruction?;
            }
            Verb::Org => {
                self.needs_94(span, "ORG", "Name the start after END.")?;
                let start = self.argument(statement)?;
                self.code.start = self.reduce(start);
            }
            Verb::Pin => {
                self.needs_94(span, "PIN", "Remove it.")?;
                self.needs_p_space(span, "PIN")?;
                self.code.pin = Some(self.argument(statement)?);
            }
            Verb::End => {
                let start = self.argument(statement)?;
                if self.code.start == 0 {
                    self.code.start = self.reduce(start);
                } else if start != 0 {
                    return Err(Problem::at(
                        span,
                        "ORG has set the start already",
                        "Leave END bare.",
                    )
                    .only_warn());
                }
            }
        }
        Ok(())
    }

    fn reduce(&self, value: i64) -> u16 {
        value
            .checked_rem_euclid(self.target.settings.core_size.into())
            .unwrap_or(0) as u16
    }

    fn argument(&mut self, statement: &Statement) -> Result<i64, Problem> {
        let tokens = self
            .scope
            .replace(&[], &statement.operands, Stage::Encoding { origin: 0 })?;
        if tokens.is_empty() {
            Ok(0)
        } else {
            self.scope.evaluate(&tokens, statement.span)
        }
    }

    fn instruction(
        &mut self,
        opcode: Opcode,
        modifier: Option<(Modifier, Span)>,
        statement: &Statement,
    ) -> Result<Instruction, Problem> {
        let span = statement.span;
        let tokens = self.scope.replace(
            &[],
            &statement.operands,
            Stage::Encoding {
                origin: self.code.len(),
            },
        )?;
        let zero = |mode| Operand {
            mode,
            number: 0,
            span,
        };
        let (a, b) = match tokens.iter().position(|token| token.is(',')) {
            // `mov #, 1` is `mov #0, 1`.
            Some(1) if let Some(mode) = mode_of(&tokens[0]) => {
                (zero(mode), self.operand(&tokens[2..], tokens[1].span)?)
            }
            Some(comma) => (
                self.operand(&tokens[..comma], span)?,
                self.operand(&tokens[comma + 1..], tokens[comma].span)?,
            ),
            None if opcode == Opcode::Dat => (zero(Mode::Immediate), self.operand(&tokens, span)?),
            None if matches!(opcode, Opcode::Jmp | Opcode::Spl | Opcode::Nop) => {
                (self.operand(&tokens, span)?, zero(Mode::Direct))
            }
            None => {
                let message = format!("{} needs two operands", <&str>::from(opcode));
                return Err(Problem::at(span, message, "Put a comma between them."));
            }
        };
        if let Some((_, span)) = modifier {
            self.needs_94(span, "A modifier", "Remove it.")?;
        }
        self.check_88(opcode, span, &a, &b)?;
        if matches!(opcode, Opcode::Ldp | Opcode::Stp) {
            self.needs_p_space(span, opcode.into())?;
        }
        let modifier = modifier.map_or_else(
            || default_modifier(opcode, a.mode, b.mode),
            |(modifier, _)| modifier,
        );
        Ok(Instruction {
            word: Word::new(opcode, modifier, a.mode, b.mode),
            a: a.number,
            b: b.number,
        })
    }

    fn operand(&mut self, tokens: &[Token], after: Span) -> Result<Operand, Problem> {
        let span = tokens.first().map_or(after, |token| token.span);
        let mode = tokens.first().and_then(mode_of);
        let value = self
            .scope
            .evaluate(&tokens[usize::from(mode.is_some())..], span)?;
        Ok(Operand {
            mode: mode.unwrap_or(Mode::Direct),
            number: self.reduce(value),
            span,
        })
    }

    fn needs_94(&self, span: Span, what: &str, help: &str) -> Result<(), Problem> {
        match self.target.settings.dialect {
            Dialect::Icws88 => Err(Problem::at(
                span,
                format!("{what} is not part of ICWS '88"),
                help,
            )),
            Dialect::Icws94 | Dialect::NoPSpace => Ok(()),
        }
    }

    fn needs_p_space(&self, span: Span, what: &str) -> Result<(), Problem> {
        if self.target.settings.dialect == Dialect::NoPSpace {
            let message = format!("{what} needs P-space, and this hill has none");
            return Err(Problem::at(
                span,
                message,
                "Remove it, or choose a hill with P-space.",
            ));
        }
        Ok(())
    }

    fn check_88(
        &self,
        opcode: Opcode,
        span: Span,
        a: &Operand,
        b: &Operand,
    ) -> Result<(), Problem> {
        if self.target.settings.dialect != Dialect::Icws88 {
            return Ok(());
        }
        let name = <&str>::from(opcode);
        let Some([a_modes, b_modes]) = modes_in_88(opcode) else {
            return self.needs_94(span, name, "Use a '94 hill, or do without it.");
        };
        for (field, operand, modes) in [('A', a, a_modes), ('B', b, b_modes)] {
            let mode = operand.mode.symbol();
            if !modes.contains(mode) {
                let what = format!("`{mode}` in the {field} operand of {name}");
                return self.needs_94(
                    operand.span,
                    &what,
                    &format!("Use one of the modes {modes}"),
                );
            }
        }
        Ok(())
    }
}

fn mode_of(token: &Token) -> Option<Mode> {
    match token.kind {
        Kind::Sign(sign) => Mode::from_symbol(sign),
        _ => None,
    }
}
