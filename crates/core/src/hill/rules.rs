//! What makes one hill differ from another.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::distance::Distance;
use super::pairing::{MAX_FIGHTS, Schedule, Side, Terms};
use crate::redcode::{
    Assembly, Code, Diagnostics, FormulaError, MAX_WARRIORS, ScoreFormula, Settings, SettingsError,
    Source, Target, assemble,
};

const MAX_ROUNDS: u64 = 100_000;
const MAX_SLOTS: u64 = 10_000;
/// A melee has to hold the challenger too.
const MAX_MELEE_SLOTS: usize = MAX_WARRIORS - 1;

/// Who is pushed off a full hill. It is written and stored in kebab case, as in `closest-pair`.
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
    VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", parse_err_ty = NoSuchRule, parse_err_fn = NoSuchRule::new)]
pub enum PushOffRule {
    /// The lowest score.
    Score,
    /// The lower scorer of the challenger and its nearest.
    Nearest,
    /// The lower scorer of the two members nearest each other.
    ClosestPair,
    /// The lowest product of score and distance to the nearest.
    Discriminant,
}

/// A text is not the name of a [`PushOffRule`]. The message lists those that there are.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is no rule; they are: {names}", names = rule_names())]
pub struct NoSuchRule(String);

impl NoSuchRule {
    fn new(name: &str) -> Self {
        Self(name.to_owned())
    }
}

fn rule_names() -> String {
    let names: Vec<String> = PushOffRule::VARIANTS
        .iter()
        .map(PushOffRule::to_string)
        .collect();
    names.join(", ")
}

/// How a hill fights, scores and pushes off. Start from a [`Preset`](super::Preset), and [check](Rules::check) any change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    /// The settings, and the fights that two warriors play.
    pub terms: Terms,
    /// If set, all the warriors fight in one core at once, and earn points by this formula.
    pub melee: Option<ScoreFormula>,
    /// The most members that the hill keeps, or `None` for an unlimited hill.
    pub slots: Option<usize>,
    /// Who is pushed off when there is a member too many.
    pub rule: PushOffRule,
    /// The distance that the rule goes by.
    pub distance: Distance,
    /// Whether a warrior's fight against itself counts towards its score, as it does in Astolfi's article.
    pub score_self_fight: bool,
    /// A warrior retires when it has survived so many successful challenges.
    pub max_age: Option<u64>,
    /// The most members that one author may have.
    pub max_per_author: Option<usize>,
    /// If there are any warriors here, distances are taken from results against them, and not against the members.
    pub benchmark: Vec<Code>,
}

