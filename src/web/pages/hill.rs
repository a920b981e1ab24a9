//! A hill's tables.

use askama::Template;
use axum::extract::{Path, Query, State};
use strum::VariantArray;

use super::tabs::{HillHead, Tab};
use super::{Page, SheetPart, render};
use crate::hill::{Clusters, Distance, Hill, Rule, Window};
use crate::service::{Error, Past, Service};
use crate::web::App;
use crate::web::pictures::{self, Likeness, Marks, Picture};
use crate::web::tables::{MAX_SIDE, Part};

const LIST_PAGE: usize = 100;
const GRID_PAGE: usize = 50;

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
    let is_grid = tab.is_grid();
    let (size, most) = if is_grid { (GRID_PAGE, LIST_PAGE) } else { (LIST_PAGE, MAX_SIDE) };
    let window = part.window(size, most);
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
    let pages = other_pages(&head, &part, &window, total, sheets[0].sheet.rows.len());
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

/// The label and the link of each page next to this one, which shows `shown` of `total` rows.
fn other_pages(
    head: &HillHead,
    part: &Part,
    window: &Window,
    total: usize,
    shown: usize,
) -> Vec<(&'static str, String)> {
    let (row, column, step, is_grid) = (window.rows.start, window.columns.start, window.rows.len(), head.tab.is_grid());
    let link = |row: usize, column: usize| {
        let column_offset = is_grid.then_some(column as u32);
        head.link(head.tab, &Part { offset: Some(row as u32), column_offset, ..part.clone() })
    };
    let pages = [
        (row > 0).then(|| ("Previous", link(row.saturating_sub(step), column))),
        (row + step < total && shown == step).then(|| ("Next", link(row + step, column))),
        (is_grid && column > 0).then(|| ("Earlier columns", link(row, column.saturating_sub(step)))),
        (is_grid && column + step < total).then(|| ("Later columns", link(row, column + step))),
    ];
    pages.into_iter().flatten().collect()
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
