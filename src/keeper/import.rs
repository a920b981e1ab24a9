//! Enters an archive of warriors on a hill.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{bail, ensure};
use corehill_core::hill::{PairingRunner, Rules};
use corehill_core::redcode::{Diagnostics, Line, Section, Source};

use super::tools::KeeperTools;
use crate::archive::{Archive, may_be_warrior};
use crate::config::{Config, HillConfig};
use crate::service::{Error, Service, new_challenge, read_entry};
use crate::store::NewChallenge;
use crate::store::secrets::digest;

/// An import keeps no more than this many in the queue, so that a player's challenge is not stuck behind it.
const MAX_QUEUED: u32 = 8;
const POLL_EVERY: Duration = Duration::from_millis(5);

/// What became of one warrior.
pub enum Imported {
    /// With a warning for each part of its text that is left out.
    Queued(Diagnostics),
    /// The hill has had the same source from an import before.
    ImportedBefore,
    /// A warrior with the same name and code is on the hill, or waits to challenge it.
    AlreadyOnHill,
    /// With the reason.
    Skipped(String),
}

/// An import under way. It enters each warrior as nobody's, and obeys no `;kill` or `;password`.
pub struct Import<'a> {
    keeper: &'a KeeperTools,
    hill: &'a str,
    rules: Rules,
    is_public: bool,
    /// Does the fighting in this process. `None` if a running server does it.
    own_service: Option<Arc<Service>>,
}

/// A warrior found in a file.
struct FoundWarrior {
    challenge: NewChallenge,
    omissions: Diagnostics,
}

impl<'a> Import<'a> {
    /// The hill is as `config` has it. If that does not name it, it is as it was last served.
    pub async fn start(
        keeper: &'a KeeperTools,
        hill: &'a str,
        config: &Config,
        is_public: bool,
        runner: Arc<dyn PairingRunner>,
    ) -> anyhow::Result<Self> {
        let mut own_service = None;
        if let Some(lock) = keeper.folder.lock()? {
            let config = Config {
                hills: vec![hill_config(keeper, hill, config).await?],
                ..config.clone()
            };
            own_service =
                Some(Service::open_locked(keeper.folder.clone(), lock, &config, runner).await?);
        }
        let rules = keeper.rules(hill).await?;
        ensure!(
            keeper.store.is_served(hill).await?,
            "the running server's config does not have this hill"
        );
        ensure!(
            !keeper.store.is_paused(hill).await?,
            "the hill is paused; resume it first"
        );
        Ok(Self {
            keeper,
            hill,
            rules,
            is_public,
            own_service,
        })
    }

    /// Ends when all have been judged. `on_file` is told what became of the warriors of each file.
    pub async fn run(
        self,
        archive: Archive,
        mut on_file: impl FnMut(&Path, Vec<Imported>),
    ) -> anyhow::Result<()> {
        let archive_path = archive.path().to_owned();
        for (file, source) in archive {
            // A file that the keeper has named is read whatever its name.
            if file == archive_path || may_be_warrior(&file) {
                on_file(&file, self.import_file(source).await?);
            } else {
                let reason = "only .red, .rc and .txt files, and those with no extension, are read";
                on_file(&file, vec![Imported::Skipped(reason.into())]);
            }
        }
        self.wait_for_queue(0).await?;
        if let Some(service) = &self.own_service {
            service.close().await;
        }
        Ok(())
    }

    async fn import_file(&self, source: io::Result<Source>) -> anyhow::Result<Vec<Imported>> {
        let source = match source {
            Ok(source) => source,
            Err(error) => return Ok(vec![Imported::Skipped(error.to_string())]),
        };
        let mut outcomes = Vec::new();
        for warrior in self.warriors_in(&source) {
            outcomes.push(match warrior {
                Ok(found) => self.enqueue_once(found).await?,
                Err(Error::Assembly(errors)) => Imported::Skipped(errors.to_string()),
                Err(error) => Imported::Skipped(error.to_string()),
            });
            self.wait_for_queue(MAX_QUEUED).await?;
        }
        Ok(outcomes)
    }

