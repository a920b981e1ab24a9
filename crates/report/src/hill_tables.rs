//! The tables of a hill, as in Astolfi's article.

use corehill_core::hill::{Distance, Duels, Hill, PushOffRule, Rules, Seat};
use strum::VariantArray;

use crate::results_table::{result_columns, result_values};
use crate::table::{Column, Row, Table, Value};
use crate::window::TableWindow;

const NEXT_TO_GO: &str = "next to go";

/// One of the tables of a hill. Its name in lower case, such as `distance1`, is used in paths and options.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::EnumString, VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum TableKind {
    /// The members by score.
    Standings,
    /// The members by recursive score, which gives more weight to results against the best.
    Recursive,
    /// The members by score times distance 1 to their nearest.
    Discriminant1,
    /// The members by score times distance 2 to their nearest.
    Discriminant2,
    /// Distance 1 between each pair of members, which counts wins, losses and ties.
    Distance1,
    /// Distance 2 between each pair of members, which leaves out the ties.
    Distance2,
    /// Each member's record against each member.
    Matrix,
}

impl TableKind {
    /// Only an unlimited hill has recursive scores, and a melee hill has nothing but standings.
    pub fn is_offered_by(self, rules: &Rules) -> bool {
        match self {
            Self::Standings => true,
            Self::Recursive => rules.slots.is_none(),
            _ => !rules.is_melee(),
        }
    }

    /// The tables that a hill with these rules has.
    pub fn offered_by(rules: &Rules) -> Vec<Self> {
        Self::VARIANTS
            .iter()
            .copied()
            .filter(|kind| kind.is_offered_by(rules))
            .collect()
    }
}

/// The part of a table that the window shows. `None` if the hill does not offer that table.
pub fn hill_table(hill: &Hill, kind: TableKind, window: &TableWindow) -> Option<Table> {
    let Some(order) = window.order else {
        return table_in_usual_order(hill, kind, window);
    };
    let all_rows = TableWindow {
        rows: TableWindow::ALL.rows,
        ..window.clone()
    };
    let mut table = table_in_usual_order(hill, kind, &all_rows)?;
    table.sort(order);
    table.rows = table
        .rows
        .into_iter()
        .take(window.rows.end)
        .skip(window.rows.start)
        .collect();
    Some(table)
}

fn table_in_usual_order(hill: &Hill, kind: TableKind, window: &TableWindow) -> Option<Table> {
    if !kind.is_offered_by(hill.rules()) {
        return None;
    }
    Some(match kind {
        TableKind::Standings => standings_table(hill, &window.seats_in_rows(hill, hill.ranking())),
        TableKind::Recursive => recursive_table(hill, window),
        TableKind::Discriminant1 => discriminant_table(hill, Distance::One, window),
        TableKind::Discriminant2 => discriminant_table(hill, Distance::Two, window),
        TableKind::Distance1 => distance_table(hill.duels()?, Distance::One, window),
        TableKind::Distance2 => distance_table(hill.duels()?, Distance::Two, window),
        TableKind::Matrix => matrix_table(hill.duels()?, window),
    })
}

/// The standings of these members.
pub fn standings_table(hill: &Hill, seats: &[Seat]) -> Table {
    let distances: &[Distance] = if hill.rules().is_melee() {
        &[]
    } else {
        &Distance::BOTH
    };
    let next_to_go = hill.next_to_go();
    let mut rows = Vec::new();
    for &seat in seats {
        let figures = hill.figures(seat);
        let mut values = vec![
            Value::from(figures.rank),
            name(hill, seat),
            author(hill, seat),
        ];
        values.extend(result_values(figures.total, figures.score));
        values.push(Value::Count(hill.member(seat).age));
        for &distance in distances {
            values.extend(nearest_values(hill, seat, distance));
        }
        rows.push(Row {
            values,
            mark: (next_to_go == Some(seat)).then_some(NEXT_TO_GO),
        });
    }
    Table {
        title: "Standings".to_owned(),
        columns: standings_columns(distances),
        rows,
    }
}

fn standings_columns(distances: &[Distance]) -> Vec<Column> {
    let mut columns = vec![
        Column::number("rank", "Rank"),
        Column::text("warrior", "Warrior"),
        Column::text("author", "Author"),
    ];
    columns.extend(result_columns());
    columns.push(Column::number("age", "Age").hint("Successful challenges survived"));
    for distance in distances {
        columns.push(Column::text(
            format!("nearest_{distance}"),
            format!("Nearest {distance}"),
        ));
        columns.push(Column::number(
            format!("distance_{distance}"),
            format!("Distance {distance}"),
        ));
    }
    columns
}

fn recursive_table(hill: &Hill, window: &TableWindow) -> Table {
    let columns = vec![
        Column::number("place", "Place"),
        Column::text("warrior", "Warrior"),
        Column::text("author", "Author"),
        Column::number("recursive", "Recursive"),
        Column::number("flat", "Flat"),
    ];
    let mut rows = Vec::new();
    for (place, seat) in window.rows(hill, &hill.standings().by_recursive_score()) {
        let figures = hill.figures(seat);
        rows.push(Row::from(vec![
            Value::Count(place),
            name(hill, seat),
            author(hill, seat),
            Value::Figure(figures.recursive.unwrap_or_default(), 2),
            Value::Figure(figures.percent_score(), 2),
        ]));
    }
    Table {
        title: "Recursive score".to_owned(),
        columns,
        rows,
    }
}

