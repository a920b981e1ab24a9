//! What a warrior resembles, among all of a hill's history that the viewer may read.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, RwLock};
use std::time::Duration;

use serde::Serialize;
use tokio::task::spawn_blocking;
use uuid::Uuid;

use super::Service;
use super::error::{Error, Result};
use super::ring::Ring;
use super::viewer::Viewer;
use crate::hill::{Hill, Named, Owner};
use crate::lab::lookalikes::{Behaviour, Index, Match, vote};
use crate::redcode::{Code, Source};

const AT_A_TIME: u32 = 100;
const REST: Duration = Duration::from_millis(500);

/// A source with a known strategy.
#[derive(Clone, Debug)]
pub struct Labelled {
    pub strategy: String,
    pub source: Source,
}

struct Known {
    named: Named,
    owner: Option<Owner>,
    /// Its percent score in its own challenge.
    score: Option<f64>,
    code_hash: u64,
}

#[derive(Default)]
struct Indexed {
    /// The hill's turns whose challengers are in `history`.
    turns: u32,
    history: Index<Known>,
    is_public: HashMap<Uuid, bool>,
    labels: Option<Index<String>>,
    hasher: RandomState,
}

/// A hill's indexes.
#[derive(Default)]
pub(super) struct Shelf(RwLock<Indexed>);

impl Shelf {
    fn read(&self) -> std::sync::RwLockReadGuard<'_, Indexed> {
        self.0.read().expect("indexing does not panic")
    }

    fn write(&self) -> std::sync::RwLockWriteGuard<'_, Indexed> {
        self.0.write().expect("indexing does not panic")
    }

    pub fn set_public(&self, id: Uuid, is_public: bool) {
        self.write().is_public.insert(id, is_public);
    }
}

#[derive(Serialize, utoipa::ToSchema)]
pub struct Lookalike {
    pub warrior: Named,
    /// From 0 to 1.
    pub likeness: f64,
    /// Its percent score on the hill, or in its own challenge if it is not a member. Null if it met nobody there.
    pub score: Option<f64>,
}

/// What a warrior does when it is run alone, and which others do the same.
#[derive(Serialize, utoipa::ToSchema)]
pub struct Estimate {
    pub dies_at_once: bool,
    /// Null unless labelled warriors are alike enough to tell.
    pub strategy: Option<String>,
    /// The real percent score of this warrior, or of one with the same code. It is never a guess.
    pub score: Option<f64>,
    /// The member that behaves most like it.
    pub nearest: Option<Named>,
    pub matches: Vec<Lookalike>,
}

impl Service {
    /// Indexes new challengers for as long as it is polled, on threads that give way to all others.
    pub async fn index_history(self: Arc<Self>) {
        loop {
            if let Err(error) = self.index_waiting().await {
                tracing::error!(?error, "indexing failed");
                tokio::time::sleep(20 * REST).await;
            }
            tokio::time::sleep(REST).await;
        }
    }

    pub async fn index_waiting(&self) -> Result<()> {
        for ring in self.rings() {
            if ring.shelf.read().labels.is_none() {
                let (own, folder) = (ring.clone(), self.labelled.clone());
                let labels = self.in_background(move || labels(&own, &folder)).await?;
                ring.shelf.write().labels = Some(labels);
            }
            while self.index_some(ring).await? {}
        }
        Ok(())
    }

    /// Tells whether there were any.
    async fn index_some(&self, ring: &Ring) -> Result<bool> {
        let done = ring.shelf.read().turns;
        let last = ring.board().await.clock.turn.min(done + AT_A_TIME);
        if last == done {
            return Ok(false);
        }
        let (challengers, settings) =
            (self.store.challengers(&ring.key, done + 1..=last).await?, *ring.rules.settings());
        let observe = move || {
            challengers.into_iter().map(|past| (Behaviour::of(&past.entrant.code, &settings), past)).collect::<Vec<_>>()
        };
        let observed = self.in_background(observe).await?;
        let mut indexed = ring.shelf.write();
        for (behaviour, past) in observed.into_iter().filter_map(|(behaviour, past)| Some((behaviour.ok()?, past))) {
            // If its author has had a say meanwhile, that is newer than what was read.
            indexed.is_public.entry(past.entrant.named.id).or_insert(past.is_public);
            let code_hash = indexed.hasher.hash_one(&past.entrant.code);
            let score = past.verdict.score_against_others();
            let known = Known { named: past.entrant.named, owner: past.entrant.owner, score, code_hash };
            indexed.history.insert(known, &behaviour);
        }
        indexed.turns = last;
        Ok(true)
    }

