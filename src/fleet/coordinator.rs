//! Sends pairings to the workers, and plays here whatever they do not.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use corehill_core::hill::{LocalRunner, OnRecord, Pairing, PairingRunner, Record, Terms, Urgency};
use corehill_core::mars::FightError;
use tokio::runtime::Runtime;
use tracing::error;

use super::broker::Broker;
use super::exchange::Exchange;
use super::presence::Presence;
use super::protocol::{ACK_WAIT, Answer, Batch, ENGINE, HEARTBEAT};

/// The most cycles that a batch could take: some tens of milliseconds, which dwarfs the cost of sending it.
const BATCH_CYCLES: u64 = 10_000_000;
/// Keeps a batch well under NATS's limit of 1 MB.
const BATCH_INSTRUCTIONS: u64 = 10_000;
/// One result in so many is played again here.
const CHECK_ONE_IN: u32 = 100;
/// With no answer for this long, JetStream has had its chance to redeliver, and the coordinator starts to help.
const MAX_WAIT: Duration = ACK_WAIT.saturating_add(Duration::from_secs(2));
/// How long a new coordinator waits to hear from a worker.
const FIRST_WAIT: Duration = HEARTBEAT.saturating_mul(10);

pub struct Coordinator {
    /// It has its own, since a runner is called from threads that may or may not belong to another.
    runtime: Option<Runtime>,
    client: async_nats::Client,
    presence: Presence,
}

impl Drop for Coordinator {
    fn drop(&mut self) {
        // Simply dropping a runtime panics inside another.
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

impl Coordinator {
    /// Waits a moment to hear from a worker. It works without one, and without a broker too. It must not be called
    /// inside a runtime.
    pub fn start(broker: &Broker) -> anyhow::Result<Self> {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()?;
        let client = runtime.block_on(broker.connect())?;
        let presence = Presence::default();
        runtime.spawn(presence.clone().keep_listening(client.clone()));
        let start = Instant::now();
        while !presence.has_workers() && start.elapsed() < FIRST_WAIT {
            std::thread::sleep(HEARTBEAT / 10);
        }
        Ok(Self {
            runtime: Some(runtime),
            client,
            presence,
        })
    }

    pub fn has_workers(&self) -> bool {
        self.presence.has_workers()
    }

    pub fn has_broker(&self) -> bool {
        self.client.connection_state() == async_nats::connection::State::Connected
    }

    /// Makes a batch of each range of the pairings, and queues it.
    fn send(
        &self,
        terms: &Terms,
        pairings: &[Pairing],
        ranges: &[Range<usize>],
        urgency: Urgency,
    ) -> Exchange {
        let reply = self.client.new_inbox();
        let mut batches = Vec::new();
        for (number, range) in ranges.iter().enumerate() {
            let pairings = pairings[range.clone()]
                .iter()
                .map(|pairing| {
                    (
                        pairing.challenger.clone(),
                        pairing.opponent.clone(),
                        pairing.seed,
                    )
                })
                .collect();
            batches.push(Batch {
                engine: ENGINE,
                reply: reply.clone(),
                number,
                terms: *terms,
                pairings,
            });
        }
        let runtime = self.runtime.as_ref().expect("it is taken only on drop");
        Exchange::start(runtime.handle(), &self.client, reply, batches, urgency)
    }

    /// `None` if the workers have had their chance.
    fn wait_for_answer(&self, answers: &mpsc::Receiver<Answer>) -> Option<Answer> {
        let start = Instant::now();
        loop {
            match answers.recv_timeout(HEARTBEAT) {
                Ok(answer) => return Some(answer),
                Err(RecvTimeoutError::Timeout)
                    if self.has_workers() && start.elapsed() < MAX_WAIT => {}
                Err(_) => return None,
            }
        }
    }
}

impl PairingRunner for Coordinator {
    fn play(
        &self,
        terms: &Terms,
        pairings: &[Pairing],
        urgency: Urgency,
        on_record: OnRecord,
    ) -> Result<Vec<Record>, FightError> {
        if !self.has_workers() {
            return LocalRunner.play(terms, pairings, urgency, on_record);
        }
        let batches = cut_into_batches(terms, pairings.len());
        let exchange = self.send(terms, pairings, &batches, urgency);
        let mut unanswered: BTreeSet<usize> = (0..batches.len()).collect();
        let mut records = vec![Record::default(); pairings.len()];
        let mut is_helping = false;
        while let Some(&last_unanswered) = unanswered.last() {
            let received = if is_helping {
                exchange.answers.try_recv().ok()
            } else {
                self.wait_for_answer(&exchange.answers)
            };
            let answer = match received {
                // An answer that comes twice counts once.
                Some(answer) if !unanswered.contains(&answer.number) => continue,
                Some(answer)
                    if passes_check(
                        terms,
                        &pairings[batches[answer.number].clone()],
                        &answer.records,
                    )? =>
                {
                    answer
                }
                Some(_) => {
                    error!(
                        "a worker gave a wrong result, so none is used until a restart; run `corehill admin verify HILL`"
                    );
                    self.presence.distrust();
                    // Its other results go too. `on_record` has had some of them, and is not told twice.
                    return LocalRunner.play_all(terms, pairings);
                }
                // The last batch is at the far end of the queue, out of the workers' way.
                None => {
                    is_helping = true;
                    let records =
                        LocalRunner.play_all(terms, &pairings[batches[last_unanswered].clone()])?;
                    Answer {
                        number: last_unanswered,
                        records,
                    }
                }
            };
            unanswered.remove(&answer.number);
            for (place, record) in batches[answer.number].clone().zip(answer.records) {
                records[place] = record;
                on_record(place, record);
            }
        }
        Ok(records)
    }
}

/// The ranges of the pairings that make up each batch.
fn cut_into_batches(terms: &Terms, pairings: usize) -> Vec<Range<usize>> {
    let cycles_each =
        u64::from(terms.rounds_per_pairing()).saturating_mul(terms.settings.max_cycles);
    let instructions_each = u64::from(2 * terms.settings.max_length);
    let most_that_fit = (BATCH_CYCLES / cycles_each).min(BATCH_INSTRUCTIONS / instructions_each);
    let size = most_that_fit.max(1) as usize;
    (0..pairings)
        .step_by(size)
        .map(|start| start..pairings.min(start + size))
        .collect()
}

/// Whether an answer has a whole record for each pairing, and a sample of them comes out the same here.
fn passes_check(
    terms: &Terms,
    pairings: &[Pairing],
    records: &[Record],
) -> Result<bool, FightError> {
    if records.len() != pairings.len() {
        return Ok(false);
    }
    for (&pairing, &record) in pairings.iter().zip(records) {
        if record.rounds() != u64::from(terms.rounds_per_pairing()) {
            return Ok(false);
        }
        let is_in_sample = fastrand::u32(..CHECK_ONE_IN) == 0;
        if is_in_sample && terms.play(pairing)? != record {
            return Ok(false);
        }
    }
    Ok(true)
}
