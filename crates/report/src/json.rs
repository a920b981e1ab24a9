//! The JSON forms of a hill and its verdicts, which both the commands and the API print.
//!
//! Programs rely on these fields. They are types of their own, so that no change inside the engine can alter them.
//! Clients are generated from the OpenAPI document, so a type keeps the name that it has there, such as `Cell`.

use corehill_core::hill::{self, Distance, Duels, Hill, Seat};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::window::TableWindow;

/// A warrior, as a table or a sentence mentions it.
#[derive(Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = Named))]
pub struct Warrior {
    id: Uuid,
    name: String,
    author: String,
}

impl From<&hill::WarriorRef> for Warrior {
    fn from(warrior: &hill::WarriorRef) -> Self {
        Self {
            id: warrior.id,
            name: warrior.name.clone(),
            author: warrior.author.clone(),
        }
    }
}

/// The rounds that a warrior won, lost and tied.
#[derive(Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = Cell))]
pub struct Record {
    wins: u32,
    losses: u32,
    ties: u32,
}

impl From<hill::Record> for Record {
    fn from(record: hill::Record) -> Self {
        Self {
            wins: record.wins,
            losses: record.losses,
            ties: record.ties,
        }
    }
}

/// Who is pushed off a full hill.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    /// The lowest scorer.
    Score,
    /// The lower scorer of the challenger and its nearest.
    Nearest,
    /// The lower scorer of the two warriors that are most alike.
    ClosestPair,
    /// The warrior whose score times the distance to its nearest is lowest.
    Discriminant,
}

impl From<hill::PushOffRule> for Rule {
    fn from(rule: hill::PushOffRule) -> Self {
        match rule {
            hill::PushOffRule::Score => Self::Score,
            hill::PushOffRule::Nearest => Self::Nearest,
            hill::PushOffRule::ClosestPair => Self::ClosestPair,
            hill::PushOffRule::Discriminant => Self::Discriminant,
        }
    }
}

impl From<Rule> for hill::PushOffRule {
    fn from(rule: Rule) -> Self {
        match rule {
            Rule::Score => Self::Score,
            Rule::Nearest => Self::Nearest,
            Rule::ClosestPair => Self::ClosestPair,
            Rule::Discriminant => Self::Discriminant,
        }
    }
}

/// The warrior that another was compared with.
#[derive(Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = Likeness))]
pub struct Neighbour {
    warrior: Warrior,
    distance: f64,
    score: u64,
}

impl From<&hill::Neighbour> for Neighbour {
    fn from(neighbour: &hill::Neighbour) -> Self {
        Self {
            warrior: Warrior::from(&neighbour.warrior),
            distance: neighbour.distance,
            score: neighbour.score,
        }
    }
}

/// Why a warrior left a hill.
#[derive(Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Reason {
    /// The hill was full. The figures are those with the challenger on the hill.
    PushedOff {
        /// The rule that chose the warrior.
        rule: Rule,
        /// The warrior's score.
        score: u64,
        /// The warrior that it was compared with. A melee hill has none.
        nearest: Option<Neighbour>,
    },
    /// Its author had as many warriors on the hill as the hill allows.
    OverCap {
        /// The most warriors that one author may have there.
        cap: usize,
    },
    /// It reached the hill's age limit.
    Aged,
    /// A `;kill` line in the challenger named it.
    Killed,
    /// Its author took it off.
    Retired,
    /// The keeper took it off.
    Removed,
}

impl From<&hill::Reason> for Reason {
    fn from(reason: &hill::Reason) -> Self {
        match reason {
            hill::Reason::PushedOff {
                rule,
                score,
                nearest,
            } => Self::PushedOff {
                rule: Rule::from(*rule),
                score: *score,
                nearest: nearest.as_ref().map(Neighbour::from),
            },
            hill::Reason::OverCap { cap } => Self::OverCap { cap: *cap },
            hill::Reason::Aged => Self::Aged,
            hill::Reason::Killed => Self::Killed,
            hill::Reason::Retired => Self::Retired,
            hill::Reason::Removed => Self::Removed,
        }
    }
}