/// Why a hill cannot be run under some [`Rules`].
#[derive(Debug, thiserror::Error)]
pub enum RulesError {
    /// The settings contradict each other, or leave no room for the warriors of a fight.
    #[error(transparent)]
    Settings(#[from] SettingsError),
    /// The melee's formula cannot be worked out for some number of warriors and survivors.
    #[error("the melee's formula of W and S fails")]
    Formula(#[from] FormulaError),
    /// A number is 0, or too large.
    #[error("{name} must be from 1 to {max}")]
    Range {
        /// Which number it is, such as `slots`.
        name: &'static str,
        /// The most that it may be.
        max: u64,
    },
    /// A melee's members and its challenger are more warriors than one fight takes.
    #[error("a melee hill has at most {MAX_MELEE_SLOTS} slots")]
    MeleeTooLarge,
    /// A melee hill is unlimited, or has a rule or a benchmark that needs the results of duels.
    #[error("a melee hill has slots, the rule `score` and no benchmark")]
    MeleeNeedsDuels,
    /// A melee hill has a schedule other than one seeded fight.
    #[error("a melee hill plays one seeded fight, so set `rounds`")]
    MeleeSchedule,
    /// The melee's formula can give points that are negative or too large.
    #[error("a melee hill needs a formula whose points are not negative, and fit in 32 bits")]
    MeleePoints,
}

impl Rules {
    /// The settings of each fight.
    pub fn settings(&self) -> &Settings {
        &self.terms.settings
    }

    /// Whether all the warriors fight in one core at once.
    pub fn is_melee(&self) -> bool {
        self.melee.is_some()
    }

    /// Whether the lowest discriminant by this distance is pushed off.
    pub fn goes_by_discriminant(&self, distance: Distance) -> bool {
        self.rule == PushOffRule::Discriminant && self.distance == distance && self.slots.is_some()
    }

    /// The number of warriors in one fight, when the hill is full.
    fn warriors_per_fight(&self) -> usize {
        match self.slots {
            Some(slots) if self.is_melee() => slots + 1,
            _ => 2,
        }
    }

    /// Checks that a hill can be run under these rules.
    ///
    /// # Errors
    /// The first fault that is found.
    pub fn check(&self) -> Result<(), RulesError> {
        self.check_ranges()?;
        if self.warriors_per_fight() > MAX_WARRIORS {
            return Err(RulesError::MeleeTooLarge);
        }
        self.settings().check(self.warriors_per_fight())?;
        if let Some(formula) = &self.melee {
            self.check_melee(formula)?;
        }
        Ok(())
    }

    fn check_ranges(&self) -> Result<(), RulesError> {
        let rounds = u64::from(self.terms.rounds);
        let fights = u64::from(self.terms.fights);
        check_range("rounds", rounds, MAX_ROUNDS)?;
        check_range("fights", fights, MAX_FIGHTS.into())?;
        check_range("rounds times fights", rounds * fights, MAX_ROUNDS)?;
        if let Some(slots) = self.slots {
            check_range("slots", slots as u64, MAX_SLOTS)?;
        }
        if let Some(max_age) = self.max_age {
            check_range("max_age", max_age, u32::MAX.into())?;
        }
        if let Some(max_per_author) = self.max_per_author {
            check_range("max_per_author", max_per_author as u64, MAX_SLOTS)?;
        }
        Ok(())
    }

    fn check_melee(&self, formula: &ScoreFormula) -> Result<(), RulesError> {
        if self.slots.is_none() || self.rule != PushOffRule::Score || !self.benchmark.is_empty() {
            return Err(RulesError::MeleeNeedsDuels);
        }
        if self.terms.schedule != Schedule::Seeded || self.terms.fights != 1 {
            return Err(RulesError::MeleeSchedule);
        }
        // A hill that is not yet full plays smaller melees.
        for warriors in 2..=self.warriors_per_fight() {
            for points in formula.points(warriors)? {
                if u32::try_from(points).is_err() {
                    return Err(RulesError::MeleePoints);
                }
            }
        }
        Ok(())
    }

    /// The arguments with which pMARS plays each fight of a challenger that has this seed. Words such as `CHALLENGER`
    /// stand for the files.
    pub fn pmars_options(&self, seed: u32) -> Vec<String> {
        let mut commands = Vec::new();
        for fight in 0..self.terms.fights_per_pairing() {
            let options = self.terms.pmars_options(fight, seed);
            let command = match (&self.melee, self.terms.first_in_fight(fight)) {
                (Some(formula), _) => {
                    format!("{options} -= '{formula}' OLDEST ... NEWEST CHALLENGER")
                }
                (None, Side::Challenger) => format!("{options} CHALLENGER OPPONENT"),
                (None, Side::Opponent) => format!("{options} OPPONENT CHALLENGER"),
            };
            commands.push(command);
        }
        commands
    }

    /// Assembles a warrior for this hill, without its passwords.
    ///
    /// # Errors
    /// If the source does not assemble. Unlike pMARS, a hill also refuses a source with no instructions.
    pub fn assemble(&self, source: &Source) -> Result<Assembly, Diagnostics> {
        let target = Target {
            warriors: self.warriors_per_fight(),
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

fn check_range(name: &'static str, value: u64, max: u64) -> Result<(), RulesError> {
    if !(1..=max).contains(&value) {
        return Err(RulesError::Range { name, max });
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_is_read_as_it_is_written() {
        for &rule in PushOffRule::VARIANTS {
            assert_eq!(rule.to_string().parse(), Ok(rule));
        }
    }

    #[test]
    fn the_error_for_an_unknown_rule_lists_the_rules() {
        let error = "oldest".parse::<PushOffRule>().unwrap_err();
        assert_eq!(
            error.to_string(),
            "`oldest` is no rule; they are: score, nearest, closest-pair, discriminant"
        );
    }
}
