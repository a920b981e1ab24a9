//! Measuring warriors against opponents: in duels, or in melees if the hill plays those.

use rayon::prelude::*;

use super::sample::Sample;
use corehill_core::hill::{
    Fighter, Pairing, Record, Rules, Schedule, ShouldContinue, Terms, seed_from,
};
use corehill_core::redcode::{Code, ScoreFormula};

/// The most rounds in a fight of a search, so that it can stop soon after it is told to.
const SHORT_FIGHT: u32 = 100;

#[derive(Debug, thiserror::Error)]
#[error("the work was given up")]
pub struct Interrupted;

/// How a warrior did.
#[derive(Clone, Copy, Default)]
pub struct TrialResult {
    pub record: Record,
    /// A hundred times the points of each round.
    pub points: Sample,
}

impl TrialResult {
    fn of_duel(record: Record) -> Self {
        let points = Sample::of(300.0, record.wins)
            + Sample::of(100.0, record.ties)
            + Sample::of(0.0, record.losses);
        Self { record, points }
    }

    /// The points in each 100 rounds.
    pub fn score(&self) -> f64 {
        self.points.mean()
    }

    /// Of the score of a warrior's outcomes against all the groups.
    pub fn margin_of_error(row: &[Self]) -> f64 {
        let samples: Vec<Sample> = row.iter().map(|outcome| outcome.points).collect();
        Sample::margin_of_error(&samples)
    }
}

impl std::ops::Add for TrialResult {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            record: self.record + other.record,
            points: self.points + other.points,
        }
    }
}

impl<'a> std::iter::Sum<&'a Self> for TrialResult {
    fn sum<I: Iterator<Item = &'a Self>>(outcomes: I) -> Self {
        outcomes.fold(Self::default(), |sum, &next| sum + next)
    }
}

/// Those whom a warrior meets at once.
#[derive(Clone)]
struct Group {
    /// Places among the opponents: one in a duel, and none in a fight against itself.
    members: Vec<usize>,
    /// One for each time that it meets them. No two groups share one, so their errors are independent.
    seeds: Vec<u32>,
}

/// Opponents, and the terms on which to meet them.
#[derive(Clone)]
pub struct Trial<'a> {
    pub terms: Terms,
    melee: Option<&'a ScoreFormula>,
    opponents: &'a [Code],
    groups: Vec<Group>,
}

/// Every melee is as full as the hill's, so the last is made up with the first opponents.
fn groups_of(rules: &Rules, opponents: usize) -> Vec<Vec<usize>> {
    let slots = rules.slots.filter(|_| rules.melee.is_some());
    let size = slots.unwrap_or(1).min(opponents);
    let group = |first: usize| {
        (first..first + size)
            .map(|place| place % opponents)
            .collect()
    };
    (0..opponents).step_by(size).map(group).collect()
}

impl<'a> Trial<'a> {
    /// On the hill's own terms. There must be an opponent.
    pub fn new(rules: &'a Rules, opponents: &'a [Code], rng: &mut fastrand::Rng) -> Self {
        Self::with_terms(rules, rules.terms, 1, opponents, rng)
    }

    /// Of about so many rounds in all. Each fight has an even number, so that both sides of a duel move first alike.
    pub fn of_rounds(
        rules: &'a Rules,
        opponents: &'a [Code],
        rounds: u32,
        rng: &mut fastrand::Rng,
    ) -> Self {
        let for_each_group = rounds.div_ceil(groups_of(rules, opponents.len()).len() as u32);
        let meetings = for_each_group.div_ceil(SHORT_FIGHT);
        let rounds = for_each_group.div_ceil(meetings).next_multiple_of(2);
        let terms = Terms {
            schedule: Schedule::Seeded,
            rounds,
            fights: 1,
            ..rules.terms
        };
        Self::with_terms(rules, terms, meetings, opponents, rng)
    }

    fn with_terms(
        rules: &'a Rules,
        terms: Terms,
        meetings: u32,
        opponents: &'a [Code],
        rng: &mut fastrand::Rng,
    ) -> Self {
        let group = |members| Group {
            members,
            seeds: (0..meetings).map(|_| seed_from(rng.u64(..))).collect(),
        };
        let groups = groups_of(rules, opponents.len())
            .into_iter()
            .map(group)
            .collect();
        Self {
            terms,
            melee: rules.melee.as_ref(),
            opponents,
            groups,
        }
    }

