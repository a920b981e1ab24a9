//! A hill under other rules.

use corehill_report::TableWindow;
use corehill_report::json::{HillView, Reason, Warrior};
use serde::Serialize;
use utoipa::ToSchema;

use crate::service::{PushedOffMember, WhatIf};

#[derive(Serialize, ToSchema)]
pub struct WhatIfView {
    turn: u32,
    replayed: u32,
    /// Null until every turn has been replayed.
    hill: Option<HillView>,
    /// The members of the real hill that would have gone.
    gone: Vec<Gone>,
    /// The rules of the earliest turns were not recorded, so the earliest known were used.
    has_assumed_rules: bool,
}

impl WhatIfView {
    pub fn of(what_if: &WhatIf, last_turn: u32) -> Self {
        match what_if {
            WhatIf::Replaying(replayed) => Self {
                turn: last_turn,
                replayed: *replayed,
                hill: None,
                gone: Vec::new(),
                has_assumed_rules: false,
            },
            WhatIf::Done(result) => Self {
                turn: last_turn,
                replayed: last_turn,
                hill: Some(HillView::of(&result.hill, &TableWindow::ALL)),
                gone: result.gone.iter().map(Gone::from).collect(),
                has_assumed_rules: result.has_assumed_rules,
            },
        }
    }
}

/// A member of the real hill that would have gone.
#[derive(Serialize, ToSchema)]
struct Gone {
    warrior: Warrior,
    real_rank: usize,
    /// The turn in which it would have gone.
    turn: u32,
    reason: Reason,
}

impl From<&PushedOffMember> for Gone {
    fn from(member: &PushedOffMember) -> Self {
        Self {
            warrior: Warrior::from(&member.warrior),
            real_rank: member.real_rank.0,
            turn: member.turn,
            reason: Reason::from(&member.reason),
        }
    }
}
