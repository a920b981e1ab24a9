//! What mail asks for, and who is told what by mail. Reading and wording the messages is left to `crate::mail`.

mod inbox;
mod outbox;

use std::sync::Arc;

pub use inbox::{Delivery, Envelope, Inbox};
pub use outbox::Outbox;

use super::accounts::Accounts;
use super::hills::Hills;
use super::signals::Signals;
use super::submissions::Submissions;
use crate::config::LimitsConfig;
use crate::store::Store;

pub struct Mail {
    pub inbox: Inbox,
    pub outbox: Outbox,
}

impl Mail {
    pub(super) fn new(
        store: &Store,
        limits: &LimitsConfig,
        accounts: &Arc<Accounts>,
        hills: &Arc<Hills>,
        submissions: &Arc<Submissions>,
        signals: &Arc<Signals>,
    ) -> Self {
        let outbox = Outbox::new(store, limits);
        let inbox = Inbox {
            store: store.clone(),
            accounts: accounts.clone(),
            hills: hills.clone(),
            submissions: submissions.clone(),
            outbox: outbox.clone(),
            signals: signals.clone(),
        };
        Self { inbox, outbox }
    }
}
