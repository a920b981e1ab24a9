//! Writes a table as text, CSV or JSON.

use comfy_table::CellAlignment;
use serde_json::json;

use crate::table::{ColumnKind, Row, Table, Value};

/// The spaces after each column of a text table.
const COLUMN_GAP: u16 = 2;
/// A spreadsheet runs a field that starts with one of these as a formula.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

impl Table {
    /// The table in aligned columns. Control characters in names become spaces, so it is safe for a terminal.
    pub fn to_text(&self) -> String {
        let mut text = comfy_table::Table::new();
        text.load_style(comfy_table::presets::NOTHING);
        text.set_header(self.columns.iter().map(|column| &column.title));
        for row in &self.rows {
            text.add_row(text_fields(row));
        }
        for (text_column, column) in text.column_iter_mut().zip(&self.columns) {
            text_column.set_padding((0, COLUMN_GAP));
            text_column.set_cell_alignment(match column.kind {
                ColumnKind::Number => CellAlignment::Right,
                ColumnKind::Text | ColumnKind::Prose => CellAlignment::Left,
            });
        }
        text.trim_fmt() + "\n"
    }

    /// The table as CSV, with the titles of the columns in the first line.
    pub fn to_csv(&self) -> String {
        let titles = self
            .columns
            .iter()
            .map(|column| column.title.clone())
            .collect();
        write_csv([titles]) + &self.rows_to_csv()
    }

    /// The table as CSV, without the line of titles.
    pub fn rows_to_csv(&self) -> String {
        let lines = self
            .rows
            .iter()
            .map(|row| row.values.iter().map(csv_field).collect());
        write_csv(lines)
    }

    /// An array with an object for each row. The object has a field for each column's key.
    pub fn to_json(&self) -> serde_json::Value {
        self.rows.iter().map(|row| self.row_to_json(row)).collect()
    }

    fn row_to_json(&self, row: &Row) -> serde_json::Value {
        let keys = self.columns.iter().map(|column| column.key.clone());
        let values = row.values.iter().map(value_to_json);
        keys.zip(values).collect()
    }
}

fn text_fields(row: &Row) -> Vec<String> {
    let mut fields: Vec<String> = row
        .values
        .iter()
        .map(|value| value.to_string().replace(char::is_control, " "))
        .collect();
    if let Some(mark) = row.mark {
        fields.push(format!("<- {mark}"));
    }
    fields
}

/// A spreadsheet would run the name `=1+1` as a formula, and take the record `1/2/3` for a date.
fn csv_field(value: &Value) -> String {
    let text = value.to_string();
    match value {
        Value::Record(_) => text.replace('/', " | "),
        Value::Text(_) | Value::Link { .. } | Value::Warrior(_)
            if text.starts_with(FORMULA_STARTS) =>
        {
            format!("'{text}")
        }
        _ => text,
    }
}

fn write_csv(lines: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for fields in lines {
        writer
            .write_record(fields)
            .expect("each row has a value for each column");
    }
    let bytes = writer.into_inner().expect("a write to memory cannot fail");
    String::from_utf8(bytes).expect("only text was written")
}

fn value_to_json(value: &Value) -> serde_json::Value {
    match value {
        Value::Empty => json!(null),
        Value::Text(text) | Value::Link { text, .. } => json!(text),
        Value::Warrior(warrior) => json!(crate::json::Warrior::from(warrior)),
        Value::Count(count) | Value::CountLink { count, .. } => json!(count),
        Value::Figure(figure, _) => json!(figure),
        Value::Record(record) => json!([record.wins, record.losses, record.ties]),
    }
}

#[cfg(test)]
mod tests {
    use corehill_core::hill::Record;

    use super::*;

    #[test]
    fn a_name_is_not_a_formula_in_csv() {
        assert_eq!(csv_field(&Value::Text("=1+1".to_owned())), "'=1+1");
    }

    #[test]
    fn a_negative_number_stays_a_number_in_csv() {
        assert_eq!(csv_field(&Value::Figure(-1.5, 1)), "-1.5");
    }

    #[test]
    fn a_record_is_not_a_date_in_csv() {
        assert_eq!(csv_field(&Value::Record(Record::new(1, 2, 3))), "1 | 2 | 3");
    }
}
