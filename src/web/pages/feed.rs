//! A hill for feed readers, and as plain text.

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::http::header;
use axum::response::IntoResponse;
use itertools::Itertools;

use super::render;
use crate::service::{Result, Ring, Turn};
use crate::web::App;
use crate::web::tables::Part;

const ENTRIES: usize = 50;

#[derive(Template)]
#[template(path = "feed.xml")]
struct Feed<'a> {
    /// Empty unless the keeper has said; links are then relative to the feed.
    url: &'a str,
    ring: &'a Ring,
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

pub async fn show_feed(State(service): State<App>, Path(key): Path<String>) -> Result<impl IntoResponse> {
    let ring = service.ring(&key)?;
    let turns = service.turns(ring, ring.board().await.clock.turn, 0..ENTRIES).await?;
    let feed = Feed { url: service.url.as_deref().unwrap_or_default(), ring, turns };
    Ok(([(header::CONTENT_TYPE, "application/atom+xml; charset=utf-8")], render(&feed)?.0))
}

pub async fn show_classic_table(
    State(service): State<App>,
    Path(key): Path<String>,
    Query(part): Query<Part>,
) -> Result<String> {
    let board = service.board_after(service.ring(&key)?, part.turn).await?;
    Ok(board.hill.classic_table(&part.window(usize::MAX, usize::MAX)))
}
