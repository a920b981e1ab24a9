//! P-space: the private memory that warriors keep from round to round.

use super::lineup::Lineup;
use super::tally::Survivors;
use crate::redcode::Code;

/// The P-spaces of all the warriors of a fight. Warriors with the same `PIN` share all their cells but cell 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PSpaces {
    /// The number of cells in one P-space.
    size: usize,
    core_size: u16,
    /// Each warrior's cell 0, which holds the result of the last round.
    results: Vec<u16>,
    /// Where each warrior's P-space starts in `cells`. Warriors that share have the same offset.
    offsets: Vec<usize>,
    cells: Vec<u16>,
}

impl PSpaces {
    pub(super) fn new(lineup: &Lineup) -> Self {
        let warriors = lineup.warriors();
        let size = usize::from(lineup.settings().p_space_size());
        let core_size = lineup.settings().core_size;
        let offsets = (0..warriors.len())
            .map(|warrior| owner(warriors, warrior) * size)
            .collect();
        Self {
            size,
            core_size,
            results: vec![core_size - 1; warriors.len()],
            offsets,
            cells: vec![0; size * warriors.len()],
        }
    }

    /// What `LDP` would read from a warrior's P-space. The index wraps around.
    ///
    /// Cell 0 starts as -1. After each round it is 0 if the warrior died, and otherwise the number of survivors.
    ///
    /// # Panics
    /// If the fight has no such warrior.
    pub fn load(&self, warrior: usize, index: usize) -> u16 {
        match index % self.size {
            0 => self.results[warrior],
            index => self.cells[self.offsets[warrior] + index],
        }
    }

    pub(super) fn store(&mut self, warrior: usize, index: usize, number: u16) {
        match index % self.size {
            0 => self.results[warrior] = number,
            index => self.cells[self.offsets[warrior] + index] = number,
        }
    }

    /// Writes the result of a round to each warrior's cell 0.
    pub(super) fn store_results(&mut self, survivors: Survivors) {
        for (warrior, result) in self.results.iter_mut().enumerate() {
            *result = if survivors.has(warrior) {
                survivors.count() as u16 % self.core_size
            } else {
                0
            };
        }
    }
}

/// The warrior whose P-space `warrior` uses: the first one with the same `PIN`.
///
/// As in pMARS, a warrior with no `PIN` shares with an earlier one that has `PIN 0`.
fn owner(warriors: &[Code], warrior: usize) -> usize {
    let pin = warriors[warrior].pin.unwrap_or(0);
    warriors[..warrior]
        .iter()
        .position(|earlier| earlier.pin == Some(pin))
        .unwrap_or(warrior)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn owner_of_second(pins: [Option<i64>; 2]) -> usize {
        let warriors = pins.map(|pin| Code {
            pin,
            ..Code::default()
        });
        owner(&warriors, 1)
    }

    #[test]
    fn only_equal_pins_share() {
        assert_eq!(owner_of_second([Some(7), Some(7)]), 0);
        assert_eq!(owner_of_second([Some(7), Some(8)]), 1);
        assert_eq!(owner_of_second([None, None]), 1);
    }

    #[test]
    fn a_missing_pin_matches_an_earlier_pin_0_but_not_a_later_one() {
        assert_eq!(owner_of_second([Some(0), None]), 0);
        assert_eq!(owner_of_second([None, Some(0)]), 1);
    }
}
