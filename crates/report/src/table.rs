//! A table, in the one form from which its HTML, text, CSV and JSON are made.

use std::cmp::Ordering;
use std::fmt;

use corehill_core::hill::{Rank, Record, WarriorRef};

use crate::window::Order;

/// What a row has in one column.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// No value. It is null in JSON.
    Empty,
    /// A name, a word or a sentence.
    Text(String),
    /// A warrior. It is shown by its name, and a page links to it.
    Warrior(WarriorRef),
    /// Text that a page shows as a link.
    Link {
        /// What is shown.
        text: String,
        /// Where the link leads.
        path: String,
    },
    /// A whole number that a page shows as a link.
    CountLink {
        /// What is shown.
        count: u64,
        /// Where the link leads.
        path: String,
    },
    /// A whole number.
    Count(u64),
    /// A number, and how many of its decimals to show. JSON has all the decimals.
    Figure(f64, usize),
    /// Wins, losses and ties.
    Record(Record),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Text(text) | Self::Link { text, .. } => f.write_str(text),
            Self::Warrior(warrior) => f.write_str(&warrior.name),
            Self::Count(count) | Self::CountLink { count, .. } => write!(f, "{count}"),
            Self::Figure(figure, decimals) => write!(f, "{figure:.decimals$}"),
            Self::Record(Record { wins, losses, ties }) => write!(f, "{wins}/{losses}/{ties}"),
        }
    }
}

impl From<Rank> for Value {
    fn from(rank: Rank) -> Self {
        Self::Count(rank.0 as u64)
    }
}

impl Value {
    /// The number to sort by. A record is sorted by its wins.
    fn number(&self) -> Option<f64> {
        match self {
            Self::Count(count) | Self::CountLink { count, .. } => Some(*count as f64),
            Self::Figure(figure, _) => Some(*figure),
            Self::Record(record) => Some(record.wins.into()),
            Self::Empty | Self::Text(_) | Self::Warrior(_) | Self::Link { .. } => None,
        }
    }

    fn compare(&self, other: &Self) -> Ordering {
        if let Some(own_number) = self.number()
            && let Some(other_number) = other.number()
        {
            return own_number.total_cmp(&other_number);
        }
        let own_text = self.to_string().to_lowercase();
        let other_text = other.to_string().to_lowercase();
        own_text.cmp(&other_text)
    }
}

/// What a column holds, which decides how it is laid out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ColumnKind {
    /// A name or a word, which a page may cut short.
    Text,
    /// Sentences, which a page wraps and never cuts short.
    Prose,
    /// Numbers, which are aligned to the right.
    Number,
}

/// The heading of a column.
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    /// The column's name in JSON. Programs rely on it, so it stays the same when the title is reworded.
    pub key: String,
    /// The column's name for people.
    pub title: String,
    /// What a short title stands for.
    pub hint: Option<String>,
    /// What the column holds.
    pub kind: ColumnKind,
}

impl Column {
    /// A column of names or words.
    pub fn text(key: impl Into<String>, title: impl Into<String>) -> Self {
        Self {
            key: key.into(),
            title: title.into(),
            hint: None,
            kind: ColumnKind::Text,
        }
    }

    /// A column of sentences.
    pub fn prose(key: impl Into<String>, title: impl Into<String>) -> Self {
        Self {
            kind: ColumnKind::Prose,
            ..Self::text(key, title)
        }
    }

    /// A column of numbers.
    pub fn number(key: impl Into<String>, title: impl Into<String>) -> Self {
        Self {
            kind: ColumnKind::Number,
            ..Self::text(key, title)
        }
    }

    /// Adds the text that a page shows when the pointer rests on the title.
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self {
            hint: Some(hint.into()),
            ..self
        }
    }
}

/// One row of a table.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// One value for each column.
    pub values: Vec<Value>,
    /// Words that set the row apart, such as "next to go".
    pub mark: Option<&'static str>,
}

impl From<Vec<Value>> for Row {
    fn from(values: Vec<Value>) -> Self {
        Self { values, mark: None }
    }
}

/// Rows of values under column headings.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// The heading that stands above the table.
    pub title: String,
    /// The columns, from the left.
    pub columns: Vec<Column>,
    /// The rows, from the top.
    pub rows: Vec<Row>,
}

impl Table {
    /// Sorts the rows, with empty values last in either direction. A column that the table lacks changes nothing.
    pub fn sort(&mut self, order: Order) {
        if order.column >= self.columns.len() {
            return;
        }
        self.rows.sort_by(|a, b| compare_rows(a, b, order));
    }
}

fn compare_rows(a: &Row, b: &Row, order: Order) -> Ordering {
    match (&a.values[order.column], &b.values[order.column]) {
        (Value::Empty, Value::Empty) => Ordering::Equal,
        (Value::Empty, _) => Ordering::Greater,
        (_, Value::Empty) => Ordering::Less,
        (a, b) if order.is_falling => b.compare(a),
        (a, b) => a.compare(b),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sorted(values: Vec<Value>, order: Order) -> Vec<String> {
        let mut table = Table {
            title: String::new(),
            columns: vec![Column::number("value", "Value")],
            rows: values
                .into_iter()
                .map(|value| Row::from(vec![value]))
                .collect(),
        };
        table.sort(order);
        table
            .rows
            .iter()
            .map(|row| row.values[0].to_string())
            .collect()
    }

    #[test]
    fn empty_values_come_last_in_either_direction() {
        let values = vec![Value::Empty, Value::Count(10), Value::Count(9)];
        let rising = Order {
            column: 0,
            is_falling: false,
        };
        let falling = Order {
            column: 0,
            is_falling: true,
        };
        assert_eq!(sorted(values.clone(), rising), ["9", "10", ""]);
        assert_eq!(sorted(values, falling), ["10", "9", ""]);
    }
}
