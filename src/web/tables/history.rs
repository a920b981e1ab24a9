//! The tables of a hill's past: the summary of its turns, and its hall of fame.

use corehill_report::{Column, Row, SummaryRow, Table, TableWindow, Value, summary_table};

use crate::service::{Result, ServedHill, Service, Turn, TurnKey};

/// What each column of the summary is sorted by. The time, in the last column, goes by the turn.
const SORT_KEYS: [TurnKey; 4] = [
    TurnKey::Turn,
    TurnKey::Challenger,
    TurnKey::Rank,
    TurnKey::Went,
];

/// A page of a hill's turns.
pub struct Summary {
    pub table: Table,
    /// Whether a row marks a warrior with a star, which the page then has to explain.
    pub has_stars: bool,
}

/// The summary of Astolfi's article, with links to the hill after each turn and to each challenge.
pub async fn summary(
    service: &Service,
    served: &ServedHill,
    last_turn: u32,
    window: &TableWindow,
) -> Result<Summary> {
    let turns = turns_in_window(service, served, last_turn, window).await?;
    let mut table = summary_table(turns.iter().map(summary_row));
    table.columns.push(Column::text("when", "When"));
    for (row, turn) in table.rows.iter_mut().zip(&turns) {
        row.values[0] = Value::CountLink {
            count: turn.turn.into(),
            path: format!("/hills/{}?turn={}", served.key, turn.turn),
        };
        row.values.push(time_of(turn));
    }
    let has_stars = turns.iter().any(|turn| summary_row(turn).has_star());
    Ok(Summary { table, has_stars })
}

async fn turns_in_window(
    service: &Service,
    served: &ServedHill,
    last_turn: u32,
    window: &TableWindow,
) -> Result<Vec<Turn>> {
    let history = &service.hills.history;
    let rows = window.rows.clone();
    let Some(order) = window.order else {
        return history.turns(served, last_turn, rows).await;
    };
    let key = SORT_KEYS
        .get(order.column)
        .copied()
        .unwrap_or(TurnKey::Turn);
    history
        .sorted_turns(served, last_turn, rows, key, order.is_falling)
        .await
}

fn summary_row(turn: &Turn) -> SummaryRow<'_> {
    SummaryRow {
        turn: turn.turn.into(),
        verdict: turn.verdict.as_ref(),
        departures: &turn.departures,
    }
}

/// The time of a turn links to its challenge, if it was one.
fn time_of(turn: &Turn) -> Value {
    let text = turn.at.to_string();
    match turn.challenge {
        Some(id) => Value::Link {
            text,
            path: format!("/challenges/{id}"),
        },
        None => Value::Text(text),
    }
}

pub async fn hall_of_fame(service: &Service, served: &ServedHill) -> Result<Table> {
    let entries = service.hills.history.hall_of_fame(served).await?;
    let columns = vec![
        Column::number("place", "Place"),
        Column::text("warrior", "Warrior"),
        Column::text("author", "Author"),
        Column::number("age", "Age"),
        Column::text("now", "Now"),
    ];
    let mut rows = Vec::new();
    for (place, entry) in (1..).zip(entries) {
        let now = if entry.is_member {
            "on the hill"
        } else {
            "gone"
        };
        rows.push(Row::from(vec![
            Value::Count(place),
            Value::Warrior(entry.warrior.clone()),
            Value::Text(entry.warrior.author),
            Value::Count(entry.age),
            Value::Text(now.into()),
        ]));
    }
    Ok(Table {
        title: "Hall of fame".into(),
        columns,
        rows,
    })
}
