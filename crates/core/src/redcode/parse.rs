//! Tokens to an expression, by precedence climbing.

use super::diagnostic::Problem;
use super::expression::{Expression, Number, Operator, Registers, Step, Vocabulary};
use super::token::{Kind, Names, Span, Token};

/// Brackets, signs and assignments inside one another.
const MAX_DEPTH: usize = 200;

/// Each operator's spelling and rank, longer spellings first.
const OPERATORS: [(&str, Operator, u8); 13] = [
    ("||", Operator::Or, 1),
    ("&&", Operator::And, 2),
    ("<=", Operator::AtMost, 3),
    (">=", Operator::AtLeast, 3),
    ("==", Operator::Equal, 3),
    ("!=", Operator::Unequal, 3),
    ("<", Operator::Less, 3),
    (">", Operator::Greater, 3),
    ("+", Operator::Add, 4),
    ("-", Operator::Subtract, 4),
    ("*", Operator::Multiply, 5),
    ("/", Operator::Divide, 5),
    ("%", Operator::Remainder, 5),
];

impl Expression {
    /// `after` is blamed if there are no tokens at all. With a vocabulary there are variables, decimals and `if`, and no
    /// registers.
    pub fn parse(
        tokens: &[Token],
        after: Span,
        names: &Names,
        vocabulary: Option<Vocabulary>,
    ) -> Result<Self, Problem> {
        let mut parser = Parser {
            tokens,
            last: after,
            names,
            vocabulary,
            steps: Vec::new(),
        };
        parser.expression(0, 0)?;
        match parser.tokens.first() {
            None => Ok(Self(parser.steps)),
            Some(token) => Err(unexpected(token, names)),
        }
    }
}

struct Parser<'a> {
    tokens: &'a [Token],
    last: Span,
    names: &'a Names,
    vocabulary: Option<Vocabulary<'a>>,
    steps: Vec<Step>,
}

