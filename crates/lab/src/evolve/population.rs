//! The state of a run.

use serde::{Deserialize, Serialize};

use super::island::{Individual, Island};

/// The whole state of a run, which can be saved and resumed. The default is that of a new run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Population {
    steps: u64,
    pub(super) islands: Vec<Island>,
    #[serde(rename = "records")]
    improvements: Vec<Improvement>,
}

/// A step at which the best fitness rose. It is stored as the pair `[step, fitness]`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "(u64, f64)", into = "(u64, f64)")]
pub struct Improvement {
    /// The first step is 1.
    pub step: u64,
    /// The best fitness after that step.
    pub fitness: f64,
}

impl Population {
    /// The number of steps that have been made.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Each rise of the best fitness, oldest first.
    pub fn improvements(&self) -> &[Improvement] {
        &self.improvements
    }

    /// The best fitness so far. `None` before the first step.
    pub fn best_fitness(&self) -> Option<f64> {
        Some(self.improvements.last()?.fitness)
    }

    /// The warriors of all the islands, fittest first.
    pub fn ranked(&self) -> Vec<&Individual> {
        let mut all: Vec<&Individual> = self.islands.iter().flat_map(Island::individuals).collect();
        all.sort_by(|a, b| b.fitness.total_cmp(&a.fitness));
        all
    }

    /// Counts a step, which has left the islands like this.
    pub(super) fn complete_step(&mut self, islands: Vec<Island>) {
        let fitness = islands
            .iter()
            .map(Island::best_fitness)
            .fold(f64::MIN, f64::max);
        self.islands = islands;
        self.steps += 1;
        if self.best_fitness().is_none_or(|best| fitness > best) {
            self.improvements.push(Improvement {
                step: self.steps,
                fitness,
            });
        }
    }
}

impl From<(u64, f64)> for Improvement {
    fn from((step, fitness): (u64, f64)) -> Self {
        Self { step, fitness }
    }
}

impl From<Improvement> for (u64, f64) {
    fn from(improvement: Improvement) -> Self {
        (improvement.step, improvement.fitness)
    }
}
