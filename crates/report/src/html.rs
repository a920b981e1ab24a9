//! A table as a part of a page.

use askama::Template;

use crate::table::{ColumnKind, Table, Value};
use crate::window::Order;

/// The colours, and the styles of text, tables and pictures.
pub const STYLESHEET: &str = include_str!("../style.css");

/// It is displayed as HTML.
#[derive(Template)]
#[template(path = "table.html")]
pub struct TableHtml {
    pub table: Table,
    /// Where it can be downloaded. The link ends in `?` or `&`, so that a format can be added.
    pub download: Option<String>,
    /// It has other pages, so only the server can sort it.
    pub is_paged: bool,
    /// The order that its rows are in, if that is not its usual one.
    pub order: Option<Order>,
}

impl TableHtml {
    pub fn new(table: Table) -> Self {
        Self {
            table,
            download: None,
            is_paged: false,
            order: None,
        }
    }

    pub fn with_download(table: Table, download: String) -> Self {
        Self {
            download: Some(download),
            ..Self::new(table)
        }
    }

    /// A phone leaves it out, to show the scores. It is counted from 1, as in CSS.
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
        let order = self.order.filter(|order| order.column == *column)?;
        Some(if order.is_falling {
            "descending"
        } else {
            "ascending"
        })
    }
}