impl Parser<'_> {
    /// Takes operators of a higher rank than `floor`.
    fn expression(&mut self, floor: u8, depth: usize) -> Result<(), Problem> {
        self.value(depth)?;
        while let Some(&(spelling, operator, rank)) =
            OPERATORS.iter().find(|(spelling, ..)| self.sees(spelling))
            && rank > floor
        {
            self.take(spelling);
            let span = self.last;
            self.expression(rank, depth)?;
            self.steps.push(Step::Apply(operator, span));
        }
        Ok(())
    }

    fn value(&mut self, depth: usize) -> Result<(), Problem> {
        let Some((token, rest)) = self.tokens.split_first() else {
            return Err(Problem::at(
                self.last,
                "A value is missing after this",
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
        (self.tokens, self.last) = (rest, token.span);
        match token.kind {
            Kind::Number(digits) => self.number(digits.value),
            Kind::Sign('+') => self.value(depth + 1)?,
            Kind::Sign('-') => {
                self.steps.push(Step::Number(Number::Whole(0)));
                self.value(depth + 1)?;
                self.steps.push(Step::Apply(Operator::Subtract, token.span));
            }
            Kind::Sign('!') => {
                self.value(depth + 1)?;
                self.steps.push(Step::Not);
            }
            Kind::Sign('(') => {
                self.expression(0, depth + 1)?;
                self.close(token.span, ")")?;
            }
            Kind::Sign(_) => return Err(unexpected(token, self.names)),
            Kind::Word(name) => match (self.names.short_text(name), self.vocabulary) {
                (word, None) => self.register(word, token.span, depth)?,
                ("if", Some(_)) => self.choice(token.span, depth)?,
                (word, Some(vocabulary)) => self.variable(word, vocabulary, token.span, depth)?,
            },
        }
        Ok(())
    }

    fn number(&mut self, whole: i64) {
        let mut number = Number::Whole(whole);
        if let (
            [
                dot,
                Token {
                    kind: Kind::Number(digits),
                    ..
                },
                rest @ ..,
            ],
            Some(_),
        ) = (self.tokens, self.vocabulary)
            && dot.is('.')
        {
            number = Number::Decimal(
                whole as f64 + digits.value as f64 / 10_f64.powf(digits.count.min(18).into()),
            );
            self.tokens = rest;
        }
        self.steps.push(Step::Number(number));
    }

    /// `if(condition, then, otherwise)`, of which only one branch is evaluated.
    fn choice(&mut self, span: Span, depth: usize) -> Result<(), Problem> {
        let section = |parser: &mut Self, before| {
            if !parser.take(before) {
                return Err(Problem::at(
                    span,
                    "`if` is written `if(condition, then, otherwise)`",
                    "Write it so.",
                ));
            }
            parser.expression(0, depth + 1)?;
            Ok(parser.steps.len())
        };
        let test = section(self, "(")?;
        self.steps.push(Step::Unless(0));
        let skip = section(self, ",")?;
        self.steps.push(Step::Jump(0));
        let end = section(self, ",")?;
        (self.steps[test], self.steps[skip]) = (Step::Unless(skip + 1), Step::Jump(end));
        self.close(span, ")")
    }

    fn variable(
        &mut self,
        word: &str,
        vocabulary: Vocabulary,
        span: Span,
        depth: usize,
    ) -> Result<(), Problem> {
        let is_indexed = self.take("[");
        let name = format!("{word}{}", if is_indexed { "[]" } else { "" });
        let unknown = || {
            Problem::at(
                span,
                format!("`{name}` is not one of {}", vocabulary.join(", ")),
                "Check its spelling.",
            )
        };
        let variable = vocabulary
            .iter()
            .position(|known| *known == name)
            .ok_or_else(unknown)?;
        if is_indexed {
            self.expression(0, depth + 1)?;
            self.close(span, "]")?;
        } else {
            self.steps.push(Step::Number(Number::Whole(0)));
        }
        self.steps.push(Step::LookUp(variable));
        Ok(())
    }

    fn register(&mut self, word: &str, span: Span, depth: usize) -> Result<(), Problem> {
        let Some(register) = word
            .parse()
            .ok()
            .filter(char::is_ascii_alphabetic)
            .map(Registers::index)
        else {
            let help = "Define it as a label or with EQU. Names are case-sensitive, \
                        and FOR and ;assert see only those defined above them.";
            return Err(Problem::at(span, format!("`{word}` is not defined"), help));
        };
        if !self.sees("==") && self.take("=") {
            self.expression(0, depth + 1)?;
            self.steps.push(Step::Store(register));
        } else {
            self.steps.push(Step::Load(register));
        }
        Ok(())
    }

    fn close(&mut self, opening: Span, bracket: &str) -> Result<(), Problem> {
        match self.tokens.first() {
            _ if self.take(bracket) => Ok(()),
            Some(token) => Err(unexpected(token, self.names)),
            None => Err(Problem::at(
                opening,
                "This bracket is never closed",
                format!("Add a `{bracket}`."),
            )),
        }
    }

    fn sees(&self, signs: &str) -> bool {
        signs.len() <= self.tokens.len()
            && signs
                .chars()
                .zip(self.tokens)
                .all(|(sign, token)| token.is(sign))
    }

    fn take(&mut self, signs: &str) -> bool {
        let found = self.sees(signs);
        if found {
            self.last = self.tokens[signs.len() - 1].span;
            self.tokens = &self.tokens[signs.len()..];
        }
        found
    }
}

/// The error for a token that has no meaning where it stands.
pub fn unexpected(token: &Token, names: &Names) -> Problem {
    let (what, help) = match token.kind {
        Kind::Word(name) => (
            format!("`{}`", names.short_text(name)),
            "Put a comma or an operator before it.",
        ),
        Kind::Number(_) => ("value".to_owned(), "Put a comma or an operator before it."),
        Kind::Sign('\u{fffd}') => (
            "byte that is not UTF-8".to_owned(),
            "Retype it, or save the file as UTF-8.",
        ),
        Kind::Sign('=') => (
            "`=`".to_owned(),
            "Write `==` to compare, or EQU to define a name.",
        ),
        Kind::Sign('&') => (
            "`&`".to_owned(),
            "`&` joins a name to the counter of a FOR; `&&` means and.",
        ),
        Kind::Sign(sign @ ('#' | '$' | '@' | '{' | '}')) => (
            format!("`{sign}`"),
            "A mode stands first in an operand of an instruction. Is a comma missing?",
        ),
        Kind::Sign(sign) if sign.is_ascii_graphic() => (
            format!("`{sign}`"),
            "Remove it, or start a comment with `;`.",
        ),
        Kind::Sign(sign) => (
            format!("character U+{:04X}", u32::from(sign)),
            "Retype it in plain ASCII.",
        ),
    };
    Problem::at(token.span, format!("Unexpected {what}"), help)
}
