//! Measuring warriors against opponents: in duels, or in melees if the hill plays those.

use anyhow::ensure;
use corehill_core::hill::{
    Pairing, PairingRunner, Rules, Schedule, ShouldContinue, Terms, seed_from,
};
use corehill_core::redcode::{Code, ScoreFormula};
use fastrand::Rng;
use rayon::prelude::*;

use crate::trial_result::TrialResult;

/// A search keeps its fights this short, so that it can stop soon after it is told to.
const MAX_ROUNDS_PER_FIGHT: u32 = 100;

/// The error of work that was given up because its `should_continue` returned false.
#[derive(Debug, thiserror::Error)]
#[error("the work was given up")]
pub struct Interrupted;

/// The opponents that a warrior meets at once.
#[derive(Clone)]
struct Group {
    /// Indexes of opponents. A duel has one, and a warrior's duel against itself has none.
    opponents: Vec<usize>,
    /// One seed for each meeting. Each group draws its own, so that the groups' errors are independent.
    seeds: Vec<u32>,
}

/// One of the times that a warrior meets a group.
#[derive(Clone, Copy)]
struct Meeting<'a> {
    challenger: &'a Code,
    opponents: &'a [usize],
    seed: u32,
}

/// Opponents, and the terms on which to meet them. Every warrior that plays a trial gets the same seeds.
///
/// A warrior meets the opponents in groups: one at a time on a hill of duels, or a hillful at a time in melees.
#[derive(Clone)]
pub struct Trial<'a> {
    pub(crate) terms: Terms,
    melee_formula: Option<&'a ScoreFormula>,
    opponents: &'a [Code],
    groups: Vec<Group>,
    meetings_per_group: usize,
}

impl<'a> Trial<'a> {
    /// A trial on the hill's own terms.
    ///
    /// # Panics
    /// If there is no opponent.
    pub fn new(rules: &'a Rules, opponents: &'a [Code], rng: &mut Rng) -> Self {
        Self::with_terms(rules, rules.terms, 1, opponents, rng)
    }

    /// A trial of about `total_rounds` rounds, shared evenly among the groups.
    pub(crate) fn with_total_rounds(
        rules: &'a Rules,
        opponents: &'a [Code],
        total_rounds: u32,
        rng: &mut Rng,
    ) -> Self {
        let group_count = opponents.len().div_ceil(group_size(rules, opponents.len()));
        let rounds_per_group = total_rounds.div_ceil(group_count as u32);
        let meetings = rounds_per_group.div_ceil(MAX_ROUNDS_PER_FIGHT);
        let terms = Terms {
            schedule: Schedule::Seeded,
            // An even number lets both sides of a duel move first equally often.
            rounds: rounds_per_group.div_ceil(meetings).next_multiple_of(2),
            fights: 1,
            ..rules.terms
        };
        Self::with_terms(rules, terms, meetings as usize, opponents, rng)
    }

    fn with_terms(
        rules: &'a Rules,
        terms: Terms,
        meetings_per_group: usize,
        opponents: &'a [Code],
        rng: &mut Rng,
    ) -> Self {
        let size = group_size(rules, opponents.len());
        let mut groups = Vec::new();
        for indexes in split_into_groups(opponents.len(), size) {
            let seeds = (0..meetings_per_group).map(|_| seed_from(rng.u64(..)));
            groups.push(Group {
                opponents: indexes,
                seeds: seeds.collect(),
            });
        }
        Self {
            terms,
            melee_formula: rules.melee.as_ref(),
            opponents,
            groups,
            meetings_per_group,
        }
    }

    /// Keeps at most `count` groups, drawn at random.
    pub(crate) fn keep_random_groups(&mut self, count: usize, rng: &mut Rng) {
        rng.shuffle(&mut self.groups);
        self.groups.truncate(count);
    }

    /// Adds a last group, in which a warrior duels with itself.
    pub(crate) fn add_self_fight(&mut self) {
        self.groups.push(Group {
            opponents: Vec::new(),
            seeds: self.groups[0].seeds.clone(),
        });
    }

    /// The indexes of each group's opponents, in the order of the results of [`Trial::play`].
    pub fn groups(&self) -> impl ExactSizeIterator<Item = &[usize]> {
        self.groups.iter().map(|group| group.opponents.as_slice())
    }

