//! Metrics, for Prometheus.

use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::{MatchedPath, Request};
use axum::middleware::Next;
use axum::response::Response;
use axum::routing::get;
use metrics_exporter_prometheus::PrometheusBuilder;

use super::App;
use crate::service::Error;

/// Starts recording, which a process can do once.
pub fn metrics_router(app: App) -> anyhow::Result<Router> {
    let recorder = PrometheusBuilder::new()
        .set_buckets(&[0.001, 0.01, 0.05, 0.25, 1.0, 5.0, 30.0])?
        .install_recorder()?;
    let upkeep = recorder.clone();
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(Duration::from_secs(2)).await;
            upkeep.run_upkeep();
        }
    });
    let show = async move || {
        for served in app.hills.all() {
            ::metrics::gauge!("corehill_queued", "hill" => served.key.clone())
                .set(app.challenges.queue_length(&served.key).await?);
        }
        ::metrics::gauge!("corehill_waiting_mails").set(app.mail.outbox.count_waiting().await?);
        Ok::<_, Error>(recorder.render())
    };
    Ok(Router::new().route("/metrics", get(show)))
}

/// By route and not by path, since a path may hold a name or a token.
pub async fn count_request(request: Request, next: Next) -> Response {
    let (route, start) = (
        request
            .extensions()
            .get::<MatchedPath>()
            .map_or("", MatchedPath::as_str)
            .to_owned(),
        Instant::now(),
    );
    let response = next.run(request).await;
    tracing::debug!(
        route,
        status = response.status().as_u16(),
        micros = start.elapsed().as_micros(),
        "answered"
    );
    ::metrics::histogram!("corehill_request_seconds", "route" => route, "status" => response.status().as_str().to_owned()).record(start.elapsed());
    response
}
