//! A hill after some turn, rebuilt from the store.

use std::sync::Arc;

use super::error::Result;
use crate::hill::{Hill, Member, Results, Rules};
use crate::store::{self, Clock, Store};

/// It never changes, so a page can take its time over it.
#[derive(Clone)]
pub struct Board {
    pub hill: Hill,
    pub clock: Clock,
    /// Its turn is from before rules were stored with each, so it may have had others.
    pub has_assumed_rules: bool,
}

impl Board {
    pub(super) async fn load(store: &Store, key: &str, rules: Arc<Rules>, turn: u32) -> Result<Self> {
        let clock = store.clock(key, turn).await?;
        let members = store.members(key, clock).await?;
        let seats = if rules.melee.is_some() {
            let melee = store.melee(store.last_challenger(key, clock.turn).await?.unwrap_or(0)).await?;
            let is_member = |number| members.iter().any(|member| member.entrant.number == number);
            let scores: Vec<_> =
                melee.into_iter().filter(|&(number, _)| is_member(number)).map(|(_, score)| score).collect();
            members.into_iter().map(|member| (member, Results::Melee(scores.clone()))).collect()
        } else {
            rows(store, &rules, members).await?
        };
        let hill = tokio::task::spawn_blocking(move || Hill::restore(rules, seats)).await?;
        Ok(Self { hill, clock, has_assumed_rules: false })
    }
}

/// Each of these members, which are from the oldest, with its cells against the benchmark and those before it.
pub(super) async fn rows(store: &Store, rules: &Rules, members: Vec<Member>) -> store::Result<Vec<(Member, Results)>> {
    let mut opponents: Vec<i64> = (1..=rules.benchmark.len() as i64).map(|place| -place).collect();
    let mut seats = Vec::new();
    for member in members {
        opponents.push(member.entrant.number);
        let cells = store.cells(member.entrant.number, &opponents).await?;
        seats.push((member, Results::Row(cells.into_iter().collect::<Option<_>>().ok_or(store::Error::RowNotFound)?)));
    }
    Ok(seats)
}
