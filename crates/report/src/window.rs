//! Which part of a table to show: a page, a search and an order.

use std::ops::Range;

use corehill_core::hill::{Hill, Seat, WarriorRef};

/// An order for the rows of a table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Order {
    /// The column to sort by, counted from 0.
    pub column: usize,
    /// Whether the highest value comes first.
    pub is_falling: bool,
}

/// The part of a table to show. Rows and columns are counted from 0.
#[derive(Clone, Debug)]
pub struct TableWindow {
    /// The rows to show, among those that `search` finds.
    pub rows: Range<usize>,
    /// The members to show as columns, in a table of pairs such as the matrix.
    pub columns: Range<usize>,
    /// Only warriors with this text in their name or author are shown. Case does not matter.
    pub search: String,
    /// Replaces the table's usual order. All the rows are sorted before a page is taken.
    pub order: Option<Order>,
}

impl TableWindow {
    /// The whole table, in its usual order.
    pub const ALL: Self = Self {
        rows: 0..usize::MAX,
        columns: 0..usize::MAX,
        search: String::new(),
        order: None,
    };

    /// Whether the search finds this warrior. An empty search finds every warrior.
    pub fn finds(&self, warrior: &WarriorRef) -> bool {
        if self.search.is_empty() {
            return true;
        }
        let search = self.search.to_lowercase();
        warrior.name.to_lowercase().contains(&search)
            || warrior.author.to_lowercase().contains(&search)
    }

    /// The members to show as rows, each with its place in `order`. Places count from 1.
    pub(crate) fn rows(&self, hill: &Hill, order: &[Seat]) -> Vec<(u64, Seat)> {
        (1..)
            .zip(order.iter().copied())
            .filter(|&(_, seat)| self.finds(hill.warrior(seat)))
            .take(self.rows.end)
            .skip(self.rows.start)
            .collect()
    }

    /// The members of `order` to show as rows.
    pub(crate) fn seats_in_rows(&self, hill: &Hill, order: &[Seat]) -> Vec<Seat> {
        self.rows(hill, order)
            .into_iter()
            .map(|(_, seat)| seat)
            .collect()
    }

    /// The members of `order` to show as columns. The search does not apply to columns.
    pub fn seats_in_columns(&self, order: &[Seat]) -> Vec<Seat> {
        order
            .iter()
            .copied()
            .take(self.columns.end)
            .skip(self.columns.start)
            .collect()
    }
}