    async fn in_background<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
        let pool = self.idle_pool.clone();
        Ok(spawn_blocking(move || pool.install(work)).await?)
    }

    /// Of a stored warrior. `None` if the viewer may not read it.
    pub async fn estimate_of(&self, id: Uuid, viewer: Option<&Viewer>) -> Result<Option<Estimate>> {
        let warrior = self.warrior(id).await?;
        match self.home(&warrior.hill) {
            Some(ring) if Viewer::may_read(viewer, &warrior) => {
                let hill = &ring.board().await.hill;
                let on_the_hill = hill.find(id).and_then(|member| score_of_member(hill, member));
                let score = on_the_hill.or(warrior.verdict.and_then(|verdict| verdict.score_against_others()));
                let estimate = self.estimate(ring, warrior.entrant.code, Some(id), viewer).await?;
                Ok(Some(Estimate { score: score.or(estimate.score), ..estimate }))
            }
            _ => Ok(None),
        }
    }

    pub(super) async fn estimate(
        &self,
        ring: &Arc<Ring>,
        code: Code,
        itself: Option<Uuid>,
        viewer: Option<&Viewer>,
    ) -> Result<Estimate> {
        let (ring, board, owner) = (ring.clone(), ring.board().await, viewer.map(|viewer| viewer.owner));
        let estimate = move || {
            let behaviour =
                Behaviour::of(&code, ring.rules.settings()).map_err(|error| Error::Unavailable(error.into()))?;
            let (indexed, hill) = (ring.shelf.read(), &board.hill);
            let is_readable = |known: &Known| {
                Some(known.named.id) != itself
                    && (indexed.is_public[&known.named.id] || owner.is_some() && known.owner == owner)
            };
            let members: HashMap<Uuid, usize> =
                (0..hill.members().len()).map(|member| (hill.named(member).id, member)).collect();
            let matches = indexed.history.search(&behaviour, is_readable);
            let nearest =
                indexed.history.search(&behaviour, |known| members.contains_key(&known.named.id) && is_readable(known));
            let labelled =
                indexed.labels.as_ref().map(|labels| labels.search(&behaviour, |_| true)).unwrap_or_default();
            let score = |known: &Known| match members.get(&known.named.id) {
                Some(&member) => score_of_member(hill, member),
                None => known.score,
            };
            let code_hash = indexed.hasher.hash_one(&code);
            let twins =
                indexed.history.warriors.iter().filter(|known| known.code_hash == code_hash && is_readable(known));
            let lookalike = |found: &Match<Known>| Lookalike {
                warrior: found.warrior.named.clone(),
                likeness: found.likeness,
                score: score(found.warrior),
            };
            Ok(Estimate {
                dies_at_once: behaviour.dies_at_once,
                strategy: vote(&labelled, |label| Some(label)).map(|(label, _)| label.to_owned()),
                score: twins.max_by_key(|known| members.contains_key(&known.named.id)).and_then(score),
                nearest: nearest.first().map(|found| found.warrior.named.clone()),
                matches: matches.iter().map(lookalike).collect(),
            })
        };
        spawn_blocking(estimate).await?
    }
}

/// `None` while it has nobody to score against.
fn score_of_member(hill: &Hill, member: usize) -> Option<f64> {
    (hill.members().len() > 1).then(|| hill.table().figures[member].percent_score())
}

/// The starter warriors, which are model-labelled, and those of the keeper's that assemble for the hill.
fn labels(ring: &Ring, folder: &[Labelled]) -> Index<String> {
    let starters = ring
        .starters
        .iter()
        .filter(|starter| starter.strategy() != "evolved")
        .map(|starter| (starter.strategy(), &starter.source));
    let mut index = Index::default();
    for (strategy, source) in starters.chain(folder.iter().map(|labelled| (&*labelled.strategy, &labelled.source))) {
        let behaviour = ring
            .rules
            .assemble(source)
            .ok()
            .and_then(|assembly| Behaviour::of(&assembly.warrior.code, ring.rules.settings()).ok());
        behaviour.inspect(|behaviour| index.insert(strategy.to_owned(), behaviour));
    }
    index
}
