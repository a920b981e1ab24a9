//! Metrics, for Prometheus.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ::metrics::{gauge, histogram};
use axum::Router;
use axum::extract::{MatchedPath, Request};
use axum::middleware::Next;
use axum::response::Response;
use axum::routing::get;
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};

use crate::service::{Result, Service};

const BUCKET_SECONDS: [f64; 7] = [0.001, 0.01, 0.05, 0.25, 1.0, 5.0, 30.0];
const UPKEEP_INTERVAL: Duration = Duration::from_secs(2);

/// Starts recording, and gives the route `/metrics`. A process can do this only once.
pub fn metrics_router(service: Arc<Service>) -> anyhow::Result<Router> {
    let recorder = PrometheusBuilder::new()
        .set_buckets(&BUCKET_SECONDS)?
        .install_recorder()?;
    tokio::spawn(run_upkeep(recorder.clone()));
    let handler = async move || show_metrics(&service, &recorder).await;
    Ok(Router::new().route("/metrics", get(handler)))
}

/// Without this, samples would pile up for as long as nobody asks for the metrics.
async fn run_upkeep(recorder: PrometheusHandle) {
    loop {
        tokio::time::sleep(UPKEEP_INTERVAL).await;
        recorder.run_upkeep();
    }
}

async fn show_metrics(service: &Service, recorder: &PrometheusHandle) -> Result<String> {
    for served in service.hills.all() {
        let queued = service.challenges.queue_length(&served.key).await?;
        gauge!("corehill_queued", "hill" => served.key.clone()).set(queued);
    }
    let waiting_mails = service.mail.outbox.count_waiting().await?;
    gauge!("corehill_waiting_mails").set(waiting_mails);
    Ok(recorder.render())
}

/// Requests are counted by route and not by path, since a path may hold a name or a token.
pub async fn count_request(request: Request, next: Next) -> Response {
    let route = request.extensions().get::<MatchedPath>();
    let route = route.map_or("", MatchedPath::as_str).to_owned();
    let start = Instant::now();
    let response = next.run(request).await;
    let elapsed = start.elapsed();
    let status = response.status().as_u16();
    tracing::debug!(route, status, micros = elapsed.as_micros(), "answered");
    histogram!("corehill_request_seconds", "route" => route, "status" => status.to_string())
        .record(elapsed);
    response
}
