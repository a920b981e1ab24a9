//! Code as text, in pMARS's layouts.

use super::instruction::Instruction;
use super::settings::{Dialect, Settings};
use super::{Code, Warrior};

/// A number as players write it: those in the upper half of the core are negative.
pub fn signed(number: u16, core_size: u16) -> i32 {
    i32::from(number)
        - if number > core_size / 2 {
            i32::from(core_size)
        } else {
            0
        }
}

/// Writes code for one core size and dialect.
#[derive(Clone, Copy)]
pub struct Listing<'a>(pub &'a Settings);

impl Listing<'_> {
    /// Such as `MOV.I  $     0, $     1`.
    pub fn instruction(self, instruction: Instruction) -> String {
        let Instruction { word, a, b } = instruction;
        let opcode = <&str>::from(word.opcode());
        let modifier = if self.is_88() {
            String::new()
        } else {
            format!(".{}", <&str>::from(word.modifier()))
        };
        let (a, b) = (signed(a, self.0.core_size), signed(b, self.0.core_size));
        format!(
            "{opcode}{modifier:3} {}{a:6}, {}{b:6}",
            word.a_mode().symbol(),
            word.b_mode().symbol()
        )
    }

    /// The code with its start marked. pMARS assembles this to the same code, but for any PIN.
    pub fn code(self, code: &Code, breakpoints: &[usize]) -> String {
        let lines = self.lines(code, breakpoints, "START");
        if !self.is_88() && starts_inside(code) {
            format!("       ORG      START\n{lines}")
        } else {
            lines
        }
    }

    /// What pMARS prints for each warrior unless it is told to be brief.
    pub fn program(self, warrior: &Warrior) -> String {
        let Warrior {
            name,
            author,
            code,
            breakpoints,
        } = warrior;
        format!(
            "Program \"{name}\" (length {}) by \"{author}\"\n\n{}\n",
            code.len(),
            self.code(code, breakpoints)
        )
    }

    /// What `pmars -A` prints.
    pub fn load_file(self, warrior: &Warrior) -> String {
        let lines = self.lines(&warrior.code, &warrior.breakpoints, "");
        let pin = warrior
            .code
            .pin
            .map(|pin| format!("       PIN     {pin:6}\n"))
            .unwrap_or_default();
        format!(
            "       ORG     {:6}\n{lines}{pin}       END\n",
            warrior.code.start
        )
    }

    fn lines(self, code: &Code, breakpoints: &[usize], start_label: &str) -> String {
        let line = |(address, &instruction)| {
            let label = if address == usize::from(code.start) {
                start_label
            } else {
                ""
            };
            let flag = if breakpoints.contains(&address) {
                'T'
            } else {
                ' '
            };
            format!("{label:6} {}    {flag}\n", self.instruction(instruction))
        };
        let end = if self.is_88() && starts_inside(code) {
            "       END      START\n"
        } else {
            ""
        };
        code.instructions
            .iter()
            .enumerate()
            .map(line)
            .collect::<String>()
            + end
    }

    fn is_88(self) -> bool {
        self.0.dialect == Dialect::Icws88
    }
}

fn starts_inside(code: &Code) -> bool {
    usize::from(code.start) < code.len()
}
