//! Keeps the pages that are the same for everyone, compressed, until a hill changes.

use std::hash::{BuildHasher, DefaultHasher, Hash, Hasher, RandomState};
use std::sync::Arc;

use axum::body::{Bytes, to_bytes};
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum_extra::headers::{ETag, HeaderMapExt, IfNoneMatch};
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use tokio::sync::Mutex;

use super::paths::{is_costly, is_shared};
use crate::service::{Sender, Service};
use crate::web::proxies::sender_of;

const MAX_BYTES: u64 = 16 << 20;
const EXPECTED_PAGES: usize = 200;
/// About what a page's headers and its entry in the cache take.
const OVERHEAD_BYTES: usize = 1000;
/// Senders are spread over this many locks, so two of them rarely share one.
const SENDER_LOCKS: usize = 256;

/// Marks an answer that is too large to keep.
#[derive(Clone)]
pub struct Streamed;

pub struct PageCache {
    service: Arc<Service>,
    pages: Cache<Key, Arc<Page>, BySize>,
    /// Each sender's pages are made one at a time, so that many requests at once do not starve other senders.
    sender_locks: [Mutex<()>; SENDER_LOCKS],
    sender_hasher: RandomState,
}

pub async fn serve_from_cache(
    State(cache): State<Arc<PageCache>>,
    request: Request,
    next: Next,
) -> Response {
    let is_get = request.method() == Method::GET;
    let path = request.uri().path();
    if is_get && is_shared(path) {
        cache.serve_shared(request, next).await
    } else if is_get && is_costly(path) {
        let _lock = cache.lock_for_sender(&request).lock().await;
        next.run(request).await
    } else {
        next.run(request).await
    }
}

impl PageCache {
    pub fn new(service: Arc<Service>) -> Self {
        Self {
            service,
            pages: Cache::with_weighter(EXPECTED_PAGES, MAX_BYTES, BySize),
            sender_locks: std::array::from_fn(|_| Mutex::new(())),
            sender_hasher: RandomState::new(),
        }
    }

    async fn serve_shared(&self, request: Request, next: Next) -> Response {
        let key = Key::of(&request);
        let browser_copy = request.headers().typed_get::<IfNoneMatch>();
        let version_on_arrival = self.service.signals.hills_version();
        if let Some(page) = self.page_since(&key, version_on_arrival) {
            return page.to_response(browser_copy);
        }
        let _lock = self.lock_for_sender(&request).lock().await;
        // Another request may have made the page while this one waited.
        if let Some(page) = self.page_since(&key, version_on_arrival) {
            return page.to_response(browser_copy);
        }
        let version = self.service.signals.hills_version();
        let response = next.run(request).await;
        if !can_be_kept(&response) {
            return response;
        }
        let Ok(page) = Page::read(response, version).await else {
            return StatusCode::INTERNAL_SERVER_ERROR.into_response();
        };
        let page = Arc::new(page);
        self.pages.insert(key, page.clone());
        page.to_response(browser_copy)
    }

    /// The kept page, unless it was made before this version of the hills.
    fn page_since(&self, key: &Key, version: u64) -> Option<Arc<Page>> {
        self.pages.get(key).filter(|page| page.version >= version)
    }

    fn lock_for_sender(&self, request: &Request) -> &Mutex<()> {
        let sender: Option<Sender> =
            sender_of(&self.service, request.extensions(), request.headers());
        let hash = self.sender_hasher.hash_one(sender);
        &self.sender_locks[hash as usize % SENDER_LOCKS]
    }
}

fn can_be_kept(response: &Response) -> bool {
    response.status() == StatusCode::OK && response.extensions().get::<Streamed>().is_none()
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    path_and_query: String,
    /// The bytes are copied, since a `HeaderValue` would keep the connection's whole buffer alive.
    accepted_encodings: Option<Vec<u8>>,
}

impl Key {
    fn of(request: &Request) -> Self {
        let encodings = request.headers().get(header::ACCEPT_ENCODING);
        Self {
            path_and_query: request.uri().to_string(),
            accepted_encodings: encodings.map(HeaderValue::as_bytes).map(<[u8]>::to_vec),
        }
    }
}

struct Page {
    /// The version of the hills from which the page was made.
    version: u64,
    etag: ETag,
    headers: HeaderMap,
    body: Bytes,
}

impl Page {
    async fn read(response: Response, version: u64) -> Result<Self, axum::Error> {
        let (parts, body) = response.into_parts();
        let body = to_bytes(body, usize::MAX).await?;
        let etag = etag_of(&body);
        let mut headers = parts.headers;
        headers.typed_insert(etag.clone());
        Ok(Self {
            version,
            etag,
            headers,
            body,
        })
    }

    /// Leaves out the body if the browser has the same page already.
    fn to_response(&self, browser_copy: Option<IfNoneMatch>) -> Response {
        let headers = self.headers.clone();
        let is_unchanged = browser_copy.is_some_and(|copy| !copy.precondition_passes(&self.etag));
        if is_unchanged {
            (StatusCode::NOT_MODIFIED, headers).into_response()
        } else {
            (headers, self.body.clone()).into_response()
        }
    }
}

fn etag_of(body: &Bytes) -> ETag {
    let mut hasher = DefaultHasher::new();
    body.hash(&mut hasher);
    format!("\"{:x}\"", hasher.finish())
        .parse()
        .expect("hex digits in quotes are an ETag")
}

#[derive(Clone)]
struct BySize;

impl Weighter<Key, Arc<Page>> for BySize {
    fn weight(&self, key: &Key, page: &Arc<Page>) -> u64 {
        let encodings = key.accepted_encodings.as_ref().map_or(0, Vec::len);
        (OVERHEAD_BYTES + key.path_and_query.len() + encodings + page.body.len()) as u64
    }
}
