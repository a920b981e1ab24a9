//! One step of the genetic algorithm.

use std::collections::HashSet;

use corehill_core::hill::ShouldContinue;
use corehill_core::redcode::{Code, Settings};
use fastrand::Rng;

use super::breeding::Breeding;
use super::evaluator::{Candidate, Evaluator};
use super::island::{Individual, Island};
use super::mutator::Mutator;
use super::population::Population;

/// Everything about a run that stays the same from step to step.
pub struct Evolution<'a> {
    /// Every warrior that is bred is legal under these settings.
    pub settings: Settings,
    /// The parameters, which should have passed [`Breeding::check`].
    pub breeding: Breeding,
    /// Seeds the choice of parents and mutations.
    pub seed: u64,
    /// The warriors that are dealt out to empty islands. With none, an island starts from random code.
    pub founders: &'a [Code],
    /// Measures each child's fitness.
    pub evaluator: Evaluator<'a>,
}

/// Code that will join an island if it proves fit enough.
struct Newcomer {
    island: usize,
    code: Code,
}

impl Evolution<'_> {
    /// Breeds children on every island, and lets each take the place of a less fit warrior.
    ///
    /// # Errors
    /// Those of [`Evaluator::evaluate`]. After an error the population is unchanged.
    pub fn step(
        &self,
        population: &mut Population,
        should_continue: ShouldContinue,
    ) -> anyhow::Result<()> {
        let mut islands = population.islands.clone();
        islands.resize(self.breeding.islands, Island::default());
        if self.is_renewal_due(population.steps()) {
            empty_weakest(&mut islands);
        }
        let newcomers = self.newcomers(&islands, population.steps());
        self.admit_the_fit(&mut islands, newcomers, should_continue)?;
        population.complete_step(islands);
        Ok(())
    }

    fn is_renewal_due(&self, steps: u64) -> bool {
        self.breeding.islands > 1 && steps > 0 && steps.is_multiple_of(self.breeding.renewal)
    }

    /// The newcomers of all the islands, without any code that its island already has.
    fn newcomers(&self, islands: &[Island], steps: u64) -> Vec<Newcomer> {
        let mut mutator = Mutator {
            settings: &self.settings,
            rng: rng_for_step(self.seed, steps),
        };
        let mut newcomers = Vec::new();
        for (index, island) in islands.iter().enumerate() {
            let individuals = island.individuals();
            let codes = if individuals.is_empty() && !self.founders.is_empty() {
                self.founders_of(index, &mutator)
            } else {
                self.children_of(index, islands, &mut mutator)
            };
            let mut known: HashSet<Code> =
                individuals.iter().map(|known| known.code.clone()).collect();
            for code in codes {
                if known.insert(code.clone()) {
                    newcomers.push(Newcomer {
                        island: index,
                        code,
                    });
                }
            }
        }
        newcomers
    }

    /// The founders are dealt out in turn. If there are fewer founders than islands, some are dealt again.
    fn founders_of(&self, island: usize, mutator: &Mutator) -> Vec<Code> {
        self.founders
            .iter()
            .skip(island % self.founders.len())
            .step_by(self.breeding.islands)
            .map(|founder| mutator.make_legal(founder.clone()))
            .collect()
    }

    fn children_of(&self, island: usize, islands: &[Island], mutator: &mut Mutator) -> Vec<Code> {
        (0..self.breeding.children)
            .map(|_| self.breed_child(&islands[island], islands, mutator))
            .collect()
    }

    fn breed_child(&self, island: &Island, islands: &[Island], mutator: &mut Mutator) -> Code {
        let Some(parent) = island.select_parent(self.breeding.tournament, &mut mutator.rng) else {
            return mutator.random_code();
        };
        let child = match self.select_mate(island, islands, &mut mutator.rng) {
            Some(mate) => mutator.crossover(parent, mate),
            None => parent.clone(),
        };
        mutator.mutate(child, self.breeding.mutation)
    }

    /// The second parent, if the child is to have one.
    fn select_mate<'i>(
        &self,
        own_island: &'i Island,
        islands: &'i [Island],
        rng: &mut Rng,
    ) -> Option<&'i Code> {
        let island = if rng.f64() < self.breeding.migration {
            &islands[rng.usize(..islands.len())]
        } else {
            own_island
        };
        let mate = island.select_parent(self.breeding.tournament, rng)?;
        (rng.f64() < self.breeding.crossover).then_some(mate)
    }

    fn admit_the_fit(
        &self,
        islands: &mut [Island],
        newcomers: Vec<Newcomer>,
        should_continue: ShouldContinue,
    ) -> anyhow::Result<()> {
        let capacity = self.breeding.population;
        let candidates: Vec<Candidate> = newcomers
            .iter()
            .map(|Newcomer { island, code }| Candidate {
                code,
                fitness_needed: islands[*island].fitness_needed(code, capacity),
            })
            .collect();
        let fitnesses = self.evaluator.evaluate(&candidates, should_continue)?;
        for (Newcomer { island, code }, fitness) in newcomers.into_iter().zip(fitnesses) {
            if let Some(fitness) = fitness {
                islands[island].admit(Individual { code, fitness }, capacity);
            }
        }
        Ok(())
    }
}

fn empty_weakest(islands: &mut [Island]) {
    let weakest = islands
        .iter_mut()
        .min_by(|a, b| a.best_fitness().total_cmp(&b.best_fitness()));
    if let Some(weakest) = weakest {
        *weakest = Island::default();
    }
}

/// Each step has a generator of its own, so that a saved run need not store one. The seed is scrambled first, or
/// neighbouring seeds would give the same generators in another order.
fn rng_for_step(seed: u64, steps: u64) -> Rng {
    let scrambled_seed = Rng::with_seed(seed).u64(..);
    Rng::with_seed(scrambled_seed ^ steps).fork()
}
