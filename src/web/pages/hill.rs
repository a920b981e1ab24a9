//! A hill's tables.

use askama::Template;
use axum::extract::{Path, Query, State};
use strum::VariantArray;

use super::tabs::{HillHead, Tab};
use super::{Page, render};
use crate::service::{Error, Service};
use crate::web::App;
use crate::web::tables::{MAX_SIDE, TableQuery};
use corehill_core::hill::{Distance, Hill, Rule, Seat};
use corehill_report::TableHtml;
use corehill_report::pictures::{self, Marks, Picture, SimilarityPictures};
use corehill_report::{Clusters, Row, Table, TableWindow, Value};

const LIST_PAGE: usize = 100;
const GRID_PAGE: usize = 50;

#[derive(Template)]
#[template(path = "hill.html")]
struct HillPage<'a> {
    head: HillHead<'a>,
    tables: Vec<TableHtml>,
    pictures: Vec<Picture>,
    /// The label and the link that order the heat maps the other way.
    reorder: Option<(&'static str, String)>,
    /// Whether there is more than a page of members, and so a box to search them.
    is_large: bool,
    search: String,
    /// Links to the other parts of the tables.
    pages: Vec<(&'static str, String)>,
}

impl HillPage<'_> {
    fn has_stars(&self) -> bool {
        let mut values = self
            .tables
            .iter()
            .flat_map(|part| &part.table.rows)
            .flat_map(|row| &row.values);
        values.any(|value| matches!(value, Value::Text(text) if text.contains(" *")))
    }
}

pub async fn show_standings(
    State(service): State<App>,
    Path(key): Path<String>,
    Query(part): Query<TableQuery>,
) -> Page {
    show(&service, &key, Tab::Standings, part).await
}

pub async fn show_tab(
    State(service): State<App>,
    Path((key, name)): Path<(String, String)>,
    Query(part): Query<TableQuery>,
) -> Page {
    let tab = Tab::VARIANTS
        .iter()
        .find(|tab| tab.path().strip_prefix('/') == Some(&name));
    show(&service, &key, *tab.ok_or(Error::NotFound("page"))?, part).await
}

async fn show(service: &Service, key: &str, tab: Tab, part: TableQuery) -> Page {
    let served = service.hills.find(key)?;
    let head = HillHead::new(service, served, tab, part.turn).await?;
    let tab = head.tab;
    let hill = &head.snapshot.hill;
    let is_grid = tab.is_grid();
    let (size, most) = if is_grid {
        (GRID_PAGE, LIST_PAGE)
    } else {
        (LIST_PAGE, MAX_SIDE)
    };
    let window = part.window(size, most);
    let rows = if tab == Tab::Map {
        0
    } else {
        tab.tables()[0].count_rows(&head.snapshot, &window)
    };
    let mut tables = Vec::new();
    for table in tab.tables() {
        let sheet = table
            .sheet(service, served, &head.snapshot, &window)
            .await?;
        let whole = TableQuery {
            turn: head.turn,
            ..TableQuery::default()
        };
        let download = format!(
            "/api/hills/{}/tables/{}?{}&",
            served.key,
            table.name(),
            whole.query()
        )
        .replace("?&", "?");
        let is_paged = sheet.rows.len() < rows;
        tables.push(TableHtml {
            is_paged,
            order: window.order,
            ..TableHtml::with_download(sheet, download)
        });
    }
    let pages = other_pages(&head, &part, &window, rows);
    let is_clustered = part.clustered.unwrap_or(true);
    let other_order = head.link(
        tab,
        &TableQuery {
            clustered: Some(!is_clustered),
            ..part.clone()
        },
    );
    let reorder = is_grid.then_some((
        if is_clustered {
            "Order the colours by rank"
        } else {
            "Order the colours by cluster"
        },
        other_order,
    ));
    let pictures = match tab {
        Tab::History => {
            let moments = service.hills.history.turn_summaries(served).await?;
            pictures::diversity(&served.key, &moments)
                .into_iter()
                .chain(pictures::kings(&moments))
                .collect()
        }
        Tab::Map => {
            let likeness = SimilarityPictures::of(hill, hill.rules().distance, Marks::of(hill));
            tables = likeness
                .iter()
                .map(|likeness| TableHtml::new(likeness.groups()))
                .collect();
            likeness
                .iter()
                .flat_map(|likeness| {
                    [
                        likeness.map(),
                        likeness.score_against_distance(),
                        likeness.tree(),
                    ]
                })
                .collect()
        }
        _ => draw(hill, tab, &tables[0].table, is_clustered),
    };
    let is_large = hill.members().len() > size && tab.has_past() && tab != Tab::Map;
    render(&HillPage {
        pictures,
        reorder,
        is_large,
        search: window.search,
        head,
        tables,
        pages,
    })
}

