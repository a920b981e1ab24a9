//! A hill's tabs, and the heading that they stand under.

use std::sync::Arc;

use askama::Template;
use strum::VariantArray;

use crate::service::{HillSnapshot, Result, ServedHill, Service};
use crate::web::tables::{HillTable, TableQuery};
use corehill_core::hill::Rules;
use corehill_report::TableKind;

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
        if self == Self::Standings {
            String::new()
        } else {
            format!("/{self}").to_lowercase().replace(' ', "-")
        }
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

    fn is_offered_by(self, rules: &Rules) -> bool {
        self.tables().iter().all(|table| table.is_offered_by(rules))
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
    pub served: &'a ServedHill,
    /// As it is shown.
    pub snapshot: Arc<HillSnapshot>,
    /// The hill's latest turn.
    pub last_turn: u32,
    pub tab: Tab,
    /// The earlier turn that is being shown.
    pub turn: Option<u32>,
}

impl<'a> HillHead<'a> {
    pub async fn new(
        service: &Service,
        served: &'a ServedHill,
        tab: Tab,
        turn: Option<u32>,
    ) -> Result<Self> {
        let turn = turn.filter(|_| tab.has_past());
        let snapshot = service.hills.history.snapshot_after(served, turn).await?;
        // A step to another turn may lead to one at which the hill had slots.
        let has_lost_tab =
            turn.is_some() && tab == Tab::Recursive && !tab.is_offered_by(snapshot.hill.rules());
        let tab = if has_lost_tab { Tab::Standings } else { tab };
        Ok(Self {
            served,
            snapshot,
            last_turn: served.snapshot().await.counters.turn,
            tab,
            turn,
        })
    }

    /// Each tab that the hill has, with its link.
    fn tabs(&self) -> impl Iterator<Item = (Tab, String)> {
        let offered = Tab::VARIANTS
            .iter()
            .filter(|tab| tab.is_offered_by(self.snapshot.hill.rules()));
        offered.map(|&tab| {
            (
                tab,
                self.link(
                    tab,
                    &TableQuery {
                        turn: self.turn.filter(|_| tab.has_past()),
                        ..TableQuery::default()
                    },
                ),
            )
        })
    }

    fn link_to_now(&self) -> String {
        let tab = if self.tab.is_offered_by(&self.served.rules) {
            self.tab
        } else {
            Tab::Standings
        };
        self.link(tab, &TableQuery::default())
    }

    pub fn link(&self, tab: Tab, part: &TableQuery) -> String {
        format!("/hills/{}{}?{}", self.served.key, tab.path(), part.query())
            .trim_end_matches('?')
            .to_owned()
    }

    fn at_turn(&self, turn: u32) -> String {
        self.link(
            self.tab,
            &TableQuery {
                turn: Some(turn),
                ..TableQuery::default()
            },
        )
    }
}
