//! The folder that an evolution is saved in, and resumed from.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use corehill_core::hill::Terms;
use corehill_core::redcode::{Code, Listing, ScoreFormula};
use corehill_lab::evolve::{Breeding, Individual, Population};
use corehill_report::progress_plot;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::cli::files::read_json;
use crate::cli::output::{prepare_folder, write_file};

/// All that the result of a step depends on. A run can be resumed only with the same plan.
#[derive(Serialize)]
pub struct Plan<'a> {
    #[serde(rename = "settings")]
    pub terms: &'a Terms,
    pub opponents: &'a [Code],
    #[serde(rename = "from")]
    pub founders: &'a [Code],
    pub fitness: &'a str,
    pub seed: u64,
    pub breeding: &'a Breeding,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub melee: Option<&'a ScoreFormula>,
}

#[derive(Serialize, Deserialize)]
struct Checkpoint {
    /// The plan stays as JSON, so that an error can name the key that differs.
    plan: Value,
    population: Population,
}

pub struct EvolveFolder<'a> {
    pub path: &'a Path,
    /// For the `;redcode` line of each warrior.
    pub hill_key: &'a str,
    pub plan: Plan<'a>,
}

impl EvolveFolder<'_> {
    /// The population of the run in the folder, or an empty one if there is no run.
    pub fn resume_or_start(&self) -> anyhow::Result<Population> {
        let population = if self.checkpoint_path().exists() {
            let checkpoint: Checkpoint = read_json(&self.checkpoint_path())?;
            self.check_same_plan(&checkpoint.plan)?;
            checkpoint.population
        } else {
            ensure!(
                !self.best_path().exists() && !self.population_path().exists(),
                "{} is in use; name another folder with --out",
                self.path.display()
            );
            Population::default()
        };
        prepare_folder(self.path)?;
        Ok(population)
    }

    fn check_same_plan(&self, stored_plan: &Value) -> anyhow::Result<()> {
        let plan = serde_json::to_value(&self.plan)?;
        for (key, value) in plan.as_object().expect("a struct becomes an object") {
            ensure!(
                stored_plan[key] == *value,
                "{} holds a run with other `{key}`; name another folder with --out, and to build on it add --from",
                self.path.display()
            );
        }
        Ok(())
    }

    /// Writes the checkpoint, the plot and every warrior. Returns the fittest warrior.
    pub fn save<'p>(&self, population: &'p Population) -> anyhow::Result<&'p Individual> {
        let ranked = population.ranked();
        let best = *ranked.first().context("no step was made")?;
        let checkpoint = Checkpoint {
            plan: serde_json::to_value(&self.plan)?,
            population: population.clone(),
        };
        write_file(&self.checkpoint_path(), serde_json::to_vec(&checkpoint)?)?;
        write_file(&self.best_path(), self.source(best, population.steps(), 1))?;
        write_file(&self.path.join("progress.svg"), progress_plot(population))?;
        for (individual, rank) in ranked.iter().zip(1..) {
            let source = self.source(individual, population.steps(), rank);
            write_file(&self.warrior_path(rank), source)?;
        }
        self.remove_warriors_from(ranked.len() + 1)?;
        Ok(best)
    }

    /// A population shrinks when an island is emptied, which leaves files over from the last save.
    fn remove_warriors_from(&self, mut rank: usize) -> std::io::Result<()> {
        while self.warrior_path(rank).exists() {
            std::fs::remove_file(self.warrior_path(rank))?;
            rank += 1;
        }
        Ok(())
    }

    fn source(&self, individual: &Individual, step: u64, rank: usize) -> String {
        let settings = &self.plan.terms.settings;
        format!(
            ";redcode-{key}\n\
             ;name Evolved {step}-{rank}\n\
             ;strategy Evolved by corehill, to a fitness of {fitness:.2}.\n\
             ;assert CORESIZE == {core_size}\n\
             \n\
             {listing}",
            key = self.hill_key,
            fitness = individual.fitness,
            core_size = settings.core_size,
            listing = Listing(settings).code(&individual.code, &[]),
        )
    }

    pub fn best_path(&self) -> PathBuf {
        self.path.join("best.red")
    }

    fn checkpoint_path(&self) -> PathBuf {
        self.path.join("checkpoint.json")
    }

    fn population_path(&self) -> PathBuf {
        self.path.join("population")
    }

    fn warrior_path(&self, rank: usize) -> PathBuf {
        self.population_path().join(format!("{rank:04}.red"))
    }
}
