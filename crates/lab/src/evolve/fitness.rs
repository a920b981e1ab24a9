//! A user's fitness formula, taken over the rounds of a pairing.

use strum::{VariantArray, VariantNames};

use super::tracker::Tracker;
use crate::Sample;
use corehill_core::hill::{Pairing, PairingFight, Record, Side, Terms};
use corehill_core::mars::{Ending, Fight, Start, Survivors};
use corehill_core::redcode::{Formula, FormulaError, Number, Settings};

/// In rising order of what it takes to know them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, VariantArray, VariantNames)]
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
    BusiestShare,
    #[strum(serialize = "myOW[]")]
    MyLoader,
    #[strum(serialize = "myLW[]")]
    MyChanger,
    #[strum(serialize = "otherOW[]")]
    OtherLoader,
    #[strum(serialize = "otherLW[]")]
    OtherChanger,
}

const VARIABLES: &[Variable] = <Variable as VariantArray>::VARIANTS;

/// What is known of a round. Nothing asks for what has not been found out.
#[derive(Clone, Copy, Default)]
struct RoundFacts<'a> {
    size: usize,
    victory: i64,
    /// From 0.
    seat: usize,
    cycles: u64,
    tracker: Option<&'a Tracker>,
}

pub struct RoundFitness {
    formula: Formula,
    hardest: Variable,
}

impl RoundFitness {
    pub fn parse(text: &str) -> Result<Self, FormulaError> {
        let formula = Formula::parse(text, <Variable as VariantNames>::VARIANTS)?;
        Ok(Self {
            hardest: formula
                .variables()
                .map(|variable| VARIABLES[variable])
                .max()
                .unwrap_or(Variable::Size),
            formula,
        })
    }

    /// Whether a pairing's cell is all that it needs.
    pub fn needs_only_records(&self) -> bool {
        self.hardest <= Variable::Victory
    }

    pub fn of_record(
        &self,
        settings: &Settings,
        size: usize,
        record: Record,
    ) -> Result<Sample, FormulaError> {
        let outcomes = [(2, record.wins), (1, record.ties), (0, record.losses)]
            .into_iter()
            .filter(|&(_, times)| times > 0);
        outcomes
            .map(|(victory, times)| {
                Ok(Sample::of(
                    self.value(
                        settings,
                        RoundFacts {
                            size,
                            victory,
                            ..RoundFacts::default()
                        },
                    )?,
                    times,
                ))
            })
            .sum()
    }

    /// Plays a pairing, on the tuned simulator unless the formula needs its rounds to be watched.
    pub fn of_pairing(&self, terms: &Terms, pairing: Pairing) -> anyhow::Result<Sample> {
        let play = |pairing_fight: &PairingFight| {
            let fight = &pairing_fight.fight;
            let round = RoundFacts {
                size: pairing.challenger.len(),
                seat: pairing_fight.index_of(Side::Challenger),
                ..RoundFacts::default()
            };
            if self.hardest <= Variable::Cycles {
                self.of_endings(fight, round)
            } else {
                self.of_tracked(fight, round)
            }
        };
        Ok(terms
            .fights(pairing)?
            .iter()
            .map(play)
            .sum::<Result<_, _>>()?)
    }

    fn of_endings(&self, fight: &Fight, round: RoundFacts) -> Result<Sample, FormulaError> {
        let settings = fight.settings();
        let value = |(start, ending): (Start, Ending)| {
            // The first mover has had its turn of the cycle in which the round ended.
            let cycles = settings.max_cycles
                - (ending.turns_left + u64::from(start.first_mover != round.seat)) / 2;
            Ok(Sample::of(
                self.value(
                    settings,
                    RoundFacts {
                        cycles,
                        victory: victory(ending.survivors, round.seat),
                        ..round
                    },
                )?,
                1,
            ))
        };
        fight.endings().into_iter().map(value).sum()
    }

    fn of_tracked(&self, fight: &Fight, round: RoundFacts) -> Result<Sample, FormulaError> {
        let mut arena = fight.arena();
        let play = |_| {
            let mut tracker = Tracker::new(
                &arena,
                [0, 1].map(|warrior| fight.warriors()[warrior].len()),
            );
            let victory = victory(arena.finish(&mut tracker), round.seat);
            arena.next_round();
            let cycles = tracker.history[round.seat].len() as u64;
            Ok(Sample::of(
                self.value(
                    fight.settings(),
                    RoundFacts {
                        cycles,
                        victory,
                        tracker: Some(&tracker),
                        ..round
                    },
                )?,
                1,
            ))
        };
        (0..fight.rounds()).map(play).sum()
    }

    fn value(&self, settings: &Settings, round: RoundFacts) -> Result<f64, FormulaError> {
        self.formula.evaluate(|variable, index| {
            let ran = |seat: usize| {
                let found = round
                    .tracker
                    .zip(usize::try_from(index).ok())
                    .and_then(|(tracker, back)| tracker.history[seat].iter().nth_back(back));
                found.copied().unwrap_or_default()
            };
            Number::Whole(match VARIABLES[variable] {
                Variable::Size => round.size as i64,
                Variable::CoreSize => settings.core_size.into(),
                Variable::MaxProcesses => settings.max_processes.into(),
                Variable::MaxCycles => settings.max_cycles as i64,
                Variable::MaxLength => settings.max_length.into(),
                Variable::Victory => round.victory,
                Variable::Id => round.seat as i64 + 1,
                Variable::Cycles => round.cycles as i64,
                Variable::BusiestShare => {
                    return Number::Decimal(
                        round
                            .tracker
                            .map_or(0.0, |tracker| tracker.busiest_share(round.seat)),
                    );
                }
                Variable::MyLoader => ran(round.seat).loader.into(),
                Variable::MyChanger => ran(round.seat).changer.into(),
                Variable::OtherLoader => ran(1 - round.seat).loader.into(),
                Variable::OtherChanger => ran(1 - round.seat).changer.into(),
            })
        })
    }
}

fn victory(survivors: Survivors, seat: usize) -> i64 {
    if survivors.has(seat) {
        3 - survivors.count() as i64
    } else {
        0
    }
}
