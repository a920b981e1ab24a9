//! Enters the project's own warriors on a new hill.

use anyhow::Context;

use super::prepare::{new_challenge, read_entry};
use crate::config::{Config, HillConfig};
use crate::service::hills::{STARTERS_AUTHOR, starters};
use crate::store::{Author, NewChallenge, Store};

/// For each hill that is to have starters, and that nobody has challenged yet.
pub async fn queue_starters(store: &Store, config: &Config) -> anyhow::Result<()> {
    for hill in &config.hills {
        if hill.has_starters && !store.has_warriors(&hill.key).await? {
            queue_starters_of(store, hill)
                .await
                .with_context(|| format!("cannot open the hill `{}`", hill.key))?;
        }
    }
    Ok(())
}

async fn queue_starters_of(store: &Store, hill: &HillConfig) -> anyhow::Result<()> {
    let mut transaction = store.begin().await?;
    transaction.set_rules(&hill.key, &hill.rules).await?;
    for starter in starters(&hill.rules) {
        let entry = read_entry(&hill.rules, &starter.source)?;
        let challenge = new_challenge(&hill.key, &entry, STARTERS_AUTHOR, false)?;
        transaction
            .enqueue(&NewChallenge {
                owner: Some(Author::PROJECT),
                ..challenge
            })
            .await?;
    }
    Ok(transaction.commit().await?)
}
