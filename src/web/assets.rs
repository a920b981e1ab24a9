//! The static files, built into the program.

use axum::extract::Path;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use rust_embed::Embed;

use crate::service::{Error, Result};

#[derive(Embed)]
#[folder = "static"]
struct Assets;

/// For a file that has to stand alone.
pub fn stylesheet() -> String {
    Assets::get("style.css").map(|file| String::from_utf8_lossy(&file.data).into_owned()).unwrap_or_default()
}

pub async fn serve(Path(path): Path<String>) -> Result<Response> {
    let file = Assets::get(&path).ok_or(Error::NotFound("file"))?;
    let kind = match path.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    };
    let headers = [(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "max-age=600")];
    Ok((headers, file.data).into_response())
}
