//! A hill as it stands: its members and their results.

use std::sync::Arc;

use uuid::Uuid;

use super::distance::Distance;
use super::entrant::{Entrant, Member, WarriorRef};
use super::ids::{Opponent, Seat};
use super::matrix::Matrix;
use super::melee::{MeleeScore, play_melee};
use super::pairing::Pairing;
use super::pairing_runner::{OnRecord, PairingRunner, Urgency};
use super::record::Record;
use super::rules::{PushOffRule, Rules};
use super::standings::{Figures, Standings};
use super::verdict::{Departure, Reason};
use crate::mars::FightError;

/// What a challenger brings back from its fights.
#[derive(Clone, Debug, PartialEq)]
pub enum ChallengeResults {
    /// Its record against each of [`Hill::opponents`], in that order.
    Duels(Vec<Record>),
    /// The score of each member, from the oldest, and last its own.
    Melee(Vec<MeleeScore>),
}

/// The results that a hill's standings are made from.
#[derive(Clone, Debug, PartialEq)]
enum HillResults {
    Duels(Matrix),
    /// The members' scores in the latest melee.
    Melee(Vec<MeleeScore>),
}

/// The members of a hill, their results, and the standings that follow from those.
#[derive(Clone, Debug, PartialEq)]
pub struct Hill {
    rules: Arc<Rules>,
    /// From the oldest.
    pub(super) members: Vec<Member>,
    results: HillResults,
    standings: Standings,
}

impl Hill {
    /// A hill with no members.
    pub fn new(rules: Arc<Rules>) -> Self {
        if rules.is_melee() {
            Self::from_melee(rules, Vec::new())
        } else {
            Self::from_duels(rules, Vec::new())
        }
    }

    /// Rebuilds a hill of duels. The members come from the oldest. Each comes with its records against the
    /// benchmark, then against the members before it, and last against itself.
    ///
    /// # Panics
    /// If the rules are those of a melee, or a member has too few records.
    pub fn from_duels(rules: Arc<Rules>, members: Vec<(Member, Vec<Record>)>) -> Self {
        assert!(!rules.is_melee(), "a melee hill has no duels");
        let (members, rows): (Vec<Member>, Vec<Vec<Record>>) = members.into_iter().unzip();
        Self::with_results(
            rules,
            members,
            HillResults::Duels(Matrix::of_rows(rows.into_iter())),
        )
    }

    /// Rebuilds a melee hill. The members come from the oldest, each with its score in the latest melee.
    ///
    /// # Panics
    /// If the rules are not those of a melee.
    pub fn from_melee(rules: Arc<Rules>, members: Vec<(Member, MeleeScore)>) -> Self {
        assert!(rules.is_melee(), "a hill of duels has no melee");
        let (members, scores) = members.into_iter().unzip();
        Self::with_results(rules, members, HillResults::Melee(scores))
    }

    fn with_results(rules: Arc<Rules>, members: Vec<Member>, results: HillResults) -> Self {
        let mut hill = Self {
            rules,
            members,
            results,
            standings: Standings::default(),
        };
        hill.update_standings();
        hill
    }

    /// The rules that it is run under.
    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// Changes the rules and keeps the results. So the new rules must have the same terms, the same melee formula and
    /// the same benchmark as the old.
    pub fn set_rules(&mut self, rules: Arc<Rules>) {
        self.rules = rules;
        self.update_standings();
    }

    /// The members, from the oldest.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// The members' seats, from the oldest.
    pub fn seats(&self) -> impl DoubleEndedIterator<Item = Seat> + use<> {
        (0..self.members.len()).map(Seat)
    }

    /// The members' seats, from the best score.
    pub fn ranking(&self) -> &[Seat] {
        self.standings.ranking()
    }

    /// The member in a seat.
    ///
    /// # Panics
    /// If the seat is not one of this hill's.
    pub fn member(&self, seat: Seat) -> &Member {
        &self.members[seat.0]
    }

    /// The id, name and author of the member in a seat.
    ///
    /// # Panics
    /// If the seat is not one of this hill's.
    pub fn warrior(&self, seat: Seat) -> &WarriorRef {
        &self.member(seat).entrant.warrior
    }

    /// The rank, score and distances of the member in a seat.
    ///
    /// # Panics
    /// If the seat is not one of this hill's.
    pub fn figures(&self, seat: Seat) -> &Figures {
        self.standings.figures(seat)
    }

    /// The seat of the member with this id.
    pub fn find(&self, id: Uuid) -> Option<Seat> {
        self.seats().find(|&seat| self.warrior(seat).id == id)
    }

    /// The figures of all the members.
    pub fn standings(&self) -> &Standings {
        &self.standings
    }

