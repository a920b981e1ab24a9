//! The paper's tables.

use super::cell::Cell;
use super::entrant::Named;
use super::roster::Hill;
use super::rules::{Distance, Rule, Rules};
use super::sheet::{Column, Row, Sheet, Value};
use super::window::Window;

const NEXT_TO_GO: &str = "next to go";

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::EnumString, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum TableKind {
    Standings,
    Recursive,
    Discriminant1,
    Discriminant2,
    Distance1,
    Distance2,
    Matrix,
}

impl TableKind {
    pub fn offered_by(rules: &Rules) -> Vec<Self> {
        let is_offered = |kind: &Self| match kind {
            Self::Standings => true,
            Self::Recursive => rules.slots.is_none(),
            _ => rules.melee.is_none(),
        };
        <Self as strum::VariantArray>::VARIANTS.iter().copied().filter(is_offered).collect()
    }
}

fn result_columns() -> [Column; 8] {
    let percent = |title, of| Column::number(title).hint(format!("{of} in each 100 rounds"));
    [
        Column::number("Score"),
        percent("Score %", "Score"),
        percent("W %", "Wins"),
        percent("L %", "Losses"),
        percent("T %", "Ties"),
        Column::number("Wins"),
        Column::number("Losses"),
        Column::number("Ties"),
    ]
}

fn results(cell: Cell, score: u64) -> impl Iterator<Item = Value> {
    let counts = <[u32; 3]>::from(cell);
    let scores = [Value::Count(score), Value::Figure(cell.percent(score), 1)];
    let percents = counts.map(|count| Value::Figure(cell.percent(count), 1));
    scores.into_iter().chain(percents).chain(counts.map(|count| Value::Count(count.into())))
}

impl Sheet {
    /// Warriors, each with a cell and its score. `who` heads their column.
    pub fn of_results<'a>(title: &str, who: &str, cells: impl Iterator<Item = (&'a Named, Cell, u64)>) -> Self {
        let columns = [Column::text(who), Column::text("Author")].into_iter().chain(result_columns()).collect();
        let row = |(named, cell, score): (&Named, Cell, u64)| {
            let who = [Value::Warrior(named.clone()), Value::Text(named.author.clone())];
            who.into_iter().chain(results(cell, score)).collect::<Vec<_>>().into()
        };
        Self { title: title.to_owned(), columns, rows: cells.map(row).collect() }
    }
}

impl Hill {
    /// `kind` is one that the hill offers.
    pub fn sheet(&self, kind: TableKind, window: &Window) -> Sheet {
        let Some(order) = window.order else { return self.unsorted_sheet(kind, window) };
        let mut sheet = self.unsorted_sheet(kind, &Window { rows: Window::ALL.rows, ..window.clone() });
        sheet.sort(order);
        sheet.rows = sheet.rows.into_iter().take(window.rows.end).skip(window.rows.start).collect();
        sheet
    }

    fn unsorted_sheet(&self, kind: TableKind, window: &Window) -> Sheet {
        let ranking = &self.table().ranking;
        let discriminants =
            |distance| self.discriminants(distance, &window.rows(self, &self.table().by_discriminant(distance)));
        let grid = |title: &str, value: &dyn Fn(usize, usize) -> Value| {
            self.grid(title, &window.rows(self, ranking), &window.columns(ranking), value)
        };
        let distance =
            |a, b, distance| if a == b { Value::Empty } else { Value::Figure(self.distance(a, b, distance), 2) };
        match kind {
            TableKind::Standings => self.standings(&window.rows(self, ranking)),
            TableKind::Recursive => self.recursive(&window.rows(self, &self.table().by_recursive_score())),
            TableKind::Discriminant1 => discriminants(Distance::One),
            TableKind::Discriminant2 => discriminants(Distance::Two),
            TableKind::Distance1 => grid("Distance 1", &|a, b| distance(a, b, Distance::One)),
            TableKind::Distance2 => grid("Distance 2", &|a, b| distance(a, b, Distance::Two)),
            TableKind::Matrix => grid("Matrix", &|member, opponent| Value::Cell(self.cell(member, opponent))),
        }
    }

