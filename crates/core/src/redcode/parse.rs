//! Tokens to an expression, by precedence climbing.

use super::expression::{Expression, Number, Operator, Register, Step};
use super::problem::Problem;
use super::token::{Names, Span, Token, TokenKind};

/// The most brackets, signs and assignments that may lie inside one another.
const MAX_DEPTH: usize = 200;
/// An `i64` holds this many digits of a fraction.
const MAX_FRACTION_DIGITS: u32 = 18;

/// Longer spellings come first, so that `<=` is not read as `<`.
const OPERATORS: [(&str, Operator); 13] = [
    ("||", Operator::Or),
    ("&&", Operator::And),
    ("<=", Operator::AtMost),
    (">=", Operator::AtLeast),
    ("==", Operator::Equal),
    ("!=", Operator::Unequal),
    ("<", Operator::Less),
    (">", Operator::Greater),
    ("+", Operator::Add),
    ("-", Operator::Subtract),
    ("*", Operator::Multiply),
    ("/", Operator::Divide),
    ("%", Operator::Remainder),
];

/// From the loosest to the tightest. Unlike C, pMARS gives all comparisons one precedence.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Lowest,
    Or,
    And,
    Comparison,
    Sum,
    Product,
}

impl Precedence {
    fn of(operator: Operator) -> Self {
        use Operator::*;
        match operator {
            Or => Self::Or,
            And => Self::And,
            Less | Greater | AtMost | AtLeast | Equal | Unequal => Self::Comparison,
            Add | Subtract => Self::Sum,
            Multiply | Divide | Remainder => Self::Product,
        }
    }
}

/// What an expression may hold, beside whole numbers and operators.
#[derive(Clone, Copy)]
pub enum Grammar<'a> {
    /// Registers.
    Redcode,
    /// Decimals, `if` and these variables. A variable whose name ends in `[]` takes an index.
    Formula { variables: &'a [&'a str] },
}

/// `preceding` is blamed if there are no tokens at all.
pub fn parse(
    tokens: &[Token],
    preceding: Span,
    names: &Names,
    grammar: Grammar,
) -> Result<Expression, Problem> {
    let mut parser = Parser {
        tokens,
        last_taken: preceding,
        names,
        grammar,
        steps: Vec::new(),
    };
    parser.expression(0)?;
    match parser.tokens.first() {
        None => Ok(Expression(parser.steps)),
        Some(token) => Err(unexpected(token, names)),
    }
}

/// Each method that is named for a piece of the grammar takes that piece's tokens, and adds its steps.
struct Parser<'a> {
    /// The tokens that are left.
    tokens: &'a [Token],
    last_taken: Span,
    names: &'a Names,
    grammar: Grammar<'a>,
    steps: Vec<Step>,
}

