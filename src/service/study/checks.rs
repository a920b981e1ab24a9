//! Assembles a draft, and tries it against a hill's public warriors. Nothing is stored.

use std::sync::Arc;

use corehill_core::hill::{
    Entrant, Hill, LocalRunner, Pairing, PairingRunner, Terms, WarriorRef, seed_from,
};
use corehill_core::mars::FightError;
use corehill_core::redcode::{Code, Diagnostics, Listing};
use itertools::Itertools;

use super::fights::StudyFights;
use super::lookalike_index::Estimate;
use super::lookalikes::Lookalikes;
use crate::config::LimitsConfig;
use crate::service::error::Result;
use crate::service::hills::Hills;
use crate::service::limits::{HourlyLimit, Sender};
use crate::service::submissions::{Submission, Submissions};
use crate::store::{OpponentResult, Store};

const MAX_TRIAL_OPPONENTS: usize = 25;

/// A source that assembles for a hill.
pub struct Checked {
    pub hill: String,
    pub name: String,
    pub code: Code,
    pub listing: String,
    pub warnings: Diagnostics,
    pub estimate: Estimate,
    /// The members that its `;kill` lines would take off, if it came with its author's password.
    pub kills: Vec<WarriorRef>,
}

impl Checked {
    pub fn summary(&self) -> String {
        let mut summary = format!(
            "{} assembles for {}, with a length of {}.",
            self.name,
            self.hill,
            self.code.len()
        );
        if !self.kills.is_empty() {
            let names = self.kills.iter().map(|warrior| &warrior.name).join(", ");
            summary += &format!(" Sent with its author's password, it would kill: {names}.");
        }
        summary
    }
}

pub struct Checks {
    store: Store,
    hills: Arc<Hills>,
    submissions: Arc<Submissions>,
    lookalikes: Arc<Lookalikes>,
    fights: StudyFights,
    checks_per_hour: HourlyLimit,
    trials_per_hour: HourlyLimit,
}

impl Checks {
    pub(super) fn new(
        store: &Store,
        limits: &LimitsConfig,
        hills: &Arc<Hills>,
        submissions: &Arc<Submissions>,
        lookalikes: &Arc<Lookalikes>,
        fights: &StudyFights,
    ) -> Self {
        Self {
            store: store.clone(),
            hills: hills.clone(),
            submissions: submissions.clone(),
            lookalikes: lookalikes.clone(),
            fights: fights.clone(),
            checks_per_hour: HourlyLimit::new("checks", limits.checks_per_hour),
            trials_per_hour: HourlyLimit::new("trials", limits.trials_per_hour),
        }
    }

    /// Only assembles. No password is looked at.
    pub async fn check(&self, submission: Submission, sender: &Sender) -> Result<Checked> {
        self.checks_per_hour.spend(sender)?;
        let viewer = submission.viewer.clone();
        let (challenge, kills) = self.submissions.preview(submission, sender).await?;
        let served = self.hills.find(&challenge.hill)?;
        Ok(Checked {
            estimate: self
                .lookalikes
                .estimate_of_code(served, challenge.code.clone(), None, viewer.as_ref())
                .await?,
            listing: Listing(served.rules.settings()).code(&challenge.code, &[]),
            hill: challenge.hill,
            name: challenge.warrior.name,
            code: challenge.code,
            warnings: challenge.warnings,
            kills,
        })
    }

    /// Also fights the best of the hill's warriors whose sources are public, one on one.
    pub async fn trial(
        &self,
        submission: Submission,
        sender: &Sender,
    ) -> Result<(Checked, Vec<OpponentResult>)> {
        let checked = self.check(submission, sender).await?;
        self.trials_per_hour.spend(sender)?;
        let snapshot = self.hills.find(&checked.hill)?.snapshot().await;
        let opponents = self
            .best_public_members(&checked.hill, &snapshot.hill)
            .await?;
        let terms = snapshot.hill.rules().terms;
        let code = checked.code.clone();
        let results = self
            .fights
            .run(sender, move || play_trial(&terms, &code, &opponents))
            .await?;
        Ok((checked, results))
    }

    async fn best_public_members(&self, key: &str, hill: &Hill) -> Result<Vec<Arc<Entrant>>> {
        let public = self.store.public_members(key).await?;
        let best_first = hill
            .ranking()
            .iter()
            .map(|&seat| &hill.member(seat).entrant);
        Ok(best_first
            .filter(|entrant| public.contains(&entrant.number))
            .take(MAX_TRIAL_OPPONENTS)
            .cloned()
            .collect())
    }
}

fn play_trial(
    terms: &Terms,
    code: &Code,
    opponents: &[Arc<Entrant>],
) -> std::result::Result<Vec<OpponentResult>, FightError> {
    let seed = seed_from(fastrand::u64(..));
    let pairings: Vec<Pairing> = opponents
        .iter()
        .map(|opponent| Pairing {
            challenger: code,
            opponent: &opponent.code,
            seed,
        })
        .collect();
    let records = LocalRunner.play_all(terms, &pairings)?;
    let results = opponents.iter().zip(records);
    Ok(results
        .map(|(opponent, record)| OpponentResult::of_duel(&opponent.warrior, record))
        .collect())
}
