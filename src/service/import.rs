//! Seating an archive of warriors.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::ensure;

use super::accounts::digest;
use super::archive::Archive;
use super::config::{Config, HillConfig};
use super::keeper::Keeper;
use super::submission::{Submission, prepare};
use super::{Error, Service};
use crate::hill::Fighter;
use crate::redcode::Source;
use crate::store::NewChallenge;

/// An import keeps no more than this many in the queue, so that a player's challenge is not stuck behind it.
const AHEAD: u32 = 8;

/// What became of one file.
pub enum Imported {
    Queued,
    /// The hill has had the same source from an import before.
    Known,
    Skipped(String),
}

impl Keeper {
    /// Enters each warrior as nobody's, obeying none of its commands. A running server does the fighting; with none,
    /// this process does. The hill is as `config` names it, or else as it was last served.
    pub async fn import(
        &self,
        hill: &str,
        config: &Config,
        archive: Archive,
        is_public: bool,
        fighter: Arc<dyn Fighter>,
        mut report: impl FnMut(&Path, Imported),
    ) -> anyhow::Result<()> {
        let referee = self.referee_unless_served(hill, config, fighter).await?;
        let rules = self.rules(hill).await?;
        ensure!(self.store.is_served(hill).await?, "the running server's config does not have this hill");
        ensure!(!self.store.is_paused(hill).await?, "the hill is paused; resume it first");
        for (file, source) in archive {
            let submission = |source: Source| Submission { is_public, ..Submission::of(source) };
            let prepared = source
                .map_err(|error| Error::Invalid(error.to_string()))
                .and_then(|source| prepare(hill, &rules, &submission(source)));
            let outcome = match prepared {
                Ok(prepared) => self.enqueue_once(prepared.challenge).await?,
                Err(Error::Assembly(errors)) => Imported::Skipped(errors.to_string()),
                Err(error) => Imported::Skipped(error.to_string()),
            };
            self.wait_for_queue(hill, AHEAD, referee.as_deref()).await?;
            report(&file, outcome);
        }
        self.wait_for_queue(hill, 0, referee.as_deref()).await
    }

    pub async fn has_hill(&self, key: &str) -> anyhow::Result<bool> {
        Ok(self.store.rules(key).await?.is_some())
    }

    async fn referee_unless_served(
        &self,
        key: &str,
        config: &Config,
        fighter: Arc<dyn Fighter>,
    ) -> anyhow::Result<Option<Arc<Service>>> {
        let Some(lock) = self.folder.lock()? else { return Ok(None) };
        let configured = config.hills.iter().find(|hill| hill.key == key);
        let hill = match (self.store.rules(key).await?, configured) {
            (stored, Some(hill)) if stored.is_none() || config.names_hills => hill.clone(),
            (None, _) => {
                anyhow::bail!("neither the data nor the config has a hill `{key}`; name its config with --config")
            }
            (Some(rules), _) => HillConfig {
                key: key.into(),
                aliases: Vec::new(),
                title: key.into(),
                rules: rules.into(),
                has_starters: false,
            },
        };
        Service::start(self.folder.clone(), lock, &Config { hills: vec![hill], ..config.clone() }, fighter)
            .await
            .map(Some)
    }

    async fn enqueue_once(&self, challenge: NewChallenge) -> anyhow::Result<Imported> {
        let digest = digest(challenge.source.text());
        if let Some((number, is_public)) = self.store.imported(&challenge.hill, &digest).await? {
            if challenge.is_public && !is_public {
                let mut writing = self.store.write().await?;
                writing.set_public(number, true).await?;
                writing.commit().await?;
            }
            return Ok(Imported::Known);
        }
        let mut writing = self.store.write().await?;
        writing.enqueue(&NewChallenge { kills: Vec::new(), is_test: false, digest: Some(digest), ..challenge }).await?;
        writing.commit().await?;
        Ok(Imported::Queued)
    }

    async fn wait_for_queue(&self, hill: &str, length: u32, referee: Option<&Service>) -> anyhow::Result<()> {
        if let Some(service) = referee {
            return Ok(service.judge_waiting().await?);
        }
        while self.store.queued_before(hill, i64::MAX).await? > length {
            ensure!(self.folder.lock()?.is_none(), "the server has stopped; run this again to resume");
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
        Ok(())
    }
}
