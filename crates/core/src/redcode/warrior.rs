//! What the assembler makes.

use serde::{Deserialize, Serialize};

use super::instruction::{Instruction, Opcode};

/// The name of a warrior whose source gives none.
const UNKNOWN: &str = "Unknown";
/// The author of a warrior whose source gives none.
pub const ANONYMOUS: &str = "Anonymous";

pub(super) fn name_or_default(name: &str) -> &str {
    if name.is_empty() { UNKNOWN } else { name }
}

pub(super) fn author_or_default(author: &str) -> &str {
    if author.is_empty() { ANONYMOUS } else { author }
}

/// All of a warrior that the simulator needs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Code {
    /// In the order in which they are loaded into core.
    pub instructions: Vec<Instruction>,
    /// Where the first process starts, from the first instruction. It may lie outside the code.
    pub start: u16,
    /// The number after PIN. Warriors with the same number share their P-space.
    pub pin: Option<i64>,
}

impl Code {
    /// The number of instructions.
    pub fn len(&self) -> usize {
        self.instructions.len()
    }

    /// Whether there are no instructions. The assembler only warns of that.
    pub fn is_empty(&self) -> bool {
        self.instructions.is_empty()
    }

    /// Whether any instruction has this opcode.
    pub fn uses(&self, opcode: Opcode) -> bool {
        self.instructions
            .iter()
            .any(|instruction| instruction.word.opcode() == opcode)
    }

    pub(super) fn starts_inside(&self) -> bool {
        usize::from(self.start) < self.len()
    }
}

/// An assembled warrior.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warrior {
    /// From the last `;name` line, or else `Unknown`.
    pub name: String,
    /// From the last `;author` line, or else [`ANONYMOUS`].
    pub author: String,
    /// What fights.
    pub code: Code,
    /// The indices of the instructions that `;break` and `;trace` flag for the debugger.
    pub breakpoints: Vec<usize>,
}

impl From<&Code> for Code {
    fn from(code: &Code) -> Self {
        code.clone()
    }
}

impl From<Warrior> for Code {
    fn from(warrior: Warrior) -> Self {
        warrior.code
    }
}

impl From<&Warrior> for Code {
    fn from(warrior: &Warrior) -> Self {
        warrior.code.clone()
    }
}
