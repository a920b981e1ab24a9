//! One island's warriors, and whom a newcomer replaces.

use corehill_core::redcode::{Code, Instruction};
use fastrand::Rng;
use serde::{Deserialize, Serialize};

/// More warriors of one shape than this would crowd every other idea off an island.
const MAX_OF_ONE_SHAPE: usize = 4;

/// A warrior of a population.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Individual {
    /// Its code, which is legal under the run's settings.
    pub code: Code,
    /// Its fitness in the full trial. Higher is better.
    pub fitness: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Island {
    /// The fittest comes first.
    individuals: Vec<Individual>,
}

impl Island {
    pub fn individuals(&self) -> &[Individual] {
        &self.individuals
    }

    /// `f64::MIN` if the island is empty.
    pub fn best_fitness(&self) -> f64 {
        self.individuals
            .first()
            .map_or(f64::MIN, |best| best.fitness)
    }

    /// The fittest of `tournament` warriors, picked at random. `None` if the island is empty.
    pub fn select_parent(&self, tournament: usize, rng: &mut Rng) -> Option<&Code> {
        let count = self.individuals.len().max(1);
        let winner = (0..tournament).map(|_| rng.usize(..count)).min()?;
        Some(&self.individuals.get(winner)?.code)
    }

    /// The fitness that this code needs in order to join. `f64::MIN` if there is room for it.
    pub fn fitness_needed(&self, code: &Code, capacity: usize) -> f64 {
        match self.rival_of(code, capacity) {
            Some(rival) => self.individuals[rival].fitness,
            None => f64::MIN,
        }
    }

    /// Adds a newcomer, unless it would have to replace a fitter warrior.
    pub fn admit(&mut self, newcomer: Individual, capacity: usize) {
        // An equal fitness suggests a change that does nothing. The newcomer replaces its twin, so such changes drift.
        let twin = self
            .individuals
            .iter()
            .position(|other| other.fitness == newcomer.fitness);
        if let Some(rival) = twin.or_else(|| self.rival_of(&newcomer.code, capacity)) {
            if self.individuals[rival].fitness > newcomer.fitness {
                return;
            }
            self.individuals.remove(rival);
        }
        let index = self
            .individuals
            .partition_point(|other| other.fitness > newcomer.fitness);
        self.individuals.insert(index, newcomer);
    }

    /// The warrior that a newcomer has to replace: the least fit of its shape if there are enough of those, or else
    /// the least fit of a full island.
    fn rival_of(&self, code: &Code, capacity: usize) -> Option<usize> {
        let count = self.individuals.len();
        let last_of_shape = (0..count)
            .filter(|&index| have_same_shape(&self.individuals[index].code, code))
            .nth(MAX_OF_ONE_SHAPE - 1);
        let last_of_all = (count >= capacity).then(|| count - 1);
        last_of_shape.or(last_of_all)
    }
}

/// Whether two warriors differ only in numbers and modifiers, as `mov.i 0, 1` and `mov.a 5, 7` do.
fn have_same_shape(a: &Code, b: &Code) -> bool {
    let shape =
        |Instruction { word, .. }: &Instruction| (word.opcode(), word.a_mode(), word.b_mode());
    a.instructions
        .iter()
        .map(shape)
        .eq(b.instructions.iter().map(shape))
}

#[cfg(test)]
mod tests {
    use corehill_core::redcode::Settings;

    use super::*;
    use crate::test_support::code;

    /// The fitnesses on an island after these warriors have tried to join it.
    fn fitnesses_after(capacity: usize, newcomers: &[(&str, f64)]) -> Vec<f64> {
        let mut island = Island::default();
        for &(text, fitness) in newcomers {
            let code = code(text, Settings::default());
            island.admit(Individual { code, fitness }, capacity);
        }
        island
            .individuals
            .iter()
            .map(|individual| individual.fitness)
            .collect()
    }

    #[test]
    fn a_full_island_keeps_the_fittest() {
        let newcomers = [
            ("jmp 0", 2.0),
            ("spl 0", 1.0),
            ("mov 0, 1", 3.0),
            ("dat 0", 0.0),
        ];
        assert_eq!(fitnesses_after(2, &newcomers), [3.0, 2.0]);
    }

    #[test]
    fn an_island_keeps_only_four_of_one_shape() {
        let newcomers = [
            ("jmp 0", 0.0),
            ("mov.i 0, 1", 1.0),
            ("mov.i 0, 2", 2.0),
            ("mov.i 0, 3", 3.0),
            ("mov.i 0, 4", 4.0),
            ("mov.a 5, 7", 5.0),
        ];
        assert_eq!(fitnesses_after(16, &newcomers), [5.0, 4.0, 3.0, 2.0, 0.0]);
    }

    #[test]
    fn a_newcomer_replaces_a_warrior_of_equal_fitness() {
        assert_eq!(
            fitnesses_after(16, &[("jmp 0", 1.0), ("spl 0", 1.0)]),
            [1.0]
        );
    }
}
