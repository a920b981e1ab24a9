//! The hills that the server runs, as they stand and as they stood.

mod config_check;
mod history;
mod served;
mod snapshot;
mod starters;

use std::sync::Arc;

use anyhow::Context;
pub use config_check::check_config;
pub use history::History;
use indexmap::IndexMap;
use itertools::Itertools;
pub use served::ServedHill;
pub use snapshot::HillSnapshot;
pub use starters::{STARTERS_AUTHOR, Starter, starters};

use super::error::{Error, Result};
use super::signals::Signals;
use crate::config::Config;
use crate::store::Store;

pub struct Hills {
    /// In the keeper's order.
    by_key: IndexMap<String, Arc<ServedHill>>,
    pub history: History,
    signals: Arc<Signals>,
}

impl Hills {
    /// The config must have passed [`check_config`].
    pub(super) async fn open(
        store: &Store,
        config: &Config,
        signals: &Arc<Signals>,
    ) -> anyhow::Result<Self> {
        let mut by_key = IndexMap::new();
        for hill in &config.hills {
            let served = ServedHill::open(store, hill)
                .await
                .with_context(|| format!("cannot open the hill `{}`", hill.key))?;
            by_key.insert(hill.key.clone(), Arc::new(served));
        }
        let keys: Vec<&str> = by_key.keys().map(String::as_str).collect();
        let mut transaction = store.begin().await?;
        transaction.set_served(&keys).await?;
        transaction.commit().await?;
        Ok(Self {
            by_key,
            history: History::new(store),
            signals: signals.clone(),
        })
    }

    /// In the keeper's order.
    pub fn all(&self) -> impl Iterator<Item = &Arc<ServedHill>> {
        self.by_key.values()
    }

    /// The hill of something stored, if it is still served. An alias will not do: that hill may have other rules.
    pub fn by_key(&self, key: &str) -> Option<&Arc<ServedHill>> {
        self.by_key.get(key)
    }

    /// The hill that a user names, by its key or an alias.
    pub fn find(&self, name: &str) -> Result<&Arc<ServedHill>> {
        self.by_key(name)
            .or_else(|| {
                self.all()
                    .find(|served| served.aliases.iter().any(|alias| alias == name))
            })
            .ok_or_else(|| Error::NoSuchHill {
                key: name.into(),
                known: self.list_keys(),
            })
    }

    /// The hill for a source, given the key of its `;redcode` line. A source that names no hill is for the only one,
    /// if there is only one.
    pub(super) fn for_source(&self, key: Option<&str>) -> Result<&Arc<ServedHill>> {
        match key {
            // The empty key of a bare `;redcode` may be a hill's alias.
            Some(key) if !key.is_empty() || self.find(key).is_ok() => self.find(key),
            _ if self.by_key.len() == 1 => Ok(&self.by_key[0]),
            _ => Err(Error::NoHillNamed {
                known: self.list_keys(),
            }),
        }
    }

    fn list_keys(&self) -> String {
        self.by_key.keys().join(", ")
    }

    /// Tells the referee, and whoever watches the queue, that a hill has new work.
    pub(super) fn announce_work(&self, key: &str) {
        if let Some(served) = self.by_key(key) {
            served.new_work.notify_one();
        }
        self.signals.announce_change();
    }
}
