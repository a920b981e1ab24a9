//! A hill's record in the store, which must agree with its config.

use anyhow::ensure;
use serde_json::{Value, json};

use super::config::HillConfig;
use super::starters::{Starter, starters};
use super::submission::{Submission, prepare};
use crate::hill::Rules;
use crate::store::{Author, NewChallenge, Store};

/// Creates a new hill, or checks that an old one still plays under the terms of its stored results.
pub async fn register(store: &Store, config: &HillConfig) -> anyhow::Result<()> {
    // A hill that nobody has challenged is as good as new.
    let is_used = store.has_warriors(&config.key).await?;
    let stored = store.rules(&config.key).await?.filter(|_| is_used);
    let changes = stored.as_ref().map(|stored| changed_terms(stored, &config.rules)).unwrap_or_default();
    ensure!(
        changes.is_empty(),
        "refusing to start: its results were played under other settings, and cannot be mixed with new ones. {}. \
         Change that back, or give the hill a new key to start it afresh",
        changes.join("; ")
    );
    let mut writing = store.write().await?;
    writing.set_rules(&config.key, &config.rules).await?;
    for Starter { source, .. } in starters(&config.rules).filter(|_| config.has_starters && stored.is_none()) {
        // The files name no author, so that a player can start from one and send it as it is.
        let submission = Submission { author: Some("corehill".into()), ..Submission::of(source) };
        let challenge = prepare(&config.key, &config.rules, &submission)?.challenge;
        writing.enqueue(&NewChallenge { owner: Some(Author::PROJECT), ..challenge }).await?;
    }
    Ok(writing.commit().await?)
}

fn changed_terms(old: &Rules, new: &Rules) -> Vec<String> {
    let fields = |rules: &Rules| -> Value {
        let mut fields = json!(rules.terms.as_played());
        fields["melee"] = json!(rules.melee);
        fields
    };
    let (before, now) = (fields(old), fields(new));
    let changed = now.as_object().into_iter().flatten().filter(|&(field, value)| before[field] != *value);
    let changes = changed.map(|(field, value)| format!("{field} was {} and is now {value}", before[field]));
    changes
        .chain(
            (old.benchmark != new.benchmark)
                .then(|| "the benchmark has other warriors, or their names sort in another order".to_owned()),
        )
        .collect()
}
