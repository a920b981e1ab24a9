//! Keeps the work queues in being, and knows whether any worker is there.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use async_nats::jetstream::{self, consumer::pull, stream};
use futures_util::StreamExt;
use tracing::{info, warn};

use super::protocol::{ACK_WAIT, STREAM, engine_name, presence_subject, queue_name, queue_subject};
use crate::hill::Urgency;

const SILENCE: Duration = Duration::from_secs(2);

/// When a worker was last heard.
#[derive(Clone, Default)]
pub struct Attendance(Arc<Mutex<Option<Instant>>>);

impl Attendance {
    pub fn has_workers(&self) -> bool {
        self.0.lock().expect("noting a time does not panic").is_some_and(|beat| beat.elapsed() < SILENCE)
    }

    pub async fn take(self, client: async_nats::Client) {
        loop {
            if let Err(error) = self.listen(&client).await {
                warn!(%error, "the broker is away, or was started without -js; fighting here");
                tokio::time::sleep(SILENCE).await;
            }
        }
    }

    /// Gives what was noted before.
    fn note(&self, beat: Option<Instant>) -> Option<Instant> {
        metrics::gauge!("corehill_has_workers").set(u8::from(beat.is_some()));
        std::mem::replace(&mut self.0.lock().expect("noting a time does not panic"), beat)
    }

    /// Ends at a silence, after which the broker may have lost its queues.
    async fn listen(&self, client: &async_nats::Client) -> anyhow::Result<()> {
        let mut beats = client.subscribe(presence_subject()).await?;
        declare(client).await?;
        while let Ok(Some(_)) = tokio::time::timeout(SILENCE, beats.next()).await {
            if self.note(Some(Instant::now())).is_none() {
                info!("a worker is there; fights go to the workers");
            }
        }
        if self.note(None).is_some() {
            warn!("no worker is left; fighting here");
        }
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
