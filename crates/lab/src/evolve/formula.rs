//! A user's fitness formula, which gives a value for each round.

use corehill_core::hill::{Pairing, Record, Side, Terms};
use corehill_core::mars::{Fight, Survivors};
use corehill_core::redcode::{Formula, FormulaError, Number, Settings};
use strum::{VariantArray, VariantNames};

use super::tracker::{self, Provenance, Tracker};
use crate::sample::Sample;

#[derive(Clone, Copy, VariantArray, VariantNames)]
#[strum(serialize_all = "camelCase")]
enum Variable {
    Size,
    CoreSize,
    MaxProcesses,
    MaxCycles,
    MaxLength,
    Victory,
    Id,
    Cycles,
    #[strum(serialize = "maxEI")]
    BusiestCellShare,
    #[strum(serialize = "myOW[]")]
    OwnLoadedBy,
    #[strum(serialize = "myLW[]")]
    OwnChangedBy,
    #[strum(serialize = "otherOW[]")]
    OtherLoadedBy,
    #[strum(serialize = "otherLW[]")]
    OtherChangedBy,
}

/// How much has to be known of a fight, from the cheapest to the dearest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Detail {
    /// The wins, losses and ties, which any runner gives.
    Record,
    /// How each round ended, which the tuned simulator gives.
    Endings,
    /// Every instruction, which only the general simulator shows.
    Trace,
}

impl Variable {
    fn from_index(index: usize) -> Self {
        <Self as VariantArray>::VARIANTS[index]
    }

    fn detail_needed(self) -> Detail {
        match self {
            Self::Size
            | Self::CoreSize
            | Self::MaxProcesses
            | Self::MaxCycles
            | Self::MaxLength
            | Self::Victory => Detail::Record,
            Self::Id | Self::Cycles => Detail::Endings,
            Self::BusiestCellShare
            | Self::OwnLoadedBy
            | Self::OwnChangedBy
            | Self::OtherLoadedBy
            | Self::OtherChangedBy => Detail::Trace,
        }
    }
}

/// The values of the variable `victory`.
#[derive(Clone, Copy)]
enum Victory {
    Loss = 0,
    Tie = 1,
    Win = 2,
}

impl Victory {
    fn of(survivors: Survivors, warrior: usize) -> Self {
        if !survivors.has(warrior) {
            Self::Loss
        } else if survivors.count() == 1 {
            Self::Win
        } else {
            Self::Tie
        }
    }
}

/// One round, as the warrior that is being evaluated saw it. A field that the formula does not read may be left at 0.
struct Round<'a> {
    settings: &'a Settings,
    size: usize,
    victory: Victory,
    /// The warrior's index in the duel.
    warrior: usize,
    cycles: u64,
    tracker: Option<&'a Tracker>,
}

impl Round<'_> {
    /// `index` is the number in the brackets of a variable such as `myOW[3]`.
    fn value_of(&self, variable: Variable, index: i64) -> Number {
        let own = self.warrior;
        let other = 1 - own;
        let whole = match variable {
            Variable::Size => self.size as i64,
            Variable::CoreSize => self.settings.core_size.into(),
            Variable::MaxProcesses => self.settings.max_processes.into(),
            Variable::MaxCycles => self.settings.max_cycles as i64,
            Variable::MaxLength => self.settings.max_length.into(),
            Variable::Victory => self.victory as i64,
            Variable::Id => tracker::id(own).into(),
            Variable::Cycles => self.cycles as i64,
            Variable::BusiestCellShare => return Number::Decimal(self.busiest_cell_share()),
            Variable::OwnLoadedBy => self.recent(own, index).loaded_by.into(),
            Variable::OwnChangedBy => self.recent(own, index).changed_by.into(),
            Variable::OtherLoadedBy => self.recent(other, index).loaded_by.into(),
            Variable::OtherChangedBy => self.recent(other, index).changed_by.into(),
        };
        Number::Whole(whole)
    }

    fn busiest_cell_share(&self) -> f64 {
        self.tracker.map_or(0.0, |tracker| {
            tracker.trace(self.warrior).busiest_cell_share()
        })
    }

    fn recent(&self, warrior: usize, back: i64) -> Provenance {
        self.tracker
            .and_then(|tracker| tracker.trace(warrior).recent(back))
            .unwrap_or_default()
    }
}

