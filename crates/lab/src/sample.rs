//! The mean of many rounds, and how far it can be trusted.

use std::iter::Sum;
use std::ops::{Add, AddAssign};

/// A mean is within this many standard errors of the true one, 19 times in 20.
const STANDARD_ERRORS_IN_MARGIN: f64 = 1.96;

/// Any number of values, kept as the sums that give their mean and its error.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    count: f64,
    sum: f64,
    sum_of_squares: f64,
}

impl Sample {
    pub fn single(value: f64) -> Self {
        Self::repeated(value, 1)
    }

    pub fn repeated(value: f64, times: u32) -> Self {
        let count = f64::from(times);
        Self {
            count,
            sum: count * value,
            sum_of_squares: count * value * value,
        }
    }

    pub fn mean(self) -> f64 {
        self.sum / self.count
    }

    pub fn standard_error(self) -> f64 {
        self.squared_deviations().sqrt() / self.count
    }

    /// How far the overall mean may be from the true one, 19 times in 20, given one sample for each opponent.
    /// Only the spread within each sample counts, since a difference between opponents is not chance.
    pub fn margin_of_error(samples: &[Self]) -> f64 {
        let deviations: f64 = samples.iter().copied().map(Self::squared_deviations).sum();
        let count: f64 = samples.iter().map(|sample| sample.count).sum();
        STANDARD_ERRORS_IN_MARGIN * deviations.sqrt() / count
    }

    fn squared_deviations(self) -> f64 {
        // Rounding can take the difference just below zero.
        (self.sum_of_squares - self.sum * self.mean()).max(0.0)
    }
}

impl Add for Sample {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            sum: self.sum + other.sum,
            sum_of_squares: self.sum_of_squares + other.sum_of_squares,
        }
    }
}

impl AddAssign for Sample {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sum for Sample {
    fn sum<I: Iterator<Item = Self>>(samples: I) -> Self {
        samples.fold(Self::default(), Add::add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_gives_its_mean_and_standard_error() {
        let sample = Sample::repeated(0.0, 2) + Sample::repeated(300.0, 2);
        assert_eq!(sample.mean(), 150.0);
        assert_eq!(sample.standard_error(), 75.0);
    }

    #[test]
    fn a_difference_between_opponents_is_no_error() {
        let always_loses = Sample::repeated(0.0, 10);
        let always_wins = Sample::repeated(300.0, 10);
        assert_eq!(Sample::margin_of_error(&[always_loses, always_wins]), 0.0);
    }
}
