//! The forms in which commands print their results.

use serde::Serialize;

use super::terminal::print;
use corehill_report::Table;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Csv,
}

impl Format {
    /// In CSV, several tables each follow their title, with an empty line between them.
    pub fn print(self, tables: &[Table], json: impl Serialize) -> anyhow::Result<()> {
        let join = |write: fn(&Table) -> String, is_titled: bool| {
            let title = |sheet: &Table| {
                if is_titled {
                    format!("{}\n", sheet.title)
                } else {
                    String::new()
                }
            };
            tables
                .iter()
                .map(|sheet| title(sheet) + &write(sheet))
                .collect::<Vec<_>>()
                .join("\n")
        };
        print(&match self {
            Self::Text => join(Table::to_text, true),
            Self::Csv => join(Table::to_csv, tables.len() > 1),
            Self::Json => serde_json::to_string(&json)? + "\n",
        });
        Ok(())
    }
}
