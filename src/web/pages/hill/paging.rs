//! The links to the other pages of a large table.

use corehill_report::TableWindow;

use super::head::HillHead;
use crate::web::queries::TableQuery;

pub struct Link {
    pub label: &'static str,
    pub path: String,
}

/// Which page of a tab's tables is shown.
pub struct Paging<'a> {
    pub head: &'a HillHead<'a>,
    pub query: &'a TableQuery,
    pub window: &'a TableWindow,
    /// The rows on all the pages together.
    pub total_rows: usize,
}

impl Paging<'_> {
    /// A link to each page that lies next to this one.
    pub fn links(&self) -> Vec<Link> {
        let page_size = self.window.rows.len();
        let mut links = Vec::new();
        let row = self.window.rows.start;
        if row > 0 {
            links.push(self.link_to_row("Previous", row.saturating_sub(page_size)));
        }
        if row + page_size < self.total_rows {
            links.push(self.link_to_row("Next", row + page_size));
        }
        if !self.head.tab.shows_pairs() {
            return links;
        }
        let column = self.window.columns.start;
        if column > 0 {
            links.push(self.link_to_column("Earlier columns", column.saturating_sub(page_size)));
        }
        if column + page_size < self.head.snapshot.hill.members().len() {
            links.push(self.link_to_column("Later columns", column + page_size));
        }
        links
    }

    fn link_to_row(&self, label: &'static str, row: usize) -> Link {
        // Without an offset of their own, the columns would move with the rows.
        let column = self.window.columns.start as u32;
        let query = TableQuery {
            offset: Some(row as u32),
            column_offset: self.head.tab.shows_pairs().then_some(column),
            ..self.query.clone()
        };
        let path = self.head.link_with(&query);
        Link { label, path }
    }

    /// Drops the order, since the column that the rows are sorted by may not be on the other page.
    fn link_to_column(&self, label: &'static str, column: usize) -> Link {
        let query = TableQuery {
            column_offset: Some(column as u32),
            sort: None,
            falling: None,
            ..self.query.clone()
        };
        let path = self.head.link_with(&query);
        Link { label, path }
    }
}
