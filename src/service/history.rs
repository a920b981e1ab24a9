//! A hill's past.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use super::Service;
use super::board::{Board, rows};
use super::error::{Error, Result};
use super::ring::Ring;
use crate::hill::{Hill, Member, Named};
use crate::store::{Challenge, Moment, Turn, TurnKey};

/// Taking distances anew costs the cube of the number of members, which any page can afford up to about this.
const MAX_SMALL_HILL: usize = 100;
const FAMOUS: u32 = 50;

/// The latest large board to be rebuilt, with its hill's key. Its lock has them rebuilt one at a time.
pub(super) type LargeBoard = tokio::sync::Mutex<Option<(String, Arc<Board>)>>;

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
    /// `None` for a melee or a large hill, and where its rules were not recorded and plainly were others.
    pub async fn at_verdict(&self, challenge: &Challenge) -> Result<Option<Hill>> {
        let (Some(ring), Some(verdict)) = (self.home(&challenge.hill), &challenge.verdict) else { return Ok(None) };
        if ring.rules.melee.is_some() || verdict.out_of > MAX_SMALL_HILL {
            return Ok(None);
        }
        let mut members = Vec::new();
        for number in self.store.opponents(challenge.number).await? {
            members.push(Member { entrant: self.store.entrant(number).await?.into(), age: 0 });
        }
        let stored = self.store.rule_set(self.store.rule_set_of_challenge(challenge.number).await?).await?;
        let seats = rows(&self.store, &stored.rules, members).await?;
        let hill = Hill::restore(stored.rules.into(), seats);
        let score = hill.find(verdict.challenger.id).map(|member| hill.table().figures[member].score);
        Ok((!stored.is_assumed || score == Some(verdict.score)).then_some(hill))
    }

    /// The hill after a turn, under the rules of that turn; with none, as it stands.
    pub async fn board_after(&self, ring: &Ring, turn: Option<u32>) -> Result<Arc<Board>> {
        let now = ring.board().await;
        let Some(turn) = turn else { return Ok(now) };
        if turn > now.clock.turn {
            return Err(Error::NotFound("turn"));
        }
        let rule_set = self.store.rule_set_of_turn(&ring.key, turn).await?.unwrap_or(ring.rule_set);
        if turn == now.clock.turn && rule_set == ring.rule_set {
            return Ok(now);
        }
        if self.store.ranking(&ring.key, turn).await?.len() <= MAX_SMALL_HILL {
            return self.rebuild(ring, turn, rule_set).await;
        }
        let mut latest = self.large_board.lock().await;
        let board = match latest.take() {
            Some((key, board)) if key == ring.key && board.clock.turn == turn => board,
            _ => self.rebuild(ring, turn, rule_set).await?,
        };
        *latest = Some((ring.key.clone(), board.clone()));
        Ok(board)
    }

    async fn rebuild(&self, ring: &Ring, turn: u32, rule_set: i64) -> Result<Arc<Board>> {
        let rule_set = self.store.rule_set(rule_set).await?;
        let board = Board::load(&self.store, &ring.key, rule_set.rules.into(), turn).await?;
        Ok(Arc::new(Board { has_assumed_rules: rule_set.is_assumed, ..board }))
    }

    /// Some of the turns up to `last`, by their places when the newest is first.
    pub async fn turns(&self, ring: &Ring, last: u32, places: Range<usize>) -> Result<Vec<Turn>> {
        let numbers: Vec<u32> = (1..=last).rev().skip(places.start).take(places.len()).collect();
        Ok(self.store.turns(&ring.key, &numbers).await?)
    }

    /// Some of the turns up to `last`, by their places when all are sorted.
    pub async fn sorted_turns(
        &self,
        ring: &Ring,
        last: u32,
        places: Range<usize>,
        key: TurnKey,
        is_falling: bool,
    ) -> Result<Vec<Turn>> {
        let all = self.store.sorted_turns(&ring.key, last, key, is_falling).await?;
        let numbers: Vec<u32> = all.into_iter().skip(places.start).take(places.len()).collect();
        Ok(self.store.turns(&ring.key, &numbers).await?)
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
