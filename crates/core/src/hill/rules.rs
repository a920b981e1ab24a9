//! What makes one hill differ from another.

use serde::{Deserialize, Serialize};

use super::pairing::{MAX_FIGHTS, Schedule, Side, Terms};
use crate::redcode::{
    Assembly, Code, Diagnostics, FormulaError, MAX_WARRIORS, ScoreFormula, Settings, SettingsError,
    Source, Target, assemble,
};

const MAX_ROUNDS: usize = 100_000;
const MAX_SLOTS: usize = 10_000;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
)]
#[serde(try_from = "u8", into = "u8")]
pub enum Distance {
    /// Over wins, losses and ties.
    #[strum(to_string = "1")]
    One,
    /// Over wins and losses, which puts all ties midway between all wins and all losses.
    #[strum(to_string = "2")]
    Two,
}

impl Distance {
    pub const BOTH: [Self; 2] = [Self::One, Self::Two];

    pub(super) fn index(self) -> usize {
        self as usize
    }
}

impl TryFrom<u8> for Distance {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        number
            .to_string()
            .parse()
            .map_err(|_| "the distance is 1 or 2")
    }
}

impl From<Distance> for u8 {
    fn from(distance: Distance) -> u8 {
        distance as u8 + 1
    }
}

/// Who is pushed off a full hill.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Rule {
    /// The lowest score.
    Score,
    /// The lower scorer of the challenger and its nearest.
    Nearest,
    /// The lower scorer of the two members nearest each other.
    ClosestPair,
    /// The lowest product of score and distance to the nearest.
    Discriminant,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    pub terms: Terms,
    /// If set, all the warriors fight in one core at once, and earn points by this formula.
    pub melee: Option<ScoreFormula>,
    /// `None` for an unlimited hill.
    pub slots: Option<usize>,
    pub rule: Rule,
    pub distance: Distance,
    pub score_self_fight: bool,
    /// A warrior retires at this age.
    pub max_age: Option<u64>,
    pub max_per_author: Option<usize>,
    /// If there are any, distances are taken from results against these and not against the members.
    pub benchmark: Vec<Code>,
}

#[derive(Debug, thiserror::Error)]
pub enum RulesError {
    #[error(transparent)]
    Settings(#[from] SettingsError),
    #[error("the melee's formula of W and S fails")]
    Formula(#[from] FormulaError),
    #[error("{0} must be from 1 to {1}")]
    Range(&'static str, usize),
    #[error("a melee hill {0}")]
    Melee(&'static str),
}

impl Rules {
    pub fn settings(&self) -> &Settings {
        &self.terms.settings
    }

    /// Whether all the warriors fight in one core at once.
    pub fn is_melee(&self) -> bool {
        self.melee.is_some()
    }

    /// Whether the lowest discriminant by this distance is pushed off.
    pub fn goes_by_discriminant(&self, distance: Distance) -> bool {
        self.rule == Rule::Discriminant && self.distance == distance && self.slots.is_some()
    }

    /// The warriors in a fight, when the hill is full.
    fn warriors(&self) -> usize {
        self.melee
            .as_ref()
            .and(self.slots)
            .map_or(2, |slots| slots + 1)
    }

    pub fn check(&self) -> Result<(), RulesError> {
        let ranges = [
            ("rounds", self.terms.rounds as usize, MAX_ROUNDS),
            ("fights", self.terms.fights as usize, MAX_FIGHTS as usize),
            (
                "rounds times fights",
                self.terms.rounds as usize * self.terms.fights as usize,
                MAX_ROUNDS,
            ),
            ("slots", self.slots.unwrap_or(1), MAX_SLOTS),
            (
                "max_age",
                self.max_age.unwrap_or(1) as usize,
                u32::MAX as usize,
            ),
            (
                "max_per_author",
                self.max_per_author.unwrap_or(1),
                MAX_SLOTS,
            ),
        ];
        if let Some((name, _, most)) = ranges
            .into_iter()
            .find(|&(_, value, most)| !(1..=most).contains(&value))
        {
            return Err(RulesError::Range(name, most));
        }
        if self.warriors() > MAX_WARRIORS {
            return Err(RulesError::Melee("has at most 35 slots"));
        }
        self.settings().check(self.warriors())?;
        let Some(formula) = &self.melee else {
            return Ok(());
        };
        if self.slots.is_none() || self.rule != Rule::Score || !self.benchmark.is_empty() {
            return Err(RulesError::Melee(
                "has slots, the rule `score` and no benchmark",
            ));
        }
        if self.terms.schedule != Schedule::Seeded || self.terms.fights != 1 {
            return Err(RulesError::Melee("plays one seeded fight, so set `rounds`"));
        }
        for warriors in 2..=self.warriors() {
            if formula
                .points(warriors)?
                .into_iter()
                .any(|points| u32::try_from(points).is_err())
            {
                return Err(RulesError::Melee(
                    "needs a formula whose points are not negative, and fit in 32 bits",
                ));
            }
        }
        Ok(())
    }

    /// The options with which pMARS plays each fight of a challenger that has this seed.
    pub fn pmars_options(&self, seed: u32) -> Vec<String> {
        let mut commands = Vec::new();
        for fight in 0..self.terms.fights_per_pairing() {
            let options = self.terms.pmars_options(fight, seed);
            commands.push(match (&self.melee, self.terms.first_in_fight(fight)) {
                (Some(formula), _) => {
                    format!("{options} -= '{formula}' OLDEST ... NEWEST CHALLENGER")
                }
                (None, Side::Challenger) => format!("{options} CHALLENGER OPPONENT"),
                (None, Side::Opponent) => format!("{options} OPPONENT CHALLENGER"),
            });
        }
        commands
    }

    /// Assembles a warrior for this hill, without its passwords. Unlike pMARS, a hill refuses one with no instructions.
    pub fn assemble(&self, source: &Source) -> Result<Assembly, Diagnostics> {
        let target = Target {
            warriors: self.warriors(),
            ..Target::duel(*self.settings(), self.terms.rounds_per_fight())
        };
        let assembly = assemble(&source.without_passwords(), &target)?;
        if assembly.warrior.code.is_empty() {
            let help = "Each needs a line of its own, with no `;` before it.";
            return Err(Diagnostics::general("There are no instructions", help));
        }
        Ok(assembly)
    }
}
