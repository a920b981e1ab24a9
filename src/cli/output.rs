//! How commands hand over their results: printed in a format, or written to files.

use std::path::Path;
use std::{fs, io};

use anyhow::Context;
use corehill_report::Table;
use itertools::Itertools;
use serde::Serialize;

use super::terminal::print;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Csv,
}

impl Format {
    /// Prints `json` in the JSON format, and `tables` in the others.
    pub fn print(self, tables: &[Table], json: impl Serialize) -> anyhow::Result<()> {
        let text = match self {
            Self::Text => with_titles(tables, Table::to_text),
            // A lone table has no title, so that the output is a valid CSV file.
            Self::Csv if tables.len() == 1 => tables[0].to_csv(),
            Self::Csv => with_titles(tables, Table::to_csv),
            Self::Json => serde_json::to_string(&json)? + "\n",
        };
        print(&text);
        Ok(())
    }
}

/// Each table under its title, with an empty line between tables.
fn with_titles(tables: &[Table], render: fn(&Table) -> String) -> String {
    tables
        .iter()
        .map(|table| format!("{}\n{}", table.title, render(table)))
        .join("\n")
}

/// Makes a folder, and checks that it takes files before any long work depends on that.
pub fn prepare_folder(folder: &Path) -> anyhow::Result<()> {
    let cannot_write = || {
        format!(
            "cannot write to {}; name another folder with --out",
            folder.display()
        )
    };
    fs::create_dir_all(folder).with_context(cannot_write)?;
    tempfile::tempfile_in(folder).with_context(cannot_write)?;
    Ok(())
}

/// Replaces a file in one step, so that an interruption leaves the old one whole. Its folder is made if need be.
pub fn write_file(file: &Path, contents: impl AsRef<[u8]>) -> anyhow::Result<()> {
    write_and_rename(file, contents.as_ref())
        .with_context(|| format!("cannot write {}", file.display()))
}

fn write_and_rename(file: &Path, contents: &[u8]) -> io::Result<()> {
    if let Some(folder) = file.parent() {
        fs::create_dir_all(folder)?;
    }
    let partial = file.with_added_extension("partial");
    fs::write(&partial, contents)?;
    fs::rename(&partial, file)
}
