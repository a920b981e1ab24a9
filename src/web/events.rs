//! Server-sent events, which tell a page that it is out of date. The page then fetches itself again.

use std::convert::Infallible;
use std::time::Duration;

use axum::extract::{Query, State};
use axum::response::Sse;
use axum::response::sse::{Event, KeepAlive};
use futures_util::{Stream, StreamExt, stream};
use serde::Deserialize;

use super::App;
use crate::service::Result;

/// No page is told of more than a change in this time.
const CALM: Duration = Duration::from_millis(150);

/// With no hill, every change of the queue.
#[derive(Deserialize)]
pub struct Topic {
    hill: Option<String>,
    /// Also each pairing that ends on that hill.
    #[serde(default)]
    fights: bool,
}

/// The first event comes at once, since something may have changed after the page was made.
pub async fn stream_events(
    State(service): State<App>,
    Query(topic): Query<Topic>,
) -> Result<Sse<impl Stream<Item = std::result::Result<Event, Infallible>>>> {
    let mut changes = match topic.hill {
        Some(key) if topic.fights => service.hills.find(&key)?.fight_changes(),
        Some(key) => service.hills.find(&key)?.turn_changes(),
        None => service.signals.changes(),
    };
    changes.mark_changed();
    let events = stream::unfold(changes, async |mut changes| {
        changes.changed().await.ok()?;
        tokio::time::sleep(CALM).await;
        changes.mark_unchanged();
        Some((Ok(Event::default().data("change")), changes))
    });
    Ok(
        Sse::new(events.take_until(async move { service.signals.stopped().await }))
            .keep_alive(KeepAlive::default()),
    )
}
