//! Expressions as postfix steps, which are evaluated without recursion.

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Rem, Sub};

use super::diagnostic::Problem;
use super::token::Span;

/// pMARS's 26 variables, one for each letter in either case.
#[derive(Clone, Debug, Default)]
pub struct Registers([i64; 26]);

impl Registers {
    pub fn set(&mut self, letter: char, value: i64) {
        self.0[Self::index(letter)] = value;
    }

    pub(super) fn index(letter: char) -> usize {
        usize::from(letter.to_ascii_lowercase() as u8 - b'a')
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Operator {
    Or,
    And,
    Less,
    Greater,
    AtMost,
    AtLeast,
    Equal,
    Unequal,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// Redcode has only whole numbers. In a formula, arithmetic is whole until a decimal comes into it, as in C.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Whole(i64),
    Decimal(f64),
}

impl Number {
    pub fn whole(self) -> i64 {
        match self {
            Self::Whole(whole) => whole,
            Self::Decimal(decimal) => decimal as i64,
        }
    }

    pub fn decimal(self) -> f64 {
        match self {
            Self::Whole(whole) => whole as f64,
            Self::Decimal(decimal) => decimal,
        }
    }

    fn is_true(self) -> bool {
        self.decimal() != 0.0
    }
}

impl Operator {
    /// `None` for a zero divisor.
    fn apply(self, left: Number, right: Number) -> Option<Number> {
        let wholes = if let (Number::Whole(left), Number::Whole(right)) = (left, right) {
            Some((left, right))
        } else {
            None
        };
        let order = wholes
            .map(|(left, right)| left.cmp(&right))
            .or(left.decimal().partial_cmp(&right.decimal()));
        let truth = |holds: bool| Number::Whole(holds.into());
        let compare = |holds: fn(Ordering) -> bool| truth(order.is_some_and(holds));
        let compute = |whole: fn(i64, i64) -> i64, decimal: fn(f64, f64) -> f64| match wholes {
            Some((left, right)) => Number::Whole(whole(left, right)),
            None => Number::Decimal(decimal(left.decimal(), right.decimal())),
        };
        Some(match self {
            Self::Or => truth(left.is_true() || right.is_true()),
            Self::And => truth(left.is_true() && right.is_true()),
            Self::Less => compare(Ordering::is_lt),
            Self::Greater => compare(Ordering::is_gt),
            Self::AtMost => compare(Ordering::is_le),
            Self::AtLeast => compare(Ordering::is_ge),
            Self::Equal => compare(Ordering::is_eq),
            Self::Unequal => compare(Ordering::is_ne),
            Self::Add => compute(i64::wrapping_add, f64::add),
            Self::Subtract => compute(i64::wrapping_sub, f64::sub),
            Self::Multiply => compute(i64::wrapping_mul, f64::mul),
            Self::Divide | Self::Remainder if !right.is_true() => return None,
            Self::Divide => compute(i64::wrapping_div, f64::div),
            Self::Remainder => compute(i64::wrapping_rem, f64::rem),
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    Number(Number),
    Load(usize),
    Store(usize),
    /// Replaces an index by that entry of a variable.
    LookUp(usize),
    Not,
    Apply(Operator, Span),
    /// Takes a condition, and goes to this step if it is false.
    Unless(usize),
    Jump(usize),
}

/// The variables of a formula. One whose name ends in `[]` takes an index.
pub type Vocabulary<'a> = &'a [&'a str];

#[derive(Clone, Debug)]
pub struct Expression(pub(super) Vec<Step>);

impl Expression {
    /// The variables that it reads, by their places in the vocabulary.
    pub fn variables(&self) -> impl Iterator<Item = usize> {
        self.0.iter().filter_map(|step| {
            if let Step::LookUp(variable) = step {
                Some(*variable)
            } else {
                None
            }
        })
    }

    pub fn evaluate(&self, registers: &mut Registers) -> Result<i64, Problem> {
        self.evaluate_with(registers, |_, _| Number::Whole(0))
            .map(Number::whole)
    }

    /// `look_up` is given a variable's place in the vocabulary, and its index or 0.
    pub fn evaluate_with(
        &self,
        registers: &mut Registers,
        look_up: impl Fn(usize, i64) -> Number,
    ) -> Result<Number, Problem> {
        let mut stack = Vec::new();
        let (mut top, mut next) = (Number::Whole(0), 0);
        while let Some(&step) = self.0.get(next) {
            next += 1;
            let mut pop = || stack.pop().expect("the parser gave each step its values");
            match step {
                Step::Number(value) => stack.push(std::mem::replace(&mut top, value)),
                Step::Load(register) => stack.push(std::mem::replace(
                    &mut top,
                    Number::Whole(registers.0[register]),
                )),
                Step::Store(register) => registers.0[register] = top.whole(),
                Step::LookUp(variable) => top = look_up(variable, top.whole()),
                Step::Not => top = Number::Whole((!top.is_true()).into()),
                Step::Apply(operator, span) => {
                    let zero = || Problem::at(span, "Division by zero", "Change the divisor.");
                    top = operator.apply(pop(), top).ok_or_else(zero)?;
                }
                Step::Unless(otherwise) => {
                    next = if std::mem::replace(&mut top, pop()).is_true() {
                        next
                    } else {
                        otherwise
                    }
                }
                Step::Jump(end) => next = end,
            }
        }
        Ok(top)
    }
}
