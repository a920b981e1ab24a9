//! Tells a browser what it may keep.

use axum::extract::Request;
use axum::http::{HeaderValue, Method, header};
use axum::middleware::Next;
use axum::response::Response;

use super::paths::is_shared;

/// A page for a signed-in author may show their sources, so the Back button must not bring it back after they sign
/// out.
pub async fn limit_browser_cache(request: Request, next: Next) -> Response {
    let policy = if is_personal(&request) {
        "private, no-store"
    } else {
        "private, no-cache"
    };
    let mut response = next.run(request).await;
    response
        .headers_mut()
        .entry(header::CACHE_CONTROL)
        .or_insert(HeaderValue::from_static(policy));
    response
}

fn is_personal(request: &Request) -> bool {
    if request.method() == Method::GET && is_shared(request.uri().path()) {
        return false;
    }
    let headers = request.headers();
    headers.contains_key(header::COOKIE) || headers.contains_key(header::AUTHORIZATION)
}
