//! The summary of a hill's turns, as in Astolfi's article.

use corehill_core::hill::{Departure, Reason, Rule, Verdict, WarriorRef};
use itertools::Itertools;

use crate::table::{Column, Row, Table, Value};

/// One turn of a hill.
pub struct SummaryRow<'a> {
    pub turn: u64,
    /// `None` if the turn was not a challenge, and members only left.
    pub verdict: Option<&'a Verdict>,
    pub departures: &'a [Departure],
}

pub fn summary_table<'a>(turns: impl Iterator<Item = SummaryRow<'a>>) -> Table {
    let columns = vec![
        Column::number("turn", "Turn"),
        Column::text("challenger", "Challenger"),
        Column::number("rank", "Rank"),
        Column::prose("went", "Went"),
    ];
    Table {
        title: "Summary".to_owned(),
        columns,
        rows: turns.map(summary_row).collect(),
    }
}

fn summary_row(turn: SummaryRow) -> Row {
    let challenger = turn.verdict.map(|verdict| &verdict.challenger);
    let rank = match turn.verdict {
        Some(verdict) if verdict.entered() => Value::from(verdict.rank),
        _ => Value::Empty,
    };
    let went = turn
        .departures
        .iter()
        .map(|departure| describe(departure, challenger))
        .join(", ");
    Row::from(vec![
        Value::Count(turn.turn),
        challenger.cloned().map_or(Value::Empty, Value::Warrior),
        rank,
        Value::Text(went),
    ])
}

/// A star marks a warrior that went because the challenger was its nearest. A challenger that failed is shown with its
/// nearest in brackets.
fn describe(departure: &Departure, challenger: Option<&WarriorRef>) -> String {
    let warrior = &departure.warrior;
    let Reason::PushedOff { rule, nearest, .. } = &departure.reason else {
        return format!("{} [{}]", warrior.name, <&str>::from(&departure.reason));
    };
    match nearest.as_ref().map(|nearest| &nearest.warrior) {
        Some(nearest) if Some(warrior) == challenger => {
            format!("{} ({})", warrior.name, nearest.name)
        }
        Some(nearest) if Some(nearest) == challenger && *rule != Rule::Score => {
            format!("{} *", warrior.name)
        }
        _ => warrior.name.clone(),
    }
}
