//! Fighting stored results again, to see that they still come out the same.

use std::collections::HashMap;

use super::keeper::Keeper;
use crate::hill::{Cell, Entrant, Fighter, Local, Pairing, Rules, play_melee};

impl Keeper {
    /// Checks the challenges of `sample` warriors picked at random, or of all. Gives the number of results checked
    /// and a line for each that differs. `progress` is told the challenges done and those to do in all.
    pub async fn verify(
        &self,
        hill: &str,
        sample: Option<usize>,
        progress: impl Fn(usize, usize),
    ) -> anyhow::Result<(usize, Vec<String>)> {
        let rules = self.rules(hill).await?;
        let mut numbers = self.store.fighters(hill).await?;
        let mut entrants = HashMap::new();
        for &number in &numbers {
            entrants.insert(number, self.store.entrant(number).await?);
        }
        fastrand::shuffle(&mut numbers);
        numbers.truncate(sample.unwrap_or(usize::MAX));
        let (mut checked, mut faults) = (0, Vec::new());
        for (done, number) in numbers.iter().enumerate() {
            progress(done, numbers.len());
            let challenger = &entrants[number];
            for (other, stored, played) in self.fight_again(&rules, challenger, &entrants).await? {
                checked += 1;
                let other = entrants.get(&other).map_or("the benchmark", |other| &other.named.name);
                let [stored, played] = [stored, played].map(<[u32; 3]>::from);
                faults.extend(
                    (stored != played).then(|| {
                        format!("{} and {other}: stored {stored:?}, played {played:?}", challenger.named.name)
                    }),
                );
            }
        }
        Ok((checked, faults))
    }

    /// Each opponent's number, the stored cell and the new one.
    async fn fight_again(
        &self,
        rules: &Rules,
        challenger: &Entrant,
        entrants: &HashMap<i64, Entrant>,
    ) -> anyhow::Result<Vec<(i64, Cell, Cell)>> {
        let code =
            |number: i64| if number < 0 { &rules.benchmark[(-number - 1) as usize] } else { &entrants[&number].code };
        let seed = challenger.seed;
        if let Some(formula) = &rules.melee {
            let stored = self.store.melee(challenger.number).await?;
            let played =
                play_melee(&rules.terms, formula, stored.iter().map(|&(number, _)| code(number)).collect(), seed)?;
            return Ok(stored
                .into_iter()
                .zip(played)
                .map(|((number, stored), played)| (number, stored.total, played.total))
                .collect());
        }
        let stored = self.store.row(challenger.number).await?;
        let pairings: Vec<_> = stored
            .iter()
            .map(|&(number, _)| Pairing { challenger: &challenger.code, opponent: code(number), seed })
            .collect();
        let played = Local.play_all(&rules.terms, &pairings)?;
        Ok(stored.into_iter().zip(played).map(|((number, stored), played)| (number, stored, played)).collect())
    }
}
