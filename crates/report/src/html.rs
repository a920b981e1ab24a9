//! A table as a part of a page.

use askama::Template;

use crate::table::{ColumnKind, Table, Value};
use crate::window::Order;

/// The CSS that tables and pictures need, with the colours and the styles of text.
pub const STYLESHEET: &str = include_str!("../style.css");

/// A table with its heading and its download links. `Display` writes it as an HTML `<section>`.
#[derive(Template)]
#[template(path = "table.html")]
pub struct TableHtml {
    /// The table, or the page of it that is shown.
    pub table: Table,
    /// Where the whole table can be downloaded. The link ends in `?` or `&`, so that a format can be added.
    pub download: Option<String>,
    /// Whether the table has other pages. If so, a script in the browser cannot sort it.
    pub is_paged: bool,
    /// The order of the rows, if that is not the usual one.
    pub order: Option<Order>,
}

impl TableHtml {
    /// A whole table in its usual order, with no download links.
    pub fn new(table: Table) -> Self {
        Self {
            table,
            download: None,
            is_paged: false,
            order: None,
        }
    }

    /// Like [`new`](Self::new), with links that add a format to `download`.
    pub fn with_download(table: Table, download: String) -> Self {
        Self {
            download: Some(download),
            ..Self::new(table)
        }
    }

    /// The column that a narrow screen hides to make room for the scores. It is counted from 1, as in CSS.
    fn author_column(&self) -> Option<usize> {
        let index = self
            .table
            .columns
            .iter()
            .position(|column| column.key == "author")?;
        Some(index + 1)
    }

    fn is_prose(&self, column: &usize) -> bool {
        self.table.columns[*column].kind == ColumnKind::Prose
    }

    /// The value of `aria-sort` for a column, which is counted from 0.
    fn sorting(&self, column: &usize) -> Option<&'static str> {
        let order = self.order?;
        if order.column != *column {
            None
        } else if order.is_falling {
            Some("descending")
        } else {
            Some("ascending")
        }
    }
}
