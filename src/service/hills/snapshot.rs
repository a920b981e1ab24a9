//! A hill after some turn, rebuilt from the store.

use std::sync::Arc;

use corehill_core::hill::{Hill, MeleeScore, Member, Opponent, Record, Rules};
use tokio::task::spawn_blocking;

use crate::service::error::Result;
use crate::store::{self, HillCounters, Store};

/// It never changes, so a page can take its time over it.
#[derive(Clone)]
pub struct HillSnapshot {
    pub hill: Hill,
    pub counters: HillCounters,
    /// Its turn is from before rules were stored with each turn, so it may have had other rules than these.
    pub has_assumed_rules: bool,
}

impl HillSnapshot {
    /// A `turn` that the hill has not reached means its last.
    pub(super) async fn load(
        store: &Store,
        key: &str,
        rules: Arc<Rules>,
        turn: u32,
    ) -> Result<Self> {
        let counters = store.counters(key, turn).await?;
        let members = store.members(key, counters).await?;
        let hill = if rules.is_melee() {
            Hill::from_melee(
                rules,
                with_melee_scores(store, key, counters.turn, members).await?,
            )
        } else {
            let members = with_records(store, &rules, members).await?;
            spawn_blocking(move || Hill::from_duels(rules, members)).await?
        };
        Ok(Self {
            hill,
            counters,
            has_assumed_rules: false,
        })
    }
}

/// Gives each member its score in the last melee up to a turn.
async fn with_melee_scores(
    store: &Store,
    key: &str,
    turn: u32,
    members: Vec<Member>,
) -> store::Result<Vec<(Member, MeleeScore)>> {
    let Some(challenger) = store.last_challenger(key, turn).await? else {
        return Ok(Vec::new());
    };
    let melee = store.melee(challenger).await?;
    let mut scored = Vec::new();
    for member in members {
        let found = melee
            .iter()
            .find(|&&(number, _)| number == member.entrant.number);
        let &(_, score) = found.ok_or(store::Error::RowNotFound)?;
        scored.push((member, score));
    }
    Ok(scored)
}

/// Gives each member its records against the benchmark, the members before it, and itself. They come from the oldest.
pub(super) async fn with_records(
    store: &Store,
    rules: &Rules,
    members: Vec<Member>,
) -> store::Result<Vec<(Member, Vec<Record>)>> {
    let mut opponents: Vec<Opponent> = (0..rules.benchmark.len())
        .map(Opponent::Benchmark)
        .collect();
    let mut with_records = Vec::new();
    for member in members {
        let number = member.entrant.number;
        opponents.push(Opponent::Warrior(number));
        let records: Option<Vec<Record>> = store
            .records(number, &opponents)
            .await?
            .into_iter()
            .collect();
        with_records.push((member, records.ok_or(store::Error::RowNotFound)?));
    }
    Ok(with_records)
}
