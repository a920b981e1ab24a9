//! A hill's record in the store, which must agree with its config.

use anyhow::ensure;
use serde_json::{Value, json};

use super::config::HillConfig;
use super::starters::{Starter, starters};
use super::submission::{new_challenge, read_entry};
use crate::hill::Rules;
use crate::store::{Author, NewChallenge, Store, Tests};

/// The files name no author, so that a player can start from one and send it as it is.
const STARTERS_AUTHOR: &str = "corehill";

/// `None` for a hill that nobody has challenged, which is as good as new.
async fn rules_in_use(store: &Store, key: &str) -> anyhow::Result<Option<Rules>> {
    let is_used = store.has_warriors(key).await?;
    Ok(store.rules(key).await?.filter(|_| is_used))
}

/// Fails if the config would mix a hill's results with others, or, unless the keeper allows it, cost it members.
pub async fn check(store: &Store, config: &HillConfig, may_push_off: bool) -> anyhow::Result<()> {
    let key = &config.key;
    let Some(stored) = rules_in_use(store, key).await? else { return Ok(()) };
    let changes = changed_terms(&stored, &config.rules);
    ensure!(
        changes.is_empty(),
        "refusing to start: its results were played under other settings, and cannot be mixed with new ones. {}. \
         Change that back, or give the hill a new key to start it afresh",
        changes.join("; ")
    );
    if may_push_off {
        return Ok(());
    }
    let losses = losses(store, key, &stored, &config.rules).await?;
    ensure!(
        losses.is_empty(),
        "refusing to start: {}. Is --config missing? If they should go, run `corehill serve` once with \
         `--allow-push-off {key}`",
        losses.join("; ")
    );
    Ok(())
}

/// A sentence for each limit that has been lowered so far that members would go.
async fn losses(store: &Store, key: &str, old: &Rules, new: &Rules) -> anyhow::Result<Vec<String>> {
    let fewer_slots = new.slots.filter(|&slots| old.slots.is_none_or(|old| slots < old));
    let lower_age = new.max_age.filter(|&age| old.max_age.is_none_or(|old| age < old));
    if fewer_slots.is_none() && lower_age.is_none() {
        return Ok(Vec::new());
    }
    let members = store.members(key, store.clock(key, u32::MAX).await?).await?;
    let all = members.len();
    let mut losses = Vec::new();
    let waiting = store.queue(key, Tests::Nobodys, u32::MAX).await?;
    let waiting = waiting.iter().filter(|challenge| challenge.warrior.author != STARTERS_AUTHOR).count();
    if let Some(slots) = fewer_slots.filter(|&slots| all <= slots && slots < all + waiting) {
        losses.push(format!("{slots} slots are too few for its {all} members and the {waiting} challengers that wait"));
    }
    if let Some(slots) = fewer_slots.filter(|&slots| slots < all) {
        losses.push(format!(
            "with {slots} slots, the next challenge would push off {} of its {all} members",
            all - slots
        ));
    }
    if let Some(age) = lower_age {
        let too_old = members.iter().filter(|member| member.age >= age).count();
        if too_old > 0 {
            losses.push(format!("with a max_age of {age}, the next entry would retire {too_old} of its {all} members"));
        }
    }
    Ok(losses)
}

/// Stores the rules of a hill that has passed [`check`], and queues a new one's starters. Gives the number of
/// the set of rules.
pub async fn register(store: &Store, config: &HillConfig) -> anyhow::Result<i64> {
    let needs_starters = config.has_starters && rules_in_use(store, &config.key).await?.is_none();
    let mut writing = store.write().await?;
    let rule_set = writing.set_rules(&config.key, &config.rules).await?;
    if needs_starters {
        for Starter { source, .. } in starters(&config.rules) {
            let challenge = new_challenge(&config.key, &read_entry(&config.rules, &source)?, STARTERS_AUTHOR, false)?;
            writing.enqueue(&NewChallenge { owner: Some(Author::PROJECT), ..challenge }).await?;
        }
    }
    writing.commit().await?;
    Ok(rule_set)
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
