//! Starting and stopping notices by mail. Mail scanners follow links, so only a POST changes anything.

use askama::Template;
use axum::extract::{Path, State};

use super::{Page, render};
use crate::web::App;

#[derive(Template)]
#[template(path = "notices.html")]
struct NoticesPage {
    token: String,
    are_on: bool,
}

pub async fn show_notices(State(service): State<App>, Path(token): Path<String>) -> Page {
    render(&NoticesPage {
        are_on: service.mail.outbox.has_notices(&token).await?,
        token,
    })
}

pub async fn start_notices(State(service): State<App>, Path(token): Path<String>) -> Page {
    service.mail.outbox.set_notices(&token, true).await?;
    render(&NoticesPage {
        token,
        are_on: true,
    })
}

/// This is also the one-click address of RFC 8058, which may not redirect.
pub async fn stop_notices(State(service): State<App>, Path(token): Path<String>) -> Page {
    service.mail.outbox.set_notices(&token, false).await?;
    render(&NoticesPage {
        token,
        are_on: false,
    })
}
