//! The Redcode that picks a role at the start of each round.
//!
//! It ends in a table of jumps, with a row for each state and an entry in that row for each outcome. P-space holds
//! the index of the last state's row, so adding the last outcome gives the index of an entry. That entry's A-field
//! leads to the next role, and its B-field is the row to store for the next round.

use corehill_core::redcode::Settings;

use super::brain::Role;
use super::machine::{FIRST_STATE, Machine, Outcome};

/// The cell of P-space that holds the state. Any but 0 would do, and the low ones are the first to be brainwashed.
pub const STATE_CELL: u16 = 307;

pub struct Switch<'a> {
    pub machine: &'a Machine,
    pub roles: &'a [Role],
    pub settings: &'a Settings,
    /// If not, each row of the table has only one entry.
    pub reads_outcome: bool,
}

/// The label at which a role is entered.
pub fn entry_label(role: &Role) -> String {
    format!("play{}", role.name)
}

impl Switch<'_> {
    /// The number of its instructions.
    pub fn length(&self) -> usize {
        self.instructions().len()
    }

    /// An ORG line, and then the instructions.
    pub fn redcode(&self) -> String {
        let start = if self.is_needed() {
            "think".to_owned()
        } else {
            self.entry_label_of(FIRST_STATE)
        };
        let mut text = line("", &format!("org     {start}"));
        text.extend(self.instructions());
        text
    }

    /// An expression for the address that is `offset` instructions into the warrior. ORG counts from the first
    /// instruction, but a jump in the table needs a label to count from.
    pub fn address(&self, offset: usize) -> String {
        if self.is_needed() {
            format!("think+{offset}")
        } else {
            offset.to_string()
        }
    }

    /// With only one state there is nothing to choose.
    fn is_needed(&self) -> bool {
        self.machine.states.len() > 1
    }

    fn instructions(&self) -> Vec<String> {
        if !self.is_needed() {
            return Vec::new();
        }
        let mut lines = self.lookup();
        lines.extend(self.table());
        lines
    }

    /// The instructions that find the entry of the table, store its row and jump to its role.
    fn lookup(&self) -> Vec<String> {
        let cell = self.state_cell();
        let mut lines = if self.reads_outcome {
            vec![
                line("think", "ldp.ab  #0, pick"),
                line("", &format!("ldp.a   #{cell}, 1")),
                line("", "add.ab  #0, pick"),
            ]
        } else {
            vec![line("think", &format!("ldp.ab  #{cell}, pick"))]
        };
        let operands = format!("#{}, pick", self.table_size());
        lines.extend([
            line(
                "",
                &format!("mod.ab  {operands:24}; right even after a brainwash"),
            ),
            line("", "add.ab  #1, pick"),
            line("", &format!("stp.b   @pick, #{cell}")),
            line("pick", "jmp     @0, 0"),
        ]);
        lines
    }

    fn table(&self) -> Vec<String> {
        let size = self.table_size();
        // The rows overwrite every entry but the first round's.
        let mut table = vec![self.table_entry(FIRST_STATE, "the first round"); size];
        for state in 0..self.machine.states.len() {
            for &outcome in self.columns() {
                let occasion = if self.reads_outcome {
                    format!("after a {outcome} in state {state}")
                } else {
                    format!("after a round in state {state}")
                };
                let index = (self.row_of(state) + outcome as usize) % size;
                table[index] = self.table_entry(self.machine.next_state(state, outcome), &occasion);
            }
        }
        table
    }

    fn table_entry(&self, state: usize, occasion: &str) -> String {
        let operands = format!("{}, {}", self.entry_label_of(state), self.row_of(state));
        line(
            "",
            &format!("jmp     {operands:24}; {occasion}: state {state}"),
        )
    }

    /// The outcomes that have an entry in each row. If they all lead to the same state, the first stands for all.
    fn columns(&self) -> &'static [Outcome] {
        if self.reads_outcome {
            &Outcome::ALL
        } else {
            &[Outcome::Loss]
        }
    }

    /// The first round has an entry of its own.
    fn table_size(&self) -> usize {
        1 + self.columns().len() * self.machine.states.len()
    }

    /// In the first round the stored row is 0 and the outcome is -1, which the core holds as its size less one.
    fn first_round_index(&self) -> usize {
        if self.reads_outcome {
            (usize::from(self.settings.core_size) - 1) % self.table_size()
        } else {
            0
        }
    }

    /// The rows follow the first round's entry, and wrap around the end of the table.
    fn row_of(&self, state: usize) -> usize {
        (self.first_round_index() + 1 + self.columns().len() * state) % self.table_size()
    }

    /// In a small P-space the cell wraps around, but never to cell 0.
    fn state_cell(&self) -> u16 {
        1 + (STATE_CELL - 1) % (self.settings.p_space_size() - 1)
    }

    fn entry_label_of(&self, state: usize) -> String {
        entry_label(&self.roles[self.machine.states[state].role])
    }
}

fn line(label: &str, text: &str) -> String {
    format!("{label:8}{text}\n")
}
