//! Measures the fitness of many warriors at once, and drops the hopeless ones after a few rounds.

use anyhow::{anyhow, ensure};
use corehill_core::hill::{PairingRunner, Rules, ShouldContinue};
use corehill_core::redcode::Code;
use fastrand::Rng;
use rayon::prelude::*;

use super::discriminant::OpponentHill;
use super::formula::FitnessFormula;
use crate::sample::Sample;
use crate::trial::{Interrupted, Trial};
use crate::trial_result::TrialResult;

/// The total rounds of each of the short trials that come before the full one.
const SHORT_TRIAL_ROUNDS: [u32; 3] = [24, 150, 900];
/// The first trial only has to find the warriors that cannot fight at all, so a few groups of opponents will do.
const GROUPS_IN_FIRST_TRIAL: usize = 12;
/// A candidate is dropped once it falls short of the fitness that it needs by more than this many standard errors.
const STANDARD_ERRORS_ALLOWED: f64 = 1.0;

/// Measures fitness in a series of ever longer trials, of which the last is on the hill's own terms.
pub struct Evaluator<'a> {
    fitness: Fitness,
    trials: Vec<Trial<'a>>,
    runner: &'a dyn PairingRunner,
}

/// A warrior to evaluate.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    /// The warrior's code.
    pub code: &'a Code,
    /// The evaluation is cut short once the warrior is unlikely to reach this fitness.
    pub fitness_needed: f64,
}

enum Fitness {
    Score,
    Formula(FitnessFormula),
    Discriminant(OpponentHill),
}

/// A warrior's fitness as one trial measured it.
struct Estimate {
    fitness: f64,
    standard_error: f64,
}

impl Estimate {
    fn may_reach(&self, fitness: f64) -> bool {
        self.fitness + STANDARD_ERRORS_ALLOWED * self.standard_error >= fitness
    }
}

impl From<Sample> for Estimate {
    fn from(sample: Sample) -> Self {
        Self {
            fitness: sample.mean(),
            standard_error: sample.standard_error(),
        }
    }
}

impl<'a> Evaluator<'a> {
    /// `fitness` is `score`, `discriminant`, or a formula over the variables of a round, such as
    /// `victory*10 + cycles/100`. `docs/evolve.md` lists the variables.
    ///
    /// # Errors
    /// If the formula is malformed, or if the hill plays melees and the fitness needs duels.
    ///
    /// # Panics
    /// If there is no opponent.
    pub fn new(
        fitness: &str,
        rules: &'a Rules,
        opponents: &'a [Code],
        seed: u64,
        runner: &'a dyn PairingRunner,
    ) -> anyhow::Result<Self> {
        let mut rng = Rng::with_seed(seed);
        let fitness = match fitness.trim() {
            "score" => Fitness::Score,
            "discriminant" => {
                ensure!(
                    !rules.is_melee(),
                    "a melee has no distances, and so no discriminant; pick another --fitness"
                );
                Fitness::Discriminant(OpponentHill::new(rules, opponents, &mut rng, runner)?)
            }
            text => Fitness::Formula(parse_formula(text, rules)?),
        };
        Ok(Self {
            trials: plan_trials(&fitness, rules, opponents, &mut rng),
            fitness,
            runner,
        })
    }

    /// The fitness of each candidate, or `None` for one that was unlikely to reach the fitness that it needs.
    ///
    /// # Errors
    /// [`Interrupted`] once `should_continue` returns false. Also if a fight cannot be played, or if the formula
    /// has no value for a round, as when it divides by zero.
    pub fn evaluate(
        &self,
        candidates: &[Candidate],
        should_continue: ShouldContinue,
    ) -> anyhow::Result<Vec<Option<f64>>> {
        let mut fitnesses = vec![None; candidates.len()];
        let mut remaining: Vec<usize> = (0..candidates.len()).collect();
        for trial in &self.trials {
            let codes: Vec<&Code> = remaining
                .iter()
                .map(|&index| candidates[index].code)
                .collect();
            let estimates = self.estimate(trial, &codes, should_continue)?;
            for (&index, estimate) in remaining.iter().zip(estimates) {
                let is_promising = estimate.may_reach(candidates[index].fitness_needed);
                fitnesses[index] = is_promising.then_some(estimate.fitness);
            }
            remaining.retain(|&index| fitnesses[index].is_some());
        }
        Ok(fitnesses)
    }

    fn estimate(
        &self,
        trial: &Trial,
        codes: &[&Code],
        should_continue: ShouldContinue,
    ) -> anyhow::Result<Vec<Estimate>> {
        if let Fitness::Formula(formula) = &self.fitness
            && !formula.needs_only_records()
        {
            // A runner gives only records, so these rounds are played in this process.
            return codes
                .par_iter()
                .map(|code| estimate_round_by_round(formula, trial, code, should_continue))
                .collect();
        }
        let rows = trial.play(codes, self.runner, should_continue)?;
        rows.par_iter()
            .zip(codes)
            .map(|(results, code)| self.estimate_from_results(trial, code, results))
            .collect()
    }

    fn estimate_from_results(
        &self,
        trial: &Trial,
        code: &Code,
        results: &[TrialResult],
    ) -> anyhow::Result<Estimate> {
        match &self.fitness {
            Fitness::Score => Ok(TrialResult::total(results).scores.into()),
            Fitness::Formula(formula) => {
                let mut sample = Sample::default();
                for result in results {
                    sample +=
                        formula.sample_record(&trial.terms.settings, code.len(), result.record)?;
                }
                Ok(sample.into())
            }
            Fitness::Discriminant(hill) => Ok(Estimate {
                fitness: hill.discriminant(results),
                standard_error: 0.0,
            }),
        }
    }
}

fn parse_formula(text: &str, rules: &Rules) -> anyhow::Result<FitnessFormula> {
    let formula =
        FitnessFormula::parse(text).map_err(|error| anyhow!("in the fitness: {error}"))?;
    ensure!(
        !rules.is_melee() || formula.needs_only_records(),
        "in a melee a fitness can use only `victory`, `size` and the settings"
    );
    Ok(formula)
}

/// The short trials that are worth playing, and then the full one.
fn plan_trials<'a>(
    fitness: &Fitness,
    rules: &'a Rules,
    opponents: &'a [Code],
    rng: &mut Rng,
) -> Vec<Trial<'a>> {
    // A discriminant needs a record against every opponent, and one against the warrior itself.
    let is_discriminant = matches!(fitness, Fitness::Discriminant(_));
    let full = Trial::new(rules, opponents, rng);
    let mut trials = Vec::new();
    for rounds in SHORT_TRIAL_ROUNDS {
        trials.push(Trial::with_total_rounds(rules, opponents, rounds, rng));
    }
    if !is_discriminant {
        trials[0].keep_random_groups(GROUPS_IN_FIRST_TRIAL, rng);
    }
    trials.dedup_by_key(|trial| trial.rounds_per_warrior());
    trials.retain(|trial| 2 * trial.rounds_per_warrior() <= full.rounds_per_warrior());
    trials.push(full);
    if is_discriminant {
        for trial in &mut trials {
            trial.add_self_fight();
        }
    }
    trials
}

fn estimate_round_by_round(
    formula: &FitnessFormula,
    trial: &Trial,
    code: &Code,
    should_continue: ShouldContinue,
) -> anyhow::Result<Estimate> {
    let mut sample = Sample::default();
    for pairing in trial.pairings(code) {
        ensure!(should_continue(), Interrupted);
        sample += formula.sample_pairing(&trial.terms, pairing)?;
    }
    Ok(sample.into())
}