/// A warrior that left a hill, at what age, and why.
#[derive(Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Departure {
    warrior: Warrior,
    age: u64,
    reason: Reason,
}

impl From<&hill::Departure> for Departure {
    fn from(departure: &hill::Departure) -> Self {
        Self {
            warrior: Warrior::from(&departure.warrior),
            age: departure.age,
            reason: Reason::from(&departure.reason),
        }
    }
}

/// What came of a challenge. The challenger's figures are those after the push-off if it stayed, and before if not.
#[derive(Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Verdict {
    challenger: Warrior,
    rank: usize,
    out_of: usize,
    total: Record,
    score: u64,
    nearest: Option<Neighbour>,
    departures: Vec<Departure>,
}

impl From<&hill::Verdict> for Verdict {
    fn from(verdict: &hill::Verdict) -> Self {
        Self {
            challenger: Warrior::from(&verdict.challenger),
            rank: verdict.rank.0,
            out_of: verdict.out_of,
            total: Record::from(verdict.total),
            score: verdict.score,
            nearest: verdict.nearest.as_ref().map(Neighbour::from),
            departures: verdict.departures.iter().map(Departure::from).collect(),
        }
    }
}

/// A hill's members, and their results against each other.
#[derive(Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct HillView {
    /// How many members the hill has. `warriors` may hold only a page of them.
    members: usize,
    /// Best score first.
    warriors: Vec<MemberView>,
    /// Rows of `[wins, losses, ties]`, in the order of `warriors`. Empty on a melee hill.
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Vec<Vec<u32>>>))]
    matrix: Vec<Vec<[u32; 3]>>,
}

impl HillView {
    /// The members that the window shows, and their part of the matrix.
    pub fn of(hill: &Hill, window: &TableWindow) -> Self {
        // The matrix has no headings, so a search must leave the same columns as rows.
        let mut found = hill.ranking().to_vec();
        found.retain(|&seat| window.finds(hill.warrior(seat)));
        let rows = window.seats_in_rows(hill, &found);
        let columns = window.seats_in_columns(&found);
        let matrix = match hill.duels() {
            Some(duels) => rows
                .iter()
                .map(|&seat| matrix_row(duels, seat, &columns))
                .collect(),
            None => Vec::new(),
        };
        Self {
            members: hill.members().len(),
            warriors: rows
                .iter()
                .map(|&seat| MemberView::of(hill, seat))
                .collect(),
            matrix,
        }
    }
}

fn matrix_row(duels: Duels, member: Seat, opponents: &[Seat]) -> Vec<[u32; 3]> {
    opponents
        .iter()
        .map(|&opponent| duels.record(member, opponent).into())
        .collect()
}

/// A member of a hill. Its nearest, distance and discriminant are given for distance 1 and for distance 2.
#[derive(Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
struct MemberView {
    #[serde(flatten)]
    warrior: Warrior,
    rank: usize,
    age: u64,
    #[serde(flatten)]
    total: Record,
    score: u64,
    /// The recursive score, which only an unlimited hill has.
    recursive: Option<f64>,
    nearest1: Option<Uuid>,
    distance1: Option<f64>,
    discriminant1: Option<f64>,
    nearest2: Option<Uuid>,
    distance2: Option<f64>,
    discriminant2: Option<f64>,
}

impl MemberView {
    fn of(hill: &Hill, seat: Seat) -> Self {
        let figures = hill.figures(seat);
        let nearest1 = figures.nearest(Distance::One);
        let nearest2 = figures.nearest(Distance::Two);
        Self {
            warrior: Warrior::from(hill.warrior(seat)),
            rank: figures.rank.0,
            age: hill.member(seat).age,
            total: Record::from(figures.total),
            score: figures.score,
            recursive: figures.recursive,
            nearest1: nearest1.map(|nearest| hill.warrior(nearest.seat).id),
            distance1: nearest1.map(|nearest| nearest.distance()),
            discriminant1: figures.discriminant(Distance::One),
            nearest2: nearest2.map(|nearest| hill.warrior(nearest.seat).id),
            distance2: nearest2.map(|nearest| nearest.distance()),
            discriminant2: figures.discriminant(Distance::Two),
        }
    }
}
