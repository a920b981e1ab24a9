//! Expressions as postfix steps, which are evaluated without recursion.

use std::cmp::Ordering;

use super::problem::Problem;
use super::token::Span;

/// One of pMARS's 26 variables. Each is named by a letter, in either case.
#[derive(Clone, Copy, Debug)]
pub struct Register(usize);

impl Register {
    pub fn of(letter: char) -> Option<Self> {
        if !letter.is_ascii_alphabetic() {
            return None;
        }
        Some(Self(usize::from(letter.to_ascii_lowercase() as u8 - b'a')))
    }
}

/// The value of each [`Register`].
#[derive(Clone, Debug, Default)]
pub struct Registers([i64; 26]);

impl Registers {
    pub fn set(&mut self, letter: char, value: i64) {
        let Register(index) = Register::of(letter).expect("a register is named by a letter");
        self.0[index] = value;
    }
}

/// A value in a [`Formula`](super::Formula). As in C, arithmetic is whole until a decimal comes into it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// Redcode has only these. They wrap on overflow.
    Whole(i64),
    /// A number that is written with a point, or is computed from one.
    Decimal(f64),
}

impl Number {
    /// The value, rounded towards zero.
    pub fn whole(self) -> i64 {
        match self {
            Self::Whole(whole) => whole,
            Self::Decimal(decimal) => decimal as i64,
        }
    }

    /// The value, as the nearest `f64`.
    pub fn decimal(self) -> f64 {
        match self {
            Self::Whole(whole) => whole as f64,
            Self::Decimal(decimal) => decimal,
        }
    }

    fn from_truth(is_true: bool) -> Self {
        Self::Whole(is_true.into())
    }

    fn is_true(self) -> bool {
        self.decimal() != 0.0
    }

    /// Gives 1 if the order of the two passes `test`, and otherwise 0.
    fn compare(self, other: Self, test: fn(Ordering) -> bool) -> Self {
        let order = match (self, other) {
            (Self::Whole(left), Self::Whole(right)) => Some(left.cmp(&right)),
            _ => self.decimal().partial_cmp(&other.decimal()),
        };
        Self::from_truth(order.is_some_and(test))
    }

    /// Uses `on_wholes` if both numbers are whole, and otherwise `on_decimals`.
    fn combine(
        self,
        other: Self,
        on_wholes: fn(i64, i64) -> i64,
        on_decimals: fn(f64, f64) -> f64,
    ) -> Self {
        match (self, other) {
            (Self::Whole(left), Self::Whole(right)) => Self::Whole(on_wholes(left, right)),
            _ => Self::Decimal(on_decimals(self.decimal(), other.decimal())),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Operator {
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

impl Operator {
    /// Gives `None` for a zero divisor.
    fn apply(self, left: Number, right: Number) -> Option<Number> {
        let value = match self {
            Self::Or => Number::from_truth(left.is_true() || right.is_true()),
            Self::And => Number::from_truth(left.is_true() && right.is_true()),
            Self::Less => left.compare(right, Ordering::is_lt),
            Self::Greater => left.compare(right, Ordering::is_gt),
            Self::AtMost => left.compare(right, Ordering::is_le),
            Self::AtLeast => left.compare(right, Ordering::is_ge),
            Self::Equal => left.compare(right, Ordering::is_eq),
            Self::Unequal => left.compare(right, Ordering::is_ne),
            Self::Add => left.combine(right, i64::wrapping_add, |a, b| a + b),
            Self::Subtract => left.combine(right, i64::wrapping_sub, |a, b| a - b),
            Self::Multiply => left.combine(right, i64::wrapping_mul, |a, b| a * b),
            Self::Divide | Self::Remainder if !right.is_true() => return None,
            Self::Divide => left.combine(right, i64::wrapping_div, |a, b| a / b),
            Self::Remainder => left.combine(right, i64::wrapping_rem, |a, b| a % b),
        };
        Some(value)
    }
}

/// One operation on a stack of numbers.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    Push(Number),
    Load(Register),
    /// Copies the top of the stack to a register.
    Store(Register),
    /// Replaces an index by that entry of a variable. The variable is given by its place in the formula's list.
    LookUp(usize),
    Not,
    /// The span is the operator's, to be blamed for a zero divisor.
    Apply(Operator, Span),
    /// Takes a condition, and goes to this step if it is false.
    JumpUnless(usize),
    Jump(usize),
}

/// The top is kept apart, since most steps change only that.
struct Stack {
    top: Number,
    below: Vec<Number>,
}

impl Stack {
    fn push(&mut self, value: Number) {
        self.below.push(self.top);
        self.top = value;
    }

    fn pop(&mut self) -> Number {
        let value = self.top;
        self.top = self
            .below
            .pop()
            .expect("the parser gave each step its values");
        value
    }
}

#[derive(Clone, Debug)]
pub struct Expression(pub Vec<Step>);

impl Expression {
    /// The variables that it reads, by their places in the formula's list.
    pub fn variables(&self) -> impl Iterator<Item = usize> {
        self.0.iter().filter_map(|step| match step {
            Step::LookUp(variable) => Some(*variable),
            _ => None,
        })
    }

    /// The value of an expression that has no variables.
    pub fn evaluate(&self, registers: &mut Registers) -> Result<i64, Problem> {
        let value = self.evaluate_with(registers, |_, _| Number::Whole(0))?;
        Ok(value.whole())
    }

    /// `look_up` is given a variable's place in the formula's list, and its index or 0.
    pub fn evaluate_with(
        &self,
        registers: &mut Registers,
        look_up: impl Fn(usize, i64) -> Number,
    ) -> Result<Number, Problem> {
        let mut stack = Stack {
            top: Number::Whole(0),
            below: Vec::new(),
        };
        let mut next = 0;
        while let Some(&step) = self.0.get(next) {
            next += 1;
            match step {
                Step::Push(value) => stack.push(value),
                Step::Load(Register(index)) => stack.push(Number::Whole(registers.0[index])),
                Step::Store(Register(index)) => registers.0[index] = stack.top.whole(),
                Step::LookUp(variable) => stack.top = look_up(variable, stack.top.whole()),
                Step::Not => stack.top = Number::from_truth(!stack.top.is_true()),
                Step::Apply(operator, span) => {
                    let right = stack.pop();
                    let Some(value) = operator.apply(stack.top, right) else {
                        return Err(Problem::at(span, "Division by zero", "Change the divisor."));
                    };
                    stack.top = value;
                }
                Step::JumpUnless(target) => {
                    if !stack.pop().is_true() {
                        next = target;
                    }
                }
                Step::Jump(target) => next = target,
            }
        }
        Ok(stack.top)
    }
}
