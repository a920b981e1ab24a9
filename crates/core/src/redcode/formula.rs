//! Formulas that users write, in the assembler's expression language.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::expression::{Expression, Number, Registers};
use super::parse::{Grammar, parse};
use super::problem::Problem;
use super::token::{Digits, Names, Span, TokenKind, lex};

const MAX_FORMULA_BYTES: usize = 4096;

/// Why a formula cannot be read or has no value. The message says at which character, where it can.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct FormulaError(String);

impl FormulaError {
    fn of(problem: Problem) -> Self {
        let position = problem.span.map_or(0, |span| span.start) + 1;
        Self(format!("{}, at character {position}", problem.message))
    }
}

fn parse_text(text: &str, grammar: Grammar) -> Result<Expression, FormulaError> {
    if text.len() > MAX_FORMULA_BYTES {
        let message = format!("A formula may have at most {MAX_FORMULA_BYTES} bytes");
        return Err(FormulaError(message));
    }
    // A formula may run over several lines.
    let characters = text
        .char_indices()
        .map(|(at, c)| (at, if c.is_whitespace() { ' ' } else { c }));
    let mut names = Names::default();
    let tokens = lex(characters, &mut names);
    parse(&tokens, Span::default(), &names, grammar).map_err(FormulaError::of)
}

/// An expression over named variables, with decimals, `if(condition, then, otherwise)` and `indexing[0]`.
///
/// ```
/// use corehill_core::redcode::{Formula, Number};
///
/// let formula = Formula::parse("if(wins > 0, wins * 1.5, 0)", &["wins"])?;
/// assert_eq!(formula.evaluate(|_variable, _index| Number::Whole(3))?, 4.5);
/// # Ok::<(), corehill_core::redcode::FormulaError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Formula(Expression);

impl Formula {
    /// Reads a formula that may use these variables. A variable whose name ends in `[]` takes an index.
    ///
    /// # Errors
    /// If the text is malformed, is over 4,096 bytes, or uses any other name.
    pub fn parse(text: &str, variables: &[&str]) -> Result<Self, FormulaError> {
        parse_text(text, Grammar::Formula { variables }).map(Self)
    }

    /// The variables that the formula reads, by their places in the list that [`Formula::parse`] was given.
    pub fn variables(&self) -> impl Iterator<Item = usize> {
        self.0.variables()
    }

    /// The formula's value. `look_up` is given a variable's place in the list, and its index or 0.
    ///
    /// # Errors
    /// If the formula divides by zero, or its value is not finite.
    pub fn evaluate(&self, look_up: impl Fn(usize, i64) -> Number) -> Result<f64, FormulaError> {
        let number = self.0.evaluate_with(&mut Registers::default(), look_up);
        let value = number.map_err(FormulaError::of)?.decimal();
        if !value.is_finite() {
            return Err(FormulaError("The value is too large".into()));
        }
        Ok(value)
    }
}

/// The points for surviving a round, from `W`, the number of warriors, and `S`, the number of survivors.
///
/// It is parsed from text, as pMARS's `-=` option is. The default is `(W*W-1)/S`.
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
        (1..=warriors)
            .map(|survivors| self.points_for(warriors, survivors))
            .collect()
    }

    fn points_for(&self, warriors: usize, survivors: usize) -> Result<i64, FormulaError> {
        let mut registers = Registers::default();
        registers.set('W', warriors as i64);
        registers.set('S', survivors as i64);
        self.expression
            .evaluate(&mut registers)
            .map_err(FormulaError::of)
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
            expression: parse_text(text, Grammar::Redcode)?,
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
///
/// # Errors
/// If the text is malformed, has an unknown word of several letters, or divides by zero.
pub fn calculate(text: &str, values: &[(&str, i64)]) -> Result<i64, FormulaError> {
    let mut names = Names::default();
    let mut tokens = lex(text.char_indices(), &mut names);
    for token in &mut tokens {
        let spelling = &text[token.span.bytes()];
        if let Some(&(_, value)) = values
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(spelling))
        {
            token.kind = TokenKind::Number(Digits::of(value));
        }
    }
    parse(&tokens, Span::default(), &names, Grammar::Redcode)
        .and_then(|expression| expression.evaluate(&mut Registers::default()))
        .map_err(FormulaError::of)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value_of(text: &str) -> Result<f64, String> {
        Formula::parse(text, &["x", "list[]"])
            .and_then(|formula| formula.evaluate(|_, index| Number::Whole(index + 7)))
            .map_err(|error| error.to_string())
    }

    #[test]
    fn arithmetic_is_whole_until_a_decimal_comes_into_it() {
        assert_eq!(value_of("x / 2"), Ok(3.0));
        assert_eq!(value_of("x / 2.0"), Ok(3.5));
    }

    #[test]
    fn only_one_branch_of_an_if_is_evaluated() {
        assert_eq!(value_of("1 + if(x, list[2], 1 / 0)"), Ok(10.0));
        assert_eq!(value_of("1 + if(!x, 1 / 0, 5)"), Ok(6.0));
    }

    #[test]
    fn an_error_names_its_character() {
        let message = "`y` is not one of x, list[], at character 5";
        assert_eq!(value_of("x + y"), Err(message.to_owned()));
    }
}
