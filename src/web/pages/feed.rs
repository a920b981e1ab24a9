//! A hill for feed readers, and as plain text.

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::http::header;
use axum::response::IntoResponse;
use itertools::Itertools;

use super::render;
use crate::service::{Result, ServedHill, Turn};
use crate::web::App;
use crate::web::tables::TableQuery;

const ENTRIES: usize = 50;

#[derive(Template)]
#[template(path = "feed.xml")]
struct Feed<'a> {
    /// Empty unless the keeper has said; links are then relative to the feed.
    url: &'a str,
    served: &'a ServedHill,
    turns: Vec<Turn>,
}

impl Feed<'_> {
    fn title(turn: &Turn) -> String {
        let gone = || {
            turn.departures
                .iter()
                .map(|departure| format!("{} {}.", departure.warrior.name, departure.reason))
                .join(" ")
        };
        turn.verdict.as_ref().map_or_else(gone, ToString::to_string)
    }
}

pub async fn show_feed(
    State(service): State<App>,
    Path(key): Path<String>,
) -> Result<impl IntoResponse> {
    let served = service.hills.find(&key)?;
    let turns = service
        .hills
        .history
        .turns(served, served.snapshot().await.counters.turn, 0..ENTRIES)
        .await?;
    let feed = Feed {
        url: service.site.url.as_deref().unwrap_or_default(),
        served,
        turns,
    };
    Ok((
        [(header::CONTENT_TYPE, "application/atom+xml; charset=utf-8")],
        render(&feed)?.0,
    ))
}

pub async fn show_classic_table(
    State(service): State<App>,
    Path(key): Path<String>,
    Query(part): Query<TableQuery>,
) -> Result<String> {
    let snapshot = service
        .hills
        .history
        .snapshot_after(service.hills.find(&key)?, part.turn)
        .await?;
    Ok(corehill_report::classic_table(
        &snapshot.hill,
        &part.window(usize::MAX, usize::MAX),
    ))
}
