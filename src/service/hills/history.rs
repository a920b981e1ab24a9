//! A hill's past.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use corehill_core::hill::{Hill, Member, Rank};
use corehill_report::pictures::TurnSummary;
use tokio::sync::Mutex;
use uuid::Uuid;

use super::served::ServedHill;
use super::snapshot::{HillSnapshot, with_records};
use crate::service::error::{Error, Result};
use crate::store::{Challenge, HallOfFameEntry, RuleSetId, Store, Turn, TurnKey};

/// Taking distances anew costs the cube of the number of members, which any page can afford up to about this.
const MAX_SMALL_HILL: usize = 100;
const HALL_OF_FAME_SIZE: usize = 50;
/// A picture of a long history is drawn from so many of its turns.
const SAMPLED_SUMMARIES: u32 = 200;
const SAMPLED_RANKS: u32 = 60;

pub struct History {
    store: Store,
    /// The large hill that was rebuilt last, with its key. The lock has such hills rebuilt one at a time.
    last_large_hill: Mutex<Option<(String, Arc<HillSnapshot>)>>,
}

impl History {
    pub(super) fn new(store: &Store) -> Self {
        Self {
            store: store.clone(),
            last_large_hill: Mutex::default(),
        }
    }

    /// The king and the diversity after a sample of all the hill's turns.
    pub async fn turn_summaries(&self, served: &ServedHill) -> Result<Vec<TurnSummary>> {
        let last = served.snapshot().await.counters.turn;
        Ok(self
            .store
            .turn_summaries(&served.key, &sample_turns(1, last, SAMPLED_SUMMARIES))
            .await?)
    }

    /// A warrior's rank after a sample of the turns that it spent on the hill.
    pub async fn ranks(&self, served: &ServedHill, id: Uuid) -> Result<Vec<(u32, Rank)>> {
        let warrior = self
            .store
            .warrior(id)
            .await?
            .ok_or(Error::NotFound("warrior"))?;
        let Some(first) = warrior.came else {
            return Ok(Vec::new());
        };
        let last = match warrior.went {
            Some(went) => went - 1,
            None => served.snapshot().await.counters.turn,
        };
        let turns = sample_turns(first, last, SAMPLED_RANKS);
        Ok(self
            .store
            .ranks(&served.key, warrior.entrant.number, &turns)
            .await?)
    }

    /// A hill as it was when a challenge was judged: with the challenger, and with whoever then had to go.
    /// `None` for a melee or a large hill, and where its rules were not recorded and plainly were others.
    pub async fn hill_at_verdict(
        &self,
        served: &ServedHill,
        challenge: &Challenge,
    ) -> Result<Option<Hill>> {
        let Some(verdict) = &challenge.verdict else {
            return Ok(None);
        };
        if served.rules.is_melee() || verdict.out_of > MAX_SMALL_HILL {
            return Ok(None);
        }
        let mut members = Vec::new();
        for number in self.store.warriors_met(challenge.number).await? {
            members.push(Member {
                entrant: Arc::new(self.store.entrant(number).await?),
                age: 0,
            });
        }
        let rule_set = self.store.rule_set_of_challenge(challenge.number).await?;
        let rule_set = self.store.rule_set(rule_set).await?;
        let members = with_records(&self.store, &rule_set.rules, members).await?;
        let hill = Hill::from_duels(Arc::new(rule_set.rules), members);
        let score = hill
            .find(verdict.challenger.id)
            .map(|seat| hill.figures(seat).score);
        if rule_set.is_assumed && score != Some(verdict.score) {
            return Ok(None);
        }
        Ok(Some(hill))
    }

