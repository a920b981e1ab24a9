//! A hill's tabs, and the heading that they stand under.

use std::sync::Arc;

use askama::Template;
use strum::VariantArray;

use crate::hill::TableKind;
use crate::service::{Board, Ring};
use crate::web::tables::{HillTable, Part};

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
    pub fn path(self) -> String {
        if self == Self::Standings { String::new() } else { format!("/{self}").to_lowercase().replace(' ', "-") }
    }

    pub fn tables(self) -> &'static [HillTable] {
        use HillTable::*;
        use TableKind::*;
        match self {
            Self::Standings => &[Figures(Standings)],
            Self::Recursive => &[Figures(Recursive)],
            Self::Discriminants => &[Figures(Discriminant1), Figures(Discriminant2)],
            Self::Distances => &[Figures(Distance1), Figures(Distance2)],
            Self::Matrix | Self::Map | Self::WhatIf => &[Figures(Matrix)],
            Self::History => &[Summary],
            Self::HallOfFame => &[HallOfFame],
        }
    }

    /// Whether its tables are of pairs.
    pub fn is_grid(self) -> bool {
        matches!(self, Self::Distances | Self::Matrix)
    }

    /// Whether it can show the hill after an earlier turn.
    pub fn has_past(self) -> bool {
        !matches!(self, Self::History | Self::HallOfFame | Self::WhatIf)
    }
}

/// What stands above each of a hill's pages.
#[derive(Template)]
#[template(path = "parts/hill-head.html")]
pub struct HillHead<'a> {
    pub ring: &'a Ring,
    /// As it stands now.
    pub board: Arc<Board>,
    pub tab: Tab,
    /// The earlier turn that is being shown.
    pub turn: Option<u32>,
}

impl<'a> HillHead<'a> {
    pub async fn new(ring: &'a Ring, tab: Tab, turn: Option<u32>) -> Self {
        Self { ring, board: ring.board().await, tab, turn: turn.filter(|_| tab.has_past()) }
    }

    /// Each tab that the hill has, with its link.
    fn tabs(&self) -> impl Iterator<Item = (Tab, String)> {
        let offered =
            Tab::VARIANTS.iter().filter(|tab| tab.tables().iter().all(|table| table.is_offered_by(self.ring)));
        offered
            .map(|&tab| (tab, self.link(tab, &Part { turn: self.turn.filter(|_| tab.has_past()), ..Part::default() })))
    }

    pub fn link(&self, tab: Tab, part: &Part) -> String {
        format!("/hills/{}{}?{}", self.ring.key, tab.path(), part.query()).trim_end_matches('?').to_owned()
    }

    fn at_turn(&self, turn: u32) -> String {
        self.link(self.tab, &Part { turn: Some(turn), ..Part::default() })
    }
}
