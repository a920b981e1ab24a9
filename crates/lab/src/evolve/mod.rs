//! A genetic algorithm on islands. A run depends on nothing but its plan, its opponents and its count of steps.

mod fitness;
mod genes;
mod judge;
mod tracker;

use std::collections::HashSet;

use anyhow::ensure;
pub use fitness::RoundFitness;
use genes::Breeder;
pub use judge::Judge;
use serde::{Deserialize, Serialize};

use corehill_core::hill::ShouldContinue;
use corehill_core::redcode::{Code, Settings};

/// Warriors on one island that differ only in numbers and modifiers. More would crowd out every other idea.
const MAX_OF_A_SHAPE: usize = 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Breeding {
    pub islands: usize,
    /// On each island.
    pub population: usize,
    /// For each island, in each step.
    pub children: usize,
    pub tournament: usize,
    pub crossover: f64,
    pub migration: f64,
    pub mutation: f64,
    /// The steps after which the weakest island starts again; 0 for never.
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
    pub fn check(&self) -> anyhow::Result<()> {
        let counts = [
            self.islands,
            self.population,
            self.children,
            self.tournament,
        ];
        ensure!(
            counts.iter().all(|count| (1..=1000).contains(count)),
            "islands, population, children and tournament must be from 1 to 1000"
        );
        ensure!(
            [self.crossover, self.migration]
                .iter()
                .all(|chance| (0.0..=1.0).contains(chance)),
            "crossover and migration must be from 0 to 1"
        );
        ensure!(
            (0.0..=0.95).contains(&self.mutation),
            "mutation must be from 0 to 0.95"
        );
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Individual {
    pub code: Code,
    pub fitness: f64,
}

/// All that a run needs in order to go on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Population {
    pub steps: u64,
    /// Each with its fittest first.
    pub islands: Vec<Vec<Individual>>,
    /// Each step at which the best fitness rose, and what it rose to.
    pub records: Vec<(u64, f64)>,
}

impl Population {
    /// The fittest first.
    pub fn ranked(&self) -> Vec<&Individual> {
        let mut all: Vec<&Individual> = self.islands.iter().flatten().collect();
        all.sort_by(|a, b| b.fitness.total_cmp(&a.fitness));
        all
    }
}

pub struct Evolution<'a> {
    pub settings: Settings,
    pub breeding: Breeding,
    pub seed: u64,
    /// What an empty island starts from. With none, it starts from random code.
    pub founders: &'a [Code],
    pub judge: Judge<'a>,
}

impl Evolution<'_> {
    /// Breeds children on every island, and lets each take the place of a less fit warrior. A step that is given up
    /// changes nothing.
    pub fn step(
        &self,
        population: &mut Population,
        should_continue: ShouldContinue,
    ) -> anyhow::Result<()> {
        let steps = population.steps;
        let mut islands = population.islands.clone();
        islands.resize(self.breeding.islands, Vec::new());
        if islands.len() > 1 && steps > 0 && steps.checked_rem(self.breeding.renewal) == Some(0) {
            let best =
                |island: &Vec<Individual>| island.first().map_or(f64::MIN, |first| first.fitness);
            islands
                .iter_mut()
                .min_by(|a, b| best(a).total_cmp(&best(b)))
                .map(std::mem::take);
        }
        let mut breeder = Breeder {
            settings: &self.settings,
            rng: fastrand::Rng::with_seed(fastrand::Rng::with_seed(self.seed).u64(..) ^ steps)
                .fork(),
        };
        let mut children = Vec::new();
        for (home, island) in islands.iter().enumerate() {
            let founders = self
                .founders
                .iter()
                .skip(home % self.founders.len().max(1))
                .step_by(islands.len())
                .filter(|_| island.is_empty());
            let mut codes: Vec<Code> = founders
                .map(|founder| breeder.tidy(founder.clone()))
                .collect();
            let bred = if codes.is_empty() {
                self.breeding.children
            } else {
                0
            };
            codes.extend((0..bred).map(|_| self.child(&mut breeder, &islands, home)));
            let mut known: HashSet<Code> = island
                .iter()
                .map(|individual| individual.code.clone())
                .collect();
            children.extend(
                codes
                    .into_iter()
                    .filter(|code| known.insert(code.clone()))
                    .map(|code| (home, code)),
            );
        }
        let bar = |island: &[Individual], code| {
            self.rival(island, code)
                .map_or(f64::MIN, |rival| island[rival].fitness)
        };
        let candidates: Vec<_> = children
            .iter()
            .map(|(home, code)| (code, bar(&islands[*home], code)))
            .collect();
        let verdicts = self.judge.judge(&candidates, should_continue)?;
        for ((home, code), fitness) in children.into_iter().zip(verdicts) {
            fitness
                .inspect(|&fitness| self.settle(&mut islands[home], Individual { code, fitness }));
        }
        let best = islands
            .iter()
            .flatten()
            .map(|individual| individual.fitness)
            .fold(f64::MIN, f64::max);
        population.islands = islands;
        population.steps += 1;
        if population
            .records
            .last()
            .is_none_or(|&(_, record)| best > record)
        {
            population.records.push((population.steps, best));
        }
        Ok(())
    }

    fn child(&self, breeder: &mut Breeder, islands: &[Vec<Individual>], home: usize) -> Code {
        let Breeding {
            tournament,
            crossover,
            migration,
            mutation,
            ..
        } = self.breeding;
        let select = |breeder: &mut Breeder, island: usize| {
            let winner = (0..tournament)
                .map(|_| breeder.rng.usize(..islands[island].len().max(1)))
                .min();
            islands[island]
                .get(winner?)
                .map(|individual| &individual.code)
        };
        let Some(parent) = select(breeder, home) else {
            return breeder.random();
        };
        let abroad = if breeder.rng.f64() < migration {
            breeder.rng.usize(..islands.len())
        } else {
            home
        };
        let mate = select(breeder, abroad).filter(|_| breeder.rng.f64() < crossover);
        let child = mate.map_or_else(|| parent.clone(), |mate| breeder.cross(parent, mate));
        breeder.mutate(child, mutation)
    }

    /// Whom a newcomer has to beat, if there is no room for it: the least fit of its shape, or else of all.
    fn rival(&self, island: &[Individual], code: &Code) -> Option<usize> {
        let shape = |code: &Code| {
            code.instructions
                .iter()
                .map(|cell| (cell.word.opcode(), cell.word.a_mode(), cell.word.b_mode()))
                .collect::<Vec<_>>()
        };
        let alike: Vec<usize> = (0..island.len())
            .filter(|&index| shape(&island[index].code) == shape(code))
            .collect();
        alike
            .get(MAX_OF_A_SHAPE - 1)
            .copied()
            .or((island.len() >= self.breeding.population).then(|| island.len() - 1))
    }

    fn settle(&self, island: &mut Vec<Individual>, newcomer: Individual) {
        // The same fitness means a change that does nothing, which may as well drift.
        let twin = island
            .iter()
            .position(|individual| individual.fitness == newcomer.fitness);
        match twin.or_else(|| self.rival(island, &newcomer.code)) {
            Some(rival) if island[rival].fitness > newcomer.fitness => return,
            Some(rival) => drop(island.remove(rival)),
            None => {}
        }
        island.insert(
            island.partition_point(|individual| individual.fitness > newcomer.fitness),
            newcomer,
        );
    }
}
