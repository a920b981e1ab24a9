//! Refuses a config that would spoil a stored hill.

use anyhow::{Context, ensure};
use corehill_core::hill::Rules;
use serde_json::{Map, Value, json};

use super::starters::STARTERS_AUTHOR;
use crate::config::{Config, HillConfig};
use crate::store::{Store, VisibleTests};

/// Fails if the config would mix a hill's results with results of another kind. It also fails if a hill would lose
/// members, unless the keeper has allowed that.
pub async fn check_config(store: &Store, config: &Config) -> anyhow::Result<()> {
    for hill in &config.hills {
        let may_push_off = config.may_push_off.contains(&hill.key);
        check_hill(store, hill, may_push_off)
            .await
            .with_context(|| format!("cannot open the hill `{}`", hill.key))?;
    }
    Ok(())
}

async fn check_hill(store: &Store, config: &HillConfig, may_push_off: bool) -> anyhow::Result<()> {
    let key = &config.key;
    let Some(stored) = store.rules(key).await? else {
        return Ok(());
    };
    // A hill that nobody has challenged is as good as new.
    if !store.has_warriors(key).await? {
        return Ok(());
    }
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
    let fewer_slots = new
        .slots
        .filter(|&slots| old.slots.is_none_or(|old| slots < old));
    let lower_age = new
        .max_age
        .filter(|&age| old.max_age.is_none_or(|old| age < old));
    if fewer_slots.is_none() && lower_age.is_none() {
        return Ok(Vec::new());
    }
    let counters = store.counters(key, u32::MAX).await?;
    let members = store.members(key, counters).await?;
    let all = members.len();
    let mut losses = Vec::new();
    if let Some(slots) = fewer_slots {
        let queue = store.queue(key, VisibleTests::None, u32::MAX).await?;
        let waiting = queue
            .iter()
            .filter(|challenge| challenge.warrior.author != STARTERS_AUTHOR)
            .count();
        if slots < all {
            let surplus = all - slots;
            losses.push(format!("with {slots} slots, the next challenge would push off {surplus} of its {all} members"));
        } else if slots < all + waiting {
            losses
                .push(format!("{slots} slots are too few for its {all} members and the {waiting} challengers that wait"));
        }
    }
    if let Some(age) = lower_age {
        let too_old = members.iter().filter(|member| member.age >= age).count();
        if too_old > 0 {
            losses.push(format!("with a max_age of {age}, the next entry would retire {too_old} of its {all} members"));
        }
    }
    Ok(losses)
}

/// A sentence for each difference that would make a fight come out otherwise.
fn changed_terms(old: &Rules, new: &Rules) -> Vec<String> {
    let before = terms_by_name(old);
    let mut changes = Vec::new();
    for (name, value) in terms_by_name(new) {
        if before[&name] != value {
            changes.push(format!("{name} was {} and is now {value}", before[&name]));
        }
    }
    if old.benchmark != new.benchmark {
        changes.push(
            "the benchmark has other warriors, or their names sort in another order".to_owned(),
        );
    }
    changes
}

/// The names are those of the config file.
fn terms_by_name(rules: &Rules) -> Map<String, Value> {
    let Value::Object(mut terms) = json!(rules.terms.as_played()) else {
        unreachable!("terms are a struct")
    };
    terms.insert("melee".to_owned(), json!(rules.melee));
    terms
}
