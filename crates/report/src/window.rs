//! Paging and searching.

use std::ops::Range;

use corehill_core::hill::{Hill, Seat, WarriorRef};

/// An order for the rows of a table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Order {
    /// From 0.
    pub column: usize,
    pub is_falling: bool,
}

/// The part of a table to show, by places from 0.
#[derive(Clone, Debug)]
pub struct TableWindow {
    /// Among the rows that `search` leaves.
    pub rows: Range<usize>,
    /// Of a table of pairs.
    pub columns: Range<usize>,
    /// Leaves the warriors with this in their name or author, in any case.
    pub search: String,
    /// In place of the table's own. It applies to all the rows, before any are left out.
    pub order: Option<Order>,
}

impl TableWindow {
    pub const ALL: Self = Self {
        rows: 0..usize::MAX,
        columns: 0..usize::MAX,
        search: String::new(),
        order: None,
    };

    pub fn finds(&self, WarriorRef { name, author, .. }: &WarriorRef) -> bool {
        self.search.is_empty()
            || [name, author]
                .iter()
                .any(|text| text.to_lowercase().contains(&self.search.to_lowercase()))
    }

    /// The members that it shows in rows, each with its place in `order`, from 1.
    pub fn rows(&self, hill: &Hill, order: &[Seat]) -> Vec<(u64, Seat)> {
        let found = (1..)
            .zip(order.iter().copied())
            .filter(|&(_, seat)| self.finds(hill.warrior(seat)));
        found.take(self.rows.end).skip(self.rows.start).collect()
    }

    pub fn seats_in_rows(&self, hill: &Hill, order: &[Seat]) -> Vec<Seat> {
        self.rows(hill, order)
            .into_iter()
            .map(|(_, seat)| seat)
            .collect()
    }

    pub fn seats_in_columns(&self, order: &[Seat]) -> Vec<Seat> {
        order
            .iter()
            .copied()
            .take(self.columns.end)
            .skip(self.columns.start)
            .collect()
    }
}
