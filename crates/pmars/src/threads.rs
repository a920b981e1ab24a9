//! The threads that fights run on.

use std::num::NonZeroUsize;

/// Starts the global rayon pool, by default with a thread for each core. The calling thread is one of them, so a pool
/// of one costs nothing to start.
///
/// # Errors
/// If the pool has been started before, or the system refuses a thread.
pub fn start_threads(threads: Option<NonZeroUsize>) -> Result<(), rayon::ThreadPoolBuildError> {
    let count = threads.map_or(0, NonZeroUsize::get);
    rayon::ThreadPoolBuilder::new()
        .num_threads(count)
        .use_current_thread()
        .build_global()
}
