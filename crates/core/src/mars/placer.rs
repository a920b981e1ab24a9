//! pMARS's series of starts, number for number. Any change to the order of the draws changes results.

use super::lineup::Lineup;
use super::placement::{Placement, Seed, Start, placement_count, position_count};
use crate::redcode::{Code, Instruction, Mode, Settings};

/// The start of a duel in one number: twice the second warrior's position, plus the first mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct DuelStart(u32);

impl DuelStart {
    fn unpack(self) -> Start {
        let position = self.0 / 2;
        let first_mover = (self.0 % 2) as usize;
        Start::new(&[0, position], first_mover)
    }
}

/// The endless series of starts of one fight.
#[derive(Clone)]
pub struct Placer {
    settings: Settings,
    warriors: usize,
    /// The latest random number, from which the next is made.
    random: u32,
    round: usize,
    /// Under [`Placement::permute`], the starts not yet played, as offsets from the lowest [`DuelStart`].
    unplayed: Option<Vec<u32>>,
}

impl Placer {
    /// The placement must have passed [`Placement::check`].
    pub fn new(lineup: &Lineup, placement: Placement) -> Self {
        let settings = *lineup.settings();
        let random = match placement.seed {
            // A permutation draws from two starts for each position.
            Seed::Position(position) if placement.permute => 2 * (position - settings.min_distance),
            Seed::Position(position) => position - settings.min_distance,
            Seed::Checksum => next_random(checksum(lineup.warriors())),
            Seed::Time(seconds) => next_random(seconds),
        };
        Self {
            settings,
            warriors: lineup.warriors().len(),
            random,
            round: 0,
            unplayed: placement.permute.then(Vec::new),
        }
    }

    /// The start of the next round.
    pub fn next(&mut self) -> Start {
        if self.warriors == 2 {
            return self.next_duel_start().unpack();
        }
        let positions = self.scatter().unwrap_or_else(|| self.space_out());
        let first_mover = self.round % self.warriors;
        self.round += 1;
        Start::new(&positions, first_mover)
    }

    /// Each start that comes in the next rounds of a duel, with the number of times that it comes.
    pub fn count_duel_starts(mut self, rounds: u32) -> impl Iterator<Item = (Start, u32)> {
        let mut times = vec![0; 2 * usize::from(self.settings.core_size)];
        for _ in 0..rounds {
            let DuelStart(start) = self.next_duel_start();
            times[start as usize] += 1;
        }
        (0..)
            .zip(times)
            .filter(|&(_, times)| times > 0)
            .map(|(start, times)| (DuelStart(start).unpack(), times))
    }

    fn next_duel_start(&mut self) -> DuelStart {
        let offset = match &mut self.unplayed {
            None => {
                let first_mover = (self.round % 2) as u32;
                2 * (self.random % position_count(&self.settings)) + first_mover
            }
            Some(unplayed) => {
                if unplayed.is_empty() {
                    unplayed.extend(0..placement_count(&self.settings));
                }
                unplayed.swap_remove(self.random as usize % unplayed.len())
            }
        };
        self.random = next_random(self.random);
        self.round += 1;
        DuelStart(2 * self.settings.min_distance + offset)
    }

    fn draw_below(&mut self, limit: u32) -> u32 {
        self.random = next_random(self.random);
        self.random % limit
    }

    /// Places a melee by drawing positions until none is too near another. Gives up in a crowded core.
    fn scatter(&mut self) -> Option<Vec<u32>> {
        const RETRIES: u32 = 20;
        const RESTARTS: u32 = 4;
        let distance = self.settings.min_distance;
        let mut positions = vec![0_u32];
        let mut retries_left = RETRIES;
        let mut restarts_left = RESTARTS;
        while positions.len() < self.warriors {
            let position = distance + self.draw_below(position_count(&self.settings));
            let too_near = (1..positions.len())
                .find(|&earlier| positions[earlier].abs_diff(position) < distance);
            match too_near {
                None => positions.push(position),
                Some(_) if restarts_left == 0 => return None,
                Some(warrior) if retries_left == 0 => {
                    // Start again from the warrior that is in the way.
                    positions.truncate(warrior);
                    retries_left = RETRIES;
                    restarts_left -= 1;
                }
                Some(_) => retries_left -= 1,
            }
        }
        Some(positions)
    }

    /// Places a melee in a way that cannot fail: shares out the spare cells, and then shuffles who stands where.
    fn space_out(&mut self) -> Vec<u32> {
        let warriors = self.warriors as u32;
        let distance = self.settings.min_distance;
        let spare_cells = u32::from(self.settings.core_size) - warriors * distance;
        let mut positions = Vec::with_capacity(self.warriors);
        positions.push(0);
        for _ in 1..warriors {
            positions.push(self.draw_below(spare_cells + 1));
        }
        positions.sort_unstable();
        for (position, warriors_before) in positions.iter_mut().zip(0..) {
            *position += warriors_before * distance;
        }
        for warrior in 1..warriors {
            let other = warrior + self.draw_below(warriors - warrior);
            positions.swap(warrior as usize, other as usize);
        }
        positions
    }
}

/// Park and Miller's minimal standard generator.
fn next_random(random: u32) -> u32 {
    const MULTIPLIER: u64 = 16807;
    const MODULUS: u64 = 0x7fff_ffff;
    (u64::from(random) * MULTIPLIER % MODULUS) as u32
}

/// The seed of `pmars -f`.
fn checksum(warriors: &[Code]) -> u32 {
    warriors
        .iter()
        .flat_map(|code| &code.instructions)
        .flat_map(pmars_fields)
        .zip(0..)
        .map(|(field, index)| field ^ index)
        .fold(0, u32::wrapping_add)
}

/// The numbers in which pMARS stores an instruction.
fn pmars_fields(instruction: &Instruction) -> [u32; 5] {
    let word = instruction.word;
    [
        8 * word.opcode() as u32 + word.modifier() as u32,
        pmars_mode(word.a_mode()),
        pmars_mode(word.b_mode()),
        instruction.a.into(),
        instruction.b.into(),
    ]
}

/// pMARS numbers a mode that goes through an A-field as the same mode for the B-field, plus 128.
fn pmars_mode(mode: Mode) -> u32 {
    match mode {
        Mode::Immediate => 0,
        Mode::Direct => 1,
        Mode::IndirectB => 2,
        Mode::PredecrementB => 3,
        Mode::PostincrementB => 4,
        Mode::IndirectA => 130,
        Mode::PredecrementA => 131,
        Mode::PostincrementA => 132,
    }
}
