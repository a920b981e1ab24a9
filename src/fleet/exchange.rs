//! Puts batches on a work queue, and passes on the answers as they come.

use std::sync::mpsc;

use async_nats::{Client, Subscriber, jetstream};
use corehill_core::hill::Urgency;
use futures_util::StreamExt;
use tokio::runtime::Handle;
use tokio::task::JoinSet;
use tracing::warn;

use super::protocol::{Answer, Batch, queue_name, queue_subject};

/// Dropping it ends the exchange.
pub struct Exchange {
    pub answers: mpsc::Receiver<Answer>,
    _task: JoinSet<()>,
}

impl Exchange {
    /// Each batch must name `reply` as the subject for its answer.
    pub fn start(
        runtime: &Handle,
        client: &Client,
        reply: String,
        batches: Vec<Batch>,
        urgency: Urgency,
    ) -> Self {
        let (sender, answers) = mpsc::channel();
        let client = client.clone();
        let exchange = async move {
            if let Err(error) = exchange(&client, reply, &batches, urgency, sender).await {
                warn!(%error, "the workers cannot be reached; fighting here");
            }
        };
        let mut task = JoinSet::new();
        task.spawn_on(exchange, runtime);
        Self {
            answers,
            _task: task,
        }
    }
}

async fn exchange(
    client: &Client,
    reply: String,
    batches: &[Batch],
    urgency: Urgency,
    answers: mpsc::Sender<Answer>,
) -> anyhow::Result<()> {
    let inbox = client.subscribe(reply).await?;
    tokio::try_join!(send(client, batches, urgency), receive(inbox, answers))?;
    Ok(())
}

async fn send(client: &Client, batches: &[Batch], urgency: Urgency) -> anyhow::Result<()> {
    let queues = jetstream::new(client.clone());
    for batch in batches {
        let acknowledgement = queues
            .publish(
                queue_subject(queue_name(urgency)),
                serde_json::to_vec(batch)?.into(),
            )
            .await?;
        acknowledgement.await?;
    }
    Ok(())
}

async fn receive(mut inbox: Subscriber, answers: mpsc::Sender<Answer>) -> anyhow::Result<()> {
    while let Some(message) = inbox.next().await {
        answers.send(serde_json::from_slice(&message.payload)?)?;
    }
    Ok(())
}
