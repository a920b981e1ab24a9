//! A table for people, in a form that pages, text and CSV are all made from.

use std::cmp::Ordering;
use std::fmt;

use comfy_table::CellAlignment;
use serde_json::json;

use super::cell::Cell;
use super::entrant::Named;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Empty,
    Text(String),
    Warrior(Named),
    /// Text, and the path of a page about it.
    Link(String, String),
    Count(u64),
    /// A number, and the decimals to show of it.
    Figure(f64, usize),
    Cell(Cell),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Text(text) | Self::Link(text, _) | Self::Warrior(Named { name: text, .. }) => f.write_str(text),
            Self::Count(count) => write!(f, "{count}"),
            Self::Figure(figure, decimals) => write!(f, "{figure:.decimals$}"),
            Self::Cell(Cell { wins, losses, ties }) => write!(f, "{wins}/{losses}/{ties}"),
        }
    }
}

impl Value {
    fn number(&self) -> Option<f64> {
        match self {
            Self::Count(count) => Some(*count as f64),
            Self::Figure(figure, _) => Some(*figure),
            Self::Cell(cell) => Some(cell.wins.into()),
            Self::Empty | Self::Text(_) | Self::Warrior(_) | Self::Link(..) => None,
        }
    }

    fn compare(&self, other: &Self) -> Ordering {
        match (self.number(), other.number()) {
            (Some(own), Some(other)) => own.total_cmp(&other),
            _ => self.to_string().to_lowercase().cmp(&other.to_string().to_lowercase()),
        }
    }
}

/// An order for the rows of a table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Order {
    /// From 0.
    pub column: usize,
    pub is_falling: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    pub title: String,
    /// What a short title stands for.
    pub hint: Option<String>,
    pub is_numeric: bool,
    /// A page wraps its text, and never cuts it short as it may a name.
    pub is_prose: bool,
}

impl Column {
    pub fn text(title: impl Into<String>) -> Self {
        Self { title: title.into(), hint: None, is_numeric: false, is_prose: false }
    }

    pub fn prose(title: impl Into<String>) -> Self {
        Self { is_prose: true, ..Self::text(title) }
    }

    pub fn number(title: impl Into<String>) -> Self {
        Self { is_numeric: true, ..Self::text(title) }
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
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
pub struct Sheet {
    pub title: String,
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
}

impl Sheet {
    /// Empty values come last. A column that the table lacks changes nothing.
    pub fn sort(&mut self, Order { column, is_falling }: Order) {
        if column >= self.columns.len() {
            return;
        }
        self.rows.sort_by(|a, b| {
            let (a, b) = (&a.values[column], &b.values[column]);
            let order = if is_falling { b.compare(a) } else { a.compare(b) };
            (*a == Value::Empty).cmp(&(*b == Value::Empty)).then(order)
        });
    }

    /// In columns, with no line break or control code from any name.
    pub fn to_text(&self) -> String {
        let mut table = comfy_table::Table::new();
        table.load_style(comfy_table::presets::NOTHING).set_header(self.columns.iter().map(|column| &column.title));
        for row in &self.rows {
            let values = row.values.iter().map(|value| value.to_string().replace(char::is_control, " "));
            table.add_row(values.chain(row.mark.map(|mark| format!("<- {mark}"))));
        }
        for (column, ours) in table.column_iter_mut().zip(&self.columns) {
            column.set_padding((0, 2));
            column.set_cell_alignment(if ours.is_numeric { CellAlignment::Right } else { CellAlignment::Left });
        }
        table.trim_fmt() + "\n"
    }

    pub fn to_csv(&self) -> String {
        let titles = self.columns.iter().map(|column| column.title.clone()).collect();
        csv_of([titles]) + &self.rows_to_csv()
    }

    /// Without the line of titles.
    pub fn rows_to_csv(&self) -> String {
        // A spreadsheet would run a name that starts as a formula does, and take 1/2/3 for a date.
        let field = |value: &Value| match (value, value.to_string()) {
            (Value::Cell(_), text) => text.replace('/', " | "),
            (Value::Text(_) | Value::Link(..) | Value::Warrior(_), text)
                if text.starts_with(['=', '+', '-', '@', '\t', '\r']) =>
            {
                format!("'{text}")
            }
            (_, text) => text,
        };
        csv_of(self.rows.iter().map(|row| row.values.iter().map(field).collect()))
    }

    /// An object for each row, keyed by the titles in lower case.
    pub fn to_json(&self) -> serde_json::Value {
        let key = |column: &Column| column.title.to_lowercase().replace(" %", "_percent").replace(' ', "_");
        let keys: Vec<String> = self.columns.iter().map(key).collect();
        let json = |(value, column): (&Value, &Column)| match value {
            Value::Empty => json!(null),
            Value::Link(number, _) if column.is_numeric => json!(number.parse::<u64>().ok()),
            Value::Text(text) | Value::Link(text, _) => json!(text),
            Value::Warrior(named) => json!(named),
            Value::Count(count) => json!(count),
            Value::Figure(figure, _) => json!(figure),
            Value::Cell(cell) => json!(<[u32; 3]>::from(*cell)),
        };
        let object = |row: &Row| {
            serde_json::Value::from_iter(keys.iter().cloned().zip(row.values.iter().zip(&self.columns).map(json)))
        };
        self.rows.iter().map(object).collect()
    }
}

fn csv_of(records: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for record in records {
        writer.write_record(record).expect("each row has a value for each column");
    }
    String::from_utf8(writer.into_inner().expect("memory takes any write")).expect("only text was written")
}