pub struct FitnessFormula {
    formula: Formula,
    detail_needed: Detail,
}

impl FitnessFormula {
    pub fn parse(text: &str) -> Result<Self, FormulaError> {
        let formula = Formula::parse(text, <Variable as VariantNames>::VARIANTS)?;
        let detail_needed = formula
            .variables()
            .map(|index| Variable::from_index(index).detail_needed())
            .max()
            .unwrap_or(Detail::Record);
        Ok(Self {
            formula,
            detail_needed,
        })
    }

    pub fn needs_only_records(&self) -> bool {
        self.detail_needed == Detail::Record
    }

    /// The values of the rounds in the record of a warrior of this size. The formula must need only records.
    pub fn sample_record(
        &self,
        settings: &Settings,
        size: usize,
        record: Record,
    ) -> Result<Sample, FormulaError> {
        let mut sample = Sample::default();
        for (victory, rounds) in [
            (Victory::Win, record.wins),
            (Victory::Tie, record.ties),
            (Victory::Loss, record.losses),
        ] {
            // `1/victory` is no error for a warrior that never loses.
            if rounds == 0 {
                continue;
            }
            let round = Round {
                settings,
                size,
                victory,
                warrior: 0,
                cycles: 0,
                tracker: None,
            };
            sample += Sample::repeated(self.value(&round)?, rounds);
        }
        Ok(sample)
    }

    /// Plays a pairing, and gives the values of its rounds for the challenger.
    pub fn sample_pairing(&self, terms: &Terms, pairing: Pairing) -> anyhow::Result<Sample> {
        let mut sample = Sample::default();
        for pairing_fight in terms.fights(pairing)? {
            let warrior = pairing_fight.index_of(Side::Challenger);
            sample += match self.detail_needed {
                Detail::Record | Detail::Endings => {
                    self.sample_endings(&pairing_fight.fight, warrior)?
                }
                Detail::Trace => self.sample_traces(&pairing_fight.fight, warrior)?,
            };
        }
        Ok(sample)
    }

    fn sample_endings(&self, fight: &Fight, warrior: usize) -> Result<Sample, FormulaError> {
        let mut sample = Sample::default();
        for (start, ending) in fight.endings() {
            // If a round ends in the middle of a cycle, the second mover has had one turn less than the first.
            let moves_second = start.first_mover != warrior;
            let own_turns_left = (ending.turns_left + u64::from(moves_second)) / 2;
            let round = Round {
                settings: fight.settings(),
                size: fight.warriors()[warrior].len(),
                victory: Victory::of(ending.survivors, warrior),
                warrior,
                cycles: fight.settings().max_cycles - own_turns_left,
                tracker: None,
            };
            sample += Sample::single(self.value(&round)?);
        }
        Ok(sample)
    }

    fn sample_traces(&self, fight: &Fight, warrior: usize) -> Result<Sample, FormulaError> {
        let mut sample = Sample::default();
        let mut arena = fight.arena();
        for _ in 0..fight.rounds() {
            let mut tracker = Tracker::new(&arena, fight.warriors());
            let survivors = arena.finish(&mut tracker);
            let round = Round {
                settings: fight.settings(),
                size: fight.warriors()[warrior].len(),
                victory: Victory::of(survivors, warrior),
                warrior,
                cycles: tracker.trace(warrior).cycles(),
                tracker: Some(&tracker),
            };
            sample += Sample::single(self.value(&round)?);
            arena.next_round();
        }
        Ok(sample)
    }

    fn value(&self, round: &Round) -> Result<f64, FormulaError> {
        self.formula
            .evaluate(|variable, index| round.value_of(Variable::from_index(variable), index))
    }
}

#[cfg(test)]
mod tests;
