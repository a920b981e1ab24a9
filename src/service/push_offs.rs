//! Bounds what one sender can cost other people on a hill in a day.

use super::Service;
use super::ring::Ring;
use crate::hill::{Reason, Verdict};
use crate::store::{self, DAY, Writing};

impl Service {
    /// Counts a verdict against its sender, or else gives the reason why it must be only a test.
    pub(super) async fn count_push_offs(
        &self,
        writing: &mut Writing,
        ring: &Ring,
        challenger: i64,
        verdict: &Verdict,
    ) -> store::Result<Option<String>> {
        writing.forget_old_entries().await?;
        let mut cost = 0;
        for departure in &verdict.departures {
            // Ageing counts, since a flood of entries ages every member.
            let was_forced = matches!(departure.reason, Reason::PushedOff { .. } | Reason::Aged);
            if was_forced && writing.costs_others(challenger, departure.warrior.id).await? {
                cost += 1;
            }
        }
        let earlier = writing.push_offs(challenger).await?;
        let slots = ring.rules.slots.unwrap_or(verdict.out_of);
        // The first of a day always goes through, or the smallest hills would be closed to all.
        if let (Some(first_at), Some(limit)) = (earlier.first_at, self.limits.push_offs_per_day(slots))
            && cost > 0
            && earlier.count + cost > limit
        {
            writing.settle_entry(challenger, 0).await?;
            return Ok(Some(format!(
                "One sender may push off {limit} of other people's warriors here in a day, and this one has pushed off \
                 {}. So this challenge is answered as a test, and changes nothing. Send it again after {}.",
                earlier.count,
                first_at.plus(DAY),
            )));
        }
        writing.settle_entry(challenger, cost).await?;
        Ok(None)
    }
}
