//! Formulas that users write, in the assembler's expression language.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::diagnostic::Problem;
use super::expression::{Expression, Number, Registers, Vocabulary};
use super::token::{Digits, Kind, Names, Span, lex};

const MAX_FORMULA_BYTES: usize = 4096;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct FormulaError(String);

impl From<Problem> for FormulaError {
    fn from(problem: Problem) -> Self {
        Self(format!(
            "{}, at character {}",
            problem.message,
            problem.span.map_or(0, |span| span.start) + 1
        ))
    }
}

fn parse(text: &str, vocabulary: Option<Vocabulary>) -> Result<Expression, FormulaError> {
    if text.len() > MAX_FORMULA_BYTES {
        return Err(FormulaError(format!(
            "A formula may have at most {MAX_FORMULA_BYTES} bytes"
        )));
    }
    let mut names = Names::default();
    let tokens = lex(
        text.char_indices()
            .map(|(at, c)| (at, if c.is_whitespace() { ' ' } else { c })),
        &mut names,
    );
    Ok(Expression::parse(
        &tokens,
        Span::default(),
        &names,
        vocabulary,
    )?)
}

/// An expression over named variables, with decimals, `if(condition, then, otherwise)` and `indexing[0]`.
#[derive(Clone, Debug)]
pub struct Formula(Expression);

impl Formula {
    /// A variable whose name ends in `[]` takes an index.
    pub fn parse(text: &str, variables: &[&str]) -> Result<Self, FormulaError> {
        parse(text, Some(variables)).map(Self)
    }

    /// Those that it reads, by their places in the list.
    pub fn variables(&self) -> impl Iterator<Item = usize> {
        self.0.variables()
    }

    /// `look_up` is given a variable's place in the list, and its index or 0.
    pub fn evaluate(&self, look_up: impl Fn(usize, i64) -> Number) -> Result<f64, FormulaError> {
        let value = self
            .0
            .evaluate_with(&mut Registers::default(), look_up)?
            .decimal();
        value
            .is_finite()
            .then_some(value)
            .ok_or_else(|| FormulaError("The value is too large".into()))
    }
}

/// The points for surviving a round, from `W`, the number of warriors, and `S`, the number of survivors.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct ScoreFormula {
    text: String,
    expression: Expression,
}

impl ScoreFormula {
    /// The points for each number of survivors, from 1 to `warriors`.
    ///
    /// # Errors
    /// If the formula divides by zero for any of them.
    pub fn points(&self, warriors: usize) -> Result<Vec<i64>, FormulaError> {
        let points = (1..=warriors).map(|survivors| {
            let mut registers = Registers::default();
            registers.set('W', warriors as i64);
            registers.set('S', survivors as i64);
            Ok(self.expression.evaluate(&mut registers)?)
        });
        points.collect()
    }
}

impl Default for ScoreFormula {
    fn default() -> Self {
        "(W*W-1)/S"
            .parse()
            .expect("the standard formula is well formed")
    }
}

impl FromStr for ScoreFormula {
    type Err = FormulaError;

    fn from_str(text: &str) -> Result<Self, FormulaError> {
        Ok(Self {
            text: text.to_owned(),
            expression: parse(text, None)?,
        })
    }
}

impl PartialEq for ScoreFormula {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl fmt::Display for ScoreFormula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl TryFrom<String> for ScoreFormula {
    type Error = FormulaError;

    fn try_from(text: String) -> Result<Self, FormulaError> {
        text.parse()
    }
}

impl From<ScoreFormula> for String {
    fn from(formula: ScoreFormula) -> Self {
        formula.text
    }
}

/// The value of an expression in which each of `values`, a word in any case or a sign, stands for its number.
pub fn calculate(text: &str, values: &[(&str, i64)]) -> Result<i64, FormulaError> {
    let mut names = Names::default();
    let mut tokens = lex(text.char_indices(), &mut names);
    for token in &mut tokens {
        let spelling = &text[token.span.start as usize..token.span.end as usize];
        if let Some(&(_, value)) = values
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(spelling))
        {
            token.kind = Kind::Number(Digits::of(value, 1));
        }
    }
    Ok(Expression::parse(&tokens, Span::default(), &names, None)?
        .evaluate(&mut Registers::default())?)
}
