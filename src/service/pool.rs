//! The threads that fight.

/// Threads that give way to those that serve pages, the more so the higher their `niceness`.
pub fn polite_pool(niceness: i32) -> anyhow::Result<rayon::ThreadPool> {
    let give_way = move |_| {
        // Only on Linux is niceness a thread's own. If it is refused, fights merely compete with pages.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::nice(niceness);
        let _ = niceness;
    };
    Ok(rayon::ThreadPoolBuilder::new().start_handler(give_way).build()?)
}