    /// The hill after a turn, under the rules of that turn. With no turn, the hill as it stands.
    pub async fn snapshot_after(
        &self,
        served: &ServedHill,
        turn: Option<u32>,
    ) -> Result<Arc<HillSnapshot>> {
        let now = served.snapshot().await;
        let Some(turn) = turn else { return Ok(now) };
        if turn > now.counters.turn {
            return Err(Error::NotFound("turn"));
        }
        let rule_set = self
            .store
            .rule_set_of_turn(&served.key, turn)
            .await?
            .unwrap_or(served.rule_set);
        if turn == now.counters.turn && rule_set == served.rule_set {
            return Ok(now);
        }
        if self.store.ranking(&served.key, turn).await?.len() <= MAX_SMALL_HILL {
            return self.rebuild(served, turn, rule_set).await;
        }
        let mut last_large_hill = self.last_large_hill.lock().await;
        let snapshot = match last_large_hill.take() {
            Some((key, snapshot)) if key == served.key && snapshot.counters.turn == turn => {
                snapshot
            }
            _ => self.rebuild(served, turn, rule_set).await?,
        };
        *last_large_hill = Some((served.key.clone(), snapshot.clone()));
        Ok(snapshot)
    }

    async fn rebuild(
        &self,
        served: &ServedHill,
        turn: u32,
        rule_set: RuleSetId,
    ) -> Result<Arc<HillSnapshot>> {
        let rule_set = self.store.rule_set(rule_set).await?;
        let snapshot =
            HillSnapshot::load(&self.store, &served.key, Arc::new(rule_set.rules), turn).await?;
        Ok(Arc::new(HillSnapshot {
            has_assumed_rules: rule_set.is_assumed,
            ..snapshot
        }))
    }

    /// A page of the turns up to `last`, newest first.
    pub async fn turns(
        &self,
        served: &ServedHill,
        last: u32,
        page: Range<usize>,
    ) -> Result<Vec<Turn>> {
        let numbers: Vec<u32> = (1..=last).rev().skip(page.start).take(page.len()).collect();
        Ok(self.store.turns(&served.key, &numbers).await?)
    }

    /// A page of the turns up to `last`, after all of them have been sorted.
    pub async fn sorted_turns(
        &self,
        served: &ServedHill,
        last: u32,
        page: Range<usize>,
        key: TurnKey,
        is_falling: bool,
    ) -> Result<Vec<Turn>> {
        let all = self
            .store
            .sorted_turns(&served.key, last, key, is_falling)
            .await?;
        let numbers: Vec<u32> = all.into_iter().skip(page.start).take(page.len()).collect();
        Ok(self.store.turns(&served.key, &numbers).await?)
    }

    /// The warriors that have reached the greatest ages on the hill, oldest first.
    pub async fn hall_of_fame(&self, served: &ServedHill) -> Result<Vec<HallOfFameEntry>> {
        let mut entries = self
            .store
            .oldest_former_members(&served.key, HALL_OF_FAME_SIZE as u32)
            .await?;
        for member in served
            .snapshot()
            .await
            .hill
            .members()
            .iter()
            .take(HALL_OF_FAME_SIZE)
        {
            entries.push(HallOfFameEntry {
                warrior: member.entrant.warrior.clone(),
                age: member.age,
                is_member: true,
            });
        }
        entries.sort_by_key(|entry| Reverse(entry.age));
        entries.truncate(HALL_OF_FAME_SIZE);
        Ok(entries)
    }
}

/// At most `most` turns, evenly spread, among them the first and the last.
fn sample_turns(first: u32, last: u32, most: u32) -> Vec<u32> {
    let span = u64::from(last.saturating_sub(first));
    let steps = span.min(u64::from(most - 1));
    (0..=steps)
        .map(|step| first + (step * span / steps.max(1)) as u32)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::sample_turns;

    #[test]
    fn a_short_history_is_sampled_whole() {
        assert_eq!(sample_turns(3, 6, 200), [3, 4, 5, 6]);
    }

    #[test]
    fn a_sample_of_a_long_history_has_both_ends() {
        assert_eq!(sample_turns(1, 101, 3), [1, 51, 101]);
    }
}
