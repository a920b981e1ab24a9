//! The paper's figures for each member.

use std::cmp::Reverse;

use super::cell::Cell;
use super::matrix::Matrix;
use super::melee::MeleeScore;
use super::recursive::recursive_scores;
use super::rules::{Distance, Rule, Rules};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Nearest {
    pub member: usize,
    /// The square of the distance.
    gap: u64,
}

impl Nearest {
    pub fn distance(self) -> f64 {
        (self.gap as f64).sqrt()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Figures {
    /// From 1, by score.
    pub rank: usize,
    /// In a melee, a win is a round that it alone survived, and a tie one that it survived with others.
    pub total: Cell,
    pub score: u64,
    /// On an unlimited hill: a percent score that weighs the better opponents more.
    pub recursive: Option<f64>,
    nearest: [Option<Nearest>; 2],
}

impl Figures {
    pub fn percent_score(&self) -> f64 {
        self.total.percent(self.score)
    }

    /// `None` for a member that is alone.
    pub fn nearest(&self, distance: Distance) -> Option<Nearest> {
        self.nearest[distance.index()]
    }

    pub fn discriminant(&self, distance: Distance) -> Option<f64> {
        Some(self.score as f64 * self.nearest(distance)?.distance())
    }

    fn gap(&self, distance: Distance) -> u64 {
        self.nearest(distance).map_or(0, |nearest| nearest.gap)
    }

    /// Orders as the discriminant does, but exactly.
    fn squared_discriminant(&self, distance: Distance) -> u128 {
        u128::from(self.score).pow(2) * u128::from(self.gap(distance))
    }
}

/// Members are numbered as in the hill: from the oldest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub figures: Vec<Figures>,
    /// The members, best score first. Of equals, the older.
    pub ranking: Vec<usize>,
}

impl Table {
    pub(super) fn of_duels(matrix: &Matrix, rules: &Rules) -> Self {
        let nearest = Distance::BOTH.map(|distance| matrix.nearest(distance));
        let recursive = rules.slots.is_none().then(|| recursive_scores(matrix, rules.terms.rounds_per_cell()));
        let figures = |(member, total): (usize, Cell)| Figures {
            rank: 0,
            total,
            score: total.score(),
            recursive: recursive.as_ref().map(|scores| scores[member]),
            nearest: nearest.each_ref().map(|nearest| nearest[member].map(|(gap, member)| Nearest { member, gap })),
        };
        Self::ranked(matrix.totals(rules.score_self_fight).into_iter().enumerate().map(figures).collect())
    }

    pub(super) fn of_melee(scores: &[MeleeScore]) -> Self {
        let figures = |&MeleeScore { total, points }| Figures {
            rank: 0,
            total,
            score: points,
            recursive: None,
            nearest: [None; 2],
        };
        Self::ranked(scores.iter().map(figures).collect())
    }

    fn ranked(mut figures: Vec<Figures>) -> Self {
        let mut ranking: Vec<usize> = (0..figures.len()).collect();
        ranking.sort_by_key(|&member| Reverse(figures[member].score));
        ranking.iter().zip(1..).for_each(|(&member, rank)| figures[member].rank = rank);
        Self { figures, ranking }
    }

    /// The members, highest discriminant first.
    pub fn by_discriminant(&self, distance: Distance) -> Vec<usize> {
        let mut order = self.ranking.clone();
        order.sort_by_key(|&member| Reverse(self.figures[member].squared_discriminant(distance)));
        order
    }

    /// The members, highest recursive score first.
    pub fn by_recursive_score(&self) -> Vec<usize> {
        let mut order = self.ranking.clone();
        let score = |member: usize| self.figures[member].recursive.unwrap_or_default();
        order.sort_by(|&a, &b| score(b).total_cmp(&score(a)));
        order
    }

    /// How diverse the hill is: the mean distance from a member to its nearest.
    pub fn diversity(&self, distance: Distance) -> f64 {
        let distances = self.figures.iter().filter_map(|figures| figures.nearest(distance)).map(Nearest::distance);
        distances.sum::<f64>() / self.figures.len().max(1) as f64
    }

    /// Whom the rule would push off, taking the newest member for the challenger.
    /// Of equals the lower score goes, and then the newer warrior.
    pub fn loser(&self, rule: Rule, distance: Distance) -> Option<usize> {
        let challenger = self.figures.len().checked_sub(1)?;
        let rival = self.figures[challenger].nearest(distance).map(|nearest| nearest.member);
        let safety = |member: usize| match rule {
            Rule::Score => 0,
            Rule::Nearest => u128::from(member != challenger && Some(member) != rival),
            Rule::ClosestPair => self.figures[member].gap(distance).into(),
            Rule::Discriminant => self.figures[member].squared_discriminant(distance),
        };
        self.ranking.iter().rev().copied().min_by_key(|&member| safety(member))
    }
}
