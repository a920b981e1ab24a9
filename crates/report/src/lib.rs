//! Core War results as tables, pictures and pages that stand alone. It does no I/O.

mod clusters;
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

pub use clusters::{Clusters, Merge};
pub use hill_tables::{TableKind, classic_table, hill_table, standings_table};
pub use html::{STYLESHEET, TableHtml};
pub use map::map_points;
pub use results_table::{ResultRow, challenge_results_table, member_results_table};
pub use search_reports::{progress_plot, tuning_report};
pub use summary::{SummaryRow, summary_table};
pub use table::{Column, ColumnKind, Row, Table, Value};
pub use window::{Order, TableWindow};
