//! A hill's tables.

use std::sync::Arc;

use askama::Template;
use axum::extract::{Path, Query, State};
use strum::VariantArray;

use super::{Page, SheetPart, render};
use crate::hill::{Clusters, Distance, Hill, Rule, TableKind, Window};
use crate::service::{Board, Error, Past, Ring, Service};
use crate::web::App;
use crate::web::pictures::{self, Likeness, Marks, Picture};
use crate::web::tables::{HillTable, MAX_SIDE, Part};

const LIST_PAGE: usize = 100;
const GRID_PAGE: usize = 50;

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
    fn path(self) -> String {
        if self == Self::Standings { String::new() } else { format!("/{self}").to_lowercase().replace(' ', "-") }
    }

    fn tables(self) -> &'static [HillTable] {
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

    /// Whether it can show the hill after an earlier turn.
    fn has_past(self) -> bool {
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
    turn: Option<u32>,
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

    fn link(&self, tab: Tab, part: &Part) -> String {
        format!("/hills/{}{}?{}", self.ring.key, tab.path(), part.query()).trim_end_matches('?').to_owned()
    }

    fn at_turn(&self, turn: u32) -> String {
        self.link(self.tab, &Part { turn: Some(turn), ..Part::default() })
    }
}

#[derive(Template)]
#[template(path = "hill.html")]
struct HillPage<'a> {
    head: HillHead<'a>,
    sheets: Vec<SheetPart>,
    pictures: Vec<Picture>,
    /// The label and the link that order the heat maps the other way.
    reorder: Option<(&'static str, String)>,
    /// Whether there is more than a page of members, and so a box to search them.
    is_large: bool,
    search: String,
    /// Links to the other parts of the tables.
    pages: Vec<(&'static str, String)>,
}

pub async fn show_standings(State(service): State<App>, Path(key): Path<String>, Query(part): Query<Part>) -> Page {
    show(&service, &key, Tab::Standings, part).await
}

pub async fn show_tab(
    State(service): State<App>,
    Path((key, name)): Path<(String, String)>,
    Query(part): Query<Part>,
) -> Page {
    let tab = Tab::VARIANTS.iter().find(|tab| tab.path().strip_prefix('/') == Some(&name));
    show(&service, &key, *tab.ok_or(Error::NotFound("page"))?, part).await
}

async fn show(service: &Service, key: &str, tab: Tab, part: Part) -> Page {
    let ring = service.ring(key)?;
    let head = HillHead::new(ring, tab, part.turn).await;
    let past = service.past(ring, head.turn).await?;
    let is_grid = matches!(tab, Tab::Distances | Tab::Matrix);
    let size = if is_grid { GRID_PAGE } else { LIST_PAGE };
    let window = part.window(size, if is_grid { LIST_PAGE } else { MAX_SIDE });
    let mut sheets = Vec::new();
    for table in tab.tables() {
        // A download is of the whole table, where that is not too large.
        let whole =
            if is_grid || tab == Tab::History { part.clone() } else { Part { turn: head.turn, ..Part::default() } };
        let download = format!("/api/hills/{}/tables/{}?{}&", ring.key, table.name(), whole.query()).replace("?&", "?");
        sheets.push(SheetPart::offered(table.sheet(service, ring, &past, &window).await?, download));
    }
    let total = match (&past, tab) {
        (_, Tab::History) => head.board.clock.turn as usize,
        (_, Tab::HallOfFame | Tab::Map) => 0,
        (Past::Board(board), _) => board.hill.members().len(),
        (Past::Ranking(ranking), _) => ranking.len(),
    };
    let (rows, columns, step) = (window.rows.start, window.columns.start, window.rows.len());
    let moves = [
        ("Previous", rows > 0, rows.saturating_sub(step), columns),
        ("Next", rows + step < total && sheets[0].sheet.rows.len() == step, rows + step, columns),
        ("Earlier columns", is_grid && columns > 0, rows, columns.saturating_sub(step)),
        ("Later columns", is_grid && columns + step < total, rows, columns + step),
    ];
    let link = |(label, _, rows, columns): (&'static str, bool, usize, usize)| {
        (
            label,
            head.link(
                tab,
                &Part { offset: Some(rows as u32), column_offset: is_grid.then_some(columns as u32), ..part.clone() },
            ),
        )
    };
    let pages = moves.into_iter().filter(|&(_, is_possible, ..)| is_possible).map(link).collect();
    let is_clustered = part.clustered.unwrap_or(true);
    let other_order = head.link(tab, &Part { clustered: Some(!is_clustered), ..part.clone() });
    let reorder = is_grid.then_some((
        if is_clustered { "Order the colours by rank" } else { "Order the colours by cluster" },
        other_order,
    ));
    let pictures = match (tab, &past) {
        (Tab::History, _) => {
            let moments = service.moments(ring).await?;
            pictures::diversity(&ring.key, &moments).into_iter().chain(pictures::kings(&moments)).collect()
        }
        (Tab::Map, Past::Board(board)) => {
            let likeness = Likeness::of(&board.hill, ring.rules.distance, Marks::of(&board.hill));
            sheets = likeness.iter().map(|likeness| SheetPart::new(likeness.groups())).collect();
            likeness
                .iter()
                .flat_map(|likeness| [likeness.map(), likeness.score_against_distance(), likeness.tree()])
                .collect()
        }
        (_, Past::Board(board)) => draw(&board.hill, tab, &window, is_clustered),
        (_, Past::Ranking(_)) => Vec::new(),
    };
    render(&HillPage {
        pictures,
        reorder,
        is_large: total > size && tab.has_past(),
        search: window.search,
        head,
        sheets,
        pages,
    })
}

/// The pictures that stand beside a tab's tables.
fn draw(hill: &Hill, tab: Tab, window: &Window, is_clustered: bool) -> Vec<Picture> {
    let members: Vec<usize> = window.rows(hill, &hill.table().ranking).into_iter().map(|(_, member)| member).collect();
    let heat_map = |distance: Option<Distance>| {
        let clustered = || {
            Clusters::of(hill, &members, distance.unwrap_or(hill.rules().distance))
                .order
                .iter()
                .map(|&index| members[index])
                .collect()
        };
        pictures::heat_map(hill, &if is_clustered { clustered() } else { members.clone() }, distance)
    };
    let scatter = |distance| Some(Likeness::of(hill, distance, Marks::of(hill))?.score_against_distance());
    match tab {
        _ if members.len() < 2 => Vec::new(),
        Tab::Standings if hill.rules().rule == Rule::Discriminant => Vec::from_iter(scatter(hill.rules().distance)),
        Tab::Discriminants => Distance::BOTH.into_iter().filter_map(scatter).collect(),
        Tab::Distances => Distance::BOTH.map(Some).map(heat_map).into(),
        Tab::Matrix => vec![heat_map(None)],
        _ => Vec::new(),
    }
}
