//! When a search has to stop: at the end of its time, or on Ctrl-C.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

pub struct StopSignal {
    start: Instant,
    /// The limit on time, if there is one.
    seconds: Option<u64>,
    is_cancelled: Arc<AtomicBool>,
}

impl StopSignal {
    /// From here on, the first Ctrl-C asks the search to stop, and the second ends the program.
    pub fn start(seconds: Option<u64>) -> std::io::Result<Self> {
        let is_cancelled = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            // Handlers run in this order, so the first sees the flag set only at the second signal.
            flag::register_conditional_default(signal, Arc::clone(&is_cancelled))?;
            flag::register(signal, Arc::clone(&is_cancelled))?;
        }
        Ok(Self {
            start: Instant::now(),
            seconds,
            is_cancelled,
        })
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }

    pub fn has_time_left(&self) -> bool {
        self.is_within_share_of_time(1.0)
    }

    /// Whether less than this share of the time has passed. With no limit on time, that is always so.
    pub fn is_within_share_of_time(&self, share: f64) -> bool {
        self.seconds
            .is_none_or(|seconds| self.start.elapsed().as_secs_f64() < share * seconds as f64)
    }
}