/// The label and the link of each page next to this one, in a table of so many `rows`.
fn other_pages(
    head: &HillHead,
    part: &TableQuery,
    window: &TableWindow,
    rows: usize,
) -> Vec<(&'static str, String)> {
    let (row, column, step, is_grid) = (
        window.rows.start,
        window.columns.start,
        window.rows.len(),
        head.tab.is_grid(),
    );
    let to_row = |row: usize| {
        let column_offset = is_grid.then_some(column as u32);
        head.link(
            head.tab,
            &TableQuery {
                offset: Some(row as u32),
                column_offset,
                ..part.clone()
            },
        )
    };
    // The column that the rows are sorted by may be among those that go.
    let to_column = |column: usize| {
        head.link(
            head.tab,
            &TableQuery {
                column_offset: Some(column as u32),
                sort: None,
                falling: None,
                ..part.clone()
            },
        )
    };
    let columns = if is_grid {
        head.snapshot.hill.members().len()
    } else {
        0
    };
    let pages = [
        (row > 0).then(|| ("Previous", to_row(row.saturating_sub(step)))),
        (row + step < rows).then(|| ("Next", to_row(row + step))),
        (is_grid && column > 0)
            .then(|| ("Earlier columns", to_column(column.saturating_sub(step)))),
        (column + step < columns).then(|| ("Later columns", to_column(column + step))),
    ];
    pages.into_iter().flatten().collect()
}

/// The pictures that stand beside a tab's tables.
fn draw(hill: &Hill, tab: Tab, sheet: &Table, is_clustered: bool) -> Vec<Picture> {
    let Some(duels) = hill.duels() else {
        return Vec::new();
    };
    let member = |row: &Row| {
        if let Value::Warrior(warrior) = &row.values[1] {
            hill.find(warrior.id)
        } else {
            None
        }
    };
    let mut members: Vec<Seat> = sheet.rows.iter().filter_map(member).collect();
    members.sort_by_key(|&member| hill.figures(member).rank);
    let heat_map = |distance: Option<Distance>| {
        let clustered = || {
            Clusters::of(duels, &members, distance.unwrap_or(hill.rules().distance))
                .order
                .iter()
                .map(|&index| members[index])
                .collect()
        };
        pictures::heat_map(
            duels,
            &if is_clustered {
                clustered()
            } else {
                members.clone()
            },
            distance,
        )
    };
    let scatter = |distance| {
        Some(SimilarityPictures::of(hill, distance, Marks::of(hill))?.score_against_distance())
    };
    match tab {
        _ if members.len() < 2 => Vec::new(),
        Tab::Standings if hill.rules().rule == Rule::Discriminant => {
            Vec::from_iter(scatter(hill.rules().distance))
        }
        Tab::Discriminants => Distance::BOTH.into_iter().filter_map(scatter).collect(),
        Tab::Distances => Distance::BOTH.map(Some).map(heat_map).into(),
        Tab::Matrix => vec![heat_map(None)],
        _ => Vec::new(),
    }
}
