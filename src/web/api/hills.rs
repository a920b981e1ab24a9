//! Hills, their tables and their past.

use std::ops::Range;
use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::response::Response;
use corehill_report::TableWindow;
use corehill_report::json::HillView;

use super::download::{Download, TableResponse};
use super::json::{HillInfo, Turn, WholeHill};
use crate::service::{Error, HillSnapshot, Result, Service};
use crate::web::queries::{MAX_ROWS, PageSize, TableQuery};
use crate::web::tables::HillTable;

/// For turns, and for the members of an unlimited hill.
const LONG_LIST: PageSize = PageSize {
    default: 100,
    max: MAX_ROWS,
};
/// For the members of a hill with slots, which are given all at once.
const SHORT_LIST: PageSize = PageSize {
    default: MAX_ROWS,
    max: MAX_ROWS,
};

/// About the most columns that a table has, unless it is a table of pairs.
const COLUMNS_OF_A_LIST: usize = 16;
/// A table of pairs starts with the rank and the name.
const COLUMNS_BEFORE_PAIRS: usize = 2;

/// The hills.
#[utoipa::path(
    get,
    path = "/hills",
    responses((status = 200, description = "In the keeper's order", body = Vec<HillInfo>)),
)]
pub async fn list_hills(State(service): State<Arc<Service>>) -> Json<Vec<HillInfo>> {
    let mut hills = Vec::new();
    for served in service.hills.all() {
        let snapshot = served.snapshot().await;
        hills.push(HillInfo::of(served, &snapshot));
    }
    Json(hills)
}

/// A hill's members and matrix. An unlimited hill gives 100 members by default, and no hill gives over 250.
#[utoipa::path(
    get,
    path = "/hills/{key}",
    params(("key" = String, Path), TableQuery),
    responses((status = 200, description = "The hill", body = WholeHill)),
)]
pub async fn show_hill(
    State(service): State<Arc<Service>>,
    Path(key): Path<String>,
    Query(query): Query<TableQuery>,
) -> Result<Json<WholeHill>> {
    let served = service.hills.find(&key)?;
    let history = &service.hills.history;
    let snapshot = history.snapshot_after(served, query.turn).await?;
    let page_size = match snapshot.hill.rules().slots {
        Some(_) => SHORT_LIST,
        None => LONG_LIST,
    };
    Ok(Json(WholeHill {
        info: HillInfo::of(served, &snapshot),
        view: HillView::of(&snapshot.hill, &query.window(page_size)),
    }))
}

/// A table as the pages show it. With no `limit`, it is whole.
#[utoipa::path(
    get,
    path = "/hills/{key}/tables/{table}",
    params(
        ("key" = String, Path),
        (
            "table" = String,
            Path,
            description = "standings, recursive, discriminant1, discriminant2, distance1, distance2, matrix, \
                           summary or hall-of-fame"
        ),
        TableQuery,
        Download,
    ),
    responses(TableResponse),
)]
pub async fn show_table(
    State(service): State<Arc<Service>>,
    Path((key, name)): Path<(String, String)>,
    Query(query): Query<TableQuery>,
    Query(download): Query<Download>,
) -> Result<Response> {
    let served = service.hills.find(&key)?.clone();
    let table = HillTable::named(&name)?;
    let turn = match table {
        HillTable::Members(_) => query.turn,
        HillTable::Summary | HillTable::HallOfFame => None,
    };
    let snapshot = service.hills.history.snapshot_after(&served, turn).await?;
    table.check_offered(&snapshot)?;
    let window = query.window(PageSize::UNLIMITED);
    let columns = count_columns(table, &snapshot, &window)?;
    let end = window.rows.end.min(table.count_rows(&snapshot, &window));
    let rows = window.rows.start..end;
    let build = move |rows: Range<usize>| {
        let service = service.clone();
        let served = served.clone();
        let snapshot = snapshot.clone();
        let window = TableWindow {
            rows,
            ..window.clone()
        };
        async move { table.build(&service, &served, &snapshot, &window).await }
    };
    download.respond_in_pieces(rows, columns, build).await
}

/// Refuses a wide table that is to be sorted, since sorting needs all its rows in memory at once.
fn count_columns(table: HillTable, snapshot: &HillSnapshot, window: &TableWindow) -> Result<usize> {
    if !table.is_of_pairs() {
        return Ok(COLUMNS_OF_A_LIST);
    }
    let members = window.seats_in_columns(snapshot.hill.ranking()).len();
    if window.order.is_some() && members > MAX_ROWS {
        return Err(Error::Invalid(format!(
            "To sort a table of pairs, give a `limit` of at most {MAX_ROWS}."
        )));
    }
    Ok(COLUMNS_BEFORE_PAIRS + members)
}

/// A hill's challenges and withdrawals, newest first.
#[utoipa::path(
    get,
    path = "/hills/{key}/turns",
    params(("key" = String, Path), TableQuery),
    responses((status = 200, description = "The turns", body = Vec<Turn>)),
)]
pub async fn list_turns(
    State(service): State<Arc<Service>>,
    Path(key): Path<String>,
    Query(query): Query<TableQuery>,
) -> Result<Json<Vec<Turn>>> {
    let served = service.hills.find(&key)?;
    let last_turn = served.snapshot().await.counters.turn;
    let rows = query.window(LONG_LIST).rows;
    let turns = service.hills.history.turns(served, last_turn, rows).await?;
    Ok(Json(turns.iter().map(Turn::from).collect()))
}
