//! Takes connections, and bounds what each may hold and for how long.

use std::net::SocketAddr;
use std::time::Duration;

use axum::Router;
use axum::body::HttpBody;
use axum::extract::{ConnectInfo, Request};
use axum::http::StatusCode;
use axum::middleware::{Next, from_fn, from_fn_with_state};
use axum::response::Response;
use axum::serve::Listener;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tower::ServiceExt;
use tower_http::timeout::{RequestBodyTimeoutLayer, TimeoutLayer};

use super::extract::is_proxy;
use super::{App, metrics};
use crate::service::{Error, Result, Sender, SharedLimit};

const CONNECTIONS: usize = 4096;
const CONNECTIONS_PER_SENDER: usize = 1280;
/// For the head of a request, between requests, and between pieces of a body.
const SILENCE: Duration = Duration::from_secs(15);
const REQUEST: Duration = Duration::from_secs(90);
/// After this a connection ends with its request, however slowly its answer is being read.
const LIFE: Duration = Duration::from_secs(600);
const MAX_HEAD_BYTES: usize = 32 << 10;
/// Every real warrior fits in this. Larger bodies share a budget.
const SMALL_BODY: usize = 32 << 10;
const LARGEST_BODY: usize = 10 << 20;

/// Serves until the service is stopped, and then until the requests under way have been answered.
pub async fn listen(mut listener: TcpListener, routes: Router, app: App) {
    let bodies = SharedLimit::new(10 * LARGEST_BODY, 4 * LARGEST_BODY);
    let routes = routes
        .layer(RequestBodyTimeoutLayer::new(SILENCE))
        .layer(from_fn_with_state(
            app.clone(),
            move |sender, request, next| budget_body(bodies.clone(), sender, request, next),
        ))
        .layer(TimeoutLayer::with_status_code(
            StatusCode::REQUEST_TIMEOUT,
            REQUEST,
        ))
        .layer(from_fn(metrics::count_request));
    let direct = SharedLimit::new(CONNECTIONS, CONNECTIONS_PER_SENDER);
    let (proxied, mut connections) = (direct.without_sender_limit(), JoinSet::new());
    loop {
        let (stream, peer) = tokio::select! {
            accepted = Listener::accept(&mut listener) => accepted,
            Some(_) = connections.join_next() => continue,
            () = app.signals.stopped() => break,
        };
        if let Some(place) = if is_proxy(&app, peer.ip()) {
            &proxied
        } else {
            &direct
        }
        .take(&peer.ip().into(), 1)
        {
            let (routes, app) = (routes.clone(), app.clone());
            connections.spawn(async move {
                converse(stream, peer, routes, app).await;
                drop(place);
            });
        }
    }
    drop(listener);
    while connections.join_next().await.is_some() {}
}

async fn converse(stream: TcpStream, peer: SocketAddr, routes: Router, app: App) {
    // Without this, an answer in two pieces would wait for the client's delayed acknowledgement.
    let _ = stream.set_nodelay(true);
    let answer = hyper::service::service_fn(|mut request: Request<hyper::body::Incoming>| {
        request.extensions_mut().insert(ConnectInfo(peer));
        routes.clone().oneshot(request)
    });
    let mut http = hyper::server::conn::http1::Builder::new();
    http.timer(TokioTimer::new())
        .header_read_timeout(SILENCE)
        .max_buf_size(MAX_HEAD_BYTES);
    let mut connection = std::pin::pin!(http.serve_connection(TokioIo::new(stream), answer));
    tokio::select! {
        // A client that breaks off or talks nonsense is no news.
        _ = &mut connection => return,
        _ = tokio::time::timeout(LIFE, app.signals.stopped()) => connection.as_mut().graceful_shutdown(),
    }
    drop(tokio::time::timeout(REQUEST, connection).await);
}

async fn budget_body(
    bodies: SharedLimit,
    sender: Sender,
    request: Request,
    next: Next,
) -> Result<Response> {
    let bytes = request
        .body()
        .size_hint()
        .upper()
        .map_or(LARGEST_BODY, |bytes| {
            bytes.min(LARGEST_BODY as u64) as usize
        });
    let busy = || Error::TooOften {
        reason: "Too many large requests are under way.".into(),
        seconds: 5,
    };
    let _place = (bytes > SMALL_BODY)
        .then(|| bodies.take(&sender, bytes).ok_or_else(busy))
        .transpose()?;
    Ok(next.run(request).await)
}
