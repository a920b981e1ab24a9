//! How a challenge changes a hill.

use std::sync::Arc;

use super::entrant::{Entrant, Member, Owner};
use super::roster::{Hill, Results};
use super::rules::Rule;
use super::verdict::{Departure, Likeness, Reason, Verdict};

impl Hill {
    /// The members that an owner's `;kill` lines name.
    pub fn named_by_kills(&self, owner: Option<Owner>, starts: &[String]) -> impl Iterator<Item = &Entrant> {
        let entrants = self.members.iter().map(|member| &*member.entrant);
        entrants.filter(move |entrant| entrant.is_killed_by(owner, starts))
    }

    /// Takes off the warriors that an owner's `;kill` lines name.
    pub fn kill(&mut self, owner: Option<Owner>, starts: &[String]) -> Vec<Departure> {
        let is_doomed = |member: &Member| member.entrant.is_killed_by(owner, starts);
        std::iter::from_fn(|| Some(self.dismiss(self.members.iter().position(is_doomed)?, Reason::Killed))).collect()
    }

    /// Judges a challenger, given the results of [`Hill::fight`].
    pub fn challenge(&mut self, entrant: Arc<Entrant>, results: Results) -> Verdict {
        let id = entrant.named.id;
        self.seat(Member { entrant, age: 0 }, results);
        self.retake_figures();
        let mut verdict = self.appraise(self.members.len() - 1);
        let mut departures = Vec::from_iter(self.enforce_cap());
        while self.rules().slots.is_some_and(|slots| self.members.len() > slots)
            && let Some(loser) = self.table().loser(self.rules().rule, self.rules().distance)
        {
            departures.push(self.dismiss(loser, self.reason_against(loser)));
        }
        if let Some(seat) = self.find(id) {
            self.members[..seat].iter_mut().for_each(|member| member.age += 1);
            // The oldest are first.
            while self.rules().max_age.is_some_and(|age| self.members[0].age >= age) {
                departures.push(self.dismiss(0, Reason::Aged));
            }
            verdict = self.appraise(self.members.len() - 1);
        }
        Verdict { departures, ..verdict }
    }

    /// If the challenger's author now has one warrior too many, the lowest scorer of them goes. A name without a
    /// password proves nothing, so there it is the challenger that goes.
    fn enforce_cap(&mut self) -> Option<Departure> {
        let (cap, newest) = (self.rules().max_per_author?, self.members.len() - 1);
        let challenger = &self.members[newest].entrant;
        let ranking = self.table().ranking.iter().copied();
        let theirs: Vec<usize> =
            ranking.filter(|&member| self.members[member].entrant.has_author_of(challenger)).collect();
        let loser = if challenger.owner.is_some() { *theirs.last()? } else { newest };
        (theirs.len() > cap).then(|| self.dismiss(loser, Reason::OverCap { cap }))
    }

    fn appraise(&self, member: usize) -> Verdict {
        let figures = &self.table().figures[member];
        Verdict {
            challenger: self.named(member).clone(),
            rank: figures.rank,
            out_of: self.members.len(),
            total: figures.total,
            score: figures.score,
            nearest: self.nearest(member).map(|nearest| self.likeness(member, nearest)),
            departures: Vec::new(),
        }
    }

    fn nearest(&self, member: usize) -> Option<usize> {
        Some(self.table().figures[member].nearest(self.rules().distance)?.member)
    }

    fn likeness(&self, member: usize, other: usize) -> Likeness {
        let distance = self.distance(member, other, self.rules().distance);
        Likeness { warrior: self.named(other).clone(), distance, score: self.table().figures[other].score }
    }

    fn reason_against(&self, loser: usize) -> Reason {
        let (rule, challenger) = (self.rules().rule, self.members.len() - 1);
        // Under the `nearest` rule the loser may well be nearer to a third warrior than to the challenger.
        let other = if rule == Rule::Nearest && loser != challenger { Some(challenger) } else { self.nearest(loser) };
        Reason::PushedOff {
            rule,
            score: self.table().figures[loser].score,
            nearest: other.map(|other| self.likeness(loser, other)),
        }
    }
}
