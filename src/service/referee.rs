//! Takes challenges off the queue, fights them and stores the verdicts.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use tokio::task::{JoinSet, spawn_blocking};
use tracing::{error, info};
use uuid::Uuid;

use super::Service;
use super::board::Board;
use super::ring::{Live, Ring};
use crate::hill::{Fighter, Results, Urgency, Verdict};
use crate::store::{self, Outcome, Queued, Writing};

/// How long a referee rests before it looks for work that another process has queued.
const REST: Duration = Duration::from_millis(250);

/// A challenge that has been fought, and is not yet stored.
struct Judgement {
    /// The numbers of the warriors that `results` are about.
    opponents: Vec<i64>,
    results: Results,
    verdict: Verdict,
    /// `None` for a test.
    board: Option<Board>,
}

impl Service {
    /// Judges every hill's challenges until [`Service::stop`], and then finishes those being fought. It may also be
    /// dropped at any moment: a fight that is cut short is played again.
    pub async fn referee(self: Arc<Self>) {
        let referees: JoinSet<()> = self.rings().map(|ring| self.clone().referee_ring(ring.clone())).collect();
        while tokio::time::timeout(Duration::from_secs(60), self.stopped()).await.is_err() {
            self.limits.tidy();
        }
        referees.join_all().await;
    }

    async fn referee_ring(self: Arc<Self>, ring: Arc<Ring>) {
        while !*self.is_stopping.borrow() {
            match self.take_turn(&ring).await {
                Ok(true) => {}
                Ok(false) => drop(tokio::time::timeout(REST, ring.arrivals.notified()).await),
                Err(error) => {
                    error!(hill = ring.key, %error, "the store failed; the challenge stays queued");
                    tokio::time::sleep(4 * REST).await;
                }
            }
        }
    }

    /// Judges all that waits now, hill by hill.
    pub async fn judge_waiting(&self) -> store::Result<()> {
        for ring in self.rings() {
            while self.take_turn(ring).await? {}
        }
        Ok(())
    }

    /// Tells whether there was anything to do.
    async fn take_turn(&self, ring: &Arc<Ring>) -> store::Result<bool> {
        // The keeper pauses a hill from another process.
        let is_paused = self.store.is_paused(&ring.key).await?;
        let was_switched = ring.is_paused.swap(is_paused, SeqCst) != is_paused;
        if was_switched {
            self.edition.fetch_add(1, SeqCst);
        }
        let was_busy = was_switched || self.dismiss_leavers(ring).await? || !is_paused && self.judge_next(ring).await?;
        if was_busy {
            ring.turns.send_replace(());
            ring.fights.send_replace(());
            self.changes.send_replace(());
        }
        Ok(was_busy)
    }

    async fn dismiss_leavers(&self, ring: &Ring) -> store::Result<bool> {
        let leavers = self.store.leavers(&ring.key).await?;
        if leavers.is_empty() {
            return Ok(false);
        }
        let mut board = Board::clone(&*ring.board().await);
        let hill = &mut board.hill;
        let departures: Vec<_> =
            leavers.into_iter().filter_map(|(id, reason)| Some(hill.dismiss(hill.find(id)?, reason.0))).collect();
        board.clock.turn += 1;
        let mut writing = self.store.write().await?;
        writing.add_turn(&ring.key, ring.rule_set, &board.hill, board.clock, None, &departures).await?;
        writing.drop_followers_of_the_gone(&ring.key).await?;
        self.publish(ring, writing, board).await.map(|()| true)
    }

