//! The members that the pictures show, and their groups.

use corehill_core::hill::{Distance, Duels, Hill, Seat, WarriorRef};

use super::marks::Marks;
use crate::clusters::Clusters;
use crate::table::{Column, Row, Table, Value};

/// Of a larger hill, only the best members are drawn.
const MAX_DRAWN: usize = 200;

/// Draws how alike the members of a hill are. A group of members has the same colour in all its pictures.
pub struct SimilarityPictures<'a> {
    pub(super) hill: &'a Hill,
    pub(super) duels: Duels<'a>,
    pub(super) distance: Distance,
    /// The members that are drawn, best first. `clusters` knows a member by its index here.
    pub(super) members: &'a [Seat],
    pub(super) clusters: Clusters,
    pub(super) marks: Marks,
}

/// The member whose results are most like another's.
pub(super) struct Nearest {
    pub seat: Seat,
    pub distance: f64,
}

impl<'a> SimilarityPictures<'a> {
    /// `None` if there are no distances to draw: on a melee hill, or with fewer than two members.
    pub fn of(hill: &'a Hill, distance: Distance, marks: Marks) -> Option<Self> {
        let duels = hill.duels()?;
        let members = &hill.ranking()[..hill.members().len().min(MAX_DRAWN)];
        if members.len() < 2 {
            return None;
        }
        Some(Self {
            hill,
            duels,
            distance,
            members,
            clusters: Clusters::of(duels, members, distance),
            marks,
        })
    }

    /// A table of each member's group, in the order of the [tree](Self::tree).
    pub fn groups(&self) -> Table {
        let columns = vec![
            Column::number("group", "Group"),
            Column::text("warrior", "Warrior"),
            Column::number("rank", "Rank"),
        ];
        let mut rows = Vec::new();
        for &index in &self.clusters.order {
            rows.push(Row::from(vec![
                Value::Count(self.clusters.groups[index] as u64 + 1),
                Value::Warrior(self.warrior(index).clone()),
                Value::from(self.hill.figures(self.members[index]).rank),
            ]));
        }
        Table {
            title: "Groups".to_owned(),
            columns,
            rows,
        }
    }

    pub(super) fn warrior(&self, index: usize) -> &WarriorRef {
        self.hill.warrior(self.members[index])
    }

    pub(super) fn nearest(&self, member: Seat) -> Nearest {
        match self.hill.figures(member).nearest(self.distance) {
            Some(nearest) => Nearest {
                seat: nearest.seat,
                distance: nearest.distance(),
            },
            None => Nearest {
                seat: member,
                distance: 0.0,
            },
        }
    }

    /// Adds a sentence to the text if some members are left out.
    pub(super) fn caption(&self, text: &str) -> String {
        if self.members.len() < self.hill.members().len() {
            format!("{text} Only the best {MAX_DRAWN} are drawn.")
        } else {
            text.to_owned()
        }
    }
}
