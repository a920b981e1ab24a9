//! Sends pairings to the workers, and plays at home whatever they do not.

use std::ops::Range;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use async_nats::jetstream;
use futures_util::StreamExt;
use tokio::runtime::{Handle, Runtime};
use tracing::{error, warn};

use super::attendance::Attendance;
use super::link::Link;
use super::protocol::{ACK_WAIT, Answer, BEAT, Batch, ENGINE, queue_name, queue_subject};
use corehill_core::hill::{Fighter, LocalFighter, OnRecord, Pairing, Record, Terms, Urgency};
use corehill_core::mars::FightError;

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
    attendance: Attendance,
}

impl Drop for Coordinator {
    fn drop(&mut self) {
        self.runtime
            .take()
            .into_iter()
            .for_each(Runtime::shutdown_background);
    }
}

impl Coordinator {
    /// Waits a moment to hear from a worker, but needs none, and no broker either. Not for use inside a runtime.
    pub fn start(link: &Link) -> anyhow::Result<Self> {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()?;
        let (client, attendance) = (runtime.block_on(link.connect())?, Attendance::default());
        runtime.spawn(attendance.clone().take(client.clone()));
        let (coordinator, start) = (
            Self {
                runtime: Some(runtime),
                client,
                attendance,
            },
            Instant::now(),
        );
        while !coordinator.has_workers() && start.elapsed() < 10 * BEAT {
            std::thread::sleep(BEAT / 10);
        }
        Ok(coordinator)
    }

    pub fn has_workers(&self) -> bool {
        self.attendance.has_workers()
    }

    pub fn has_broker(&self) -> bool {
        self.client.connection_state() == async_nats::connection::State::Connected
    }

    fn handle(&self) -> &Handle {
        self.runtime
            .as_ref()
            .expect("it is taken only on drop")
            .handle()
    }

    /// Queues the batches. Their answers come on the channel, until that is dropped.
    fn dispatch(
        &self,
        terms: &Terms,
        pairings: &[Pairing],
        batches: &[Range<usize>],
        urgency: Urgency,
    ) -> (mpsc::Receiver<Answer>, tokio::task::JoinSet<()>) {
        let (client, reply, (answers, receiver)) = (
            self.client.clone(),
            self.client.new_inbox(),
            mpsc::channel::<Answer>(),
        );
        let payload = |(number, range): (usize, &Range<usize>)| {
            let pairings = pairings[range.clone()].iter().map(|pairing| {
                (
                    pairing.challenger.clone(),
                    pairing.opponent.clone(),
                    pairing.seed,
                )
            });
            let batch = Batch {
                engine: ENGINE,
                reply: reply.clone(),
                number,
                terms: *terms,
                pairings: pairings.collect(),
            };
            serde_json::to_vec(&batch).expect("a batch is plain data")
        };
        let payloads: Vec<Vec<u8>> = batches.iter().enumerate().map(payload).collect();
        let exchange = async move {
            let (mut inbox, queue) = (
                client.subscribe(reply).await?,
                jetstream::new(client.clone()),
            );
            let send = async {
                for payload in payloads {
                    queue
                        .publish(queue_subject(queue_name(urgency)), payload.into())
                        .await?
                        .await?;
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
                drop(exchange.await.inspect_err(
                    |error| warn!(%error, "the workers cannot be reached; fighting here"),
                ))
            },
            self.handle(),
        );
        (receiver, task)
    }

    /// `None` if the workers have had their chance.
    fn wait_for(&self, answers: &mpsc::Receiver<Answer>) -> Option<Answer> {
        let start = Instant::now();
        loop {
            match answers.recv_timeout(BEAT) {
                Err(RecvTimeoutError::Timeout)
                    if self.has_workers() && start.elapsed() < PATIENCE => {}
                answer => return answer.ok(),
            }
        }
    }
}

impl Fighter for Coordinator {
    fn play(
        &self,
        terms: &Terms,
        pairings: &[Pairing],
        urgency: Urgency,
        on_record: OnRecord,
    ) -> Result<Vec<Record>, FightError> {
        if !self.has_workers() {
            return LocalFighter.play(terms, pairings, urgency, on_record);
        }
        let batches = batches(terms, pairings.len());
        let (answers, _exchange) = self.dispatch(terms, pairings, &batches, urgency);
        let mut results: Vec<Option<Vec<Record>>> = vec![None; batches.len()];
        let (mut is_helping, mut open) = (false, batches.len());
        while let Some(last) = results[..open].iter().rposition(Option::is_none) {
            open = last + 1;
            let answer = if is_helping {
                answers.try_recv().ok()
            } else {
                self.wait_for(&answers)
            };
            is_helping |= answer.is_none();
            let Answer { number, cells } = match answer {
                // From the far end of the queue, to keep out of the workers' way.
                None => Answer {
                    number: last,
                    cells: LocalFighter.play_all(terms, &pairings[batches[last].clone()])?,
                },
                // An answer that comes twice counts once.
                Some(answer) if results.get(answer.number) != Some(&None) => continue,
                Some(answer) => {
                    if !audit(
                        terms,
                        &pairings[batches[answer.number].clone()],
                        &answer.cells,
                    )? {
                        error!(
                            "a worker gave a wrong result, so none is used until a restart; run `corehill admin verify HILL`"
                        );
                        self.attendance.distrust();
                        // Its other results go too. `on_record` has had some of them, and is not told twice.
                        return LocalFighter.play_all(terms, pairings);
                    }
                    answer
                }
            };
            batches[number]
                .clone()
                .zip(&cells)
                .for_each(|(place, &cell)| on_record(place, cell));
            results[number] = Some(cells);
        }
        Ok(results.into_iter().flatten().flatten().collect())
    }
}

/// Cuts so many pairings into runs.
fn batches(terms: &Terms, pairings: usize) -> Vec<Range<usize>> {
    let cycles = u64::from(terms.rounds_per_pairing()).saturating_mul(terms.settings.max_cycles);
    let size = (BATCH_CYCLES / cycles)
        .min(BATCH_INSTRUCTIONS / u64::from(2 * terms.settings.max_length))
        .max(1) as usize;
    (0..pairings)
        .step_by(size)
        .map(|start| start..pairings.min(start + size))
        .collect()
}

/// Whether an answer is of the right shape, and a sample of it comes out the same here.
fn audit(terms: &Terms, pairings: &[Pairing], cells: &[Record]) -> Result<bool, FightError> {
    let mut is_right = cells.len() == pairings.len()
        && cells
            .iter()
            .all(|cell| cell.rounds() == u64::from(terms.rounds_per_pairing()));
    for (&pairing, &cell) in pairings
        .iter()
        .zip(cells)
        .filter(|_| fastrand::u32(..AUDIT) == 0)
    {
        is_right &= terms.play(pairing)? == cell;
    }
    Ok(is_right)
}
