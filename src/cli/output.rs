//! The forms in which commands print their results.

use serde::Serialize;

use super::terminal::print;
use crate::hill::Sheet;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Csv,
}

impl Format {
    /// In CSV, several tables each follow their title, with an empty line between them.
    pub fn print(self, sheets: &[Sheet], json: impl Serialize) -> anyhow::Result<()> {
        let tables = |write: fn(&Sheet) -> String, is_titled: bool| {
            let title = |sheet: &Sheet| if is_titled { format!("{}\n", sheet.title) } else { String::new() };
            sheets.iter().map(|sheet| title(sheet) + &write(sheet)).collect::<Vec<_>>().join("\n")
        };
        print(&match self {
            Self::Text => tables(Sheet::to_text, true),
            Self::Csv => tables(Sheet::to_csv, sheets.len() > 1),
            Self::Json => serde_json::to_string(&json)? + "\n",
        });
        Ok(())
    }
}
