//! What stands above each of a hill's pages: its title, its settings and its tabs.

use std::sync::Arc;

use askama::Template;
use strum::VariantArray;

use super::tab::Tab;
use crate::service::{HillSnapshot, Result, ServedHill, Service};
use crate::web::queries::TableQuery;

#[derive(Template)]
#[template(path = "parts/hill-head.html")]
pub struct HillHead<'a> {
    pub served: &'a ServedHill,
    /// The hill after the turn that is shown.
    pub snapshot: Arc<HillSnapshot>,
    pub tab: Tab,
    /// `None` if the hill is shown as it stands.
    pub turn: Option<u32>,
    last_turn: u32,
}

impl<'a> HillHead<'a> {
    pub async fn load(
        service: &Service,
        served: &'a ServedHill,
        mut tab: Tab,
        turn: Option<u32>,
    ) -> Result<Self> {
        let turn = if tab.has_past() { turn } else { None };
        let snapshot = service.hills.history.snapshot_after(served, turn).await?;
        // "Earlier" and "Later" may lead to a turn at which the hill had slots, and so no recursive scores.
        if turn.is_some() && tab == Tab::Recursive && !tab.is_offered_by(snapshot.hill.rules()) {
            tab = Tab::Standings;
        }
        Ok(Self {
            served,
            snapshot,
            tab,
            turn,
            last_turn: served.snapshot().await.counters.turn,
        })
    }

    /// A link to the same tab, with another query.
    pub fn link_with(&self, query: &TableQuery) -> String {
        self.link(self.tab, query)
    }

    fn link(&self, tab: Tab, query: &TableQuery) -> String {
        let path = format!("/hills/{}{}", self.served.key, tab.path());
        let query = query.to_query_string();
        if query.is_empty() {
            path
        } else {
            format!("{path}?{query}")
        }
    }

    fn offered_tabs(&self) -> impl Iterator<Item = Tab> {
        let rules = self.snapshot.hill.rules();
        Tab::VARIANTS
            .iter()
            .copied()
            .filter(|tab| tab.is_offered_by(rules))
    }

    /// The link stays at the turn that is shown, if the other tab can.
    fn link_to_tab(&self, tab: &Tab) -> String {
        let turn = if tab.has_past() { self.turn } else { None };
        self.link(*tab, &TableQuery::at_turn(turn))
    }

    fn link_to_turn(&self, turn: u32) -> String {
        self.link_with(&TableQuery::at_turn(Some(turn)))
    }

    /// The hill's rules may have changed, so that it no longer has the tab that is shown.
    fn link_to_now(&self) -> String {
        let tab = if self.tab.is_offered_by(&self.served.rules) {
            self.tab
        } else {
            Tab::Standings
        };
        self.link(tab, &TableQuery::default())
    }
}
