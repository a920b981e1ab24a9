//! A hill as it stands: its members and their results.

use std::sync::Arc;

use uuid::Uuid;

use super::cell::Cell;
use super::entrant::{Entrant, Member, Named};
use super::fighter::{Fighter, OnCell, Urgency};
use super::matrix::Matrix;
use super::melee::{MeleeScore, play_melee};
use super::pairing::Pairing;
use super::rules::{Distance, Rule, Rules};
use super::table::Table;
use super::verdict::{Departure, Reason};
use crate::mars::FightError;

/// What a challenger brings back from its fights.
#[derive(Clone, Debug, PartialEq)]
pub enum Results {
    /// Its cells, in the order of [`Hill::opponents`].
    Row(Vec<Cell>),
    /// Each member's score, and last its own.
    Melee(Vec<MeleeScore>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hill {
    rules: Arc<Rules>,
    /// From the oldest. Members are known by their place here.
    pub(super) members: Vec<Member>,
    /// Empty on a melee hill.
    matrix: Matrix,
    /// The members' scores in the latest melee. Empty on any other hill.
    melee: Vec<MeleeScore>,
    table: Table,
}

impl Hill {
    pub fn new(rules: Arc<Rules>) -> Self {
        Self::restore(rules, [])
    }

    /// Seats members, from the oldest, each with its results against those before it.
    pub fn restore(rules: Arc<Rules>, seats: impl IntoIterator<Item = (Member, Results)>) -> Self {
        let (mut members, mut rows, mut melee) = (Vec::new(), Vec::new(), Vec::new());
        for (member, results) in seats {
            members.push(member);
            match results {
                Results::Row(row) => rows.push(row),
                Results::Melee(scores) => melee = scores,
            }
        }
        let mut hill =
            Self { rules, members, matrix: Matrix::of_rows(rows.into_iter()), melee, table: Table::default() };
        hill.retake_figures();
        hill
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// They must have the same terms and benchmark as the old, since the results stay.
    pub fn set_rules(&mut self, rules: Arc<Rules>) {
        self.rules = rules;
        self.retake_figures();
    }

    pub fn members(&self) -> &[Member] {
        &self.members
    }

    pub fn named(&self, member: usize) -> &Named {
        &self.members[member].entrant.named
    }

    pub fn find(&self, id: Uuid) -> Option<usize> {
        self.members.iter().position(|member| member.entrant.named.id == id)
    }

    pub fn table(&self) -> &Table {
        &self.table
    }

    /// Whether there are cells and distances, which a melee hill lacks.
    pub fn has_matrix(&self) -> bool {
        self.rules.melee.is_none()
    }

    pub fn cell(&self, member: usize, opponent: usize) -> Cell {
        self.matrix.cell(member, opponent)
    }

    pub fn distance(&self, a: usize, b: usize, distance: Distance) -> f64 {
        (self.matrix.gap(a, b, distance) as f64).sqrt()
    }

    /// Whether a challenger would have to push someone off.
    pub fn is_full(&self) -> bool {
        self.rules.slots.is_some_and(|slots| self.members.len() >= slots)
    }

    /// Who would go from a full hill if it had one slot too few. The `nearest` rule has no such warrior.
    pub fn next_to_go(&self) -> Option<usize> {
        let Rules { rule, distance, .. } = *self.rules;
        self.table.loser(rule, distance).filter(|_| self.is_full() && rule != Rule::Nearest && self.members.len() > 1)
    }

    /// Whom a challenger has to play, each with its number: the benchmark, which is numbered down from -1, then
    /// every member, then itself.
    pub fn opponents<'a>(&'a self, challenger: &'a Entrant) -> impl Iterator<Item = (i64, Pairing<'a>)> {
        let benchmark = self.rules.benchmark.iter().zip(1..).map(|(code, place): (_, i64)| (-place, code));
        let entrants = self.members.iter().map(|member| &*member.entrant).chain([challenger]);
        let opponents = benchmark.chain(entrants.map(|entrant| (entrant.number, &entrant.code)));
        opponents.map(|(number, opponent)| {
            (number, Pairing { challenger: &challenger.code, opponent, seed: challenger.seed })
        })
    }

    /// Plays a challenger's fights. A melee is one fight, and is played on the current rayon pool.
    pub fn fight(
        &self,
        challenger: &Entrant,
        fighter: &dyn Fighter,
        urgency: Urgency,
        on_cell: OnCell,
    ) -> Result<Results, FightError> {
        let pairings: Vec<Pairing> = self.opponents(challenger).map(|(_, pairing)| pairing).collect();
        let Some(formula) = &self.rules.melee else {
            return fighter.play(&self.rules.terms, &pairings, urgency, on_cell).map(Results::Row);
        };
        let warriors = pairings.iter().map(|pairing| pairing.opponent).collect();
        play_melee(&self.rules.terms, formula, warriors, challenger.seed).map(Results::Melee)
    }

    /// The discriminant that a challenger with this row would have.
    pub fn discriminant_of(&self, row: Vec<Cell>) -> f64 {
        let mut matrix = self.matrix.clone();
        matrix.push(row);
        Table::of_duels(&matrix, &self.rules).figures[self.members.len()]
            .discriminant(self.rules.distance)
            .unwrap_or_default()
    }

    /// Takes a member off.
    pub fn dismiss(&mut self, member: usize, reason: Reason) -> Departure {
        let Member { entrant, age } = self.members.remove(member);
        if self.has_matrix() {
            self.matrix.remove(member);
        } else {
            self.melee.remove(member);
        }
        self.retake_figures();
        Departure { warrior: entrant.named.clone(), age, reason }
    }

    pub(super) fn seat(&mut self, member: Member, results: Results) {
        self.members.push(member);
        match results {
            Results::Row(row) => self.matrix.push(row),
            Results::Melee(scores) => self.melee = scores,
        }
    }

    pub(super) fn retake_figures(&mut self) {
        self.table =
            if self.has_matrix() { Table::of_duels(&self.matrix, &self.rules) } else { Table::of_melee(&self.melee) };
    }
}
