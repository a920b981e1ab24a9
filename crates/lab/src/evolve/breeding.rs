//! The parameters of the genetic algorithm.

use anyhow::ensure;
use serde::{Deserialize, Serialize};

const MAX_COUNT: usize = 1000;
/// At 1, a child would be mutated for ever.
const MAX_MUTATION: f64 = 0.95;

/// The parameters of the genetic algorithm.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Breeding {
    /// The number of islands.
    pub islands: usize,
    /// The most warriors on each island.
    pub population: usize,
    /// The children that each island breeds in each step.
    pub children: usize,
    /// A parent is the fittest of this many warriors, picked at random.
    pub tournament: usize,
    /// The chance that a child has two parents.
    pub crossover: f64,
    /// The chance that the second parent is drawn from a random island.
    pub migration: f64,
    /// A child has one mutation, and each further one with this chance.
    pub mutation: f64,
    /// The weakest island is emptied each time that this many steps have passed. 0 means never.
    pub renewal: u64,
}

impl Default for Breeding {
    fn default() -> Self {
        Self {
            islands: 6,
            population: 16,
            children: 32,
            tournament: 2,
            crossover: 0.15,
            migration: 0.1,
            mutation: 0.45,
            renewal: 250,
        }
    }
}

impl Breeding {
    /// Fails if a parameter is out of range.
    pub fn check(&self) -> anyhow::Result<()> {
        for count in [
            self.islands,
            self.population,
            self.children,
            self.tournament,
        ] {
            ensure!(
                (1..=MAX_COUNT).contains(&count),
                "islands, population, children and tournament must be from 1 to {MAX_COUNT}"
            );
        }
        for chance in [self.crossover, self.migration] {
            ensure!(
                (0.0..=1.0).contains(&chance),
                "crossover and migration must be from 0 to 1"
            );
        }
        ensure!(
            (0.0..=MAX_MUTATION).contains(&self.mutation),
            "mutation must be from 0 to {MAX_MUTATION}"
        );
        Ok(())
    }
}
