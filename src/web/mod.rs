//! Pages and the API, as thin translations to the service.

mod api;
mod assets;
mod cache;
mod events;
mod extract;
mod highlight;
mod listen;
mod metrics;
mod pages;
mod refusal;
mod tables;

use std::sync::Arc;

use axum::Router;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderValue, header};
use axum::middleware::{from_fn, from_fn_with_state};
use axum::routing::get;
use tower_http::compression::{CompressionLayer, CompressionLevel};
use tower_http::csrf::CsrfLayer;
use tower_http::set_header::SetResponseHeaderLayer;

pub use self::metrics::metrics_router;
pub use listen::listen;
pub use tables::challenges as challenges_table;

use crate::service::{self, MAX_SUBMISSION_BYTES, Service};

type App = Arc<Service>;

const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; object-src 'none'";

/// Must be served with the peer's address as `ConnectInfo`.
pub fn router(service: Arc<Service>) -> Router {
    let always =
        |name, value| SetResponseHeaderLayer::overriding(name, HeaderValue::from_static(value));
    Router::new()
        .merge(pages::router())
        .nest("/api", api::router())
        .route("/static/style.css", get(assets::serve_stylesheet))
        .route("/static/{*path}", get(assets::serve))
        .route("/events", get(events::stream_events))
        .route("/healthz", get(check_health))
        // Room for a source of the largest size in UTF-16, beside the rest of a form.
        .layer(DefaultBodyLimit::max(4 * MAX_SUBMISSION_BYTES))
        .layer(CsrfLayer::new())
        .layer(always(header::CONTENT_SECURITY_POLICY, POLICY))
        .layer(always(header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
        .layer(always(header::REFERRER_POLICY, "same-origin"))
        .layer(from_fn(cache::limit_browser_cache))
        .layer(CompressionLayer::new().quality(CompressionLevel::Fastest))
        .layer(from_fn_with_state(
            cache::PageCache::new(service.clone()),
            cache::serve,
        ))
        .with_state(service)
}

async fn check_health(State(service): State<App>) -> service::Result<&'static str> {
    service.check_health().await.map(|()| "ok\n")
}
