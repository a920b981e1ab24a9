//! The threads that fight.

use std::sync::Arc;

use tokio::task::{JoinError, spawn_blocking};

/// How much a pool gives way to the threads that serve pages. The numbers are Unix niceness.
#[derive(Clone, Copy)]
pub enum Priority {
    Challenges = 5,
    /// Replays and trials.
    Study = 8,
    /// Work that nobody is waiting for.
    Background = 19,
}

/// A thread for each core. A clone shares the threads.
#[derive(Clone)]
pub struct FightPool(Arc<rayon::ThreadPool>);

impl FightPool {
    pub fn new(priority: Priority) -> anyhow::Result<Self> {
        let pool = rayon::ThreadPoolBuilder::new()
            .start_handler(move |_| lower_thread_priority(priority))
            .build()?;
        Ok(Self(Arc::new(pool)))
    }

    /// The work goes on even if this future is dropped. A panic in it comes back as an error.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, JoinError> {
        let pool = self.0.clone();
        spawn_blocking(move || pool.install(work)).await
    }
}

#[cfg(target_os = "linux")]
fn lower_thread_priority(priority: Priority) {
    // If it is refused, fights merely compete with pages.
    let _ = rustix::process::nice(priority as i32);
}

/// Only on Linux is niceness a thread's own.
#[cfg(not(target_os = "linux"))]
fn lower_thread_priority(_: Priority) {}