    /// All the warriors of a file, whether or not each has a `;redcode` line.
    fn warriors_in(&self, file: &Source) -> Vec<Result<FoundWarrior, Error>> {
        let mut warriors = Vec::new();
        // The next to be read is last.
        let mut unread = file.warriors_with_headings();
        unread.reverse();
        while let Some(source) = unread.pop() {
            let entry = match read_entry(&self.rules, &source) {
                Ok(entry) => entry,
                Err(error) => {
                    let pieces = split_after_ends(&source);
                    if pieces.len() > 1 {
                        unread.extend(pieces.into_iter().rev());
                    } else {
                        warriors.push(Err(error));
                    }
                    continue;
                }
            };
            let mut omissions = entry.omissions();
            for section in [Section::NextWarrior, Section::Above] {
                if let Some(other) = entry.other_warrior(section) {
                    unread.push(other);
                    omissions = Diagnostics::default();
                }
            }
            let import_digest = Some(digest(source.without_passwords().text()));
            let challenge = new_challenge(self.hill, &entry, entry.author(), self.is_public);
            warriors.push(challenge.map(|challenge| FoundWarrior {
                challenge: NewChallenge {
                    import_digest,
                    ..challenge
                },
                omissions,
            }));
        }
        warriors
    }

    async fn enqueue_once(&self, found: FoundWarrior) -> anyhow::Result<Imported> {
        let challenge = &found.challenge;
        let mut transaction = self.keeper.store.begin().await?;
        let outcome = if let Some(number) = transaction
            .imported(self.hill, challenge.import_digest.as_deref())
            .await?
        {
            if challenge.is_public {
                transaction.set_public(number, true).await?;
            }
            Imported::ImportedBefore
        } else if transaction
            .has_same_warrior(self.hill, &challenge.warrior.name, &challenge.code)
            .await?
        {
            Imported::AlreadyOnHill
        } else {
            transaction.enqueue(challenge).await?;
            Imported::Queued(found.omissions)
        };
        transaction.commit().await?;
        Ok(outcome)
    }

    /// Waits until at most so many challenges are queued.
    async fn wait_for_queue(&self, length: u32) -> anyhow::Result<()> {
        if let Some(service) = &self.own_service {
            return Ok(service.referee.judge_waiting().await?);
        }
        while self.keeper.store.queue_length(self.hill).await? > length {
            ensure!(
                self.keeper.folder.lock()?.is_none(),
                "the server has stopped; run this again to resume"
            );
            tokio::time::sleep(POLL_EVERY).await;
        }
        Ok(())
    }
}

/// A built-in hill does not override what is stored, since the keeper may merely have left out `--config`.
async fn hill_config(
    keeper: &KeeperTools,
    key: &str,
    config: &Config,
) -> anyhow::Result<HillConfig> {
    let configured = config.hills.iter().find(|hill| hill.key == key);
    match (keeper.store.rules(key).await?, configured) {
        (None, Some(hill)) => Ok(hill.clone()),
        (Some(_), Some(hill)) if config.names_hills => Ok(hill.clone()),
        (Some(rules), _) => Ok(HillConfig {
            key: key.into(),
            aliases: Vec::new(),
            title: key.into(),
            rules: Arc::new(rules),
            has_starters: false,
        }),
        (None, None) => bail!(
            "neither the data nor the config has a hill `{key}`; name its config with --config"
        ),
    }
}

/// For a text that does not assemble, so that the assembler cannot say where its first warrior ends. It is cut after
/// each END that has a `;name` line below it.
fn split_after_ends(text: &Source) -> Vec<Source> {
    let lines: Vec<Line> = text.lines().collect();
    let mut pieces: Vec<Vec<Line>> = Vec::new();
    for piece in lines.split_inclusive(Line::looks_like_end) {
        let has_name = piece.iter().any(|line| line.remark("name").is_some());
        match pieces.last_mut() {
            Some(last) if !has_name => last.extend(piece),
            _ => pieces.push(piece.to_vec()),
        }
    }
    pieces.into_iter().map(Source::of_lines).collect()
}
