//! Seating an archive of warriors.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::ensure;

use super::archive::{Archive, may_be_warrior};
use super::config::{Config, HillConfig};
use super::keeper::Keeper;
use super::submission::{new_challenge, read_entry};
use super::{Error, Result, Service};
use crate::hill::{Fighter, Rules};
use crate::redcode::{Diagnostics, Line, Part, Source};
use crate::store::NewChallenge;
use crate::store::secrets::digest;

/// An import keeps no more than this many in the queue, so that a player's challenge is not stuck behind it.
const AHEAD: u32 = 8;

/// What became of one warrior.
pub enum Imported {
    /// With a warning for each part of its text that is left out.
    Queued(Diagnostics),
    /// The hill has had the same source from an import before.
    Known,
    /// A warrior with the same name and code is on the hill, or waits to challenge it.
    Seated,
    Skipped(String),
}

/// A warrior found in a file.
struct Found {
    challenge: NewChallenge,
    omissions: Diagnostics,
}

/// A text that the assembler cannot part, cut after each END that has a `;name` below it.
fn split_after_ends(text: &Source) -> Vec<Source> {
    let lines: Vec<Line> = text.lines().collect();
    let mut pieces: Vec<Vec<Line>> = Vec::new();
    for piece in lines.split_inclusive(Line::looks_like_end) {
        match pieces.last_mut() {
            Some(last) if piece.iter().all(|line| line.remark("name").is_none()) => last.extend(piece),
            _ => pieces.push(piece.to_vec()),
        }
    }
    pieces.into_iter().map(Source::of_lines).collect()
}

/// All the warriors of a file, whether or not each has a `;redcode` line.
fn warriors_in(file: &Source, hill: &str, rules: &Rules, is_public: bool) -> Vec<Result<Found>> {
    let mut warriors = Vec::new();
    let mut unread = file.warriors_with_headings();
    unread.reverse();
    while let Some(source) = unread.pop() {
        let entry = match read_entry(rules, &source) {
            Ok(entry) => entry,
            Err(error) => {
                match split_after_ends(&source) {
                    pieces if pieces.len() > 1 => unread.extend(pieces.into_iter().rev()),
                    _ => warriors.push(Err(error)),
                }
                continue;
            }
        };
        let others = [Part::NextWarrior, Part::Above].map(|part| entry.other_warrior(part));
        let has_others = others.iter().any(Option::is_some);
        unread.extend(others.into_iter().flatten());
        let omissions = if has_others { Diagnostics::default() } else { entry.omissions() };
        let digest = Some(digest(source.without_passwords().text()));
        let challenge = new_challenge(hill, &entry, entry.author(), is_public);
        warriors.push(challenge.map(|challenge| Found { challenge: NewChallenge { digest, ..challenge }, omissions }));
    }
    warriors
}

impl Keeper {
    /// Enters each warrior as nobody's, obeying no `;kill` or `;password`. A running server does the fighting; with
    /// none, this process does. The hill is as `config` names it, or else as it was last served. `report` is told what
    /// became of the warriors of each file.
    pub async fn import(
        &self,
        hill: &str,
        config: &Config,
        archive: Archive,
        is_public: bool,
        fighter: Arc<dyn Fighter>,
        mut report: impl FnMut(&Path, Vec<Imported>),
    ) -> anyhow::Result<()> {
        let referee = self.referee_unless_served(hill, config, fighter).await?;
        let rules = self.rules(hill).await?;
        ensure!(self.store.is_served(hill).await?, "the running server's config does not have this hill");
        ensure!(!self.store.is_paused(hill).await?, "the hill is paused; resume it first");
        let named_path = archive.path().to_owned();
        for (file, source) in archive {
            let warriors = match source {
                _ if file != named_path && !may_be_warrior(&file) => {
                    vec![Err(Error::Invalid(
                        "only .red, .rc and .txt files, and those with no extension, are read".into(),
                    ))]
                }
                Ok(source) => warriors_in(&source, hill, &rules, is_public),
                Err(error) => vec![Err(Error::Invalid(error.to_string()))],
            };
            let mut outcomes = Vec::new();
            for warrior in warriors {
                outcomes.push(match warrior {
                    Ok(found) => self.enqueue_once(found).await?,
                    Err(Error::Assembly(errors)) => Imported::Skipped(errors.to_string()),
                    Err(error) => Imported::Skipped(error.to_string()),
                });
                self.wait_for_queue(hill, AHEAD, referee.as_deref()).await?;
            }
            report(&file, outcomes);
        }
        self.wait_for_queue(hill, 0, referee.as_deref()).await?;
        if let Some(referee) = referee {
            referee.close().await;
        }
        Ok(())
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

    async fn enqueue_once(&self, found: Found) -> anyhow::Result<Imported> {
        let Found { challenge, omissions } = found;
        let mut writing = self.store.write().await?;
        let outcome = match writing.imported(&challenge.hill, challenge.digest.as_deref()).await? {
            Some(number) => {
                if challenge.is_public {
                    writing.set_public(number, true).await?;
                }
                Imported::Known
            }
            None if writing.has_twin(&challenge.hill, &challenge.warrior.name, &challenge.code).await? => {
                Imported::Seated
            }
            None => {
                writing.enqueue(&challenge).await?;
                Imported::Queued(omissions)
            }
        };
        writing.commit().await?;
        Ok(outcome)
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
