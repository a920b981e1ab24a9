//! Paging and searching.

use std::ops::Range;

use super::entrant::Named;
use super::roster::Hill;
use super::sheet::Order;

/// The part of a table to show, by places from 0.
#[derive(Clone, Debug)]
pub struct Window {
    /// Among the rows that `search` leaves.
    pub rows: Range<usize>,
    /// Of a table of pairs.
    pub columns: Range<usize>,
    /// Leaves the warriors with this in their name or author, in any case.
    pub search: String,
    /// In place of the table's own. It applies to all the rows, before any are left out.
    pub order: Option<Order>,
}

impl Window {
    pub const ALL: Self = Self { rows: 0..usize::MAX, columns: 0..usize::MAX, search: String::new(), order: None };

    pub fn finds(&self, Named { name, author, .. }: &Named) -> bool {
        self.search.is_empty()
            || [name, author].iter().any(|text| text.to_lowercase().contains(&self.search.to_lowercase()))
    }

    /// The members of `order` that it shows, each with its place from 1.
    pub fn rows(&self, hill: &Hill, order: &[usize]) -> Vec<(u64, usize)> {
        let found = (1..).zip(order.iter().copied()).filter(|&(_, member)| self.finds(hill.named(member)));
        found.take(self.rows.end).skip(self.rows.start).collect()
    }

    pub fn columns(&self, order: &[usize]) -> Vec<usize> {
        order.iter().copied().take(self.columns.end).skip(self.columns.start).collect()
    }
}
