//! A table for people, in a form that pages, text and CSV are all made from.

use std::cmp::Ordering;
use std::fmt;

use comfy_table::CellAlignment;
use serde_json::json;

use corehill_core::hill::{Rank, Record, WarriorRef};

use crate::window::Order;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Empty,
    Text(String),
    Warrior(WarriorRef),
    /// Text, and the path of a page about it.
    Link(String, String),
    /// A number, and the path of a page about it.
    CountLink(u64, String),
    Count(u64),
    /// A number, and the decimals to show of it.
    Figure(f64, usize),
    Record(Record),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Text(text)
            | Self::Link(text, _)
            | Self::Warrior(WarriorRef { name: text, .. }) => f.write_str(text),
            Self::Count(count) | Self::CountLink(count, _) => write!(f, "{count}"),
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
    fn number(&self) -> Option<f64> {
        match self {
            Self::Count(count) | Self::CountLink(count, _) => Some(*count as f64),
            Self::Figure(figure, _) => Some(*figure),
            Self::Record(cell) => Some(cell.wins.into()),
            Self::Empty | Self::Text(_) | Self::Warrior(_) | Self::Link(..) => None,
        }
    }

    fn compare(&self, other: &Self) -> Ordering {
        match (self.number(), other.number()) {
            (Some(own), Some(other)) => own.total_cmp(&other),
            _ => self
                .to_string()
                .to_lowercase()
                .cmp(&other.to_string().to_lowercase()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ColumnKind {
    /// A name or a word, which a page may cut short.
    Text,
    /// Sentences, which a page wraps and never cuts short.
    Prose,
    Number,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    /// Its name in JSON. Programs rely on it, so it stays the same when the title is reworded.
    pub key: String,
    pub title: String,
    /// What a short title stands for.
    pub hint: Option<String>,
    pub kind: ColumnKind,
}

impl Column {
    pub fn text(key: impl Into<String>, title: impl Into<String>) -> Self {
        Self {
            key: key.into(),
            title: title.into(),
            hint: None,
            kind: ColumnKind::Text,
        }
    }

    pub fn prose(key: impl Into<String>, title: impl Into<String>) -> Self {
        Self {
            kind: ColumnKind::Prose,
            ..Self::text(key, title)
        }
    }

    pub fn number(key: impl Into<String>, title: impl Into<String>) -> Self {
        Self {
            kind: ColumnKind::Number,
            ..Self::text(key, title)
        }
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self {
            hint: Some(hint.into()),
            ..self
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub values: Vec<Value>,
    /// Sets the row apart, and says why.
    pub mark: Option<&'static str>,
}

impl From<Vec<Value>> for Row {
    fn from(values: Vec<Value>) -> Self {
        Self { values, mark: None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub title: String,
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
}

impl Table {
    /// Empty values come last. A column that the table lacks changes nothing.
    pub fn sort(&mut self, Order { column, is_falling }: Order) {
        if column >= self.columns.len() {
            return;
        }
        self.rows.sort_by(|a, b| {
            let (a, b) = (&a.values[column], &b.values[column]);
            let order = if is_falling {
                b.compare(a)
            } else {
                a.compare(b)
            };
            (*a == Value::Empty).cmp(&(*b == Value::Empty)).then(order)
        });
    }

    /// In columns, with no line break or control code from any name.
    pub fn to_text(&self) -> String {
        let mut table = comfy_table::Table::new();
        table
            .load_style(comfy_table::presets::NOTHING)
            .set_header(self.columns.iter().map(|column| &column.title));
        for row in &self.rows {
            let values = row
                .values
                .iter()
                .map(|value| value.to_string().replace(char::is_control, " "));
            table.add_row(values.chain(row.mark.map(|mark| format!("<- {mark}"))));
        }
        for (column, ours) in table.column_iter_mut().zip(&self.columns) {
            column.set_padding((0, 2));
            column.set_cell_alignment(if ours.kind == ColumnKind::Number {
                CellAlignment::Right
            } else {
                CellAlignment::Left
            });
        }
        table.trim_fmt() + "\n"
    }

    pub fn to_csv(&self) -> String {
        let titles = self
            .columns
            .iter()
            .map(|column| column.title.clone())
            .collect();
        csv_of([titles]) + &self.rows_to_csv()
    }

    /// Without the line of titles.
    pub fn rows_to_csv(&self) -> String {
        // A spreadsheet would run a name that starts as a formula does, and take 1/2/3 for a date.
        let field = |value: &Value| match (value, value.to_string()) {
            (Value::Record(_), text) => text.replace('/', " | "),
            (Value::Text(_) | Value::Link(..) | Value::Warrior(_), text)
                if text.starts_with(['=', '+', '-', '@', '\t', '\r']) =>
            {
                format!("'{text}")
            }
            (_, text) => text,
        };
        csv_of(
            self.rows
                .iter()
                .map(|row| row.values.iter().map(field).collect()),
        )
    }

    /// An array with an object for each row, which has a field for each column's key.
    pub fn to_json(&self) -> serde_json::Value {
        self.rows.iter().map(|row| self.row_to_json(row)).collect()
    }

    fn row_to_json(&self, row: &Row) -> serde_json::Value {
        let keys = self.columns.iter().map(|column| column.key.clone());
        keys.zip(row.values.iter().map(value_to_json)).collect()
    }
}

fn value_to_json(value: &Value) -> serde_json::Value {
    match value {
        Value::Empty => json!(null),
        Value::Text(text) | Value::Link(text, _) => json!(text),
        Value::Warrior(warrior) => json!(crate::json::Warrior::from(warrior)),
        Value::Count(count) | Value::CountLink(count, _) => json!(count),
        Value::Figure(figure, _) => json!(figure),
        Value::Record(record) => json!([record.wins, record.losses, record.ties]),
    }
}

fn csv_of(records: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for record in records {
        writer
            .write_record(record)
            .expect("each row has a value for each column");
    }
    String::from_utf8(writer.into_inner().expect("memory takes any write"))
        .expect("only text was written")
}
