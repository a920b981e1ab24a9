//! Keeps the work queues in being, and knows whether any trusted worker is there.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use async_nats::jetstream::{self, consumer::pull, stream};
use futures_util::StreamExt;
use tracing::{info, warn};

use super::protocol::{ACK_WAIT, STREAM, engine_name, presence_subject, queue_name, queue_subject};
use corehill_core::hill::Urgency;

const SILENCE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Default)]
enum Workers {
    #[default]
    Away,
    LastHeard(Instant),
    /// One gave a wrong result. That lasts until a restart.
    Distrusted,
}

#[derive(Clone, Default)]
pub struct Attendance(Arc<Mutex<Workers>>);

impl Attendance {
    pub fn has_workers(&self) -> bool {
        matches!(*self.workers(), Workers::LastHeard(beat) if beat.elapsed() < SILENCE)
    }

    pub fn distrust(&self) {
        self.note(Workers::Distrusted);
    }

    pub async fn take(self, client: async_nats::Client) {
        loop {
            if let Err(error) = self.listen(&client).await {
                warn!(%error, "the broker is away, or was started without -js; fighting here");
                tokio::time::sleep(SILENCE).await;
            }
        }
    }

    fn workers(&self) -> MutexGuard<'_, Workers> {
        self.0.lock().expect("noting does not panic")
    }

    fn note(&self, news: Workers) {
        let mut workers = self.workers();
        match (*workers, news) {
            (Workers::Distrusted, _) => return,
            (Workers::Away, Workers::LastHeard(_)) => {
                info!("a worker is there; fights go to the workers")
            }
            (Workers::LastHeard(_), Workers::Away) => warn!("no worker is left; fighting here"),
            _ => {}
        }
        *workers = news;
        metrics::gauge!("corehill_has_workers")
            .set(u8::from(matches!(news, Workers::LastHeard(_))));
    }

    /// Ends at a silence, after which the broker may have lost its queues.
    async fn listen(&self, client: &async_nats::Client) -> anyhow::Result<()> {
        let mut beats = client.subscribe(presence_subject()).await?;
        declare(client).await?;
        while let Ok(Some(_)) = tokio::time::timeout(SILENCE, beats.next()).await {
            self.note(Workers::LastHeard(Instant::now()));
        }
        self.note(Workers::Away);
        Ok(())
    }
}

async fn declare(client: &async_nats::Client) -> anyhow::Result<()> {
    let config = stream::Config {
        name: STREAM.into(),
        description: Some(engine_name()),
        subjects: vec![queue_subject("*")],
        retention: stream::RetentionPolicy::WorkQueue,
        // Batches hold secret code, and one that has waited this long has been played at home.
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

    #[test]
    fn distrust_outlasts_later_beats_and_shows_in_the_metrics() {
        let recorder = metrics_exporter_prometheus::PrometheusBuilder::new().build_recorder();
        let attendance = Attendance::default();
        let after = |news| {
            metrics::with_local_recorder(&recorder, || attendance.note(news));
            recorder.handle().render()
        };
        assert!(after(Workers::LastHeard(Instant::now())).contains("corehill_has_workers 1"));
        for news in [
            Workers::Distrusted,
            Workers::Away,
            Workers::LastHeard(Instant::now()),
        ] {
            assert!(after(news).contains("corehill_has_workers 0"));
            assert!(!attendance.has_workers());
        }
    }
}
