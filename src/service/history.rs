//! A hill's past.

use std::cmp::Reverse;
use std::sync::Arc;

use super::Service;
use super::board::{Board, rows};
use super::error::{Error, Result};
use super::ring::Ring;
use crate::hill::{Hill, Member, Named};
use crate::store::{Challenge, Moment, Turn};

/// Taking distances anew costs the cube of the number of members, which a page can afford up to about this.
const MAX_REBUILT: usize = 100;
const FAMOUS: u32 = 50;

/// A hill after an earlier turn.
pub enum Past {
    Board(Arc<Board>),
    /// Of a large hill: its members, best first, with their percent scores.
    Ranking(Vec<(Named, f64)>),
}

pub struct Fame {
    pub named: Named,
    pub age: u64,
    pub is_member: bool,
}

/// At most `most` of these turns, evenly spread, with the first and the last.
fn sample(first: u32, last: u32, most: u32) -> Vec<u32> {
    let steps = u64::from(last.saturating_sub(first).min(most - 1));
    (0..=steps).map(|step| first + (step * u64::from(last.saturating_sub(first)) / steps.max(1)) as u32).collect()
}

impl Service {
    /// A sample of the hill's whole history.
    pub async fn moments(&self, ring: &Ring) -> Result<Vec<Moment>> {
        Ok(self.store.moments(&ring.key, &sample(1, ring.board().await.clock.turn, 200)).await?)
    }

    /// A warrior's rank after a sample of the turns of its stay.
    pub async fn ranks(&self, ring: &Ring, id: uuid::Uuid) -> Result<Vec<(u32, usize)>> {
        let warrior = self.warrior(id).await?;
        let last = warrior.went.map_or(ring.board().await.clock.turn, |went| went - 1);
        let turns = warrior.came.map(|came| sample(came, last, 60)).unwrap_or_default();
        Ok(self.store.ranks(&ring.key, warrior.entrant.number, &turns).await?)
    }

    /// A hill as it was judged in a turn: with the challenger, and with whoever then had to go.
    /// `None` for a melee or a large hill.
    pub async fn at_verdict(&self, challenge: &Challenge) -> Result<Option<Hill>> {
        let (Some(ring), Some(verdict)) = (self.home(&challenge.hill), &challenge.verdict) else { return Ok(None) };
        if ring.rules.melee.is_some() || verdict.out_of > MAX_REBUILT {
            return Ok(None);
        }
        let mut members = Vec::new();
        for number in self.store.opponents(challenge.number).await? {
            members.push(Member { entrant: self.store.entrant(number).await?.into(), age: 0 });
        }
        Ok(Some(Hill::restore(ring.rules.clone(), rows(&self.store, &ring.rules, members).await?)))
    }

    /// The hill after a turn; with none, as it stands.
    pub async fn past(&self, ring: &Ring, turn: Option<u32>) -> Result<Past> {
        let now = ring.board().await;
        let Some(turn) = turn.filter(|&turn| turn != now.clock.turn) else { return Ok(Past::Board(now)) };
        if turn > now.clock.turn {
            return Err(Error::NotFound("turn"));
        }
        let ranking = self.store.ranking(&ring.key, turn).await?;
        if ranking.len() > MAX_REBUILT {
            return Ok(Past::Ranking(ranking));
        }
        Ok(Past::Board(Board::load(&self.store, &ring.key, ring.rules.clone(), turn).await?.into()))
    }

    /// Up to `limit` turns, newest first, leaving out the `offset` newest.
    pub async fn turns(&self, ring: &Ring, offset: usize, limit: usize) -> Result<Vec<Turn>> {
        let last = (ring.board().await.clock.turn as usize).saturating_sub(offset);
        let mut turns = self.store.turns(&ring.key, last.saturating_sub(limit) as u32 + 1..=last as u32).await?;
        turns.reverse();
        Ok(turns)
    }

    /// The oldest warriors that the hill has had, oldest first.
    pub async fn hall_of_fame(&self, ring: &Ring) -> Result<Vec<Fame>> {
        let (gone, board) = (self.store.famous(&ring.key, FAMOUS).await?, ring.board().await);
        let gone = gone.into_iter().map(|famous| Fame { named: famous.named, age: famous.final_age, is_member: false });
        let member =
            |Member { entrant, age }: &Member| Fame { named: entrant.named.clone(), age: *age, is_member: true };
        let mut famous: Vec<Fame> = gone.chain(board.hill.members().iter().take(FAMOUS as usize).map(member)).collect();
        famous.sort_by_key(|fame| Reverse(fame.age));
        famous.truncate(FAMOUS as usize);
        Ok(famous)
    }
}