    async fn judge_next(&self, ring: &Arc<Ring>) -> store::Result<bool> {
        let Some(queued) = self.store.next_challenger(&ring.key).await? else { return Ok(false) };
        let (number, challenge) = (queued.entrant.number, queued.challenge);
        ring.live.send_replace(Live { challenger: number, outcomes: Vec::new() });
        ring.fights.send_replace(());
        self.changes.send_replace(());
        let (board, own, fighter, start) = (ring.board().await, ring.clone(), self.fighter.clone(), Instant::now());
        // A panic comes back as an error, and fails this challenge alone.
        let fought = spawn_blocking(move || own.pool.install(|| judge(&own, &*fighter, &board, queued))).await;
        metrics::histogram!("corehill_challenge_seconds", "hill" => ring.key.clone()).record(start.elapsed());
        match fought.map_err(anyhow::Error::from).flatten() {
            Ok(judgement) => self.record(ring, number, challenge, judgement).await?,
            Err(error) => {
                error!(hill = ring.key, number, %error, "a challenge failed");
                metrics::counter!("corehill_failed_challenges_total").increment(1);
                let mut writing = self.store.write().await?;
                writing.settle(number, ring.rule_set, None).await?;
                writing.settle_entry(number, 0).await?;
                self.announce(&mut writing, &ring.key, number, None).await?;
                writing.commit().await?;
            }
        }
        Ok(true)
    }

    async fn record(&self, ring: &Ring, number: i64, challenge: Uuid, judgement: Judgement) -> store::Result<()> {
        let Judgement { opponents, results, verdict, mut board } = judgement;
        let mut writing = self.store.write().await?;
        if board.is_some()
            && let Some(reason) = self.count_push_offs(&mut writing, ring, number, &verdict).await?
        {
            info!(hill = ring.key, warrior = ?verdict.challenger.name, "held back: its sender has pushed off too many");
            writing.hold_back(number, &reason).await?;
            board = None;
        }
        writing.settle(number, ring.rule_set, Some(&verdict)).await?;
        match results {
            Results::Row(cells) => writing.add_cells(number, opponents.into_iter().zip(cells), false).await?,
            Results::Melee(scores) => writing.add_melee(number, opponents.into_iter().zip(scores)).await?,
        }
        match board {
            Some(board) => {
                writing
                    .add_turn(&ring.key, ring.rule_set, &board.hill, board.clock, Some(number), &verdict.departures)
                    .await?;
                self.announce(&mut writing, &ring.key, number, Some((challenge, &verdict))).await?;
                self.publish(ring, writing, board).await?;
            }
            None => {
                self.announce(&mut writing, &ring.key, number, None).await?;
                writing.commit().await?;
            }
        }
        info!(hill = ring.key, warrior = ?verdict.challenger.name, entered = verdict.entered(), "judged");
        Ok(())
    }

    /// Commits a turn, and makes its board the hill's.
    async fn publish(&self, ring: &Ring, writing: Writing, board: Board) -> store::Result<()> {
        let mut current = ring.board.write().await;
        // Before the commit, so that whoever has seen the verdict is given no page from before it.
        self.edition.fetch_add(1, SeqCst);
        writing.commit().await?;
        *current = Arc::new(board);
        Ok(())
    }
}

fn judge(
    ring: &Ring,
    fighter: &dyn Fighter,
    before: &Board,
    Queued { entrant, is_test, is_imported, kills, .. }: Queued,
) -> anyhow::Result<Judgement> {
    let mut board = before.clone();
    let killed = board.hill.kill(entrant.owner, &kills);
    let opponents = board.hill.opponents(&entrant).map(|(number, _)| number).collect();
    let show = |place: usize, cell| {
        let Some(place) = place.checked_sub(ring.rules.benchmark.len()) else { return };
        let opponent = board.hill.members().get(place).map_or(&entrant.named, |member| &member.entrant.named);
        ring.live.send_modify(|live| live.outcomes.push(Outcome::of(opponent, cell)));
        ring.fights.send_replace(());
    };
    let results =
        board.hill.fight(&entrant, fighter, if is_imported { Urgency::Bulk } else { Urgency::Live }, &show)?;
    let mut verdict = board.hill.challenge(Arc::new(entrant), results.clone());
    verdict.departures.splice(..0, killed);
    board.clock.turn += 1;
    board.clock.age += u32::from(verdict.entered());
    Ok(Judgement { opponents, results, verdict, board: (!is_test).then_some(board) })
}
