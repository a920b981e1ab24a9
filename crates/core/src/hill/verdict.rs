//! What a challenge decided, and how to say so.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::entrant::WarriorRef;
use super::ids::Rank;
use super::record::Record;
use super::rules::PushOffRule;

/// The warrior that another was compared with, which is usually its nearest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Neighbour {
    /// Which warrior the neighbour is.
    pub warrior: WarriorRef,
    /// How far apart the two were, by the hill's distance.
    pub distance: f64,
    /// The neighbour's score.
    pub score: u64,
}

/// Why a warrior left a hill. It is displayed as words that follow "it", as in "it had the lowest score, 27".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[strum(serialize_all = "kebab-case")]
pub enum Reason {
    /// The hill had a member too many. The figures are those with the challenger on the hill.
    PushedOff {
        /// The rule that chose it.
        rule: PushOffRule,
        /// Its score.
        score: u64,
        /// The warrior that it was compared with. A melee hill has no distances, and so no neighbours.
        nearest: Option<Neighbour>,
    },
    /// Its author had more warriors on the hill than the rules allow.
    OverCap {
        /// The most that one author may have.
        cap: usize,
    },
    /// It reached the hill's age limit.
    Aged,
    /// A `;kill` line from its author named it.
    Killed,
    /// Its author took it off.
    Retired,
    /// The hill's keeper took it off.
    Removed,
}

/// A warrior that has left a hill.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Departure {
    /// Who left.
    pub warrior: WarriorRef,
    /// How many successful challenges it had survived.
    pub age: u64,
    /// Why it left.
    pub reason: Reason,
}

/// What a challenge decided. It is displayed as one sentence that says who went and why.
///
/// If the challenger entered, its figures are those after the departures. If not, they are those before.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// Who challenged the hill.
    pub challenger: WarriorRef,
    /// The challenger's place by score.
    pub rank: Rank,
    /// The number of warriors that were ranked, the challenger among them.
    pub out_of: usize,
    /// The challenger's wins, losses and ties.
    pub total: Record,
    /// The challenger's score.
    pub score: u64,
    /// The member most like the challenger. It is `None` if the challenger is alone, and on a melee hill.
    pub nearest: Option<Neighbour>,
    /// Who left, in order. A challenger that failed is among them.
    pub departures: Vec<Departure>,
}

impl Verdict {
    /// The challenger's score for each 100 rounds.
    pub fn percent_score(&self) -> f64 {
        self.total.percent(self.score)
    }

    /// [`Verdict::percent_score`], or `None` if there was nobody to score against.
    pub fn score_against_others(&self) -> Option<f64> {
        (self.out_of > 1).then(|| self.percent_score())
    }

    /// Whether the challenger is now on the hill.
    pub fn entered(&self) -> bool {
        self.departure_of_challenger().is_none()
    }

    /// Who left for want of room. That is the challenger itself, if it failed.
    pub fn pushed_off(&self) -> Option<&Departure> {
        self.departures.iter().find(|departure| {
            matches!(
                departure.reason,
                Reason::PushedOff { .. } | Reason::OverCap { .. }
            )
        })
    }

    fn departure_of_challenger(&self) -> Option<&Departure> {
        self.departures
            .iter()
            .find(|departure| departure.warrior.id == self.challenger.id)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = &self.challenger.name;
        match self.departure_of_challenger() {
            Some(departure) => write!(f, "{name} does not enter, because it {}", departure.reason)?,
            None => write!(f, "{name} enters at rank {} of {}", self.rank, self.out_of)?,
        }
        for departure in &self.departures {
            if departure.warrior.id != self.challenger.id {
                let name = &departure.warrior.name;
                write!(f, ", and {name} goes, because it {}", departure.reason)?;
            }
        }
        if self.departures.is_empty() {
            f.write_str(", and nobody goes, because there is room")?;
        }
        f.write_str(".")
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PushedOff {
                rule,
                score,
                nearest,
            } => write_push_off(f, *rule, *score, nearest.as_ref()),
            Self::OverCap { cap } => write!(
                f,
                "was one too many for its author, who may have {cap} here"
            ),
            Self::Aged => f.write_str("reached the age at which warriors retire"),
            Self::Killed => f.write_str("was killed by its author"),
            Self::Retired => f.write_str("was retired by its author"),
            Self::Removed => f.write_str("was removed by the keeper"),
        }
    }
}

fn write_push_off(
    f: &mut fmt::Formatter<'_>,
    rule: PushOffRule,
    score: u64,
    nearest: Option<&Neighbour>,
) -> fmt::Result {
    let Some(nearest) = nearest else {
        return write!(f, "had the lowest score, {score}");
    };
    let name = &nearest.warrior.name;
    let distance = nearest.distance;
    let other_score = nearest.score;
    match rule {
        PushOffRule::Score => write!(f, "had the lowest score, {score}"),
        PushOffRule::Nearest => write!(
            f,
            "was set against {name}, at a distance of {distance:.2}, and scored {score} to its {other_score}"
        ),
        PushOffRule::ClosestPair => write!(
            f,
            "made the closest pair with {name}, at a distance of {distance:.2}, and scored {score} to its {other_score}"
        ),
        PushOffRule::Discriminant => {
            let discriminant = score as f64 * distance;
            write!(
                f,
                "had the lowest discriminant, {discriminant:.0}: a score of {score} times a distance of {distance:.2} from {name}"
            )
        }
    }
}
