//! Keeps the pages that are the same for everyone, compressed, until a hill changes, and says what a
//! browser may keep.

use std::hash::{BuildHasher, DefaultHasher, Hash, Hasher, RandomState};
use std::sync::Arc;

use axum::body::{Bytes, to_bytes};
use axum::extract::{FromRequestParts, Request, State};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum_extra::headers::{ETag, HeaderMapExt, IfNoneMatch};
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use tokio::sync::Mutex;

use super::App;
use crate::service::Sender;

const MAX_BYTES: u64 = 16 << 20;
const LANES: usize = 256;

/// Marks an answer that is too large to keep.
#[derive(Clone)]
pub struct Streamed;

/// The path and the query, and the encodings asked for.
type Key = (String, Option<HeaderValue>);

struct Page {
    version: u64,
    etag: ETag,
    headers: HeaderMap,
    body: Bytes,
}

#[derive(Clone)]
struct Size;

impl Weighter<Key, Arc<Page>> for Size {
    fn weight(&self, (path, encodings): &Key, page: &Arc<Page>) -> u64 {
        (1000 + path.len() + encodings.as_ref().map_or(0, HeaderValue::len) + page.body.len())
            as u64
    }
}

pub struct PageCache {
    app: App,
    pages: Cache<Key, Arc<Page>, Size>,
    /// A sender's pages are made one at a time, in its lane, so that many requests at once starve nobody else.
    lanes: [Mutex<()>; LANES],
    hasher: RandomState,
}

impl PageCache {
    pub fn new(app: App) -> Arc<Self> {
        let (pages, lanes) = (
            Cache::with_weighter(200, MAX_BYTES, Size),
            std::array::from_fn(|_| Mutex::new(())),
        );
        Arc::new(Self {
            app,
            pages,
            lanes,
            hasher: RandomState::new(),
        })
    }
}

/// Whether a page depends on nothing but the hills: not on who asks, nor on the queue.
fn is_shared(path: &str) -> bool {
    (path == "/"
        || ["/hills/", "/api/hills", "/static/"]
            .iter()
            .any(|start| path.starts_with(start)))
        && !path.ends_with("/what-if")
}

/// Whether a page takes work to make, and never waits for a fight.
fn is_costly(path: &str) -> bool {
    ["/warriors/", "/authors/"]
        .iter()
        .any(|start| path.starts_with(start))
}

/// What is shown to one author may hold their sources, so the Back button must not bring it back once they have
/// signed out.
pub async fn limit_browser_cache(request: Request, next: Next) -> Response {
    let has_credentials = [header::COOKIE, header::AUTHORIZATION]
        .iter()
        .any(|name| request.headers().contains_key(name));
    let is_personal =
        has_credentials && !(request.method() == Method::GET && is_shared(request.uri().path()));
    let mut response = next.run(request).await;
    let policy = if is_personal {
        "private, no-store"
    } else {
        "private, no-cache"
    };
    response
        .headers_mut()
        .entry(header::CACHE_CONTROL)
        .or_insert(HeaderValue::from_static(policy));
    response
}

pub async fn serve(State(cache): State<Arc<PageCache>>, request: Request, next: Next) -> Response {
    let (is_shared, is_costly) = (
        is_shared(request.uri().path()),
        is_costly(request.uri().path()),
    );
    if request.method() != Method::GET || !(is_shared || is_costly) {
        return next.run(request).await;
    }
    let (mut parts, body) = request.into_parts();
    // Copied, or the key would keep the connection's whole buffer alive.
    let encodings = parts
        .headers
        .get(header::ACCEPT_ENCODING)
        .and_then(|value| HeaderValue::from_bytes(value.as_bytes()).ok());
    let (key, known) = (
        (parts.uri.to_string(), encodings),
        parts.headers.typed_get::<IfNoneMatch>(),
    );
    let answer = |page: &Page| match &known {
        Some(known) if !known.precondition_passes(&page.etag) => {
            (StatusCode::NOT_MODIFIED, page.headers.clone()).into_response()
        }
        _ => (page.headers.clone(), page.body.clone()).into_response(),
    };
    let version = cache.app.signals.hills_version();
    let kept = || cache.pages.get(&key).filter(|page| page.version >= version);
    if let Some(page) = kept() {
        return answer(&page);
    }
    let sender = Sender::from_request_parts(&mut parts, &cache.app)
        .await
        .ok();
    let _lane = cache.lanes[cache.hasher.hash_one(sender) as usize % LANES]
        .lock()
        .await;
    if let Some(page) = kept() {
        return answer(&page);
    }
    let version = cache.app.signals.hills_version();
    let response = next.run(Request::from_parts(parts, body)).await;
    if !is_shared
        || response.status() != StatusCode::OK
        || response.extensions().get::<Streamed>().is_some()
    {
        return response;
    }
    let (parts, body) = response.into_parts();
    let Ok(body) = to_bytes(body, usize::MAX).await else {
        return StatusCode::INTERNAL_SERVER_ERROR.into_response();
    };
    let mut hasher = DefaultHasher::new();
    body.hash(&mut hasher);
    let etag: ETag = format!("\"{:x}\"", hasher.finish())
        .parse()
        .expect("hex digits in quotes are an ETag");
    let mut headers = parts.headers;
    headers.typed_insert(etag.clone());
    let page = Arc::new(Page {
        version,
        etag,
        headers,
        body,
    });
    cache.pages.insert(key, page.clone());
    answer(&page)
}