    /// The members' results against each other. `None` on a melee hill, which has none.
    pub fn duels(&self) -> Option<Duels<'_>> {
        match &self.results {
            HillResults::Duels(matrix) => Some(Duels { hill: self, matrix }),
            HillResults::Melee(_) => None,
        }
    }

    /// Whether a challenger would have to push someone off.
    pub fn is_full(&self) -> bool {
        self.rules
            .slots
            .is_some_and(|slots| self.members.len() >= slots)
    }

    /// Who would go if a full hill lost one slot. Under the rule `nearest` that depends on the challenger, so it is `None`.
    pub fn next_to_go(&self) -> Option<Seat> {
        if !self.is_full() || self.members.len() < 2 || self.rules.rule == PushOffRule::Nearest {
            return None;
        }
        self.standings.loser(self.rules.rule, self.rules.distance)
    }

    /// Whom a challenger has to fight: the benchmark, then each member from the oldest, and last itself.
    pub fn opponents<'a>(&'a self, challenger: &'a Entrant) -> Vec<(Opponent, Pairing<'a>)> {
        let against = |opponent| Pairing {
            challenger: &challenger.code,
            opponent,
            seed: challenger.seed,
        };
        let mut opponents = Vec::new();
        for (place, code) in self.rules.benchmark.iter().enumerate() {
            opponents.push((Opponent::Benchmark(place), against(code)));
        }
        for member in &self.members {
            opponents.push((
                Opponent::Warrior(member.entrant.number),
                against(&member.entrant.code),
            ));
        }
        opponents.push((
            Opponent::Warrior(challenger.number),
            against(&challenger.code),
        ));
        opponents
    }

    /// Plays a challenger's fights, and changes nothing. Give the results to [`Hill::judge_challenge`].
    ///
    /// `runner` plays the duels. A melee is one fight, and is always played on the current rayon pool.
    ///
    /// # Errors
    /// If a warrior was not assembled for this hill's settings.
    pub fn play_challenge(
        &self,
        challenger: &Entrant,
        runner: &dyn PairingRunner,
        urgency: Urgency,
        on_record: OnRecord,
    ) -> Result<ChallengeResults, FightError> {
        let terms = &self.rules.terms;
        let pairings: Vec<Pairing> = self
            .opponents(challenger)
            .into_iter()
            .map(|(_, pairing)| pairing)
            .collect();
        match &self.rules.melee {
            None => runner
                .play(terms, &pairings, urgency, on_record)
                .map(ChallengeResults::Duels),
            Some(formula) => {
                let warriors = pairings.iter().map(|pairing| pairing.opponent).collect();
                play_melee(terms, formula, warriors, challenger.seed).map(ChallengeResults::Melee)
            }
        }
    }

    /// Takes a member off the hill.
    ///
    /// # Panics
    /// If the seat is not one of this hill's.
    pub fn remove(&mut self, seat: Seat, reason: Reason) -> Departure {
        let member = self.members.remove(seat.0);
        match &mut self.results {
            HillResults::Duels(matrix) => matrix.remove(seat.0),
            HillResults::Melee(scores) => {
                scores.remove(seat.0);
            }
        }
        self.update_standings();
        Departure {
            warrior: member.entrant.warrior.clone(),
            age: member.age,
            reason,
        }
    }

    /// Gives the newcomer the last seat, whether or not there is room.
    pub(super) fn add(&mut self, entrant: Arc<Entrant>, results: ChallengeResults) -> Seat {
        match (&mut self.results, results) {
            (HillResults::Duels(matrix), ChallengeResults::Duels(row)) => matrix.push(row),
            (HillResults::Melee(scores), ChallengeResults::Melee(latest)) => *scores = latest,
            _ => panic!("the results are from another kind of hill"),
        }
        self.members.push(Member { entrant, age: 0 });
        self.update_standings();
        Seat(self.members.len() - 1)
    }

    fn update_standings(&mut self) {
        self.standings = match &self.results {
            HillResults::Duels(matrix) => Standings::of_duels(matrix, &self.rules),
            HillResults::Melee(scores) => Standings::of_melee(scores),
        };
    }
}

/// A hill whose members fight one on one, and so have records against each other, and distances.
#[derive(Clone, Copy)]
pub struct Duels<'a> {
    /// The hill itself.
    pub hill: &'a Hill,
    matrix: &'a Matrix,
}

impl Duels<'_> {
    /// One member's record against another.
    ///
    /// # Panics
    /// If a seat is not one of the hill's.
    pub fn record(self, member: Seat, opponent: Seat) -> Record {
        self.matrix.record(member.0, opponent.0)
    }

    /// How unlike the results of two members are.
    ///
    /// # Panics
    /// If a seat is not one of the hill's.
    pub fn distance(self, a: Seat, b: Seat, distance: Distance) -> f64 {
        (self.matrix.squared_distance(a.0, b.0, distance) as f64).sqrt()
    }

    /// The discriminant that a challenger would have, given its records against [`Hill::opponents`].
    ///
    /// # Panics
    /// If there are too few records.
    pub fn discriminant_of(self, records: Vec<Record>) -> f64 {
        let rules = self.hill.rules();
        let mut matrix = self.matrix.clone();
        matrix.push(records);
        let challenger = Seat(self.hill.members.len());
        let standings = Standings::of_duels(&matrix, rules);
        standings
            .figures(challenger)
            .discriminant(rules.distance)
            .unwrap_or_default()
    }
}
