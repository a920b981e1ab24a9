//! The static files, which are built into the program.

use axum::extract::Path;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use rust_embed::Embed;

use crate::service::{Error, Result};

const SITE_STYLESHEET: &str = include_str!("../../static/style.css");

#[derive(Embed)]
#[folder = "static"]
struct Assets;

/// The styles of tables and pictures, followed by the site's own.
pub async fn serve_stylesheet() -> Response {
    let stylesheet = format!("{}\n{SITE_STYLESHEET}", corehill_report::STYLESHEET);
    file_response("style.css", stylesheet)
}

pub async fn serve_file(Path(path): Path<String>) -> Result<Response> {
    let file = Assets::get(&path).ok_or(Error::NotFound("file"))?;
    Ok(file_response(&path, file.data))
}

fn file_response(path: &str, body: impl IntoResponse) -> Response {
    let headers = [
        (header::CONTENT_TYPE, content_type(path)),
        (header::CACHE_CONTROL, "max-age=600"),
    ];
    (headers, body).into_response()
}

fn content_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    }
}
