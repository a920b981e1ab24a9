//! The tabs of a hill's page.

use corehill_core::hill::Rules;
use corehill_report::TableKind;
use strum::VariantArray;

use crate::web::tables::HillTable;

#[derive(Clone, Copy, PartialEq, strum::Display, VariantArray)]
pub enum Tab {
    Standings,
    Recursive,
    Map,
    Discriminants,
    Distances,
    Matrix,
    History,
    #[strum(to_string = "Hall of fame")]
    HallOfFame,
    #[strum(to_string = "What if")]
    WhatIf,
}

impl Tab {
    /// The tab whose path ends in this name, such as `hall-of-fame`.
    pub fn named(name: &str) -> Option<Self> {
        let path = format!("/{name}");
        Self::VARIANTS
            .iter()
            .copied()
            .find(|tab| tab.path() == path)
    }

    /// What follows `/hills/KEY`.
    pub fn path(self) -> &'static str {
        match self {
            Self::Standings => "",
            Self::Recursive => "/recursive",
            Self::Map => "/map",
            Self::Discriminants => "/discriminants",
            Self::Distances => "/distances",
            Self::Matrix => "/matrix",
            Self::History => "/history",
            Self::HallOfFame => "/hall-of-fame",
            Self::WhatIf => "/what-if",
        }
    }

    /// The tables that the tab needs. The map and the what-if do not show the matrix, but are made from it.
    pub fn tables(self) -> &'static [HillTable] {
        use HillTable::{HallOfFame, Members, Summary};
        match self {
            Self::Standings => &[Members(TableKind::Standings)],
            Self::Recursive => &[Members(TableKind::Recursive)],
            Self::Discriminants => &[
                Members(TableKind::Discriminant1),
                Members(TableKind::Discriminant2),
            ],
            Self::Distances => &[Members(TableKind::Distance1), Members(TableKind::Distance2)],
            Self::Matrix | Self::Map | Self::WhatIf => &[Members(TableKind::Matrix)],
            Self::History => &[Summary],
            Self::HallOfFame => &[HallOfFame],
        }
    }

    pub fn is_offered_by(self, rules: &Rules) -> bool {
        self.tables().iter().all(|table| table.is_offered_by(rules))
    }

    /// Whether the tab shows tables with a column for each member.
    pub fn shows_pairs(self) -> bool {
        matches!(self, Self::Distances | Self::Matrix)
    }

    /// Whether the tab can show the hill after an earlier turn.
    pub fn has_past(self) -> bool {
        !matches!(self, Self::History | Self::HallOfFame | Self::WhatIf)
    }

    /// Whether the tab lists the members, so that they can be searched.
    pub fn lists_members(self) -> bool {
        self.has_past() && self != Self::Map
    }
}
