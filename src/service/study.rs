//! Fights that are played only to be looked at. They give code away, so they need sources that the viewer may read.

use std::sync::Arc;

use serde::Serialize;
use uuid::Uuid;

use super::Service;
use super::error::{Error, Result};
use super::sender::Sender;
use super::submission::Submission;
use super::submit::Checked;
use super::viewer::Viewer;
use crate::hill::{Entrant, Fighter, Local, Named, Pairing, Rules, draw_seed};
use crate::mars::{Ending, FightError};
use crate::store::{Outcome, State};

const MAX_SPARRING_PARTNERS: usize = 25;

/// Two warriors of one hill, as they meet there.
#[derive(Clone)]
pub struct Bout {
    rules: Arc<Rules>,
    /// The newer one, whose seed places the rounds, and the older.
    entrants: Arc<[Entrant; 2]>,
}

/// A round of a bout.
#[derive(Clone, Debug, Serialize, utoipa::ToSchema)]
pub struct Round {
    /// From 1, through all the fights of the pairing.
    pub round: u32,
    /// How far the older warrior stood after the newer.
    pub position: u16,
    pub first_mover: Uuid,
    /// Null for a tie.
    pub winner: Option<Uuid>,
}

impl Bout {
    /// The newer and the older.
    pub fn warriors(&self) -> [&Named; 2] {
        self.entrants.each_ref().map(|entrant| &entrant.named)
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The two in the order in which a round's recording numbers them.
    pub fn seating(&self, round: u32) -> Result<[&Named; 2]> {
        let ([newer, older], terms) = (self.warriors(), &self.rules.terms);
        let fight =
            round.checked_sub(1).and_then(|round| terms.placements(0).nth((round / terms.rounds_per_fight()) as usize));
        fight.map(|(_, is_away)| if is_away { [older, newer] } else { [newer, older] }).ok_or(Error::NotFound("round"))
    }

    fn pairing(&self) -> Pairing<'_> {
        Pairing { challenger: &self.entrants[0].code, opponent: &self.entrants[1].code, seed: self.entrants[0].seed }
    }

    fn rounds(&self) -> std::result::Result<Vec<Round>, FightError> {
        let (mut rounds, size) = (Vec::new(), self.rules.settings().core_size);
        for (fight, is_away) in self.rules.terms.fights(self.pairing())? {
            let id = |warrior: usize| self.entrants[warrior ^ usize::from(is_away)].named.id;
            for (start, Ending { survivors, .. }) in fight.endings() {
                rounds.push(Round {
                    round: rounds.len() as u32 + 1,
                    position: if is_away { size - start.positions[1] } else { start.positions[1] },
                    first_mover: id(start.first_mover),
                    winner: (survivors.count() == 1).then(|| id(survivors.has(1).into())),
                });
            }
        }
        Ok(rounds)
    }

    fn record(&self, round: u32) -> std::result::Result<Vec<u8>, FightError> {
        let (fights, each) = (self.rules.terms.fights(self.pairing())?, self.rules.terms.rounds_per_fight());
        let (fight, _) = &fights[((round - 1) / each) as usize];
        Ok(crate::mars::record(
            fight.arena_at((round - 1) % each),
            [0, 1].map(|warrior| fight.warriors()[warrior].len()),
        ))
    }
}

impl Service {
    /// The only way to get a [`Bout`].
    pub async fn bout(&self, ids: [Uuid; 2], viewer: Option<&Viewer>) -> Result<Bout> {
        let mut warriors = Vec::new();
        for id in ids {
            let warrior = self.warrior(id).await?;
            if !Viewer::may_read(viewer, &warrior) {
                return Err(Error::Forbidden(format!(
                    "The source of {} is secret, and its fights would give it away. If it is yours, sign in.",
                    warrior.entrant.named.name
                )));
            }
            // Until then its seed is secret.
            if warrior.state != State::Done {
                return Err(Error::Invalid(format!("{} has not fought yet.", warrior.entrant.named.name)));
            }
            warriors.push(warrior);
        }
        let closed = || Error::Invalid("Their hill is no longer served.".into());
        let rules = self.home(&warriors[0].hill).ok_or_else(closed)?.rules.clone();
        if warriors[0].hill != warriors[1].hill || rules.melee.is_some() {
            return Err(Error::Invalid("The two must be from the same one-on-one hill.".into()));
        }
        warriors.sort_by_key(|warrior| -warrior.entrant.number);
        Ok(Bout { rules, entrants: Arc::new([0, 1].map(|index| warriors[index].entrant.clone())) })
    }

    /// How each round began and ended.
    pub async fn rounds(&self, bout: &Bout, sender: &Sender) -> Result<Vec<Round>> {
        self.limits.replays.spend(sender)?;
        let bout = bout.clone();
        self.aside(sender, move || bout.rounds()).await
    }

    pub async fn recording(&self, bout: &Bout, round: u32, sender: &Sender) -> Result<Vec<u8>> {
        bout.seating(round)?;
        self.limits.replays.spend(sender)?;
        let bout = bout.clone();
        self.aside(sender, move || bout.record(round)).await
    }

    /// Fights the best of the hill's warriors whose sources are public, one on one. Nothing is stored.
    pub async fn spar(&self, submission: Submission, sender: &Sender) -> Result<(Checked, Vec<Outcome>)> {
        let checked = self.check(submission, sender).await?;
        self.limits.trials.spend(sender)?;
        let board = self.ring(&checked.hill)?.board().await;
        let ranked = board.hill.table().ranking.iter().map(|&member| board.hill.members()[member].entrant.clone());
        let public = self.store.public_members(&checked.hill).await?;
        let partners: Vec<_> =
            ranked.filter(|entrant| public.contains(&entrant.number)).take(MAX_SPARRING_PARTNERS).collect();
        let (code, seed) = (checked.code.clone(), draw_seed(&mut fastrand::Rng::new()));
        let play = move || {
            let pairings: Vec<_> =
                partners.iter().map(|partner| Pairing { challenger: &code, opponent: &partner.code, seed }).collect();
            let cells = Local.play_all(&board.hill.rules().terms, &pairings)?;
            Ok(partners.iter().zip(cells).map(|(partner, cell)| Outcome::of(&partner.named, cell)).collect())
        };
        Ok((checked, self.aside(sender, play).await?))
    }

    /// Runs fights on threads that give way to challenges. Only a few may be under way.
    async fn aside<T: Send + 'static>(
        &self,
        sender: &Sender,
        play: impl FnOnce() -> std::result::Result<T, FightError> + Send + 'static,
    ) -> Result<T> {
        let busy = || Error::TooOften { reason: "Too many replays and trials are under way.".into(), seconds: 2 };
        let (place, pool) = (self.limits.studies.take(sender, 1).ok_or_else(busy)?, self.study_pool.clone());
        let played = tokio::task::spawn_blocking(move || {
            // The fights go on if the client hangs up, so the place has to go with them.
            let _place = place;
            pool.install(play)
        });
        played.await?.map_err(|error| Error::Unavailable(error.into()))
    }
}
