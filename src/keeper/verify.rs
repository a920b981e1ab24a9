//! Fights stored results again, to see that they still come out the same.

use std::collections::HashMap;

use corehill_core::hill::{
    Entrant, LocalRunner, Opponent, Pairing, PairingRunner, Record, Rules, WarriorNumber,
    play_melee,
};
use corehill_core::redcode::{Code, ScoreFormula};

use super::tools::KeeperTools;
use crate::store::Store;

#[derive(Default)]
pub struct Verification {
    /// How many results were fought again.
    pub checked: usize,
    /// A line for each that came out otherwise.
    pub differences: Vec<String>,
}

struct Comparison {
    opponent: Opponent,
    stored: Record,
    played: Record,
}

/// Checks the challenges of `sample` warriors picked at random, or of all. `on_progress` is told how many challenges
/// are done, and how many there are in all.
pub async fn verify(
    keeper: &KeeperTools,
    hill: &str,
    sample: Option<usize>,
    on_progress: impl Fn(usize, usize),
) -> anyhow::Result<Verification> {
    let rules = keeper.rules(hill).await?;
    let mut numbers = keeper.store.judged_warriors(hill).await?;
    let mut entrants = HashMap::new();
    for &number in &numbers {
        entrants.insert(number, keeper.store.entrant(number).await?);
    }
    let verifier = Verifier {
        store: &keeper.store,
        rules,
        entrants,
    };
    fastrand::shuffle(&mut numbers);
    numbers.truncate(sample.unwrap_or(usize::MAX));

    let mut verification = Verification::default();
    for (done, number) in numbers.iter().enumerate() {
        on_progress(done, numbers.len());
        let challenger = &verifier.entrants[number];
        for comparison in verifier.fight_again(challenger).await? {
            verification.checked += 1;
            if comparison.stored != comparison.played {
                verification
                    .differences
                    .push(verifier.describe(challenger, &comparison));
            }
        }
    }
    Ok(verification)
}

struct Verifier<'a> {
    store: &'a Store,
    rules: Rules,
    entrants: HashMap<WarriorNumber, Entrant>,
}

impl Verifier<'_> {
    async fn fight_again(&self, challenger: &Entrant) -> anyhow::Result<Vec<Comparison>> {
        match &self.rules.melee {
            Some(formula) => self.fight_melee_again(challenger, formula).await,
            None => self.fight_duels_again(challenger).await,
        }
    }

    async fn fight_melee_again(
        &self,
        challenger: &Entrant,
        formula: &ScoreFormula,
    ) -> anyhow::Result<Vec<Comparison>> {
        let stored = self.store.melee(challenger.number).await?;
        let warriors = stored
            .iter()
            .map(|(number, _)| &self.entrants[number].code)
            .collect();
        let played = play_melee(&self.rules.terms, formula, warriors, challenger.seed)?;
        let mut comparisons = Vec::new();
        for ((number, stored), played) in stored.into_iter().zip(played) {
            comparisons.push(Comparison {
                opponent: Opponent::Warrior(number),
                stored: stored.total,
                played: played.total,
            });
        }
        Ok(comparisons)
    }

    async fn fight_duels_again(&self, challenger: &Entrant) -> anyhow::Result<Vec<Comparison>> {
        let stored = self.store.all_records(challenger.number).await?;
        let mut pairings = Vec::new();
        for &(opponent, _) in &stored {
            pairings.push(Pairing {
                challenger: &challenger.code,
                opponent: self.code(opponent),
                seed: challenger.seed,
            });
        }
        let played = LocalRunner.play_all(&self.rules.terms, &pairings)?;
        let mut comparisons = Vec::new();
        for ((opponent, stored), played) in stored.into_iter().zip(played) {
            comparisons.push(Comparison {
                opponent,
                stored,
                played,
            });
        }
        Ok(comparisons)
    }

    fn code(&self, opponent: Opponent) -> &Code {
        match opponent {
            Opponent::Benchmark(place) => &self.rules.benchmark[place],
            Opponent::Warrior(number) => &self.entrants[&number].code,
        }
    }

    fn describe(&self, challenger: &Entrant, comparison: &Comparison) -> String {
        let opponent = match comparison.opponent {
            Opponent::Benchmark(_) => "the benchmark",
            Opponent::Warrior(number) => &self.entrants[&number].warrior.name,
        };
        let stored = <[u32; 3]>::from(comparison.stored);
        let played = <[u32; 3]>::from(comparison.played);
        format!(
            "{} and {opponent}: stored {stored:?}, played {played:?}",
            challenger.warrior.name
        )
    }
}
