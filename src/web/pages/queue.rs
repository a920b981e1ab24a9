//! The challenges that wait, and those that were judged last.

use std::sync::Arc;

use askama::Template;
use axum::extract::State;
use corehill_report::TableHtml;

use super::render::{Page, render};
use crate::service::{Service, Viewer};
use crate::web::tables;

#[derive(Template)]
#[template(path = "queue.html")]
struct QueuePage {
    waiting: TableHtml,
    judged: TableHtml,
}

pub async fn show_queue(State(service): State<Arc<Service>>, viewer: Option<Viewer>) -> Page {
    let waiting = service.challenges.queue(viewer.as_ref()).await?;
    let judged = service.challenges.recently_judged().await?;
    let download = "/api/queue?".to_owned();
    render(&QueuePage {
        waiting: TableHtml::with_download(tables::challenges("Waiting", &waiting), download),
        judged: TableHtml::new(tables::challenges("Latest verdicts", &judged)),
    })
}
