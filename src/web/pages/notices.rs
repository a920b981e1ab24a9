//! Starting and stopping notices by mail. Mail scanners follow links, so only a POST changes anything.

use std::sync::Arc;

use askama::Template;
use axum::extract::{Path, State};

use super::render::{Page, render};
use crate::service::Service;

#[derive(Template)]
#[template(path = "notices.html")]
struct NoticesPage {
    token: String,
    are_on: bool,
}

pub async fn show_notices(State(service): State<Arc<Service>>, Path(token): Path<String>) -> Page {
    let are_on = service.mail.outbox.has_notices(&token).await?;
    render(&NoticesPage { token, are_on })
}

pub async fn start_notices(State(service): State<Arc<Service>>, Path(token): Path<String>) -> Page {
    let are_on = true;
    service.mail.outbox.set_notices(&token, are_on).await?;
    render(&NoticesPage { token, are_on })
}

/// This is also the one-click unsubscribe address of RFC 8058, which may not redirect.
pub async fn stop_notices(State(service): State<Arc<Service>>, Path(token): Path<String>) -> Page {
    let are_on = false;
    service.mail.outbox.set_notices(&token, are_on).await?;
    render(&NoticesPage { token, are_on })
}
