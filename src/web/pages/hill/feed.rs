//! A hill for feed readers, and as plain text.

use std::sync::Arc;

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::http::header;
use axum::response::{Html, IntoResponse};
use corehill_report::classic_table;
use itertools::Itertools;

use crate::service::{Result, ServedHill, Service, Turn};
use crate::web::pages::render::render;
use crate::web::queries::{PageSize, TableQuery};

const FEED_ENTRIES: usize = 50;

#[derive(Template)]
#[template(path = "feed.xml")]
struct Feed<'a> {
    /// The site's address. If the keeper has set none, this is empty and the links are relative.
    url: &'a str,
    served: &'a ServedHill,
    turns: Vec<Turn>,
}

impl Feed<'_> {
    /// The verdict of a challenge, or else who left and why.
    fn title(turn: &Turn) -> String {
        if let Some(verdict) = &turn.verdict {
            return verdict.to_string();
        }
        turn.departures
            .iter()
            .map(|departure| format!("{} {}.", departure.warrior.name, departure.reason))
            .join(" ")
    }
}

pub async fn show_feed(
    State(service): State<Arc<Service>>,
    Path(key): Path<String>,
) -> Result<impl IntoResponse> {
    let served = service.hills.find(&key)?;
    let history = &service.hills.history;
    let last_turn = served.snapshot().await.counters.turn;
    let feed = Feed {
        url: service.site.url.as_deref().unwrap_or_default(),
        served,
        turns: history.turns(served, last_turn, 0..FEED_ENTRIES).await?,
    };
    let Html(xml) = render(&feed)?;
    let headers = [(header::CONTENT_TYPE, "application/atom+xml; charset=utf-8")];
    Ok((headers, xml))
}

pub async fn show_classic_table(
    State(service): State<Arc<Service>>,
    Path(key): Path<String>,
    Query(query): Query<TableQuery>,
) -> Result<String> {
    let served = service.hills.find(&key)?;
    let history = &service.hills.history;
    let snapshot = history.snapshot_after(served, query.turn).await?;
    let window = query.window(PageSize::UNLIMITED);
    Ok(classic_table(&snapshot.hill, &window))
}
