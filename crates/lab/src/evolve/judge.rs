//! Scores many warriors at once, dropping the hopeless after a few rounds.

use std::sync::Arc;

use anyhow::ensure;
use rayon::prelude::*;

use super::fitness::RoundFitness;
use crate::{Interrupted, Sample, Trial, TrialResult};
use corehill_core::hill::{
    Entrant, Fighter, Hill, Record, Rules, ShouldContinue, Urgency, WarriorNumber, seed_from,
};
use corehill_core::redcode::{Code, Warrior};

/// The rounds in all of each cheap trial that comes before the full one.
const EARLY_ROUNDS: [u32; 3] = [24, 150, 900];
/// A warrior goes on while it is within so many standard errors of its bar.
const PATIENCE: f64 = 1.0;
/// The opponents of the very first trial, which only has to find those that cannot fight at all.
const FIRST_OPPONENTS: usize = 12;

enum Fitness {
    Score,
    Formula(RoundFitness),
    /// Among the members of this hill.
    Discriminant(Hill),
}

pub struct Judge<'a> {
    fitness: Fitness,
    /// The last is the full one.
    trials: Vec<Trial<'a>>,
    fighter: &'a dyn Fighter,
}

impl<'a> Judge<'a> {
    /// `fitness` is `score`, `discriminant` or a formula.
    pub fn new(
        fitness: &str,
        rules: &'a Rules,
        opponents: &'a [Code],
        seed: u64,
        fighter: &'a dyn Fighter,
    ) -> anyhow::Result<Self> {
        let mut rng = fastrand::Rng::with_seed(seed);
        let is_melee = rules.melee.is_some();
        let fitness = match fitness.trim() {
            "score" => Fitness::Score,
            "discriminant" => {
                ensure!(
                    !is_melee,
                    "a melee has no distances, and so no discriminant; pick another --fitness"
                );
                Fitness::Discriminant(seat(rules, opponents, &mut rng, fighter)?)
            }
            text => {
                let formula = RoundFitness::parse(text)
                    .map_err(|error| anyhow::anyhow!("in the fitness: {error}"))?;
                ensure!(
                    !is_melee || formula.needs_only_records(),
                    "in a melee a fitness can use only `victory`, `size` and the settings"
                );
                Fitness::Formula(formula)
            }
        };
        let is_discriminant = matches!(fitness, Fitness::Discriminant(_));
        let full = Trial::new(rules, opponents, &mut rng);
        let mut trials: Vec<Trial> = EARLY_ROUNDS
            .map(|rounds| Trial::of_rounds(rules, opponents, rounds, &mut rng))
            .into();
        if !is_discriminant {
            trials[0].keep_some(FIRST_OPPONENTS, &mut rng);
        }
        trials.dedup_by_key(|trial| trial.rounds());
        trials.retain(|trial| 2 * trial.rounds() <= full.rounds());
        trials.push(full);
        if is_discriminant {
            trials.iter_mut().for_each(Trial::add_self_fight);
        }
        Ok(Self {
            fitness,
            trials,
            fighter,
        })
    }

    /// The fitness of each warrior, or `None` if it was unlikely to reach the bar that comes with it.
    pub fn judge(
        &self,
        candidates: &[(&Code, f64)],
        should_continue: ShouldContinue,
    ) -> anyhow::Result<Vec<Option<f64>>> {
        let mut verdicts = vec![Some(0.0); candidates.len()];
        for trial in &self.trials {
            let alive: Vec<usize> = (0..candidates.len())
                .filter(|&index| verdicts[index].is_some())
                .collect();
            let codes: Vec<&Code> = alive.iter().map(|&index| candidates[index].0).collect();
            for (index, (mean, error)) in
                alive
                    .into_iter()
                    .zip(self.estimate(trial, &codes, should_continue)?)
            {
                verdicts[index] = (mean + PATIENCE * error >= candidates[index].1).then_some(mean);
            }
        }
        Ok(verdicts)
    }

    /// Each warrior's fitness in one trial, and its standard error.
    fn estimate(
        &self,
        trial: &Trial,
        codes: &[&Code],
        should_continue: ShouldContinue,
    ) -> anyhow::Result<Vec<(f64, f64)>> {
        let with_error = |sample: Sample| (sample.mean(), sample.standard_error());
        let rows = || trial.play(codes, self.fighter, should_continue);
        match &self.fitness {
            Fitness::Score => Ok(rows()?
                .iter()
                .map(|row| with_error(row.iter().sum::<TrialResult>().points))
                .collect()),
            Fitness::Formula(formula) if formula.needs_only_records() => {
                let of_row = |(row, code): (&Vec<TrialResult>, &&Code)| {
                    let samples = row.iter().map(|outcome| {
                        formula.of_record(&trial.terms.settings, code.len(), outcome.record)
                    });
                    Ok(with_error(samples.sum::<Result<_, _>>()?))
                };
                rows()?.par_iter().zip(codes).map(of_row).collect()
            }
            Fitness::Formula(formula) => {
                let of_pairing = |pairing| {
                    ensure!(should_continue(), Interrupted);
                    formula.of_pairing(&trial.terms, pairing)
                };
                let play = |code| {
                    trial
                        .pairings(code)
                        .map(of_pairing)
                        .sum::<anyhow::Result<Sample>>()
                };
                codes
                    .par_iter()
                    .map(|&code| play(code).map(with_error))
                    .collect()
            }
            Fitness::Discriminant(hill) => Ok(rows()?
                .par_iter()
                .map(|row| (discriminant(hill, row), 0.0))
                .collect()),
        }
    }
}

/// From a row of any number of rounds. Few rounds make a warrior seem more unlike the others, so it errs on the high side.
fn discriminant(hill: &Hill, row: &[TrialResult]) -> f64 {
    let full_rounds = u64::from(hill.rules().terms.rounds_per_pairing());
    let scaled = |&TrialResult { record, .. }: &TrialResult| {
        let scale = |count: u32| (u64::from(count) * full_rounds / record.rounds()) as u32;
        Record::new(scale(record.wins), scale(record.losses), scale(record.ties))
    };
    let duels = hill
        .duels()
        .expect("the opponents are seated on a hill of duels");
    duels.discriminant_of(row.iter().map(scaled).collect())
}

fn seat(
    rules: &Rules,
    opponents: &[Code],
    rng: &mut fastrand::Rng,
    fighter: &dyn Fighter,
) -> anyhow::Result<Hill> {
    let roomy = Rules {
        slots: Some(opponents.len() + 1),
        melee: None,
        max_age: None,
        max_per_author: None,
        benchmark: Vec::new(),
        ..rules.clone()
    };
    let mut hill = Hill::new(Arc::new(roomy));
    for (code, number) in opponents.iter().zip(1..) {
        let warrior = Warrior {
            name: String::new(),
            author: String::new(),
            code: code.clone(),
            breakpoints: Vec::new(),
        };
        let entrant = Entrant::new(WarriorNumber(number), warrior, seed_from(rng.u64(..)));
        let results = hill.fight(&entrant, fighter, Urgency::Bulk, &|_, _| {})?;
        hill.challenge(Arc::new(entrant), results);
    }
    Ok(hill)
}
