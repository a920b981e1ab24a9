//! Where the warriors stand in each round, and who moves first: pMARS's series, number for number.

use serde::{Deserialize, Serialize};

use crate::redcode::{Code, MAX_WARRIORS, Mode, Settings};

pub const MAX_FIXED_POSITION: u32 = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Seed {
    /// `-F`: where the second warrior of a duel starts in the first round.
    Position(u32),
    /// `-f`: a checksum of the warriors' code.
    Checksum,
    /// Neither: seconds since 1970.
    Time(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Placement {
    pub seed: Seed,
    /// `-P`: no position and first mover come twice until all have come once. For duels only.
    pub permute: bool,
}

impl Placement {
    pub const CHECKSUM: Self = Self {
        seed: Seed::Checksum,
        permute: false,
    };

    pub const fn fixed(position: u32) -> Self {
        Self {
            seed: Seed::Position(position),
            permute: false,
        }
    }
}

/// How a round starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Start {
    /// An array, so that a round allocates nothing. Only the first `warriors` count.
    positions: [u16; MAX_WARRIORS],
    warriors: usize,
    /// The warrior that has the first turn.
    pub first_mover: usize,
}

impl Start {
    fn new(placed: &[u32], first_mover: usize) -> Self {
        let mut positions = [0; MAX_WARRIORS];
        for (position, &address) in positions.iter_mut().zip(placed) {
            *position = address as u16;
        }
        Self {
            positions,
            warriors: placed.len(),
            first_mover,
        }
    }

    /// The address of each warrior's first instruction.
    pub fn positions(&self) -> &[u16] {
        &self.positions[..self.warriors]
    }
}

/// How a round of a duel starts: twice the second warrior's position, plus the first mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct DuelStart(u32);

impl From<DuelStart> for Start {
    fn from(DuelStart(start): DuelStart) -> Self {
        Self::new(&[0, start / 2], (start % 2) as usize)
    }
}

/// The number of rounds in which a duel plays each position with each first mover.
pub fn every_placement(settings: &Settings) -> u32 {
    2 * positions(settings)
}

fn positions(settings: &Settings) -> u32 {
    (u32::from(settings.core_size) + 1).saturating_sub(settings.min_distance.saturating_mul(2))
}

/// The endless series of starts of one fight.
#[derive(Clone)]
pub(super) struct Placer {
    settings: Settings,
    warriors: usize,
    state: u32,
    round: usize,
    /// With `-P`, the starts not yet played.
    unplayed: Option<Vec<u32>>,
}

impl Placer {
    pub fn new(settings: Settings, warriors: &[Code], placement: Placement) -> Self {
        let state = match placement.seed {
            Seed::Position(position) => {
                (position - settings.min_distance) << u32::from(placement.permute)
            }
            Seed::Checksum => successor(checksum(warriors)),
            Seed::Time(seconds) => successor(seconds),
        };
        Self {
            settings,
            warriors: warriors.len(),
            state,
            round: 0,
            unplayed: placement.permute.then(Vec::new),
        }
    }

    fn next_duel(&mut self) -> DuelStart {
        let offset = match &mut self.unplayed {
            None => 2 * (self.state % positions(&self.settings)) + (self.round % 2) as u32,
            Some(unplayed) => {
                if unplayed.is_empty() {
                    unplayed.extend(0..every_placement(&self.settings));
                }
                unplayed.swap_remove(self.state as usize % unplayed.len())
            }
        };
        self.state = successor(self.state);
        self.round += 1;
        DuelStart(2 * self.settings.min_distance + offset)
    }

    /// The starts of the next rounds of a duel, each once, with how often it comes.
    pub fn count_duels(mut self, rounds: u32) -> impl Iterator<Item = (Start, u32)> {
        let mut times = vec![0; 2 * usize::from(self.settings.core_size)];
        (0..rounds).for_each(|_| times[self.next_duel().0 as usize] += 1);
        (0..)
            .zip(times)
            .filter(|&(_, times)| times > 0)
            .map(|(start, times)| (DuelStart(start).into(), times))
    }

    pub fn next(&mut self) -> Start {
        if self.warriors == 2 {
            return self.next_duel().into();
        }
        let positions = self.scatter().unwrap_or_else(|| self.space_out());
        self.round += 1;
        Start::new(&positions, (self.round - 1) % self.warriors)
    }

    fn draw(&mut self, below: u32) -> u32 {
        self.state = successor(self.state);
        self.state % below
    }

    /// Draws positions until none is too near another. Gives up in a crowded core.
    fn scatter(&mut self) -> Option<Vec<u32>> {
        const RETRIES: u32 = 20;
        let distance = self.settings.min_distance;
        let (mut placed, mut retries, mut restarts) = (vec![0_u32], RETRIES, 4);
        while placed.len() < self.warriors {
            let position = distance + self.draw(positions(&self.settings));
            match (1..placed.len()).find(|&earlier| placed[earlier].abs_diff(position) < distance) {
                None => placed.push(position),
                Some(_) if restarts == 0 => return None,
                Some(hit) if retries == 0 => {
                    (retries, restarts) = (RETRIES, restarts - 1);
                    placed.truncate(hit);
                }
                Some(_) => retries -= 1,
            }
        }
        Some(placed)
    }

    /// Shares out the spare room, then shuffles who stands where.
    fn space_out(&mut self) -> Vec<u32> {
        let (warriors, distance) = (self.warriors as u32, self.settings.min_distance);
        let spare = u32::from(self.settings.core_size) - warriors * distance + 1;
        let mut placed: Vec<u32> = std::iter::once(0)
            .chain((1..warriors).map(|_| self.draw(spare)))
            .collect();
        placed.sort_unstable();
        for (position, slot) in placed.iter_mut().zip(0..) {
            *position += slot * distance;
        }
        for slot in 1..warriors {
            let other = slot + self.draw(warriors - slot);
            placed.swap(slot as usize, other as usize);
        }
        placed
    }
}

/// Park and Miller's minimal standard generator.
fn successor(state: u32) -> u32 {
    (u64::from(state) * 16807 % 0x7fff_ffff) as u32
}

fn checksum(warriors: &[Code]) -> u32 {
    let mode = |mode: Mode| [0, 1, 2, 3, 4, 130, 131, 132][mode as usize];
    let items = warriors
        .iter()
        .flat_map(|code| &code.instructions)
        .flat_map(|instruction| {
            let word = instruction.word;
            let operation = 8 * word.opcode() as u32 + word.modifier() as u32;
            [
                operation,
                mode(word.a_mode()),
                mode(word.b_mode()),
                instruction.a.into(),
                instruction.b.into(),
            ]
        });
    items
        .zip(0..)
        .map(|(item, index)| item ^ index)
        .fold(0, u32::wrapping_add)
}
