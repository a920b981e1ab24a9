//! What a search is asked to improve.

use corehill_core::hill::Rules;
use corehill_core::mars::{Fight, Placement};
use corehill_core::redcode::{Code, Source};
use fastrand::Rng;

use super::marks::{Constant, replace_values};
use crate::trial::Trial;

/// A warrior to tune, and what to tune it against.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    /// The warrior, with its original values.
    pub source: &'a Source,
    /// The constants that the source marks.
    pub constants: &'a [Constant],
    /// The rules of the hill. The search picks its own numbers of rounds.
    pub rules: &'a Rules,
    /// The warriors to score against.
    pub opponents: &'a [Code],
}

impl<'a> Problem<'a> {
    pub(super) fn original_values(&self) -> Vec<i32> {
        self.constants
            .iter()
            .map(|constant| constant.original)
            .collect()
    }

    /// `None` if these values fail an `;assert`, or do not assemble for any other reason.
    pub(super) fn assemble(&self, values: &[i32]) -> Option<Code> {
        let text = replace_values(self.source.text().as_bytes(), self.constants, values);
        let assembly = self.rules.assemble(&Source::from_bytes(&text)).ok()?;
        Some(assembly.warrior.code)
    }

    /// A trial on new placements.
    pub(super) fn trial(&self, total_rounds: u32, rng: &mut Rng) -> Trial<'a> {
        Trial::with_total_rounds(self.rules, self.opponents, total_rounds, rng)
    }

    /// Whether a warrior dies in a round with no opponent.
    pub(super) fn kills_itself(&self, code: &Code) -> anyhow::Result<bool> {
        let fight = Fight::new(*self.rules.settings(), vec![code], 1, Placement::CHECKSUM)?;
        let survivors = fight.arena().finish(&mut ());
        Ok(survivors.count() == 0)
    }
}
