//! Sends what is in the outbox.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use lettre::message::header::{ContentType, HeaderName, HeaderValue};
use lettre::message::{Mailbox, Message, MessageBuilder};
use tracing::{error, warn};

use super::letters::{notices_link, word_letter};
use super::transport::{Transport, is_recipient_refused};
use crate::config::MailConfig;
use crate::service::{QueuedLetter, Result, Service, Thread};

/// A letter that went but could not be marked so will go again, and that must not happen often.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(60);
/// Nothing signals that a postponed letter has fallen due, so the outbox is looked at this often.
const POLL_INTERVAL: Duration = Duration::from_secs(1);

pub struct MailSender {
    transport: Transport,
    from: Mailbox,
    url: String,
}

impl MailSender {
    /// `url` is where the public finds the server. Letters go to `folder` if the config gives no way to send them.
    pub fn new(config: &MailConfig, url: &str, folder: &Path) -> anyhow::Result<Self> {
        let transport = Transport::new(config, folder)?;
        let from = config.from.as_deref().unwrap_or("corehill@localhost");
        Ok(Self {
            transport,
            from: from.parse().context("[mail] from is not an address")?,
            url: url.to_owned(),
        })
    }

    pub async fn run(self, service: Arc<Service>) {
        let mut changes = service.signals.changes();
        let mut outcome = service.mail.outbox.make_all_due().await;
        loop {
            if let Err(error) = outcome {
                error!(?error, "the outbox failed");
                tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
            }
            outcome = self.send_due(&service).await;
            tokio::select! {
                _ = changes.changed() => {}
                () = tokio::time::sleep(POLL_INTERVAL) => {}
            }
        }
    }

    /// Tries each letter that is due, once.
    pub async fn send_due(&self, service: &Service) -> Result<()> {
        let outbox = &service.mail.outbox;
        while let Some(queued) = outbox.due_letter().await? {
            if !is_unwanted_notice(&queued)
                && let Err(error) = self.send(service, &queued).await
            {
                log_failure(&queued, &error);
                if !is_recipient_refused(&error) {
                    outbox.retry_later(&queued).await?;
                    continue;
                }
            }
            outbox.close(&queued).await?;
        }
        Ok(())
    }

    async fn send(&self, service: &Service, queued: &QueuedLetter) -> anyhow::Result<()> {
        let wording = word_letter(service, queued, &self.url).await?;
        // The id is the same on each try, so that a receiver can drop a repeat.
        let id = format!("<{}@{}>", queued.id, self.from.email.domain());
        let message = Message::builder()
            .from(self.from.clone())
            .to(Mailbox::new(None, queued.address.parse()?))
            .subject(wording.subject)
            .message_id(Some(id))
            .header(ContentType::TEXT_PLAIN)
            .raw_header(header("X-Auto-Response-Suppress", "All"));
        let message = match &queued.letter.thread {
            Some(thread) => with_reply_headers(message, thread),
            None => with_notice_headers(message, &notices_link(queued, &self.url)),
        };
        self.transport.send(message.body(wording.text)?).await
    }
}

/// Its recipient has stopped notices while it waited.
fn is_unwanted_notice(queued: &QueuedLetter) -> bool {
    queued.letter.thread.is_none() && !queued.is_confirmed
}

fn log_failure(queued: &QueuedLetter, error: &anyhow::Error) {
    // A refusal often quotes the address, which must stay out of the log.
    let cause = format!("{error:#}")
        .to_lowercase()
        .replace(&queued.address.to_lowercase(), "ADDRESS");
    metrics::counter!("corehill_failed_mails_total").increment(1);
    warn!(letter = %queued.id, ?cause, "a mail did not go");
}

fn with_reply_headers(message: MessageBuilder, thread: &Thread) -> MessageBuilder {
    let message = message.raw_header(header("Auto-Submitted", "auto-replied"));
    match thread.references.last() {
        Some(answered) => message
            .in_reply_to(answered.clone())
            .references(thread.references.join(" ")),
        None => message,
    }
}

fn with_notice_headers(message: MessageBuilder, link: &str) -> MessageBuilder {
    message
        .raw_header(header("Auto-Submitted", "auto-generated"))
        .raw_header(header("List-Unsubscribe", &format!("<{link}>")))
        .raw_header(header(
            "List-Unsubscribe-Post",
            "List-Unsubscribe=One-Click",
        ))
}

fn header(name: &'static str, value: &str) -> HeaderValue {
    HeaderValue::new(HeaderName::new_from_ascii_str(name), value.to_owned())
}
