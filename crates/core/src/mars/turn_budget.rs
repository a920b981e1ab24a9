//! The turns left in a round, which all the warriors share.

use crate::redcode::Settings;

/// In pMARS, a death on the very last turn of a melee removes the time limit, and the round may never end.
/// We play on as it does, but for no more than this many turns.
const OVERTIME: u64 = 50_000_000;

#[derive(Clone, Copy)]
pub struct TurnBudget {
    /// The round is over when this is 0.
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

    /// Takes the turn in which a warrior died. `living` still counts that warrior.
    pub fn take_fatal_turn(&mut self, living: usize) {
        let left = self.turns_left - 1;
        self.left_at_death = left;
        if living <= 2 {
            self.turns_left = 0;
        } else if self.in_overtime {
            self.turns_left = left;
        } else if left == 0 {
            self.in_overtime = true;
            self.turns_left = OVERTIME;
        } else {
            // The dead warrior's share of the turns goes, and pMARS takes one turn more.
            self.turns_left = left - left / living as u64 - 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn budget_of_ten_cycles(warriors: usize) -> TurnBudget {
        TurnBudget::new(&Settings::STANDARD.with_max_cycles(10), warriors)
    }

    #[test]
    fn a_death_ends_a_duel() {
        let mut budget = budget_of_ten_cycles(2);
        budget.take_fatal_turn(2);
        assert_eq!(budget.turns_left, 0);
        assert_eq!(budget.left_at_death, 19);
    }

    #[test]
    fn a_death_in_a_melee_takes_away_the_dead_warriors_turns() {
        let mut budget = budget_of_ten_cycles(3);
        budget.take_fatal_turn(3);
        assert_eq!(budget.turns_left, 19);
    }

    #[test]
    fn a_death_on_the_last_turn_of_a_melee_starts_overtime() {
        let mut budget = budget_of_ten_cycles(3);
        budget.turns_left = 1;
        budget.take_fatal_turn(3);
        assert_eq!(budget.turns_left, OVERTIME);
    }
}
