//! A role's Redcode, made fit to stand beside that of other roles.

use anyhow::Context;
use corehill_core::hill::Rules;
use corehill_core::redcode::{
    Assembly, Code, Listing, Mode, Opcode, Settings, Source, Target, assemble,
};

use super::brain::Role;
use super::prefix::prefix_names;

pub struct AssembledRole<'a> {
    pub role: &'a Role,
    source: &'a Source,
    rules: &'a Rules,
    assembly: Assembly,
}

impl<'a> AssembledRole<'a> {
    pub fn new(role: &'a Role, source: &'a Source, rules: &'a Rules) -> anyhow::Result<Self> {
        let assembly = rules
            .assemble(source)
            .with_context(|| format!("the role `{}` ({})", role.name, role.file))?;
        Ok(Self {
            role,
            source,
            rules,
            assembly,
        })
    }

    fn code(&self) -> &Code {
        &self.assembly.warrior.code
    }

    pub fn length(&self) -> usize {
        self.code().len()
    }

    /// The index of the instruction at which the switch enters the role.
    pub fn entry(&self) -> usize {
        first_useful_instruction(self.code(), self.rules.settings().core_size)
    }

    /// Whether the switch enters the role past a jump or a NOP at its start.
    pub fn has_shortcut(&self) -> bool {
        self.entry() != usize::from(self.code().start)
    }

    /// The role's own text, with its name before each label, to stand `offset` instructions into the warrior. A
    /// source that relies on `CURLINE` or registers would assemble differently that way, so it is written as numbers.
    pub fn redcode(&self, offset: usize) -> String {
        let lines = self.assembly.lines(self.source);
        let text = prefix_names(&self.role.name, &lines, self.rules.settings());
        if self.assembles_unchanged(&text, offset) {
            text
        } else {
            self.listing()
        }
    }

    /// Whether `text` gives the role's instructions when it has `offset` others above it, and one below.
    fn assembles_unchanged(&self, text: &str, offset: usize) -> bool {
        let above = "dat 0\n".repeat(offset);
        let source = Source::new(&format!("{above}{text}dat 0\n"));
        let any_length = Settings {
            max_length: u32::MAX,
            ..*self.rules.settings()
        };
        let target = Target::duel(any_length, self.rules.terms.rounds_per_fight());
        let Ok(assembly) = assemble(&source, &target) else {
            return false;
        };
        let padded = assembly.warrior.code.instructions;
        padded.get(offset..padded.len() - 1) == Some(&self.code().instructions)
    }

    fn listing(&self) -> String {
        let listing = Listing(self.rules.settings());
        let mut text = String::new();
        for &instruction in &self.code().instructions {
            text += &format!("        {}\n", listing.instruction(instruction));
        }
        text
    }
}

/// Follows the jumps and NOPs at the start of a warrior: `jmp 2 / dat 0 / nop 0 / mov 0, 1` gives 3.
fn first_useful_instruction(code: &Code, core_size: u16) -> usize {
    let mut index = usize::from(code.start);
    // The jumps may form a loop.
    for _ in 0..code.len() {
        match next_if_idle(code, index, core_size) {
            Some(next) => index = next,
            None => break,
        }
    }
    index
}

/// Where a process goes from an instruction that only passes it on within the code. `jmp 2, <5` does more than that.
fn next_if_idle(code: &Code, index: usize, core_size: u16) -> Option<usize> {
    let instruction = code.instructions.get(index)?;
    let word = instruction.word;
    if word.a_mode() != Mode::Direct || !matches!(word.b_mode(), Mode::Immediate | Mode::Direct) {
        return None;
    }
    let next = match word.opcode() {
        Opcode::Jmp => (index + usize::from(instruction.a)) % usize::from(core_size),
        Opcode::Nop => index + 1,
        _ => return None,
    };
    (next < code.len()).then_some(next)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::code;

    fn entry(text: &str) -> usize {
        let settings = Settings::default();
        first_useful_instruction(&code(text, settings), settings.core_size)
    }

    #[test]
    fn jumps_and_nops_at_the_start_are_skipped() {
        assert_eq!(entry("jmp 2\ndat 0\nnop 0\nmov 0, 1"), 3);
    }

    #[test]
    fn a_jump_that_changes_the_core_is_kept() {
        assert_eq!(entry("jmp 2, <5\ndat 0\nmov 0, 1"), 0);
    }
}
