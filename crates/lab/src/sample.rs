//! The mean of many rounds, and how far it can be trusted.

/// Values, summed so as to give their mean and its error.
#[derive(Clone, Copy, Default)]
pub struct Sample {
    count: f64,
    sum: f64,
    squares: f64,
}

impl Sample {
    pub fn of(value: f64, times: u32) -> Self {
        let count = f64::from(times);
        Self {
            count,
            sum: count * value,
            squares: count * value * value,
        }
    }

    pub fn mean(self) -> f64 {
        self.sum / self.count
    }

    pub fn standard_error(self) -> f64 {
        self.squared_deviations().sqrt() / self.count
    }

    /// How far the mean of these samples together may be from the true one, 19 times in 20. Each is of another
    /// opponent, and what tells one opponent from the next is no error.
    pub fn margin_of_error(samples: &[Self]) -> f64 {
        let deviations: f64 = samples
            .iter()
            .map(|sample| sample.squared_deviations())
            .sum();
        let count: f64 = samples.iter().map(|sample| sample.count).sum();
        1.96 * deviations.sqrt() / count
    }

    fn squared_deviations(self) -> f64 {
        (self.squares - self.sum * self.mean()).max(0.0)
    }
}

impl std::ops::Add for Sample {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            sum: self.sum + other.sum,
            squares: self.squares + other.squares,
        }
    }
}

impl std::iter::Sum for Sample {
    fn sum<I: Iterator<Item = Self>>(samples: I) -> Self {
        samples.fold(Self::default(), |sum, sample| sum + sample)
    }
}
