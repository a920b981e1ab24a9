//! Tables of wins, losses and ties.

use corehill_core::hill::{Duels, Record, Seat, WarriorRef};

use crate::table::{Column, Row, Table, Value};

/// A challenger's results against one warrior. In a melee, they are that warrior's own results.
pub struct ResultRow<'a> {
    /// The opponent, or one of the warriors of the melee.
    pub warrior: &'a WarriorRef,
    /// The wins, losses and ties.
    pub record: Record,
    /// The points for those rounds. A melee's formula decides them, so they do not follow from the record.
    pub score: u64,
}

/// The columns of [`result_values`].
pub(crate) fn result_columns() -> [Column; 8] {
    [
        Column::number("score", "Score"),
        Column::number("score_percent", "Score %").hint("Score in each 100 rounds"),
        Column::number("w_percent", "W %").hint("Wins in each 100 rounds"),
        Column::number("l_percent", "L %").hint("Losses in each 100 rounds"),
        Column::number("t_percent", "T %").hint("Ties in each 100 rounds"),
        Column::number("wins", "Wins"),
        Column::number("losses", "Losses"),
        Column::number("ties", "Ties"),
    ]
}

pub(crate) fn result_values(record: Record, score: u64) -> [Value; 8] {
    [
        Value::Count(score),
        Value::Figure(record.percent(score), 1),
        Value::Figure(record.percent(record.wins), 1),
        Value::Figure(record.percent(record.losses), 1),
        Value::Figure(record.percent(record.ties), 1),
        Value::Count(record.wins.into()),
        Value::Count(record.losses.into()),
        Value::Count(record.ties.into()),
    ]
}

/// The results of one challenge: against each opponent, or of each warrior in a melee.
pub fn challenge_results_table<'a>(
    results: impl Iterator<Item = ResultRow<'a>>,
    is_melee: bool,
) -> Table {
    if is_melee {
        results_table(
            "Each warrior's results in the melee",
            Column::text("warrior", "Warrior"),
            results,
        )
    } else {
        results_table(
            "Its results against each opponent",
            Column::text("opponent", "Opponent"),
            results,
        )
    }
}

/// A member's results against each member of its hill, in order of rank.
pub fn member_results_table(duels: Duels, member: Seat) -> Table {
    let results = duels.hill.ranking().iter().map(|&opponent| {
        let record = duels.record(member, opponent);
        ResultRow {
            warrior: duels.hill.warrior(opponent),
            record,
            score: record.score(),
        }
    });
    results_table(
        "Its results against the hill",
        Column::text("opponent", "Opponent"),
        results,
    )
}

fn results_table<'a>(
    title: &str,
    name_column: Column,
    results: impl Iterator<Item = ResultRow<'a>>,
) -> Table {
    let mut columns = vec![name_column, Column::text("author", "Author")];
    columns.extend(result_columns());
    let mut rows = Vec::new();
    for result in results {
        let mut values = vec![
            Value::Warrior(result.warrior.clone()),
            Value::Text(result.warrior.author.clone()),
        ];
        values.extend(result_values(result.record, result.score));
        rows.push(Row::from(values));
    }
    Table {
        title: title.to_owned(),
        columns,
        rows,
    }
}
