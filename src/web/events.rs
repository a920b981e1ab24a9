//! Server-sent events, which tell a page that it is out of date. The page then fetches itself again.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Query, State};
use axum::response::sse::{Event, KeepAlive};
use axum::response::{IntoResponse, Sse};
use futures_util::{StreamExt, stream};
use serde::Deserialize;

use crate::service::{Result, Service};

/// All the changes within this time are told in one event.
const MIN_EVENT_INTERVAL: Duration = Duration::from_millis(150);

/// The changes that a page wants to hear of.
#[derive(Deserialize)]
pub struct Topic {
    /// Each turn of this hill. With no hill, each change of the queue.
    hill: Option<String>,
    /// Also each pairing that ends on that hill.
    #[serde(default)]
    fights: bool,
}

pub async fn stream_events(
    State(service): State<Arc<Service>>,
    Query(topic): Query<Topic>,
) -> Result<impl IntoResponse> {
    let mut changes = match topic.hill {
        Some(key) if topic.fights => service.hills.find(&key)?.fight_changes(),
        Some(key) => service.hills.find(&key)?.turn_changes(),
        None => service.signals.changes(),
    };
    // The first event comes at once, since something may have changed after the page was made.
    changes.mark_changed();
    let events = stream::unfold(changes, async |mut changes| {
        changes.changed().await.ok()?;
        tokio::time::sleep(MIN_EVENT_INTERVAL).await;
        changes.mark_unchanged();
        Some((Event::default().data("change"), changes))
    });
    let server_stop = async move { service.signals.stopped().await };
    let events = events.take_until(server_stop).map(Ok::<_, Infallible>);
    Ok(Sse::new(events).keep_alive(KeepAlive::default()))
}
