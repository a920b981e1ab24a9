//! Bounds how many of other people's warriors one sender can push off a hill in a day.

use std::num::NonZeroU32;

use corehill_core::hill::{Reason, Rules, Verdict, WarriorNumber};

use crate::store::{self, DAY, Transaction};

/// As a share of a hill's slots.
pub(super) struct PushOffLimit {
    pub percent: NonZeroU32,
}

pub(super) enum PushOffDecision {
    Allowed,
    /// The verdict would go over the limit, so the challenge is answered as a test.
    TestOnly {
        reason: String,
    },
}

impl PushOffLimit {
    /// `None` if there is no limit.
    fn per_day(&self, slots: usize) -> Option<u32> {
        let percent = self.percent.get();
        (percent < 100).then(|| (slots as u32 * percent / 100).max(1))
    }

    /// Decides whether a verdict may take effect, and if so counts it against its sender.
    pub async fn decide(
        &self,
        transaction: &mut Transaction,
        rules: &Rules,
        challenger: WarriorNumber,
        verdict: &Verdict,
    ) -> store::Result<PushOffDecision> {
        transaction.forget_old_entries().await?;
        let cost = cost_to_others(transaction, challenger, verdict).await?;
        let earlier = transaction.push_offs(challenger).await?;
        // The first of a day always goes through, or the smallest hills would be closed to all.
        if let Some(first_at) = earlier.first_at
            && let Some(limit) = self.per_day(rules.slots.unwrap_or(verdict.out_of))
            && cost > 0
            && earlier.count + cost > limit
        {
            transaction.set_push_offs(challenger, 0).await?;
            let reason = format!(
                "One sender may push off {limit} of other people's warriors here in a day, and this one has pushed off \
                 {}. So this challenge is answered as a test, and changes nothing. Send it again after {}.",
                earlier.count,
                first_at.plus(DAY),
            );
            return Ok(PushOffDecision::TestOnly { reason });
        }
        transaction.set_push_offs(challenger, cost).await?;
        Ok(PushOffDecision::Allowed)
    }
}

/// How many of other people's warriors a verdict forces off the hill.
async fn cost_to_others(
    transaction: &mut Transaction,
    challenger: WarriorNumber,
    verdict: &Verdict,
) -> store::Result<u32> {
    let mut cost = 0;
    for departure in &verdict.departures {
        // Ageing counts, since a flood of entries ages every member.
        let was_forced = matches!(departure.reason, Reason::PushedOff { .. } | Reason::Aged);
        if was_forced
            && transaction
                .costs_others(challenger, departure.warrior.id)
                .await?
        {
            cost += 1;
        }
    }
    Ok(cost)
}
