//! Core War results as tables, pictures and stand-alone pages. The crate does no I/O.
//!
//! - A [`Table`] is built once, and then written as text, CSV, JSON or, through [`TableHtml`], HTML.
//!   [`hill_table`] builds the tables of a hill, and a [`TableWindow`] picks a page of one.
//! - [`pictures`] draws hills, pairings and searches as SVG.
//! - [`json`] has the JSON forms of a hill and its verdicts.
//! - [`tuning_report`] and [`progress_plot`] make the files that the tuner and the evolver leave.
//!
//! ```
//! use corehill_report::{Column, Row, Table, Value};
//!
//! let table = Table {
//!     title: "Scores".to_owned(),
//!     columns: vec![Column::text("name", "Name"), Column::number("score", "Score")],
//!     rows: vec![Row::from(vec![Value::Text("Imp".to_owned()), Value::Count(100)])],
//! };
//! assert_eq!(table.to_csv(), "Name,Score\nImp,100\n");
//! assert_eq!(table.to_json().to_string(), r#"[{"name":"Imp","score":100}]"#);
//! ```

mod clusters;
mod formats;
mod hill_tables;
mod html;
pub mod json;
mod map;
pub mod pictures;
mod results_table;
mod search_reports;
mod summary;
mod table;
mod window;

pub use clusters::order_by_cluster;
pub use hill_tables::{TableKind, classic_table, hill_table, standings_table};
pub use html::{STYLESHEET, TableHtml};
pub use results_table::{ResultRow, challenge_results_table, member_results_table};
pub use search_reports::{progress_plot, tuning_report};
pub use summary::{SummaryRow, summary_table};
pub use table::{Column, ColumnKind, Row, Table, Value};
pub use window::{Order, TableWindow};

#[cfg(test)]
mod test_hills;
