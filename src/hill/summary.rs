//! The paper's summary of a hill's turns.

use itertools::Itertools;

use super::entrant::Named;
use super::rules::Rule;
use super::sheet::{Column, Sheet, Value};
use super::verdict::{Departure, Reason, Verdict};

impl Sheet {
    /// From each turn's number, its verdict if it was a challenge, and its departures.
    pub fn summary<'a>(turns: impl Iterator<Item = (u64, Option<&'a Verdict>, &'a [Departure])>) -> Self {
        let row = |(number, verdict, departures): (u64, Option<&Verdict>, &[Departure])| {
            let challenger = verdict.map(|verdict| &verdict.challenger);
            let rank = verdict.filter(|verdict| verdict.entered()).map(|verdict| Value::Count(verdict.rank as u64));
            let went = Value::Text(departures.iter().map(|departure| gone(departure, challenger)).join(", "));
            let challenger = challenger.cloned().map_or(Value::Empty, Value::Warrior);
            vec![Value::Count(number), challenger, rank.unwrap_or(Value::Empty), went].into()
        };
        let columns =
            vec![Column::number("Turn"), Column::text("Challenger"), Column::number("Rank"), Column::prose("Went")];
        Self { title: "Summary".to_owned(), columns, rows: turns.map(row).collect() }
    }
}

/// A star marks a warrior that went because the challenger was its nearest. A challenger that failed is shown with its
/// nearest in brackets.
fn gone(Departure { warrior, reason, .. }: &Departure, challenger: Option<&Named>) -> String {
    let Reason::PushedOff { rule, nearest, .. } = reason else {
        return format!("{} [{}]", warrior.name, <&str>::from(reason));
    };
    match nearest.as_ref().map(|nearest| &nearest.warrior) {
        Some(nearest) if Some(warrior) == challenger => format!("{} ({})", warrior.name, nearest.name),
        Some(nearest) if Some(nearest) == challenger && *rule != Rule::Score => format!("{} *", warrior.name),
        _ => warrior.name.clone(),
    }
}
