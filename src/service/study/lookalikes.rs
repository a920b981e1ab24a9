//! What a warrior resembles, among all of a hill's history that the viewer may read.

use std::collections::HashMap;
use std::sync::{Arc, RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::time::Duration;

use corehill_core::hill::{Rules, Verdict};
use corehill_core::redcode::{Code, Settings, Source};
use corehill_lab::lookalikes::{Behaviour, Index};
use tokio::task::spawn_blocking;
use uuid::Uuid;

use super::lookalike_index::{Estimate, LookalikeIndex, Search, score_of_member};
use crate::config::LabelledSource;
use crate::service::accounts::Viewer;
use crate::service::error::{Error, Result};
use crate::service::hills::{Hills, ServedHill};
use crate::service::threads::FightPool;
use crate::store::{PastChallenger, Store};

const TURNS_AT_A_TIME: u32 = 100;
const PAUSE: Duration = Duration::from_millis(500);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(10);

pub struct Lookalikes {
    store: Store,
    hills: Arc<Hills>,
    /// By the key of the hill.
    indexes: HashMap<String, RwLock<LookalikeIndex>>,
    /// The keeper's own examples of strategies.
    labelled: Arc<[LabelledSource]>,
    background: FightPool,
}

impl Lookalikes {
    pub(super) fn new(
        store: &Store,
        hills: &Arc<Hills>,
        labelled: &Arc<[LabelledSource]>,
        background: &FightPool,
    ) -> Self {
        Self {
            store: store.clone(),
            hills: hills.clone(),
            indexes: hills
                .all()
                .map(|served| (served.key.clone(), RwLock::default()))
                .collect(),
            labelled: labelled.clone(),
            background: background.clone(),
        }
    }

    fn read_index(&self, served: &ServedHill) -> RwLockReadGuard<'_, LookalikeIndex> {
        self.indexes[&served.key]
            .read()
            .expect("indexing does not panic")
    }

    fn write_index(&self, served: &ServedHill) -> RwLockWriteGuard<'_, LookalikeIndex> {
        self.indexes[&served.key]
            .write()
            .expect("indexing does not panic")
    }

    pub(crate) fn set_public(&self, hill: &str, id: Uuid, is_public: bool) {
        if let Some(served) = self.hills.by_key(hill) {
            self.write_index(served).set_public(id, is_public);
        }
    }

    /// Indexes new challengers for as long as it is polled, on threads that give way to all others.
    pub async fn keep_indexing(self: Arc<Self>) {
        loop {
            if let Err(error) = self.index_waiting().await {
                tracing::error!(?error, "indexing failed");
                tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
            }
            tokio::time::sleep(PAUSE).await;
        }
    }

    /// Indexes all that is not indexed yet.
    pub async fn index_waiting(&self) -> Result<()> {
        for served in self.hills.all() {
            if self.read_index(served).labels.is_none() {
                self.index_labels(served).await?;
            }
            while self.index_some_turns(served).await? {}
        }
        Ok(())
    }

    async fn index_labels(&self, served: &Arc<ServedHill>) -> Result<()> {
        let hill = served.clone();
        let labelled = self.labelled.clone();
        let labels = self
            .background
            .run(move || labels_of(&hill, &labelled))
            .await?;
        self.write_index(served).labels = Some(labels);
        Ok(())
    }

    /// Tells whether there were any.
    async fn index_some_turns(&self, served: &ServedHill) -> Result<bool> {
        let done = self.read_index(served).turns;
        let last = served
            .snapshot()
            .await
            .counters
            .turn
            .min(done + TURNS_AT_A_TIME);
        if last == done {
            return Ok(false);
        }
        let challengers = self.store.challengers(&served.key, done + 1..=last).await?;
        let settings = *served.rules.settings();
        let observed = self
            .background
            .run(move || observe(challengers, &settings))
            .await?;
        let mut index = self.write_index(served);
        for (challenger, behaviour) in observed {
            index.add(challenger, &behaviour);
        }
        index.turns = last;
        Ok(true)
    }

    /// Of a stored warrior. `None` if the viewer may not read it, or its hill is no longer served.
    pub async fn estimate_of_warrior(
        self: &Arc<Self>,
        id: Uuid,
        viewer: Option<&Viewer>,
    ) -> Result<Option<Estimate>> {
        let warrior = self
            .store
            .warrior(id)
            .await?
            .ok_or(Error::NotFound("warrior"))?;
        let Some(served) = self.hills.by_key(&warrior.hill) else {
            return Ok(None);
        };
        if !Viewer::may_read(viewer, &warrior) {
            return Ok(None);
        }
        let hill = &served.snapshot().await.hill;
        let score_on_hill = hill.find(id).and_then(|seat| score_of_member(hill, seat));
        let score_in_challenge = warrior
            .verdict
            .as_ref()
            .and_then(Verdict::score_against_others);
        let mut estimate = self
            .estimate_of_code(served, warrior.entrant.code, Some(id), viewer)
            .await?;
        estimate.score = score_on_hill.or(score_in_challenge).or(estimate.score);
        Ok(Some(estimate))
    }

    /// `itself` is the id under which the code is stored, if it is.
    pub(super) async fn estimate_of_code(
        self: &Arc<Self>,
        served: &Arc<ServedHill>,
        code: Code,
        itself: Option<Uuid>,
        viewer: Option<&Viewer>,
    ) -> Result<Estimate> {
        let lookalikes = self.clone();
        let served = served.clone();
        let snapshot = served.snapshot().await;
        let viewer = viewer.map(Viewer::author);
        spawn_blocking(move || {
            let behaviour = Behaviour::of(&code, served.rules.settings())
                .map_err(|error| Error::Unavailable(error.into()))?;
            let search = Search {
                code,
                behaviour,
                itself,
                viewer,
            };
            Ok(lookalikes
                .read_index(&served)
                .estimate(&search, &snapshot.hill))
        })
        .await?
    }
}

fn observe(
    challengers: Vec<PastChallenger>,
    settings: &Settings,
) -> Vec<(PastChallenger, Behaviour)> {
    let mut observed = Vec::new();
    for challenger in challengers {
        if let Ok(behaviour) = Behaviour::of(&challenger.entrant.code, settings) {
            observed.push((challenger, behaviour));
        }
    }
    observed
}

/// The starter warriors, which are model-labelled, and those of the keeper's examples that assemble for the hill.
fn labels_of(served: &ServedHill, labelled: &[LabelledSource]) -> Index<String> {
    let mut index = Index::default();
    for starter in &served.starters {
        // That says where it came from, and not what it does.
        if starter.strategy() != "evolved" {
            add_label(
                &mut index,
                starter.strategy(),
                &starter.source,
                &served.rules,
            );
        }
    }
    for example in labelled {
        add_label(
            &mut index,
            &example.strategy,
            &example.source,
            &served.rules,
        );
    }
    index
}

fn add_label(index: &mut Index<String>, strategy: &str, source: &Source, rules: &Rules) {
    if let Ok(assembly) = rules.assemble(source)
        && let Ok(behaviour) = Behaviour::of(&assembly.warrior.code, rules.settings())
    {
        index.insert(strategy.to_owned(), &behaviour);
    }
}
