//! The tables of a hill that has been replayed under other rules.

use corehill_report::{Column, Row, Table, Value, standings_table};

use crate::service::{PushedOffMember, WhatIfResult};

/// The standings, with a last column that says who is on the real hill too.
pub fn what_if_standings(result: &WhatIfResult) -> Table {
    let hill = &result.hill;
    let mut table = standings_table(hill, hill.ranking());
    table
        .columns
        .push(Column::text("real_member", "Real member"));
    for (row, &seat) in table.rows.iter_mut().zip(hill.ranking()) {
        if result.real_members.contains(&hill.warrior(seat).id) {
            row.values.push(Value::Text("yes".into()));
            row.mark = None;
        } else {
            row.values.push(Value::Text("no".into()));
            row.mark = Some("not on the real hill");
        }
    }
    table
}

/// The members of the real hill that the other rules would have pushed off.
pub fn would_be_gone(result: &WhatIfResult) -> Table {
    let columns = vec![
        Column::number("real_rank", "Real rank"),
        Column::text("warrior", "Warrior"),
        Column::text("author", "Author"),
        Column::number("turn", "Turn"),
        Column::prose("why", "Why"),
    ];
    Table {
        title: "Would be gone".into(),
        columns,
        rows: result.gone.iter().map(gone_row).collect(),
    }
}

fn gone_row(member: &PushedOffMember) -> Row {
    Row::from(vec![
        Value::from(member.real_rank),
        Value::Warrior(member.warrior.clone()),
        Value::Text(member.warrior.author.clone()),
        Value::Count(member.turn.into()),
        Value::Text(format!("It {}.", member.reason)),
    ])
}
