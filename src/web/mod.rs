//! The pages and the API. A handler reads a request, calls the service and writes its answer.

mod api;
mod assets;
mod axum_errors;
mod cache;
mod events;
mod extract;
mod highlight;
mod listen;
mod metrics;
mod pages;
mod proxies;
mod queries;
mod refusal;
mod tables;

use std::sync::Arc;

use axum::Router;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderName, HeaderValue, header};
use axum::middleware::{from_fn, from_fn_with_state};
use axum::routing::get;
use tower_http::compression::{CompressionLayer, CompressionLevel};
use tower_http::csrf::CsrfLayer;
use tower_http::set_header::SetResponseHeaderLayer;

pub use self::metrics::metrics_router;
pub use listen::listen;
pub use tables::challenges as challenges_table;

use crate::service::{MAX_SUBMISSION_BYTES, Result, Service};

/// Leaves room for a source of the largest size in UTF-16, beside the rest of a form.
const MAX_BODY_BYTES: usize = 4 * MAX_SUBMISSION_BYTES;

const SECURITY_POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; object-src 'none'";

/// The routes of the site. They must be served with the peer's address as `ConnectInfo`, as [`listen()`] does.
pub fn router(service: Arc<Service>) -> Router {
    let page_cache = Arc::new(cache::PageCache::new(service.clone()));
    Router::new()
        .merge(pages::router())
        .nest("/api", api::router())
        .route("/static/style.css", get(assets::serve_stylesheet))
        .route("/static/{*path}", get(assets::serve_file))
        .route("/events", get(events::stream_events))
        .route("/healthz", get(check_health))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(CsrfLayer::new())
        .layer(set_header(header::CONTENT_SECURITY_POLICY, SECURITY_POLICY))
        .layer(set_header(header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
        .layer(set_header(header::REFERRER_POLICY, "same-origin"))
        .layer(from_fn(cache::limit_browser_cache))
        .layer(CompressionLayer::new().quality(CompressionLevel::Fastest))
        .layer(from_fn_with_state(page_cache, cache::serve_from_cache))
        .with_state(service)
}

fn set_header(name: HeaderName, value: &'static str) -> SetResponseHeaderLayer<HeaderValue> {
    SetResponseHeaderLayer::overriding(name, HeaderValue::from_static(value))
}

async fn check_health(State(service): State<Arc<Service>>) -> Result<&'static str> {
    service.check_health().await?;
    Ok("ok\n")
}
