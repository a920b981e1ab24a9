//! The figures of Astolfi's article, for each member of a hill.

use std::cmp::Reverse;

use super::distance::{Distance, Nearest};
use super::ids::{Rank, Seat};
use super::matrix::Matrix;
use super::melee::MeleeScore;
use super::record::Record;
use super::recursive::recursive_scores;
use super::rules::{PushOffRule, Rules};

/// How one member stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Figures {
    /// Its place by score.
    pub rank: Rank,
    /// All its rounds. In a melee, a win is a round that it alone survived, and a tie is one that it survived with others.
    pub total: Record,
    /// In duels, 3 for each win and 1 for each tie. In a melee, the points that the hill's formula gives.
    pub score: u64,
    /// On an unlimited hill: a score for each 100 rounds that weighs the better opponents more.
    pub recursive: Option<f64>,
    nearest_by_1: Option<Nearest>,
    nearest_by_2: Option<Nearest>,
}

impl Figures {
    /// Its score for each 100 rounds.
    pub fn percent_score(&self) -> f64 {
        self.total.percent(self.score)
    }

    /// The member most like it. That is `None` for a member that is alone, and on a melee hill.
    pub fn nearest(&self, distance: Distance) -> Option<Nearest> {
        match distance {
            Distance::One => self.nearest_by_1,
            Distance::Two => self.nearest_by_2,
        }
    }

    /// Its score times the distance to its nearest.
    pub fn discriminant(&self, distance: Distance) -> Option<f64> {
        Some(self.score as f64 * self.nearest(distance)?.distance())
    }

    fn squared_distance(&self, distance: Distance) -> u64 {
        self.nearest(distance)
            .map_or(0, |nearest| nearest.squared_distance)
    }

    /// The square sorts as the discriminant does, and is free of rounding.
    fn squared_discriminant(&self, distance: Distance) -> u128 {
        u128::from(self.score).pow(2) * u128::from(self.squared_distance(distance))
    }
}

/// The figures of all the members of a hill.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Standings {
    /// By seat.
    figures: Vec<Figures>,
    ranking: Vec<Seat>,
}

impl Standings {
    pub(super) fn of_duels(matrix: &Matrix, rules: &Rules) -> Self {
        let mut totals = matrix.totals_against_others();
        if rules.score_self_fight {
            for (member, total) in totals.iter_mut().enumerate() {
                *total += matrix.record(member, member);
            }
        }
        let scores: Vec<u64> = totals.iter().map(|total| total.score()).collect();
        let mut standings = Self::of_scores(&totals, &scores);
        let nearest_by_1 = matrix.nearest(Distance::One);
        let nearest_by_2 = matrix.nearest(Distance::Two);
        for (member, figures) in standings.figures.iter_mut().enumerate() {
            figures.nearest_by_1 = nearest_by_1[member];
            figures.nearest_by_2 = nearest_by_2[member];
        }
        if rules.slots.is_none() {
            let recursive = recursive_scores(matrix, rules.terms.rounds_per_pairing());
            for (figures, score) in standings.figures.iter_mut().zip(recursive) {
                figures.recursive = Some(score);
            }
        }
        standings
    }

    pub(super) fn of_melee(melee: &[MeleeScore]) -> Self {
        let totals: Vec<Record> = melee.iter().map(|score| score.total).collect();
        let scores: Vec<u64> = melee.iter().map(|score| score.points).collect();
        Self::of_scores(&totals, &scores)
    }

    fn of_scores(totals: &[Record], scores: &[u64]) -> Self {
        let mut ranking: Vec<Seat> = (0..scores.len()).map(Seat).collect();
        ranking.sort_by_key(|seat| Reverse(scores[seat.0]));
        let mut ranks = vec![Rank(1); scores.len()];
        for (place, seat) in ranking.iter().enumerate() {
            ranks[seat.0] = Rank(place + 1);
        }
        let figures = (0..scores.len())
            .map(|index| Figures {
                rank: ranks[index],
                total: totals[index],
                score: scores[index],
                recursive: None,
                nearest_by_1: None,
                nearest_by_2: None,
            })
            .collect();
        Self { figures, ranking }
    }

    pub(super) fn figures(&self, seat: Seat) -> &Figures {
        &self.figures[seat.0]
    }

    /// The seats, from the best score. Of two equal scores, the older member's comes first.
    pub fn ranking(&self) -> &[Seat] {
        &self.ranking
    }

    /// The seats, from the highest discriminant.
    pub fn by_discriminant(&self, distance: Distance) -> Vec<Seat> {
        let mut order = self.ranking.clone();
        order.sort_by_key(|&seat| Reverse(self.figures(seat).squared_discriminant(distance)));
        order
    }

    /// The seats, from the highest recursive score.
    pub fn by_recursive_score(&self) -> Vec<Seat> {
        let score = |seat: Seat| self.figures(seat).recursive.unwrap_or_default();
        let mut order = self.ranking.clone();
        order.sort_by(|&a, &b| score(b).total_cmp(&score(a)));
        order
    }

    /// How diverse the hill is: the mean distance from a member to its nearest.
    pub fn diversity(&self, distance: Distance) -> f64 {
        let nearest = self
            .figures
            .iter()
            .filter_map(|figures| figures.nearest(distance));
        let total: f64 = nearest.map(Nearest::distance).sum();
        total / self.figures.len().max(1) as f64
    }

    /// Whom the rule would push off, taking the newest member for the challenger. If the rule cannot tell two members
    /// apart, the lower score goes, and after that the newer warrior.
    pub fn loser(&self, rule: PushOffRule, distance: Distance) -> Option<Seat> {
        let challenger = Seat(self.figures.len().checked_sub(1)?);
        let rival = self
            .figures(challenger)
            .nearest(distance)
            .map(|nearest| nearest.seat);
        let safety = |seat: Seat| match rule {
            PushOffRule::Score => 0,
            PushOffRule::Nearest => u128::from(seat != challenger && Some(seat) != rival),
            PushOffRule::ClosestPair => self.figures(seat).squared_distance(distance).into(),
            PushOffRule::Discriminant => self.figures(seat).squared_discriminant(distance),
        };
        self.ranking
            .iter()
            .rev()
            .copied()
            .min_by_key(|&seat| safety(seat))
    }
}
