//! A hill's page, which shows one tab at a time.

use std::sync::Arc;

use askama::Template;
use axum::extract::{Path, Query, State};
use corehill_core::hill::PushOffRule;
use corehill_report::pictures::{self, Marks, Picture, SimilarityPictures};
use corehill_report::{Table, TableHtml, TableWindow};

use super::head::HillHead;
use super::paging::{Link, Paging};
use super::pictures::{HeatMapOrder, pictures_of_tab};
use super::tab::Tab;
use crate::service::{Error, Result, Service};
use crate::web::pages::render::{Page, render};
use crate::web::queries::{MAX_ROWS, PageSize, TableQuery};
use crate::web::tables::{self, HillTable};

const PAGE_OF_A_LIST: PageSize = PageSize {
    default: 100,
    max: MAX_ROWS,
};
/// A table of pairs grows with the square of its rows, so its pages are shorter.
const PAGE_OF_PAIRS: PageSize = PageSize {
    default: 50,
    max: 100,
};

pub async fn show_standings(
    State(service): State<Arc<Service>>,
    Path(key): Path<String>,
    Query(query): Query<TableQuery>,
) -> Page {
    show(&service, &key, Tab::Standings, query).await
}

pub async fn show_tab(
    State(service): State<Arc<Service>>,
    Path((key, name)): Path<(String, String)>,
    Query(query): Query<TableQuery>,
) -> Page {
    let tab = Tab::named(&name).ok_or(Error::NotFound("page"))?;
    show(&service, &key, tab, query).await
}

async fn show(service: &Service, key: &str, tab: Tab, query: TableQuery) -> Page {
    let served = service.hills.find(key)?;
    let head = HillHead::load(service, served, tab, query.turn).await?;
    for table in head.tab.tables() {
        table.check_offered(&head.snapshot)?;
    }
    let mut page = HillPage::empty(head, query);
    match page.head.tab {
        Tab::Map => page.fill_with_map(),
        Tab::History => page.fill_with_history(service).await?,
        _ => page.fill_with_tables(service).await?,
    }
    render(&page)
}

#[derive(Template)]
#[template(path = "hill.html")]
struct HillPage<'a> {
    head: HillHead<'a>,
    query: TableQuery,
    window: TableWindow,
    tables: Vec<TableHtml>,
    pictures: Vec<Picture>,
    /// Whether the summary marks a warrior with a star, which the page then explains.
    has_stars: bool,
}

impl<'a> HillPage<'a> {
    fn empty(head: HillHead<'a>, query: TableQuery) -> Self {
        Self {
            window: query.window(page_size(head.tab)),
            head,
            query,
            tables: Vec::new(),
            pictures: Vec::new(),
            has_stars: false,
        }
    }

    fn fill_with_map(&mut self) {
        let hill = &self.head.snapshot.hill;
        let distance = hill.rules().distance;
        if let Some(similarity) = SimilarityPictures::of(hill, distance, Marks::of(hill)) {
            self.tables = vec![TableHtml::new(similarity.groups())];
            self.pictures = vec![
                similarity.map(),
                similarity.score_against_distance(),
                similarity.tree(),
            ];
        }
    }

    async fn fill_with_history(&mut self, service: &Service) -> Result<()> {
        let served = self.head.served;
        let last_turn = self.head.snapshot.counters.turn;
        let summary = tables::summary(service, served, last_turn, &self.window).await?;
        self.has_stars = summary.has_stars;
        self.add_table(HillTable::Summary, summary.table);
        let turns = service.hills.history.turn_summaries(served).await?;
        if let Some(picture) = pictures::diversity(&served.key, &turns) {
            self.pictures.push(picture);
        }
        if let Some(picture) = pictures::kings(&turns) {
            self.pictures.push(picture);
        }
        Ok(())
    }

    async fn fill_with_tables(&mut self, service: &Service) -> Result<()> {
        let tab = self.head.tab;
        let served = self.head.served;
        let snapshot = self.head.snapshot.clone();
        for &kind in tab.tables() {
            let table = kind.build(service, served, &snapshot, &self.window).await?;
            self.add_table(kind, table);
        }
        let first_table = &self.tables[0].table;
        self.pictures = pictures_of_tab(&snapshot.hill, tab, first_table, self.heat_map_order());
        Ok(())
    }

    fn add_table(&mut self, kind: HillTable, table: Table) {
        let mut download = format!(
            "/api/hills/{}/tables/{}?",
            self.head.served.key,
            kind.name()
        );
        if let Some(turn) = self.head.turn {
            download += &format!("turn={turn}&");
        }
        self.tables.push(TableHtml {
            download: Some(download),
            is_paged: table.rows.len() < self.total_rows(),
            order: self.window.order,
            table,
        });
    }

    /// The rows on all the pages of the tab. The map has only one page.
    fn total_rows(&self) -> usize {
        match self.head.tab {
            Tab::Map => 0,
            tab => tab.tables()[0].count_rows(&self.head.snapshot, &self.window),
        }
    }

    fn links_to_other_pages(&self) -> Vec<Link> {
        let paging = Paging {
            head: &self.head,
            query: &self.query,
            window: &self.window,
            total_rows: self.total_rows(),
        };
        paging.links()
    }

    /// A search is offered if the members do not fit on one page.
    fn has_search_box(&self) -> bool {
        let tab = self.head.tab;
        tab.lists_members() && self.head.snapshot.hill.members().len() > page_size(tab).default
    }

    fn heat_map_order(&self) -> HeatMapOrder {
        match self.query.clustered {
            None | Some(true) => HeatMapOrder::ByCluster,
            Some(false) => HeatMapOrder::ByRank,
        }
    }

    /// `None` if the tab has no heat maps.
    fn link_to_other_order(&self) -> Option<Link> {
        if !self.head.tab.shows_pairs() {
            return None;
        }
        let link = match self.heat_map_order() {
            HeatMapOrder::ByCluster => Link {
                label: "Order the colours by rank",
                path: self.link_to_order(HeatMapOrder::ByRank),
            },
            HeatMapOrder::ByRank => Link {
                label: "Order the colours by cluster",
                path: self.link_to_order(HeatMapOrder::ByCluster),
            },
        };
        Some(link)
    }

    fn link_to_order(&self, order: HeatMapOrder) -> String {
        self.head.link_with(&TableQuery {
            clustered: Some(matches!(order, HeatMapOrder::ByCluster)),
            ..self.query.clone()
        })
    }
}

fn page_size(tab: Tab) -> PageSize {
    if tab.shows_pairs() {
        PAGE_OF_PAIRS
    } else {
        PAGE_OF_A_LIST
    }
}
