//! Random code, mutation and crossover. All that comes out is legal under the settings.

use fastrand::Rng;
use strum::VariantArray;

use corehill_core::redcode::{Code, Instruction, Mode, Modifier, Opcode, Settings, Word};

/// Much as in the warriors that do well.
const OPCODE_WEIGHTS: [(Opcode, u32); 14] = {
    use Opcode::*;
    [
        (Mov, 45),
        (Spl, 20),
        (Djn, 12),
        (Dat, 4),
        (Add, 4),
        (Jmp, 3),
        (Jmz, 3),
        (Sub, 2),
        (Jmn, 2),
        (Sne, 1),
        (Cmp, 1),
        (Slt, 1),
        (Mul, 1),
        (Mod, 1),
    ]
};
/// Longer random code is no likelier to live.
const LONGEST_RANDOM: u32 = 10;

pub struct Breeder<'a> {
    pub settings: &'a Settings,
    pub rng: Rng,
}

impl Breeder<'_> {
    pub fn random(&mut self) -> Code {
        let length = self
            .settings
            .max_length
            .min(self.rng.u32(4..=LONGEST_RANDOM));
        Code {
            instructions: (0..length).map(|_| self.instruction()).collect(),
            start: 0,
            pin: None,
        }
    }

    fn instruction(&mut self) -> Instruction {
        loop {
            if let Some(word) = self.settings.dialect.admit(Word::new(
                self.opcode(),
                self.modifier(),
                self.mode(),
                self.mode(),
            )) {
                return Instruction {
                    word,
                    a: self.number(),
                    b: self.number(),
                };
            }
        }
    }

    fn opcode(&mut self) -> Opcode {
        let mut weighted = OPCODE_WEIGHTS
            .iter()
            .flat_map(|&(opcode, weight)| (0..weight).map(move |_| opcode));
        weighted.nth(self.rng.usize(..100)).unwrap_or(Opcode::Mov)
    }

    fn modifier(&mut self) -> Modifier {
        if self.rng.bool() {
            Modifier::I
        } else {
            Modifier::VARIANTS[self.rng.usize(..Modifier::VARIANTS.len())]
        }
    }

    fn mode(&mut self) -> Mode {
        Mode::VARIANTS[self.rng.usize(..Mode::VARIANTS.len())]
    }

    /// Half are near, since they point into the warrior itself.
    fn number(&mut self) -> u16 {
        if self.rng.bool() {
            self.nudged(0)
        } else {
            self.rng.u16(..self.settings.core_size)
        }
    }

    fn nudged(&mut self, number: u16) -> u16 {
        (i32::from(number) + self.rng.i32(-4..=4)).rem_euclid(self.settings.core_size.into()) as u16
    }

    /// The first parent, with a run of its instructions replaced by a run of the second's.
    pub fn cross(&mut self, first: &Code, second: &Code) -> Code {
        let from = self.rng.usize(..second.len());
        let run = &second.instructions[from..self.rng.usize(from + 1..=second.len())];
        let at = if self.rng.bool() {
            from.min(first.len())
        } else {
            self.rng.usize(..first.len())
        };
        let mut child = first.clone();
        child
            .instructions
            .splice(at..first.len().min(at + run.len()), run.iter().copied());
        self.tidy(child)
    }

    /// One change, and then each further one with this chance.
    pub fn mutate(&mut self, mut code: Code, chance_of_more: f64) -> Code {
        loop {
            let (at, other) = (self.rng.usize(..code.len()), self.rng.usize(..code.len()));
            match self.rng.u8(..100) {
                0..84 => code.instructions[at] = self.altered(code.instructions[at]),
                84..88 => code.instructions[at] = self.instruction(),
                88..91 => code.instructions.swap(at, other),
                91..93 => code.instructions.insert(at, code.instructions[other]),
                93..95 => code
                    .instructions
                    .insert(at + usize::from(self.rng.bool()), self.instruction()),
                95..97 if code.len() > 1 => drop(code.instructions.remove(at)),
                _ => code.start = at as u16,
            }
            code = self.tidy(code);
            if self.rng.f64() >= chance_of_more {
                return code;
            }
        }
    }

    fn altered(&mut self, old: Instruction) -> Instruction {
        let Instruction { word, mut a, mut b } = old;
        let (mut opcode, mut modifier, mut a_mode, mut b_mode) =
            (word.opcode(), word.modifier(), word.a_mode(), word.b_mode());
        match self.rng.u8(..16) {
            0..3 => a = self.rng.u16(..self.settings.core_size),
            3..6 => b = self.rng.u16(..self.settings.core_size),
            6 | 7 => a = self.nudged(a),
            8 | 9 => b = self.nudged(b),
            10 => a_mode = self.mode(),
            11 => b_mode = self.mode(),
            12 => (a_mode, a) = (self.mode(), self.number()),
            13 => (b_mode, b) = (self.mode(), self.number()),
            14 => modifier = self.modifier(),
            _ => opcode = self.opcode(),
        }
        Instruction {
            word: self
                .settings
                .dialect
                .admit(Word::new(opcode, modifier, a_mode, b_mode))
                .unwrap_or(word),
            a,
            b,
        }
    }

    /// Within the length limit, starting inside itself, and with no PIN, which a listing would lose.
    pub fn tidy(&self, mut code: Code) -> Code {
        code.instructions
            .truncate(self.settings.max_length as usize);
        Code {
            start: code.start.min(code.len() as u16 - 1),
            pin: None,
            ..code
        }
    }
}
