//! Scores many warriors at once, dropping the hopeless after a few rounds.

use std::sync::Arc;

use rayon::prelude::*;

use super::fitness::{RoundFitness, Sample};
use crate::hill::{Cell, Entrant, Fighter, Hill, Pairing, Rules, Urgency};
use crate::lab::Trial;
use crate::redcode::{Code, Warrior};

/// The rounds in all of each cheap trial that comes before the full one.
const EARLY_ROUNDS: [u32; 3] = [24, 150, 900];
/// A warrior goes on while it is within so many standard errors of its bar.
const PATIENCE: f64 = 1.0;
/// The opponents of the very first trial, which only has to find those that cannot fight at all.
const FIRST_OPPONENTS: usize = 12;

enum Fitness {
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
        rules: &Rules,
        opponents: &'a [Code],
        seed: u64,
        fighter: &'a dyn Fighter,
    ) -> anyhow::Result<Self> {
        let mut rng = fastrand::Rng::with_seed(seed);
        let fitness = match fitness.trim() {
            "discriminant" => Fitness::Discriminant(seat(rules, opponents, &mut rng, fighter)?),
            "score" => Fitness::Formula(RoundFitness::parse("if(victory == 2, 300, 100 * victory)")?),
            formula => Fitness::Formula(
                RoundFitness::parse(formula).map_err(|error| anyhow::anyhow!("in the fitness: {error}"))?,
            ),
        };
        let full = Trial::new(rules.terms, opponents, &mut rng);
        let mut trials: Vec<Trial> =
            EARLY_ROUNDS.map(|rounds| Trial::of_rounds(rules.terms, opponents, rounds, &mut rng)).into();
        if matches!(fitness, Fitness::Formula(_)) {
            rng.shuffle(&mut trials[0].opponents);
            trials[0].opponents.truncate(FIRST_OPPONENTS);
        }
        trials.dedup_by_key(|trial| trial.rounds());
        trials.retain(|trial| 2 * trial.rounds() <= full.rounds());
        trials.push(full);
        Ok(Self { fitness, trials, fighter })
    }

    /// The fitness of each warrior, or `None` if it was unlikely to reach the bar that comes with it.
    pub fn judge(&self, candidates: &[(&Code, f64)]) -> anyhow::Result<Vec<Option<f64>>> {
        let mut verdicts = vec![Some(0.0); candidates.len()];
        for trial in &self.trials {
            let alive: Vec<usize> = (0..candidates.len()).filter(|&index| verdicts[index].is_some()).collect();
            let codes: Vec<&Code> = alive.iter().map(|&index| candidates[index].0).collect();
            for (index, (mean, error)) in alive.into_iter().zip(self.estimate(trial, &codes)?) {
                verdicts[index] = (mean + PATIENCE * error >= candidates[index].1).then_some(mean);
            }
        }
        Ok(verdicts)
    }

    /// Each warrior's fitness in one trial, and its standard error.
    fn estimate(&self, trial: &Trial, codes: &[&Code]) -> anyhow::Result<Vec<(f64, f64)>> {
        let with_error = |sample: Sample| (sample.mean(), sample.standard_error());
        let rows = |with_self: bool| {
            let own =
                |code| with_self.then_some(Pairing { challenger: code, opponent: code, seed: trial.opponents[0].1 });
            let pairings: Vec<Pairing> = codes.iter().flat_map(|&code| trial.pairings(code).chain(own(code))).collect();
            self.fighter.play_all(&trial.terms, &pairings)
        };
        match &self.fitness {
            Fitness::Formula(formula) if formula.takes_cells() => {
                let of_row = |(row, code): (&[Cell], &&Code)| {
                    let samples = row.iter().map(|&cell| formula.of_cell(&trial.terms.settings, code.len(), cell));
                    Ok(with_error(samples.sum::<Result<_, _>>()?))
                };
                rows(false)?.par_chunks(trial.opponents.len()).zip(codes).map(of_row).collect()
            }
            Fitness::Formula(formula) => {
                let play = |code: &&Code| {
                    trial
                        .pairings(code)
                        .map(|pairing| formula.of_pairing(&trial.terms, pairing))
                        .sum::<anyhow::Result<_>>()
                };
                codes.par_iter().map(|code| play(code).map(with_error)).collect()
            }
            Fitness::Discriminant(hill) => {
                Ok(rows(true)?.par_chunks(trial.opponents.len() + 1).map(|row| discriminant(hill, row)).collect())
            }
        }
    }
}

/// From a row of any number of rounds. Few rounds make a warrior seem more unlike the others, so it errs on the high side.
fn discriminant(hill: &Hill, row: &[Cell]) -> (f64, f64) {
    let scale =
        |count: u32| (u64::from(count) * u64::from(hill.rules().terms.rounds_per_cell()) / row[0].rounds()) as u32;
    (
        hill.discriminant_of(
            row.iter().map(|cell| Cell::new(scale(cell.wins), scale(cell.losses), scale(cell.ties))).collect(),
        ),
        0.0,
    )
}

fn seat(rules: &Rules, opponents: &[Code], rng: &mut fastrand::Rng, fighter: &dyn Fighter) -> anyhow::Result<Hill> {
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
        let warrior =
            Warrior { name: String::new(), author: String::new(), code: code.clone(), breakpoints: Vec::new() };
        let entrant = Entrant::local(number, warrior, rng);
        let results = hill.fight(&entrant, fighter, Urgency::Bulk, &|_, _| {})?;
        hill.challenge(Arc::new(entrant), results);
    }
    Ok(hill)
}
