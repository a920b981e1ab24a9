//! Pulls batches and plays them.

use std::convert::Infallible;
use std::time::Duration;

use anyhow::{Context, ensure};
use async_nats::jetstream::consumer::PullConsumer;
use async_nats::jetstream::{self, AckKind};
use futures_util::StreamExt;
use tokio::task::{JoinSet, spawn_blocking};
use tracing::{info, warn};

use super::link::Link;
use super::protocol::{
    ACK_WAIT, Answer, BEAT, Batch, ENGINE, STREAM, engine_name, presence_subject, queue_name,
};
use corehill_core::hill::{Pairing, Preset, Record, Urgency};
use corehill_core::redcode::Source;

/// How long an idle worker waits for bulk work before it looks for live work again.
const IDLE: Duration = Duration::from_millis(25);

#[derive(Debug, thiserror::Error)]
#[error("refused: this is {own}, and the server's is {0}", own = engine_name())]
struct Refused(String);

/// Works until it is refused. Fights run on the global rayon pool.
pub async fn work(link: &Link) -> anyhow::Result<()> {
    play_known_fight()?;
    let client = link.connect().await?;
    let mut last_cause = String::new();
    loop {
        let Err(error) = match join(&client).await {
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
        tokio::time::sleep(BEAT).await;
    }
}

/// Shows that this machine and this build get pMARS's result.
fn play_known_fight() -> anyhow::Result<()> {
    let rules = &Preset::named("diversity")?.rules;
    let code = |text: &str| anyhow::Ok(rules.assemble(&Source::new(text))?.warrior.code);
    let stone = code(include_str!("../../warriors/tiny/stone-gravel.red"))?;
    let switcher = code(include_str!("../../warriors/tiny/switcher-weathervane.red"))?;
    let cell = rules.terms.play(Pairing {
        challenger: &stone,
        opponent: &switcher,
        seed: 0,
    })?;
    ensure!(
        cell == Record::new(237, 99, 164),
        "refused: a known fight came out wrong on this machine"
    );
    Ok(())
}

/// The live queue and the bulk one.
async fn join(client: &async_nats::Client) -> anyhow::Result<[PullConsumer; 2]> {
    let stream = jetstream::new(client.clone()).get_stream(STREAM).await?;
    let engine = stream
        .cached_info()
        .config
        .description
        .clone()
        .unwrap_or_default();
    ensure!(engine == engine_name(), Refused(engine));
    let consumer = async |urgency| {
        stream
            .get_consumer(queue_name(urgency))
            .await
            .map_err(anyhow::Error::from_boxed)
    };
    Ok([
        consumer(Urgency::Live).await?,
        consumer(Urgency::Bulk).await?,
    ])
}

/// Works until anything fails.
async fn serve(
    client: &async_nats::Client,
    queues: [PullConsumer; 2],
) -> anyhow::Result<Infallible> {
    info!("working");
    let mut tasks: JoinSet<_> = (0..rayon::current_num_threads())
        .map(|_| pull(client.clone(), queues.clone()))
        .collect();
    tasks.spawn(beat(client.clone()));
    tasks.join_next().await.context("there is no thread")??
}

async fn beat(client: async_nats::Client) -> anyhow::Result<Infallible> {
    loop {
        client.publish(presence_subject(), "".into()).await?;
        tokio::time::sleep(BEAT).await;
    }
}

async fn pull(
    client: async_nats::Client,
    [live, bulk]: [PullConsumer; 2],
) -> anyhow::Result<Infallible> {
    loop {
        let next = async {
            match live.fetch().max_messages(1).messages().await?.next().await {
                None => anyhow::Ok(
                    bulk.batch()
                        .max_messages(1)
                        .expires(IDLE)
                        .messages()
                        .await?
                        .next()
                        .await,
                ),
                message => Ok(message),
            }
        };
        // A broker that has restarted never answers a request from before.
        if let Some(message) = tokio::time::timeout(ACK_WAIT, next).await?? {
            answer(&client, &message.map_err(anyhow::Error::from_boxed)?).await?;
        }
    }
}

async fn answer(client: &async_nats::Client, message: &jetstream::Message) -> anyhow::Result<()> {
    let batch: Batch = serde_json::from_slice(&message.payload)?;
    // Left from before an upgrade, or the first after one: joining again tells which.
    if batch.engine != ENGINE {
        message
            .ack_with(if batch.engine < ENGINE {
                AckKind::Term
            } else {
                AckKind::Nak(None)
            })
            .await
            .map_err(anyhow::Error::from_boxed)?;
        anyhow::bail!("a batch is for engine {}", batch.engine);
    }
    let (reply, number) = (batch.reply.clone(), batch.number);
    let mut fight = spawn_blocking(move || batch.play());
    let cells = loop {
        match tokio::time::timeout(ACK_WAIT / 3, &mut fight).await {
            Ok(cells) => break cells??,
            Err(_) => message
                .ack_with(AckKind::Progress)
                .await
                .map_err(anyhow::Error::from_boxed)?,
        }
    };
    client
        .publish(reply, serde_json::to_vec(&Answer { number, cells })?.into())
        .await?;
    message.ack().await.map_err(anyhow::Error::from_boxed)
}
