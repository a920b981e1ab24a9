//! Accepts connections, and limits how many there are, what each may hold and for how long.

use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::HttpBody;
use axum::extract::{ConnectInfo, Request};
use axum::http::StatusCode;
use axum::middleware::{Next, from_fn, from_fn_with_state};
use axum::response::Response;
use axum::serve::Listener;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio::time::timeout;
use tower::ServiceExt;
use tower_http::timeout::{RequestBodyTimeoutLayer, TimeoutLayer};

use super::metrics::count_request;
use super::proxies::is_trusted_proxy;
use crate::service::{Error, Result, Sender, Service, SharedLimit};

const MAX_CONNECTIONS: usize = 4096;
const MAX_CONNECTIONS_PER_SENDER: usize = 1280;

/// The longest wait for the head of a request, between requests, and between pieces of a body.
const MAX_SILENCE: Duration = Duration::from_secs(15);
const MAX_REQUEST_TIME: Duration = Duration::from_secs(90);
/// A connection of this age takes no more requests, and its last answer must be read within [`MAX_REQUEST_TIME`].
const MAX_CONNECTION_AGE: Duration = Duration::from_secs(600);

const MAX_HEAD_BYTES: usize = 32 << 10;
/// Every real warrior fits in this. Larger bodies share a budget of memory.
const SMALL_BODY_BYTES: usize = 32 << 10;
const LARGEST_BODY_BYTES: usize = 10 << 20;
const BODY_BUDGET: usize = 10 * LARGEST_BODY_BYTES;
const BODY_BUDGET_PER_SENDER: usize = 4 * LARGEST_BODY_BYTES;

/// Serves until the service is stopped, and then until the requests under way have been answered.
pub async fn listen(mut listener: TcpListener, routes: Router, service: Arc<Service>) {
    let routes = with_request_limits(routes, &service).layer(from_fn(count_request));
    let direct_limit = SharedLimit::new(MAX_CONNECTIONS, MAX_CONNECTIONS_PER_SENDER);
    // A proxy carries the connections of many senders.
    let proxy_limit = direct_limit.without_sender_limit();
    let mut connections = JoinSet::new();
    loop {
        let (stream, peer) = tokio::select! {
            accepted = Listener::accept(&mut listener) => accepted,
            Some(_) = connections.join_next() => continue,
            () = service.signals.stopped() => break,
        };
        let limit = if is_trusted_proxy(&service, peer.ip()) {
            &proxy_limit
        } else {
            &direct_limit
        };
        let Some(permit) = limit.take(&Sender::from(peer.ip()), 1) else {
            continue;
        };
        let connection = serve_connection(stream, peer, routes.clone(), service.clone());
        connections.spawn(async move {
            connection.await;
            drop(permit);
        });
    }
    drop(listener);
    while connections.join_next().await.is_some() {}
}

fn with_request_limits(routes: Router, service: &Arc<Service>) -> Router {
    let budget = SharedLimit::new(BODY_BUDGET, BODY_BUDGET_PER_SENDER);
    let limit_bodies =
        move |sender, request, next| limit_large_bodies(budget.clone(), sender, request, next);
    routes
        .layer(RequestBodyTimeoutLayer::new(MAX_SILENCE))
        .layer(from_fn_with_state(service.clone(), limit_bodies))
        .layer(TimeoutLayer::with_status_code(
            StatusCode::REQUEST_TIMEOUT,
            MAX_REQUEST_TIME,
        ))
}

/// The connection's errors are ignored: a client that breaks off or sends nonsense is not worth a line in the log.
async fn serve_connection(
    stream: TcpStream,
    peer: SocketAddr,
    routes: Router,
    service: Arc<Service>,
) {
    // Without this, an answer in two pieces would wait for the client's delayed acknowledgement.
    let _ = stream.set_nodelay(true);
    let answer = service_fn(|mut request: Request<Incoming>| {
        request.extensions_mut().insert(ConnectInfo(peer));
        routes.clone().oneshot(request)
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new())
        .header_read_timeout(MAX_SILENCE)
        .max_buf_size(MAX_HEAD_BYTES);
    let mut connection = pin!(http.serve_connection(TokioIo::new(stream), answer));
    let too_old_or_stopped = timeout(MAX_CONNECTION_AGE, service.signals.stopped());
    tokio::select! {
        _ = &mut connection => return,
        _ = too_old_or_stopped => connection.as_mut().graceful_shutdown(),
    }
    let _ = timeout(MAX_REQUEST_TIME, connection).await;
}

async fn limit_large_bodies(
    budget: SharedLimit,
    sender: Sender,
    request: Request,
    next: Next,
) -> Result<Response> {
    let bytes = body_bytes(&request);
    if bytes <= SMALL_BODY_BYTES {
        return Ok(next.run(request).await);
    }
    let Some(_permit) = budget.take(&sender, bytes) else {
        return Err(Error::TooOften {
            reason: "Too many large requests are under way.".into(),
            seconds: 5,
        });
    };
    Ok(next.run(request).await)
}

/// A body that does not give its length counts as the largest.
fn body_bytes(request: &Request) -> usize {
    match request.body().size_hint().upper() {
        Some(bytes) => bytes.min(LARGEST_BODY_BYTES as u64) as usize,
        None => LARGEST_BODY_BYTES,
    }
}
