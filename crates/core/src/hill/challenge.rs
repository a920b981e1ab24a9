//! How a challenge changes a hill.

use std::sync::Arc;

use super::entrant::Entrant;
use super::ids::{AuthorId, Seat};
use super::members::{ChallengeResults, Hill};
use super::rules::PushOffRule;
use super::verdict::{Departure, Neighbour, Reason, Verdict};

impl Hill {
    /// The members that an owner's `;kill` lines would take off. Each line gives the prefix of a name.
    pub fn named_by_kills(
        &self,
        owner: Option<AuthorId>,
        prefixes: &[String],
    ) -> impl Iterator<Item = &Entrant> {
        let entrants = self.members.iter().map(|member| &*member.entrant);
        entrants.filter(move |entrant| entrant.is_killed_by(owner, prefixes))
    }

    /// Takes off the members that an owner's `;kill` lines name.
    pub fn kill(&mut self, owner: Option<AuthorId>, prefixes: &[String]) -> Vec<Departure> {
        let mut departures = Vec::new();
        while let Some(seat) = self
            .seats()
            .find(|&seat| self.member(seat).entrant.is_killed_by(owner, prefixes))
        {
            departures.push(self.remove(seat, Reason::Killed));
        }
        departures
    }

    /// Adds a challenger, and pushes off whoever then has to go. That may be the challenger itself.
    ///
    /// # Panics
    /// If `results` are not what [`Hill::play_challenge`] gives for the hill as it is now.
    pub fn judge_challenge(&mut self, entrant: Arc<Entrant>, results: ChallengeResults) -> Verdict {
        let id = entrant.warrior.id;
        let seat = self.add(entrant, results);
        let mut verdict = self.verdict_on(seat);
        let mut departures = Vec::new();
        departures.extend(self.enforce_author_cap(seat));
        departures.extend(self.push_off_until_it_fits());
        if let Some(seat) = self.find(id) {
            departures.extend(self.age_members_before(seat));
            verdict = self.verdict_on(self.newest_seat());
        }
        Verdict {
            departures,
            ..verdict
        }
    }

    fn newest_seat(&self) -> Seat {
        Seat(self.members.len() - 1)
    }

    /// If the challenger's author now has one warrior too many, the lowest scorer of them goes. A name without a
    /// password proves nothing, so there it is the challenger that goes.
    fn enforce_author_cap(&mut self, challenger: Seat) -> Option<Departure> {
        let cap = self.rules().max_per_author?;
        let entrant = &self.member(challenger).entrant;
        let mut same_author = self.ranking().to_vec();
        same_author.retain(|&seat| self.member(seat).entrant.has_same_author_as(entrant));
        if same_author.len() <= cap {
            return None;
        }
        let loser = if entrant.owner.is_some() {
            *same_author.last()?
        } else {
            challenger
        };
        Some(self.remove(loser, Reason::OverCap { cap }))
    }

    fn push_off_until_it_fits(&mut self) -> Vec<Departure> {
        let mut departures = Vec::new();
        while self
            .rules()
            .slots
            .is_some_and(|slots| self.members.len() > slots)
            && let Some(loser) = self
                .standings()
                .loser(self.rules().rule, self.rules().distance)
        {
            let reason = self.reason_to_push_off(loser);
            departures.push(self.remove(loser, reason));
        }
        departures
    }

    /// Adds one to the age of every member but the challenger. Those that reach the hill's age limit retire.
    fn age_members_before(&mut self, challenger: Seat) -> Vec<Departure> {
        for member in &mut self.members[..challenger.0] {
            member.age += 1;
        }
        let oldest = Seat(0);
        let mut departures = Vec::new();
        while self
            .rules()
            .max_age
            .is_some_and(|limit| self.member(oldest).age >= limit)
        {
            departures.push(self.remove(oldest, Reason::Aged));
        }
        departures
    }

    /// A member's figures as they stand, with no departures.
    fn verdict_on(&self, seat: Seat) -> Verdict {
        let figures = self.figures(seat);
        Verdict {
            challenger: self.warrior(seat).clone(),
            rank: figures.rank,
            out_of: self.members.len(),
            total: figures.total,
            score: figures.score,
            nearest: self.nearest_neighbour(seat),
            departures: Vec::new(),
        }
    }

    fn nearest_neighbour(&self, seat: Seat) -> Option<Neighbour> {
        let nearest = self.figures(seat).nearest(self.rules().distance)?;
        self.neighbour(seat, nearest.seat)
    }

    fn neighbour(&self, seat: Seat, other: Seat) -> Option<Neighbour> {
        Some(Neighbour {
            warrior: self.warrior(other).clone(),
            distance: self.duels()?.distance(seat, other, self.rules().distance),
            score: self.figures(other).score,
        })
    }

    fn reason_to_push_off(&self, loser: Seat) -> Reason {
        let rule = self.rules().rule;
        let challenger = self.newest_seat();
        // Under the `nearest` rule the loser may well be nearer to a third warrior than to the challenger.
        let nearest = if rule == PushOffRule::Nearest && loser != challenger {
            self.neighbour(loser, challenger)
        } else {
            self.nearest_neighbour(loser)
        };
        Reason::PushedOff {
            rule,
            score: self.figures(loser).score,
            nearest,
        }
    }
}