    pub(crate) fn rounds_per_warrior(&self) -> u64 {
        u64::from(self.terms.rounds_per_pairing()) * self.meetings_per_warrior() as u64
    }

    fn meetings_per_warrior(&self) -> usize {
        self.groups.len() * self.meetings_per_group
    }

    fn meetings<'b>(&'b self, challenger: &'b Code) -> impl Iterator<Item = Meeting<'b>> {
        self.groups.iter().flat_map(move |group| {
            group.seeds.iter().map(move |&seed| Meeting {
                challenger,
                opponents: &group.opponents,
                seed,
            })
        })
    }

    /// The pairings that a warrior plays in a trial of duels.
    pub(crate) fn pairings<'b>(
        &'b self,
        challenger: &'b Code,
    ) -> impl Iterator<Item = Pairing<'b>> {
        self.meetings(challenger).map(move |meeting| Pairing {
            challenger,
            opponent: match meeting.opponents.first() {
                Some(&index) => &self.opponents[index],
                None => challenger,
            },
            seed: meeting.seed,
        })
    }

    /// Gives a row for each warrior, with a result for each group. `runner` plays the duels. Melees are always
    /// played in this process.
    ///
    /// # Errors
    /// [`Interrupted`] once `should_continue` returns false, or the error of a fight that cannot be played.
    pub fn play(
        &self,
        warriors: &[&Code],
        runner: &dyn PairingRunner,
        should_continue: ShouldContinue,
    ) -> anyhow::Result<Vec<Vec<TrialResult>>> {
        let meeting_results = match self.melee_formula {
            Some(formula) => self.play_melees(warriors, formula, should_continue)?,
            None => self.play_duels(warriors, runner, should_continue)?,
        };
        let mut rows = Vec::new();
        for of_warrior in meeting_results.chunks(self.meetings_per_warrior()) {
            let by_group = of_warrior.chunks(self.meetings_per_group);
            rows.push(by_group.map(TrialResult::total).collect());
        }
        Ok(rows)
    }

    fn play_duels(
        &self,
        warriors: &[&Code],
        runner: &dyn PairingRunner,
        should_continue: ShouldContinue,
    ) -> anyhow::Result<Vec<TrialResult>> {
        let pairings: Vec<Pairing> = warriors
            .iter()
            .flat_map(|code| self.pairings(code))
            .collect();
        let records = runner
            .play_while(&self.terms, &pairings, should_continue)?
            .ok_or(Interrupted)?;
        Ok(records.into_iter().map(TrialResult::of_duel).collect())
    }

    fn play_melees(
        &self,
        warriors: &[&Code],
        formula: &ScoreFormula,
        should_continue: ShouldContinue,
    ) -> anyhow::Result<Vec<TrialResult>> {
        let meetings: Vec<Meeting> = warriors
            .iter()
            .flat_map(|code| self.meetings(code))
            .collect();
        meetings
            .into_par_iter()
            .with_max_len(1)
            .map(|meeting| {
                ensure!(should_continue(), Interrupted);
                self.play_melee(meeting, formula)
            })
            .collect()
    }

    fn play_melee(&self, meeting: Meeting, formula: &ScoreFormula) -> anyhow::Result<TrialResult> {
        let opponents = meeting
            .opponents
            .iter()
            .map(|&index| &self.opponents[index]);
        let warriors: Vec<&Code> = opponents.chain([meeting.challenger]).collect();
        let challenger_index = warriors.len() - 1;
        let points = formula.points(warriors.len())?;
        let tally = self.terms.melee(warriors, meeting.seed)?.play();
        Ok(TrialResult::of_melee(&tally, challenger_index, &points))
    }
}

fn group_size(rules: &Rules, opponent_count: usize) -> usize {
    match rules.slots {
        Some(slots) if rules.is_melee() => slots.min(opponent_count),
        _ => 1,
    }
}

/// Every group is full, so the last is made up with the first opponents: 5 in threes are `[0, 1, 2]` and `[3, 4, 0]`.
fn split_into_groups(opponent_count: usize, size: usize) -> Vec<Vec<usize>> {
    let mut groups = Vec::new();
    for first in (0..opponent_count).step_by(size) {
        let indexes = (first..first + size).map(|index| index % opponent_count);
        groups.push(indexes.collect());
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_group_is_made_up_with_the_first_opponents() {
        assert_eq!(split_into_groups(5, 3), [[0, 1, 2], [3, 4, 0]]);
    }
}
