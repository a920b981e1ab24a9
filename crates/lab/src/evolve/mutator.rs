//! Random code, mutation and crossover.

use corehill_core::redcode::{Code, Instruction, Mode, Modifier, Opcode, Settings, Word};
use fastrand::Rng;
use strum::VariantArray;

/// The percentage of random instructions that have each opcode. It is about the same in warriors that do well.
const OPCODE_PERCENTAGES: [(Opcode, usize); 14] = [
    (Opcode::Mov, 45),
    (Opcode::Spl, 20),
    (Opcode::Djn, 12),
    (Opcode::Dat, 4),
    (Opcode::Add, 4),
    (Opcode::Jmp, 3),
    (Opcode::Jmz, 3),
    (Opcode::Sub, 2),
    (Opcode::Jmn, 2),
    (Opcode::Sne, 1),
    (Opcode::Cmp, 1),
    (Opcode::Slt, 1),
    (Opcode::Mul, 1),
    (Opcode::Mod, 1),
];
const MIN_RANDOM_LENGTH: u32 = 4;
/// Longer random code is no likelier to live.
const MAX_RANDOM_LENGTH: u32 = 10;
const MAX_NUDGE: i32 = 4;

/// Makes and changes code. All that it gives is legal under the settings.
pub struct Mutator<'a> {
    pub settings: &'a Settings,
    pub rng: Rng,
}

impl Mutator<'_> {
    pub fn random_code(&mut self) -> Code {
        let length = self.rng.u32(MIN_RANDOM_LENGTH..=MAX_RANDOM_LENGTH);
        let length = length.min(self.settings.max_length);
        Code {
            instructions: (0..length).map(|_| self.random_instruction()).collect(),
            start: 0,
            pin: None,
        }
    }

    /// The first parent, with a run of its instructions replaced by a run of the second's.
    pub fn crossover(&mut self, first: &Code, second: &Code) -> Code {
        let run_start = self.rng.usize(..second.len());
        let run_end = self.rng.usize(run_start + 1..=second.len());
        let run = &second.instructions[run_start..run_end];
        let keeps_its_place = self.rng.bool();
        let start = if keeps_its_place {
            run_start.min(first.len())
        } else {
            self.rng.usize(..first.len())
        };
        let end = first.len().min(start + run.len());
        let mut child = first.clone();
        child.instructions.splice(start..end, run.iter().copied());
        self.make_legal(child)
    }

    /// Makes one change, and then each further one with the given chance.
    pub fn mutate(&mut self, mut code: Code, chance_of_more: f64) -> Code {
        loop {
            self.mutate_once(&mut code);
            code = self.make_legal(code);
            if self.rng.f64() >= chance_of_more {
                return code;
            }
        }
    }

    /// Cuts code to the length limit, and makes it start inside itself. Its PIN goes too, since a listing would
    /// lose that.
    pub fn make_legal(&self, mut code: Code) -> Code {
        code.instructions
            .truncate(self.settings.max_length as usize);
        code.start = code.start.min(code.len() as u16 - 1);
        code.pin = None;
        code
    }

    fn mutate_once(&mut self, code: &mut Code) {
        let instructions = &mut code.instructions;
        let index = self.rng.usize(..instructions.len());
        let other = self.rng.usize(..instructions.len());
        // The width of each range is that mutation's percentage.
        match self.rng.u8(..100) {
            0..84 => instructions[index] = self.mutate_instruction(instructions[index]),
            84..88 => instructions[index] = self.random_instruction(),
            88..91 => instructions.swap(index, other),
            91..93 => instructions.insert(index, instructions[other]),
            93..95 => {
                let before_or_after = index + usize::from(self.rng.bool());
                instructions.insert(before_or_after, self.random_instruction());
            }
            95..97 if instructions.len() > 1 => {
                instructions.remove(index);
            }
            _ => code.start = index as u16,
        }
    }

    fn mutate_instruction(&mut self, mut instruction: Instruction) -> Instruction {
        let mut opcode = instruction.word.opcode();
        let mut modifier = instruction.word.modifier();
        let mut a_mode = instruction.word.a_mode();
        let mut b_mode = instruction.word.b_mode();
        match self.rng.u8(..16) {
            0..3 => instruction.a = self.random_address(),
            3..6 => instruction.b = self.random_address(),
            6..8 => instruction.a = self.nudge(instruction.a),
            8..10 => instruction.b = self.nudge(instruction.b),
            10 => a_mode = self.random_mode(),
            11 => b_mode = self.random_mode(),
            12 => {
                a_mode = self.random_mode();
                instruction.a = self.random_number();
            }
            13 => {
                b_mode = self.random_mode();
                instruction.b = self.random_number();
            }
            14 => modifier = self.random_modifier(),
            _ => opcode = self.random_opcode(),
        }
        let word = Word::new(opcode, modifier, a_mode, b_mode);
        if let Some(word) = self.settings.dialect.admit(word) {
            instruction.word = word;
        }
        instruction
    }

    fn random_instruction(&mut self) -> Instruction {
        Instruction {
            word: self.random_word(),
            a: self.random_number(),
            b: self.random_number(),
        }
    }

    /// Draws words until the dialect allows one.
    fn random_word(&mut self) -> Word {
        loop {
            let word = Word::new(
                self.random_opcode(),
                self.random_modifier(),
                self.random_mode(),
                self.random_mode(),
            );
            if let Some(word) = self.settings.dialect.admit(word) {
                return word;
            }
        }
    }

    fn random_opcode(&mut self) -> Opcode {
        OPCODE_PERCENTAGES
            .into_iter()
            .flat_map(|(opcode, percentage)| std::iter::repeat_n(opcode, percentage))
            .nth(self.rng.usize(..100))
            .expect("the percentages add up to 100")
    }

    fn random_modifier(&mut self) -> Modifier {
        if self.rng.bool() {
            Modifier::I
        } else {
            self.pick(Modifier::VARIANTS)
        }
    }

    fn random_mode(&mut self) -> Mode {
        self.pick(Mode::VARIANTS)
    }

    /// Half of the numbers are near 0, so that they point into the warrior itself.
    fn random_number(&mut self) -> u16 {
        if self.rng.bool() {
            self.nudge(0)
        } else {
            self.random_address()
        }
    }

    fn random_address(&mut self) -> u16 {
        self.rng.u16(..self.settings.core_size)
    }

    fn nudge(&mut self, number: u16) -> u16 {
        let nudged = i32::from(number) + self.rng.i32(-MAX_NUDGE..=MAX_NUDGE);
        nudged.rem_euclid(self.settings.core_size.into()) as u16
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_opcode_percentages_add_up_to_100() {
        let total: usize = OPCODE_PERCENTAGES
            .iter()
            .map(|(_, percentage)| percentage)
            .sum();
        assert_eq!(total, 100);
    }
}