    /// Of these members, each with its rank.
    pub fn standings(&self, places: &[(u64, usize)]) -> Sheet {
        let distances = if self.has_matrix() { &Distance::BOTH[..] } else { &[] };
        let mut columns = vec![Column::number("Rank"), Column::text("Warrior"), Column::text("Author")];
        columns.extend(result_columns());
        columns.push(Column::number("Age").hint("Successful challenges survived"));
        for distance in distances {
            columns
                .extend([Column::text(format!("Nearest {distance}")), Column::number(format!("Distance {distance}"))]);
        }
        let next_to_go = self.next_to_go();
        let row = |&(rank, member): &(u64, usize)| {
            let (mut values, figures) = (self.heading(rank, member), &self.table().figures[member]);
            values.push(Value::Text(self.named(member).author.clone()));
            values.extend(results(figures.total, figures.score));
            values.push(Value::Count(self.members()[member].age));
            values.extend(distances.iter().flat_map(|&distance| self.nearest_values(member, distance)));
            Row { values, mark: (next_to_go == Some(member)).then_some(NEXT_TO_GO) }
        };
        Sheet { title: "Standings".to_owned(), columns, rows: places.iter().map(row).collect() }
    }

    fn recursive(&self, places: &[(u64, usize)]) -> Sheet {
        let texts = [Column::number("Place"), Column::text("Warrior"), Column::text("Author")];
        let columns = texts.into_iter().chain(["Recursive", "Flat"].map(Column::number)).collect();
        let row = |&(place, member): &(u64, usize)| {
            let (mut values, figures) = (self.heading(place, member), &self.table().figures[member]);
            values.push(Value::Text(self.named(member).author.clone()));
            values.extend(
                [figures.recursive.unwrap_or_default(), figures.percent_score()].map(|score| Value::Figure(score, 2)),
            );
            values.into()
        };
        Sheet { title: "Recursive score".to_owned(), columns, rows: places.iter().map(row).collect() }
    }

    fn discriminants(&self, distance: Distance, places: &[(u64, usize)]) -> Sheet {
        let columns = vec![
            Column::number("Place"),
            Column::text("Warrior"),
            Column::number("Discriminant").hint("Score times distance"),
            Column::number("Score"),
            Column::text("Nearest"),
            Column::number("Distance"),
        ];
        let lowest =
            self.table().loser(Rule::Discriminant, distance).filter(|_| self.is_full() && self.members().len() > 1);
        let decides = self.rules().goes_by_discriminant(distance);
        let row = |&(place, member): &(u64, usize)| {
            let (mut values, figures) = (self.heading(place, member), &self.table().figures[member]);
            values.push(figures.discriminant(distance).map_or(Value::Empty, |figure| Value::Figure(figure, 0)));
            values.push(Value::Count(figures.score));
            values.extend(self.nearest_values(member, distance));
            Row { values, mark: (lowest == Some(member)).then_some(if decides { NEXT_TO_GO } else { "would go" }) }
        };
        Sheet { title: format!("Discriminant {distance}"), columns, rows: places.iter().map(row).collect() }
    }

    /// A table of pairs, whose columns are headed by rank.
    fn grid(
        &self,
        title: &str,
        places: &[(u64, usize)],
        others: &[usize],
        value: &dyn Fn(usize, usize) -> Value,
    ) -> Sheet {
        let column =
            |&other: &usize| Column::number(self.table().figures[other].rank.to_string()).hint(&self.named(other).name);
        let columns = [Column::number("Rank"), Column::text("Warrior")].into_iter().chain(others.iter().map(column));
        let row = |&(rank, member): &(u64, usize)| {
            let mut values = self.heading(rank, member);
            values.extend(others.iter().map(|&other| value(member, other)));
            values.into()
        };
        Sheet { title: title.to_owned(), columns: columns.collect(), rows: places.iter().map(row).collect() }
    }

    fn heading(&self, place: u64, member: usize) -> Vec<Value> {
        vec![Value::Count(place), Value::Warrior(self.named(member).clone())]
    }

    fn nearest_values(&self, member: usize, distance: Distance) -> [Value; 2] {
        match self.table().figures[member].nearest(distance) {
            Some(nearest) => [Value::Warrior(self.named(nearest.member).clone()), Value::Figure(nearest.distance(), 2)],
            None => [Value::Empty, Value::Empty],
        }
    }

    /// The standings as KOTH.org has always printed them.
    pub fn classic_table(&self, window: &Window) -> String {
        let line = |(rank, member): (u64, usize)| {
            let (Named { name, author, .. }, figures) = (self.named(member), &self.table().figures[member]);
            let [wins, losses, ties] = <[u32; 3]>::from(figures.total).map(|count| figures.total.percent(count));
            let (score, age) = (figures.percent_score(), self.members()[member].age);
            format!("{rank:2} {wins:3.0}/{losses:3.0}/{ties:3.0} {name:>25.25} {author:>20.20} {score:7.0} {age:7}\n")
        };
        let lines: String = window.rows(self, &self.table().ranking).into_iter().map(line).collect();
        format!(" #  %W/ %L/ %T {:>25} {:>20}   Score     Age\n{lines}", "Name", "Author")
    }
}
