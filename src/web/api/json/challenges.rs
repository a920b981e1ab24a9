//! A challenge and its results.

use corehill_report::json::{Record, Verdict, Warrior};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::diagnostics::Diagnostics;
use super::time::Time;
use crate::service::{self, ChallengeState, Progress};

#[derive(Serialize, ToSchema)]
pub struct ChallengeView {
    id: Uuid,
    hill: String,
    #[schema(inline)]
    state: StateView,
    test: bool,
    warrior: Uuid,
    name: String,
    author: String,
    sent_at: Time,
    /// How many challenges will be judged before this one.
    ahead: u32,
    /// Whether it waits for the keeper to resume its hill.
    paused: bool,
    /// The warrior that was pushed off. That is the challenger itself if it failed to enter.
    pushed_off: Option<Uuid>,
    /// Why it was answered as a test, though it was not sent as one.
    held_back: Option<String>,
    /// The verdict in words.
    summary: Option<String>,
    verdict: Option<Verdict>,
    results: Vec<OpponentResult>,
    /// Whether the results are each warrior's own in a melee, and not the challenger's against each.
    melee: bool,
    /// The options with which pMARS repeats each fight.
    pmars: Vec<String>,
    /// The assembler's warnings. Only the answer to the submission has them.
    pub warnings: Diagnostics,
}

impl From<Progress> for ChallengeView {
    fn from(progress: Progress) -> Self {
        let challenge = progress.challenge;
        let summary = challenge.summary();
        let verdict = challenge.verdict.as_ref();
        let pushed_off = verdict.and_then(|verdict| verdict.pushed_off());
        Self {
            id: challenge.id,
            hill: challenge.hill,
            state: StateView::from(challenge.state),
            test: challenge.is_test,
            warrior: challenge.warrior.id,
            name: challenge.warrior.name,
            author: challenge.warrior.author,
            sent_at: Time::from(challenge.sent_at),
            ahead: progress.ahead,
            paused: progress.is_paused,
            pushed_off: pushed_off.map(|departure| departure.warrior.id),
            held_back: challenge.held_back,
            summary,
            verdict: verdict.map(Verdict::from),
            results: progress.results.iter().map(OpponentResult::from).collect(),
            melee: progress.is_melee,
            pmars: progress.pmars_options,
            warnings: Diagnostics::default(),
        }
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum StateView {
    Queued,
    Running,
    Done,
    Failed,
}

impl From<ChallengeState> for StateView {
    fn from(state: ChallengeState) -> Self {
        match state {
            ChallengeState::Queued => Self::Queued,
            ChallengeState::Running => Self::Running,
            ChallengeState::Done => Self::Done,
            ChallengeState::Failed => Self::Failed,
        }
    }
}

/// A challenger's results against this warrior. In a melee, they are this warrior's own results.
#[derive(Serialize, ToSchema)]
#[schema(as = Outcome)]
pub struct OpponentResult {
    warrior: Warrior,
    #[serde(flatten)]
    record: Record,
    score: u64,
}

impl From<&service::OpponentResult> for OpponentResult {
    fn from(result: &service::OpponentResult) -> Self {
        Self {
            warrior: Warrior::from(&result.warrior),
            record: Record::from(result.record),
            score: result.score,
        }
    }
}
