//! Code as text, in pMARS's layouts.

use super::instruction::Instruction;
use super::settings::{Dialect, Settings};
use super::warrior::{Code, Warrior};

/// A number as players write it: those in the upper half of the core are negative.
pub fn signed(number: u16, core_size: u16) -> i32 {
    if number > core_size / 2 {
        i32::from(number) - i32::from(core_size)
    } else {
        i32::from(number)
    }
}

/// Writes code for the core size and the dialect of these settings.
#[derive(Clone, Copy)]
pub struct Listing<'a>(pub &'a Settings);

impl Listing<'_> {
    /// One instruction, such as `MOV.I  $     0, $     1`.
    pub fn instruction(self, instruction: Instruction) -> String {
        let word = instruction.word;
        let opcode = <&str>::from(word.opcode());
        let modifier = if self.is_88() {
            String::new()
        } else {
            format!(".{}", <&str>::from(word.modifier()))
        };
        let a_mode = word.a_mode().symbol();
        let b_mode = word.b_mode().symbol();
        let a = signed(instruction.a, self.0.core_size);
        let b = signed(instruction.b, self.0.core_size);
        format!("{opcode}{modifier:3} {a_mode}{a:6}, {b_mode}{b:6}")
    }

    /// The code with its start marked. pMARS assembles this to the same code, but for any PIN.
    pub fn code(self, code: &Code, breakpoints: &[usize]) -> String {
        let lines = self.lines(code, breakpoints, "START");
        if !self.is_88() && code.starts_inside() {
            format!("       ORG      START\n{lines}")
        } else {
            lines
        }
    }

    /// What pMARS prints for each warrior unless it is told to be brief.
    pub fn program(self, warrior: &Warrior) -> String {
        let name = &warrior.name;
        let author = &warrior.author;
        let length = warrior.code.len();
        let code = self.code(&warrior.code, &warrior.breakpoints);
        format!("Program \"{name}\" (length {length}) by \"{author}\"\n\n{code}\n")
    }

    /// What `pmars -A` prints.
    pub fn load_file(self, warrior: &Warrior) -> String {
        let mut text = format!("       ORG     {:6}\n", warrior.code.start);
        text += &self.lines(&warrior.code, &warrior.breakpoints, "");
        if let Some(pin) = warrior.code.pin {
            text += &format!("       PIN     {pin:6}\n");
        }
        text + "       END\n"
    }

    fn lines(self, code: &Code, breakpoints: &[usize], start_label: &str) -> String {
        let mut text = String::new();
        for (index, &instruction) in code.instructions.iter().enumerate() {
            let is_start = index == usize::from(code.start);
            let is_breakpoint = breakpoints.contains(&index);
            let label = if is_start { start_label } else { "" };
            let flag = if is_breakpoint { 'T' } else { ' ' };
            text += &format!("{label:6} {}    {flag}\n", self.instruction(instruction));
        }
        // ICWS '88 has no ORG.
        if self.is_88() && code.starts_inside() {
            text += "       END      START\n";
        }
        text
    }

    fn is_88(self) -> bool {
        self.0.dialect == Dialect::Icws88
    }
}