impl Parser<'_> {
    fn expression(&mut self, depth: usize) -> Result<(), Problem> {
        self.expression_above(Precedence::Lowest, depth)
    }

    /// Takes only operators that bind more tightly than `floor`.
    fn expression_above(&mut self, floor: Precedence, depth: usize) -> Result<(), Problem> {
        self.value(depth)?;
        while let Some(operator) = self.take_operator_above(floor) {
            let span = self.last_taken;
            self.expression_above(Precedence::of(operator), depth)?;
            self.steps.push(Step::Apply(operator, span));
        }
        Ok(())
    }

    fn take_operator_above(&mut self, floor: Precedence) -> Option<Operator> {
        let &(spelling, operator) = OPERATORS.iter().find(|(spelling, _)| self.sees(spelling))?;
        if Precedence::of(operator) <= floor {
            return None;
        }
        self.take(spelling);
        Some(operator)
    }

    fn value(&mut self, depth: usize) -> Result<(), Problem> {
        let Some((token, rest)) = self.tokens.split_first() else {
            let message = "A value is missing after this";
            return Err(Problem::at(
                self.last_taken,
                message,
                "Add a number or a label.",
            ));
        };
        if depth > MAX_DEPTH {
            let message = format!("The expression is nested over {MAX_DEPTH} deep");
            return Err(Problem::at(
                token.span,
                message,
                "Use fewer brackets and signs.",
            ));
        }
        self.tokens = rest;
        self.last_taken = token.span;
        match token.kind {
            TokenKind::Number(digits) => self.number(digits.value),
            TokenKind::Sign('+') => self.value(depth + 1)?,
            TokenKind::Sign('-') => {
                self.steps.push(Step::Push(Number::Whole(0)));
                self.value(depth + 1)?;
                self.steps.push(Step::Apply(Operator::Subtract, token.span));
            }
            TokenKind::Sign('!') => {
                self.value(depth + 1)?;
                self.steps.push(Step::Not);
            }
            TokenKind::Sign('(') => {
                self.expression(depth + 1)?;
                self.closing_bracket(")", token.span)?;
            }
            TokenKind::Sign(_) => return Err(unexpected(token, self.names)),
            TokenKind::Word(name) => self.word(self.names.short_text(name), token.span, depth)?,
        }
        Ok(())
    }

    fn number(&mut self, whole: i64) {
        let number = match self.take_fraction() {
            Some(fraction) => Number::Decimal(whole as f64 + fraction),
            None => Number::Whole(whole),
        };
        self.steps.push(Step::Push(number));
    }

    /// Takes the `.25` of `1.25`, in a formula.
    fn take_fraction(&mut self) -> Option<f64> {
        if let Grammar::Formula { .. } = self.grammar
            && let [dot, fraction, rest @ ..] = self.tokens
            && dot.is('.')
            && let TokenKind::Number(digits) = fraction.kind
        {
            self.tokens = rest;
            let places = digits.count.min(MAX_FRACTION_DIGITS);
            return Some(digits.value as f64 / 10_f64.powf(places.into()));
        }
        None
    }

    fn word(&mut self, word: &str, span: Span, depth: usize) -> Result<(), Problem> {
        match self.grammar {
            Grammar::Redcode => self.register(word, span, depth),
            Grammar::Formula { .. } if word == "if" => self.conditional(span, depth),
            Grammar::Formula { variables } => self.variable(word, variables, span, depth),
        }
    }

    /// `if(condition, then, otherwise)`, of which only one branch is evaluated.
    fn conditional(&mut self, span: Span, depth: usize) -> Result<(), Problem> {
        self.argument_of_if("(", span, depth)?;
        let after_condition = self.reserve_jump();
        self.argument_of_if(",", span, depth)?;
        let after_then = self.reserve_jump();
        self.argument_of_if(",", span, depth)?;
        self.steps[after_condition] = Step::JumpUnless(after_then + 1);
        self.steps[after_then] = Step::Jump(self.steps.len());
        self.closing_bracket(")", span)
    }

    fn argument_of_if(
        &mut self,
        sign_before: &str,
        span: Span,
        depth: usize,
    ) -> Result<(), Problem> {
        if !self.take(sign_before) {
            let message = "`if` is written `if(condition, then, otherwise)`";
            return Err(Problem::at(span, message, "Write it so."));
        }
        self.expression(depth + 1)
    }

    /// Leaves room for a jump whose target is not known yet, and gives its index.
    fn reserve_jump(&mut self) -> usize {
        self.steps.push(Step::Jump(0));
        self.steps.len() - 1
    }

    fn variable(
        &mut self,
        word: &str,
        variables: &[&str],
        span: Span,
        depth: usize,
    ) -> Result<(), Problem> {
        let is_indexed = self.take("[");
        let suffix = if is_indexed { "[]" } else { "" };
        let name = format!("{word}{suffix}");
        let Some(variable) = variables.iter().position(|known| *known == name) else {
            let message = format!("`{name}` is not one of {}", variables.join(", "));
            return Err(Problem::at(span, message, "Check its spelling."));
        };
        if is_indexed {
            self.expression(depth + 1)?;
            self.closing_bracket("]", span)?;
        } else {
            self.steps.push(Step::Push(Number::Whole(0)));
        }
        self.steps.push(Step::LookUp(variable));
        Ok(())
    }

    /// `x`, or `x = expression`. Labels have been replaced by now, so any longer word is undefined.
    fn register(&mut self, word: &str, span: Span, depth: usize) -> Result<(), Problem> {
        let Some(register) = word.parse().ok().and_then(Register::of) else {
            let help = "Define it as a label or with EQU. Names are case-sensitive, \
                        and FOR and ;assert see only those defined above them.";
            return Err(Problem::at(span, format!("`{word}` is not defined"), help));
        };
        if !self.sees("==") && self.take("=") {
            self.expression(depth + 1)?;
            self.steps.push(Step::Store(register));
        } else {
            self.steps.push(Step::Load(register));
        }
        Ok(())
    }

    fn closing_bracket(&mut self, bracket: &str, opening: Span) -> Result<(), Problem> {
        if self.take(bracket) {
            return Ok(());
        }
        if let Some(token) = self.tokens.first() {
            return Err(unexpected(token, self.names));
        }
        let help = format!("Add a `{bracket}`.");
        Err(Problem::at(opening, "This bracket is never closed", help))
    }

    /// Whether these signs come next. As in pMARS, blanks may stand between them.
    fn sees(&self, signs: &str) -> bool {
        let Some(tokens) = self.tokens.get(..signs.len()) else {
            return false;
        };
        signs
            .chars()
            .zip(tokens)
            .all(|(sign, token)| token.is(sign))
    }

    /// Takes these signs if they come next, and says whether they did.
    fn take(&mut self, signs: &str) -> bool {
        if !self.sees(signs) {
            return false;
        }
        self.last_taken = self.tokens[signs.len() - 1].span;
        self.tokens = &self.tokens[signs.len()..];
        true
    }
}

/// The error for a token that has no meaning where it stands.
pub fn unexpected(token: &Token, names: &Names) -> Problem {
    let what = match token.kind {
        TokenKind::Word(name) => format!("`{}`", names.short_text(name)),
        TokenKind::Number(_) => "value".to_owned(),
        TokenKind::Sign(char::REPLACEMENT_CHARACTER) => "byte that is not UTF-8".to_owned(),
        TokenKind::Sign(sign) if sign.is_ascii_graphic() => format!("`{sign}`"),
        TokenKind::Sign(sign) => format!("character U+{:04X}", u32::from(sign)),
    };
    let help = match token.kind {
        TokenKind::Word(_) | TokenKind::Number(_) => "Put a comma or an operator before it.",
        TokenKind::Sign(sign) => help_for_unexpected_sign(sign),
    };
    Problem::at(token.span, format!("Unexpected {what}"), help)
}

fn help_for_unexpected_sign(sign: char) -> &'static str {
    match sign {
        char::REPLACEMENT_CHARACTER => "Retype it, or save the file as UTF-8.",
        '=' => "Write `==` to compare, or EQU to define a name.",
        '&' => "`&` joins a name to the counter of a FOR; `&&` means and.",
        '#' | '$' | '@' | '{' | '}' => {
            "A mode stands first in an operand of an instruction. Is a comma missing?"
        }
        _ if sign.is_ascii_graphic() => "Remove it, or start a comment with `;`.",
        _ => "Retype it in plain ASCII.",
    }
}