fn discriminant_table(hill: &Hill, distance: Distance, window: &TableWindow) -> Table {
    let columns = vec![
        Column::number("place", "Place"),
        Column::text("warrior", "Warrior"),
        Column::number("discriminant", "Discriminant").hint("Score times distance"),
        Column::number("score", "Score"),
        Column::text("nearest", "Nearest"),
        Column::number("distance", "Distance"),
    ];
    let lowest = loser_by_discriminant(hill, distance);
    let mark = if hill.rules().goes_by_discriminant(distance) {
        NEXT_TO_GO
    } else {
        "would go"
    };
    let mut rows = Vec::new();
    for (place, seat) in window.rows(hill, &hill.standings().by_discriminant(distance)) {
        let figures = hill.figures(seat);
        let discriminant = figures
            .discriminant(distance)
            .map_or(Value::Empty, |figure| Value::Figure(figure, 0));
        let mut values = vec![
            Value::Count(place),
            name(hill, seat),
            discriminant,
            Value::Count(figures.score),
        ];
        values.extend(nearest_values(hill, seat, distance));
        rows.push(Row {
            values,
            mark: (lowest == Some(seat)).then_some(mark),
        });
    }
    Table {
        title: format!("Discriminant {distance}"),
        columns,
        rows,
    }
}

/// The member that the discriminant would push off. Nobody has to go while a slot is free.
fn loser_by_discriminant(hill: &Hill, distance: Distance) -> Option<Seat> {
    if !hill.is_full() || hill.members().len() < 2 {
        return None;
    }
    hill.standings().loser(PushOffRule::Discriminant, distance)
}

fn distance_table(duels: Duels, distance: Distance, window: &TableWindow) -> Table {
    let title = format!("Distance {distance}");
    table_of_pairs(duels.hill, title, window, |a, b| {
        if a == b {
            Value::Empty
        } else {
            Value::Figure(duels.distance(a, b, distance), 2)
        }
    })
}

fn matrix_table(duels: Duels, window: &TableWindow) -> Table {
    table_of_pairs(duels.hill, "Matrix".to_owned(), window, |a, b| {
        Value::Record(duels.record(a, b))
    })
}

/// A table with a row and a column for each member. The columns are headed by rank.
fn table_of_pairs(
    hill: &Hill,
    title: String,
    window: &TableWindow,
    value: impl Fn(Seat, Seat) -> Value,
) -> Table {
    let others = window.seats_in_columns(hill.ranking());
    let mut columns = vec![
        Column::number("rank", "Rank"),
        Column::text("warrior", "Warrior"),
    ];
    for &other in &others {
        let rank = hill.figures(other).rank.to_string();
        columns.push(Column::number(&rank, &rank).hint(&hill.warrior(other).name));
    }
    let mut rows = Vec::new();
    for seat in window.seats_in_rows(hill, hill.ranking()) {
        let mut values = vec![Value::from(hill.figures(seat).rank), name(hill, seat)];
        values.extend(others.iter().map(|&other| value(seat, other)));
        rows.push(Row::from(values));
    }
    Table {
        title,
        columns,
        rows,
    }
}

fn name(hill: &Hill, seat: Seat) -> Value {
    Value::Warrior(hill.warrior(seat).clone())
}

fn author(hill: &Hill, seat: Seat) -> Value {
    Value::Text(hill.warrior(seat).author.clone())
}

/// A member's nearest, and the distance to it.
fn nearest_values(hill: &Hill, seat: Seat, distance: Distance) -> [Value; 2] {
    match hill.figures(seat).nearest(distance) {
        Some(nearest) => [
            name(hill, nearest.seat),
            Value::Figure(nearest.distance(), 2),
        ],
        None => [Value::Empty, Value::Empty],
    }
}

/// The standings as KOTH.org has always printed them.
pub fn classic_table(hill: &Hill, window: &TableWindow) -> String {
    let mut text = format!(
        " #  %W/ %L/ %T {:>25} {:>20}   Score     Age\n",
        "Name", "Author"
    );
    for seat in window.seats_in_rows(hill, hill.ranking()) {
        let figures = hill.figures(seat);
        let total = figures.total;
        text += &format!(
            "{rank:2} {wins:3.0}/{losses:3.0}/{ties:3.0} {name:>25.25} {author:>20.20} {score:7.0} {age:7}\n",
            rank = figures.rank,
            wins = total.percent(total.wins),
            losses = total.percent(total.losses),
            ties = total.percent(total.ties),
            name = hill.warrior(seat).name,
            author = hill.warrior(seat).author,
            score = figures.percent_score(),
            age = hill.member(seat).age,
        );
    }
    text
}
