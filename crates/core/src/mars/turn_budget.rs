//! The turns left in a round, which all the warriors share.

use crate::redcode::Settings;

/// In pMARS, a death on the very last turn of a melee removes the time limit, and the round may never end.
/// We play on as it does, but for no more than this many turns.
const OVERTIME: u64 = 50_000_000;

#[derive(Clone, Copy)]
pub struct TurnBudget {
    pub turns_left: u64,
    /// The turns that were left after the latest death.
    pub left_at_death: u64,
    in_overtime: bool,
}

impl TurnBudget {
    pub fn new(settings: &Settings, warriors: usize) -> Self {
        Self {
            turns_left: settings.max_cycles.saturating_mul(warriors as u64),
            left_at_death: 0,
            in_overtime: false,
        }
    }

    /// Takes the turn in which one of `living` warriors died.
    pub fn take_fatal_turn(&mut self, living: usize) {
        self.left_at_death = self.turns_left - 1;
        self.turns_left = match self.turns_left - 1 {
            _ if living <= 2 => 0,
            rest if self.in_overtime => rest,
            0 => {
                self.in_overtime = true;
                OVERTIME
            }
            // The dead warrior's share goes, and pMARS takes one turn more.
            rest => rest - rest / living as u64 - 1,
        };
    }
}
