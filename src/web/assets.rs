//! The static files, built into the program.

use axum::extract::Path;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use rust_embed::Embed;

use crate::service::{Error, Result};

#[derive(Embed)]
#[folder = "static"]
struct Assets;

/// The site's own styles, after those that it shares with the pages that stand alone.
pub async fn serve_stylesheet() -> Response {
    const STYLESHEET: &str = include_str!("../../static/style.css");
    let headers = [
        (header::CONTENT_TYPE, "text/css; charset=utf-8"),
        (header::CACHE_CONTROL, "max-age=600"),
    ];
    (
        headers,
        [corehill_report::STYLESHEET, STYLESHEET].join("\n"),
    )
        .into_response()
}

pub async fn serve(Path(path): Path<String>) -> Result<Response> {
    let file = Assets::get(&path).ok_or(Error::NotFound("file"))?;
    let kind = match path.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    };
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CACHE_CONTROL, "max-age=600"),
    ];
    Ok((headers, file.data).into_response())
}
