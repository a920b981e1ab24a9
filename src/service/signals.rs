//! News that concerns the whole server: something has changed, or it is time to stop.

use std::sync::atomic::{AtomicU64, Ordering};

use tokio::sync::watch;

#[derive(Default)]
pub struct Signals {
    changes: watch::Sender<()>,
    is_stopping: watch::Sender<bool>,
    hills_version: AtomicU64,
}

impl Signals {
    /// Ticks whenever a challenge is queued, started or judged, or a letter is queued.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }

    pub(super) fn announce_change(&self) {
        self.changes.send_replace(());
    }

    /// Rises whenever a hill's pages may have changed. Two such pages that were made under one version are the same.
    pub fn hills_version(&self) -> u64 {
        self.hills_version.load(Ordering::SeqCst)
    }

    pub(super) fn raise_hills_version(&self) {
        self.hills_version.fetch_add(1, Ordering::SeqCst);
    }

    /// Asks the referee, and whoever waits for news, to finish.
    pub fn stop(&self) {
        self.is_stopping.send_replace(true);
        self.announce_change();
    }

    pub(super) fn is_stopping(&self) -> bool {
        *self.is_stopping.borrow()
    }

    /// Waits until [`Signals::stop`] has been called.
    pub async fn stopped(&self) {
        let mut receiver = self.is_stopping.subscribe();
        // It fails only if the sender is gone, and `self` holds that.
        let _ = receiver.wait_for(|&is_stopping| is_stopping).await;
    }
}
