//! Sends pairings to the workers, and plays at home whatever they do not.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use async_nats::jetstream::{self, consumer::pull, stream};
use futures_util::StreamExt;
use tokio::runtime::{Handle, Runtime};
use tracing::{error, warn};

use super::link::Link;
use super::protocol::{
    ACK_WAIT, Answer, BEAT, Batch, ENGINE, STREAM, engine_name, presence_subject, queue_name, queue_subject,
};
use crate::hill::{Cell, Fighter, Local, OnCell, Pairing, Terms, Urgency};
use crate::mars::FightError;

/// The most cycles that a batch could take: some tens of milliseconds, which dwarfs the cost of sending it.
const BATCH_CYCLES: u64 = 10_000_000;
/// Keeps a batch well under NATS's limit of 1 MB.
const BATCH_INSTRUCTIONS: u64 = 10_000;
/// One result in so many is played again at home.
const AUDIT: u32 = 100;
/// With no answer for this long, JetStream has had its chance to redeliver, and the coordinator starts to help.
const PATIENCE: Duration = ACK_WAIT.saturating_add(Duration::from_secs(2));

pub struct Coordinator {
    /// Its own, since a fighter is called from threads that may or may not be in another.
    runtime: Option<Runtime>,
    client: async_nats::Client,
    last_beat: Arc<Mutex<Option<Instant>>>,
    is_distrusted: AtomicBool,
}

