//! What a challenge decided, and how to say so.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::entrant::WarriorRef;
use super::ids::Rank;
use super::record::Record;
use super::rules::Rule;

/// The warrior that another was compared with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Neighbour {
    pub warrior: WarriorRef,
    pub distance: f64,
    pub score: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[strum(serialize_all = "kebab-case")]
pub enum Reason {
    /// The figures are those with the challenger on the hill.
    PushedOff {
        rule: Rule,
        score: u64,
        nearest: Option<Neighbour>,
    },
    /// Its author had as many warriors on the hill as it allows.
    OverCap {
        cap: usize,
    },
    Aged,
    /// By a `;kill` line in the challenger.
    Killed,
    /// By its author.
    Retired,
    /// By the keeper.
    Removed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Departure {
    pub warrior: WarriorRef,
    pub age: u64,
    pub reason: Reason,
}

/// The challenger's figures are those after the push-off if it stayed, and before it if not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub challenger: WarriorRef,
    pub rank: Rank,
    pub out_of: usize,
    pub total: Record,
    pub score: u64,
    pub nearest: Option<Neighbour>,
    pub departures: Vec<Departure>,
}

impl Verdict {
    pub fn percent_score(&self) -> f64 {
        self.total.percent(self.score)
    }

    /// The same, unless there was nobody to score against.
    pub fn score_against_others(&self) -> Option<f64> {
        (self.out_of > 1).then(|| self.percent_score())
    }

    pub fn entered(&self) -> bool {
        self.departures
            .iter()
            .all(|departure| departure.warrior.id != self.challenger.id)
    }

    /// Who left for want of room: the challenger itself, if it failed.
    pub fn pushed_off(&self) -> Option<&Departure> {
        self.departures.iter().find(|departure| {
            matches!(
                departure.reason,
                Reason::PushedOff { .. } | Reason::OverCap { .. }
            )
        })
    }
}

/// Follows "it", as in "it had the lowest score".
impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rule, score, nearest) = match self {
            Self::PushedOff {
                rule,
                score,
                nearest,
            } => (rule, score, nearest),
            Self::OverCap { cap } => {
                return write!(
                    f,
                    "was one too many for its author, who may have {cap} here"
                );
            }
            Self::Aged => return f.write_str("reached the age at which warriors retire"),
            Self::Killed => return f.write_str("was killed by its author"),
            Self::Retired => return f.write_str("was retired by its author"),
            Self::Removed => return f.write_str("was removed by the keeper"),
        };
        let Some(Neighbour {
            warrior: WarriorRef { name, .. },
            distance,
            score: other,
        }) = nearest
        else {
            return write!(f, "had the lowest score, {score}");
        };
        match rule {
            Rule::Score => write!(f, "had the lowest score, {score}"),
            Rule::Nearest => {
                write!(
                    f,
                    "was set against {name}, at a distance of {distance:.2}, and scored {score} to its {other}"
                )
            }
            Rule::ClosestPair => write!(
                f,
                "made the closest pair with {name}, at a distance of {distance:.2}, and scored {score} to its {other}"
            ),
            Rule::Discriminant => write!(
                f,
                "had the lowest discriminant, {:.0}: a score of {score} times a distance of {distance:.2} from {name}",
                *score as f64 * distance
            ),
        }
    }
}

/// One plain sentence: who went and why, with the figures.
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            challenger,
            rank,
            out_of,
            departures,
            ..
        } = self;
        let own = departures
            .iter()
            .find(|departure| departure.warrior.id == challenger.id);
        match own {
            Some(departure) => write!(
                f,
                "{} does not enter, because it {}",
                challenger.name, departure.reason
            )?,
            None => write!(f, "{} enters at rank {rank} of {out_of}", challenger.name)?,
        }
        for Departure {
            warrior, reason, ..
        } in departures
            .iter()
            .filter(|&departure| Some(departure) != own)
        {
            write!(f, ", and {} goes, because it {reason}", warrior.name)?;
        }
        f.write_str(if departures.is_empty() {
            ", and nobody goes, because there is room."
        } else {
            "."
        })
    }
}
