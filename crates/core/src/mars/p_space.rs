//! The private memory that warriors keep from round to round.

use super::tally::Survivors;
use crate::redcode::{Code, Settings};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PSpaces {
    size: usize,
    /// Each warrior's cell 0, which is never shared.
    results: Vec<u16>,
    /// Where each warrior's other cells start in `cells`. Warriors that share have the same start.
    banks: Vec<usize>,
    cells: Vec<u16>,
}

impl PSpaces {
    pub(super) fn new(settings: &Settings, warriors: &[Code]) -> Self {
        let size = usize::from(settings.p_space_size());
        // In pMARS a missing PIN matches an earlier warrior's PIN 0.
        let owner = |warrior: usize| {
            let pin = warriors[warrior].pin.unwrap_or(0);
            warriors[..warrior]
                .iter()
                .position(|earlier| earlier.pin == Some(pin))
                .unwrap_or(warrior)
        };
        Self {
            size,
            results: vec![settings.core_size - 1; warriors.len()],
            banks: (0..warriors.len())
                .map(|warrior| owner(warrior) * size)
                .collect(),
            cells: vec![0; size * warriors.len()],
        }
    }

    pub fn load(&self, warrior: usize, index: usize) -> u16 {
        match index % self.size {
            0 => self.results[warrior],
            index => self.cells[self.banks[warrior] + index],
        }
    }

    pub(super) fn store(&mut self, warrior: usize, index: usize, number: u16) {
        match index % self.size {
            0 => self.results[warrior] = number,
            index => self.cells[self.banks[warrior] + index] = number,
        }
    }

    pub(super) fn record(&mut self, survivors: Survivors, core_size: u16) {
        for (warrior, result) in self.results.iter_mut().enumerate() {
            *result = if survivors.has(warrior) {
                survivors.count() as u16 % core_size
            } else {
                0
            };
        }
    }
}
