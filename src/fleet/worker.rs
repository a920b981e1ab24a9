//! Pulls batches and plays them.

use std::convert::Infallible;
use std::time::Duration;

use anyhow::{Context, ensure};
use async_nats::Client;
use async_nats::jetstream::consumer::PullConsumer;
use async_nats::jetstream::{self, AckKind};
use futures_util::StreamExt;
use tokio::task::{JoinSet, spawn_blocking};
use tracing::{info, warn};

use super::broker::Broker;
use super::protocol::{
    ACK_WAIT, Answer, Batch, ENGINE, HEARTBEAT, STREAM, engine_name, presence_subject, queue_name,
};
use corehill_core::hill::{Pairing, Preset, Record, Urgency};
use corehill_core::redcode::Source;

/// How long an idle worker waits for bulk work before it looks for live work again.
const WAIT_FOR_BULK: Duration = Duration::from_millis(25);

#[derive(Debug, thiserror::Error)]
#[error("refused: this is {own}, and the server's is {0}", own = engine_name())]
struct Refused(String);

/// Works until it is refused. Fights run on the global rayon pool.
pub async fn work(broker: &Broker) -> anyhow::Result<()> {
    play_known_fight()?;
    let client = broker.connect().await?;
    let mut last_cause = String::new();
    loop {
        let Err(error) = match Queues::join(&client).await {
            Ok(queues) => {
                last_cause.clear();
                serve(&client, queues).await
            }
            Err(error) => Err(error),
        };
        if error.is::<Refused>() {
            return Err(error);
        }
        let cause = error.to_string();
        if cause != last_cause {
            warn!(
                cause,
                "waiting for a broker with JetStream (-js), and for a server to use it"
            );
            last_cause = cause;
        }
        tokio::time::sleep(HEARTBEAT).await;
    }
}

/// Shows that this machine and this build get pMARS's result.
fn play_known_fight() -> anyhow::Result<()> {
    let rules = &Preset::named("diversity")?.rules;
    let stone = rules.assemble(&Source::new(include_str!(
        "../../warriors/tiny/stone-gravel.red"
    )))?;
    let switcher = rules.assemble(&Source::new(include_str!(
        "../../warriors/tiny/switcher-weathervane.red"
    )))?;
    let pairing = Pairing {
        challenger: &stone.warrior.code,
        opponent: &switcher.warrior.code,
        seed: 0,
    };
    let record = rules.terms.play(pairing)?;
    ensure!(
        record == Record::new(237, 99, 164),
        "refused: a known fight came out wrong on this machine"
    );
    Ok(())
}

#[derive(Clone)]
struct Queues {
    live: PullConsumer,
    bulk: PullConsumer,
}

impl Queues {
    async fn join(client: &Client) -> anyhow::Result<Self> {
        let stream = jetstream::new(client.clone()).get_stream(STREAM).await?;
        let engine = stream
            .cached_info()
            .config
            .description
            .clone()
            .unwrap_or_default();
        ensure!(engine == engine_name(), Refused(engine));
        Ok(Self {
            live: stream
                .get_consumer(queue_name(Urgency::Live))
                .await
                .map_err(anyhow::Error::from_boxed)?,
            bulk: stream
                .get_consumer(queue_name(Urgency::Bulk))
                .await
                .map_err(anyhow::Error::from_boxed)?,
        })
    }

    /// A live batch if there is one, or else a bulk one. `None` if neither comes soon.
    async fn next_message(&self) -> anyhow::Result<Option<jetstream::Message>> {
        let mut message = self
            .live
            .fetch()
            .max_messages(1)
            .messages()
            .await?
            .next()
            .await;
        if message.is_none() {
            message = self
                .bulk
                .batch()
                .max_messages(1)
                .expires(WAIT_FOR_BULK)
                .messages()
                .await?
                .next()
                .await;
        }
        message.transpose().map_err(anyhow::Error::from_boxed)
    }
}

/// Works until anything fails.
async fn serve(client: &Client, queues: Queues) -> anyhow::Result<Infallible> {
    info!("working");
    let mut tasks = JoinSet::new();
    for _ in 0..rayon::current_num_threads() {
        tasks.spawn(answer_batches(client.clone(), queues.clone()));
    }
    tasks.spawn(send_heartbeats(client.clone()));
    tasks.join_next().await.context("there is no thread")??
}

async fn send_heartbeats(client: Client) -> anyhow::Result<Infallible> {
    loop {
        client.publish(presence_subject(), "".into()).await?;
        tokio::time::sleep(HEARTBEAT).await;
    }
}

async fn answer_batches(client: Client, queues: Queues) -> anyhow::Result<Infallible> {
    loop {
        // A broker that has restarted never answers a request from before.
        if let Some(message) = tokio::time::timeout(ACK_WAIT, queues.next_message()).await?? {
            answer(&client, &message).await?;
        }
    }
}

async fn answer(client: &Client, message: &jetstream::Message) -> anyhow::Result<()> {
    let batch: Batch = serde_json::from_slice(&message.payload)?;
    if batch.engine != ENGINE {
        // An older batch is left from before an upgrade, and nobody wants it. A newer one is for an upgraded worker.
        let is_older = batch.engine < ENGINE;
        acknowledge(
            message,
            if is_older {
                AckKind::Term
            } else {
                AckKind::Nak(None)
            },
        )
        .await?;
        // Joining again tells whether this worker is still of use.
        anyhow::bail!("a batch is for engine {}", batch.engine);
    }
    let reply = batch.reply.clone();
    let number = batch.number;
    let records = play_and_report_progress(batch, message).await?;
    client
        .publish(
            reply,
            serde_json::to_vec(&Answer { number, records })?.into(),
        )
        .await?;
    acknowledge(message, AckKind::Ack).await
}

/// Without signs of progress, the broker would give a slow batch to another worker.
async fn play_and_report_progress(
    batch: Batch,
    message: &jetstream::Message,
) -> anyhow::Result<Vec<Record>> {
    let mut fights = spawn_blocking(move || batch.play());
    loop {
        match tokio::time::timeout(ACK_WAIT / 3, &mut fights).await {
            Ok(records) => return Ok(records??),
            Err(_) => acknowledge(message, AckKind::Progress).await?,
        }
    }
}

async fn acknowledge(message: &jetstream::Message, kind: AckKind) -> anyhow::Result<()> {
    message
        .ack_with(kind)
        .await
        .map_err(anyhow::Error::from_boxed)
}
