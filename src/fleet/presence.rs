//! Creates the work queues, and knows whether any trusted worker is there.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use async_nats::jetstream::{self, consumer::pull, stream};
use futures_util::StreamExt;
use tracing::{info, warn};

use super::protocol::{ACK_WAIT, STREAM, engine_name, presence_subject, queue_name, queue_subject};
use corehill_core::hill::Urgency;

const MAX_SILENCE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Default)]
enum Workers {
    #[default]
    Away,
    LastHeard(Instant),
    /// One gave a wrong result. That lasts until a restart.
    Distrusted,
}

#[derive(Clone, Default)]
pub struct Presence(Arc<Mutex<Workers>>);

impl Presence {
    pub fn has_workers(&self) -> bool {
        matches!(*self.workers(), Workers::LastHeard(heartbeat) if heartbeat.elapsed() < MAX_SILENCE)
    }

    pub fn distrust(&self) {
        self.update(Workers::Distrusted);
    }

    pub async fn keep_listening(self, client: async_nats::Client) {
        loop {
            if let Err(error) = self.listen(&client).await {
                warn!(%error, "the broker is away, or was started without -js; fighting here");
                tokio::time::sleep(MAX_SILENCE).await;
            }
        }
    }

    fn workers(&self) -> MutexGuard<'_, Workers> {
        self.0.lock().expect("updating does not panic")
    }

    fn update(&self, new_state: Workers) {
        let mut workers = self.workers();
        match (*workers, new_state) {
            (Workers::Distrusted, _) => return,
            (Workers::Away, Workers::LastHeard(_)) => {
                info!("a worker is there; fights go to the workers")
            }
            (Workers::LastHeard(_), Workers::Away) => warn!("no worker is left; fighting here"),
            _ => {}
        }
        *workers = new_state;
        metrics::gauge!("corehill_has_workers")
            .set(u8::from(matches!(new_state, Workers::LastHeard(_))));
    }

    /// Ends when no worker has been heard for a while. The broker may then have restarted, and lost its queues.
    async fn listen(&self, client: &async_nats::Client) -> anyhow::Result<()> {
        let mut heartbeats = client.subscribe(presence_subject()).await?;
        create_queues(client).await?;
        while let Ok(Some(_)) = tokio::time::timeout(MAX_SILENCE, heartbeats.next()).await {
            self.update(Workers::LastHeard(Instant::now()));
        }
        self.update(Workers::Away);
        Ok(())
    }
}

async fn create_queues(client: &async_nats::Client) -> anyhow::Result<()> {
    let config = stream::Config {
        name: STREAM.into(),
        description: Some(engine_name()),
        subjects: vec![queue_subject("*")],
        retention: stream::RetentionPolicy::WorkQueue,
        // Batches hold secret code, and one that has waited this long has been played by the coordinator.
        max_age: Duration::from_secs(600),
        ..Default::default()
    };
    let queues = jetstream::new(client.clone());
    let stream = queues.get_or_create_stream(config.clone()).await?;
    if stream.cached_info().config.description != config.description {
        queues.update_stream(config).await?;
    }
    for name in [Urgency::Live, Urgency::Bulk].map(queue_name) {
        let config = pull::Config {
            durable_name: Some(name.into()),
            filter_subject: queue_subject(name),
            ack_wait: ACK_WAIT,
            max_deliver: 5,
            ..Default::default()
        };
        stream.get_or_create_consumer(name, config).await?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The metrics after these updates.
    fn metrics_after(presence: &Presence, updates: &[Workers]) -> String {
        let recorder = metrics_exporter_prometheus::PrometheusBuilder::new().build_recorder();
        for &update in updates {
            metrics::with_local_recorder(&recorder, || presence.update(update));
        }
        recorder.handle().render()
    }

    #[test]
    fn a_heartbeat_shows_in_the_metrics() {
        let metrics = metrics_after(&Presence::default(), &[Workers::LastHeard(Instant::now())]);
        assert!(metrics.contains("corehill_has_workers 1"), "{metrics}");
    }

    #[test]
    fn distrust_outlasts_later_heartbeats() {
        let presence = Presence::default();
        let heartbeat = Workers::LastHeard(Instant::now());
        let metrics = metrics_after(
            &presence,
            &[heartbeat, Workers::Distrusted, Workers::Away, heartbeat],
        );
        assert!(metrics.contains("corehill_has_workers 0"), "{metrics}");
        assert!(!presence.has_workers());
    }
}