    /// Keeps so many groups at most, drawn at random.
    pub fn keep_some(&mut self, count: usize, rng: &mut fastrand::Rng) {
        rng.shuffle(&mut self.groups);
        self.groups.truncate(count);
    }

    /// Ends each row with the warrior's duel against itself.
    pub fn add_self_fight(&mut self) {
        self.groups.push(Group {
            members: Vec::new(),
            seeds: self.groups[0].seeds.clone(),
        });
    }

    /// For each outcome of a row, the places of its opponents.
    pub fn groups(&self) -> impl ExactSizeIterator<Item = &[usize]> {
        self.groups.iter().map(|group| group.members.as_slice())
    }

    /// That one warrior plays.
    pub fn rounds(&self) -> u64 {
        u64::from(self.terms.rounds_per_pairing()) * self.meetings().count() as u64
    }

    fn meetings(&self) -> impl Iterator<Item = (&Group, u32)> {
        self.groups
            .iter()
            .flat_map(|group| group.seeds.iter().map(move |&seed| (group, seed)))
    }

    /// Of a trial of duels.
    pub fn pairings<'b>(&'b self, challenger: &'b Code) -> impl Iterator<Item = Pairing<'b>> {
        self.meetings().map(move |(group, seed)| {
            let opponent = group
                .members
                .first()
                .map_or(challenger, |&place| &self.opponents[place]);
            Pairing {
                challenger,
                opponent,
                seed,
            }
        })
    }

    /// A row for each warrior, with an outcome for each group. Melees are played here, whoever the fighter is.
    /// The error is [`Interrupted`] once `should_continue` says no.
    pub fn play(
        &self,
        codes: &[&Code],
        fighter: &dyn Fighter,
        should_continue: ShouldContinue,
    ) -> anyhow::Result<Vec<Vec<TrialResult>>> {
        let of_meetings = match self.melee {
            Some(formula) => self.play_melees(codes, formula, should_continue)?,
            None => self.play_duels(codes, fighter, should_continue)?,
        };
        let meetings = self.groups[0].seeds.len();
        let row = |row: &[TrialResult]| {
            row.chunks(meetings)
                .map(|group| group.iter().sum())
                .collect()
        };
        Ok(of_meetings
            .chunks(meetings * self.groups.len())
            .map(row)
            .collect())
    }

    fn play_duels(
        &self,
        codes: &[&Code],
        fighter: &dyn Fighter,
        should_continue: ShouldContinue,
    ) -> anyhow::Result<Vec<TrialResult>> {
        let pairings: Vec<Pairing> = codes.iter().flat_map(|code| self.pairings(code)).collect();
        let records = fighter
            .play_while(&self.terms, &pairings, should_continue)?
            .ok_or(Interrupted)?;
        Ok(records.into_iter().map(TrialResult::of_duel).collect())
    }

    fn play_melees(
        &self,
        codes: &[&Code],
        formula: &ScoreFormula,
        should_continue: ShouldContinue,
    ) -> anyhow::Result<Vec<TrialResult>> {
        let melees: Vec<_> = codes
            .iter()
            .flat_map(|&code| self.meetings().map(move |meeting| (code, meeting)))
            .collect();
        let play = |&(code, (group, seed)): &(&Code, (&Group, u32))| {
            anyhow::ensure!(should_continue(), Interrupted);
            self.play_melee(code, group, seed, formula)
        };
        melees.par_iter().with_max_len(1).map(play).collect()
    }

    fn play_melee(
        &self,
        code: &Code,
        group: &Group,
        seed: u32,
        formula: &ScoreFormula,
    ) -> anyhow::Result<TrialResult> {
        let mut warriors: Vec<&Code> = group
            .members
            .iter()
            .map(|&place| &self.opponents[place])
            .collect();
        let seat = warriors.len();
        warriors.push(code);
        let worths = formula.points(warriors.len())?;
        let tally = self.terms.melee(warriors, seed)?.play();
        let record = Record::of(&tally, seat);
        let survivals = worths.iter().zip(tally.survived(seat));
        let earned: Sample = survivals
            .map(|(&worth, &rounds)| Sample::of(100.0 * worth as f64, rounds))
            .sum();
        Ok(TrialResult {
            record,
            points: earned + Sample::of(0.0, record.losses),
        })
    }
}