impl Drop for Coordinator {
    fn drop(&mut self) {
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

impl Coordinator {
    /// Waits a moment to hear from a worker, but needs none, and no broker either. Not for use inside a runtime.
    pub fn start(link: &Link) -> anyhow::Result<Self> {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let (client, last_beat) = (runtime.block_on(link.connect())?, Arc::default());
        runtime.spawn(attend(client.clone(), Arc::clone(&last_beat)));
        let (coordinator, start) =
            (Self { runtime: Some(runtime), client, last_beat, is_distrusted: false.into() }, Instant::now());
        while !coordinator.has_workers() && start.elapsed() < 3 * BEAT {
            std::thread::sleep(BEAT / 50);
        }
        Ok(coordinator)
    }

    pub fn has_workers(&self) -> bool {
        let last_beat = *self.last_beat.lock().expect("noting a time does not panic");
        !self.is_distrusted.load(Relaxed) && last_beat.is_some_and(|beat| beat.elapsed() < 4 * BEAT)
    }

    fn handle(&self) -> &Handle {
        self.runtime.as_ref().expect("it is taken only on drop").handle()
    }

    /// Queues the batches. Their answers come on the channel, until that is dropped.
    fn dispatch(
        &self,
        terms: &Terms,
        pairings: &[Pairing],
        batches: &[Range<usize>],
        urgency: Urgency,
    ) -> (mpsc::Receiver<Answer>, tokio::task::JoinSet<()>) {
        let (client, reply, (answers, receiver)) =
            (self.client.clone(), self.client.new_inbox(), mpsc::channel::<Answer>());
        let payload = |(number, range): (usize, &Range<usize>)| {
            let pairings = pairings[range.clone()]
                .iter()
                .map(|pairing| (pairing.challenger.clone(), pairing.opponent.clone(), pairing.seed));
            let batch =
                Batch { engine: ENGINE, reply: reply.clone(), number, terms: *terms, pairings: pairings.collect() };
            serde_json::to_vec(&batch).expect("a batch is plain data")
        };
        let payloads: Vec<Vec<u8>> = batches.iter().enumerate().map(payload).collect();
        let exchange = async move {
            let (mut inbox, queue) = (client.subscribe(reply).await?, jetstream::new(client.clone()));
            let send = async {
                for payload in payloads {
                    queue.publish(queue_subject(queue_name(urgency)), payload.into()).await?.await?;
                }
                anyhow::Ok(())
            };
            let receive = async {
                while let Some(message) = inbox.next().await {
                    answers.send(serde_json::from_slice(&message.payload)?)?;
                }
                anyhow::Ok(())
            };
            tokio::try_join!(send, receive)
        };
        let mut task = tokio::task::JoinSet::new();
        task.spawn_on(
            async {
                drop(exchange.await.inspect_err(|error| warn!(%error, "the workers cannot be reached; fighting here")))
            },
            self.handle(),
        );
        (receiver, task)
    }

    /// Whether an answer is of the right shape, and a sample of it comes out the same here.
    fn audit(&self, terms: &Terms, pairings: &[Pairing], cells: &[Cell]) -> Result<bool, FightError> {
        let mut is_right = cells.len() == pairings.len()
            && cells.iter().all(|cell| cell.rounds() == u64::from(terms.rounds_per_cell()));
        for (&pairing, &cell) in pairings.iter().zip(cells).filter(|_| fastrand::u32(..AUDIT) == 0) {
            is_right &= terms.play(pairing)? == cell;
        }
        Ok(is_right)
    }
}

impl Fighter for Coordinator {
    fn play(
        &self,
        terms: &Terms,
        pairings: &[Pairing],
        urgency: Urgency,
        on_cell: OnCell,
    ) -> Result<Vec<Cell>, FightError> {
        if !self.has_workers() {
            return Local.play(terms, pairings, urgency, on_cell);
        }
        let cycles = u64::from(terms.rounds_per_cell()).saturating_mul(terms.settings.max_cycles);
        let size =
            (BATCH_CYCLES / cycles).min(BATCH_INSTRUCTIONS / u64::from(2 * terms.settings.max_length)).max(1) as usize;
        let batches: Vec<Range<usize>> =
            (0..pairings.len()).step_by(size).map(|start| start..pairings.len().min(start + size)).collect();
        let (answers, _exchange) = self.dispatch(terms, pairings, &batches, urgency);
        let mut results: Vec<Option<Vec<Cell>>> = vec![None; batches.len()];
        let (mut is_helping, mut last_answer, mut open) = (false, Instant::now(), batches.len());
        while let Some(last) = results[..open].iter().rposition(Option::is_none) {
            open = last + 1;
            let Answer { number, cells } = match answers.recv_timeout(if is_helping { Duration::ZERO } else { BEAT }) {
                // An answer that comes twice counts once.
                Ok(answer) if !matches!(results.get(answer.number), Some(None)) => continue,
                Ok(answer) if self.audit(terms, &pairings[batches[answer.number].clone()], &answer.cells)? => answer,
                Ok(_) => {
                    error!(
                        "a worker gave a wrong result: all fights stay here until a restart; run `corehill admin verify`"
                    );
                    self.is_distrusted.store(true, Relaxed);
                    return Local.play_all(terms, pairings);
                }
                // From the far end of the queue, to keep out of the workers' way.
                Err(_) if is_helping => {
                    Answer { number: last, cells: Local.play_all(terms, &pairings[batches[last].clone()])? }
                }
                Err(silence) => {
                    is_helping = silence == mpsc::RecvTimeoutError::Disconnected
                        || !self.has_workers()
                        || last_answer.elapsed() > PATIENCE;
                    continue;
                }
            };
            batches[number].clone().zip(&cells).for_each(|(place, &cell)| on_cell(place, cell));
            (results[number], last_answer) = (Some(cells), Instant::now());
        }
        Ok(results.into_iter().flatten().flatten().collect())
    }
}

/// Keeps the queues in being, and notes when a worker was last heard.
async fn attend(client: async_nats::Client, last_beat: Arc<Mutex<Option<Instant>>>) {
    loop {
        let listen = async {
            let mut beats = client.subscribe(presence_subject()).await?;
            declare(&client).await?;
            // After a silence the broker may have lost its queues.
            while let Ok(Some(_)) = tokio::time::timeout(4 * BEAT, beats.next()).await {
                *last_beat.lock().expect("noting a time does not panic") = Some(Instant::now());
            }
            anyhow::Ok(())
        };
        if let Err(error) = listen.await {
            warn!(%error, "the broker has no work queue for us; fighting here");
            tokio::time::sleep(4 * BEAT).await;
        }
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
