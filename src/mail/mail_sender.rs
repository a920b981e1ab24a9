//! Sends what is in the outbox.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use lettre::message::header::{ContentType, HeaderName, HeaderValue};
use lettre::message::{Mailbox, Message};
use tracing::{error, warn};

use super::report;
use super::transport::{Transport, is_recipient_refused};
use crate::config::MailConfig;
use crate::service::{QueuedLetter, Result, Service};

pub struct MailSender {
    transport: Transport,
    from: Mailbox,
    url: String,
}

impl MailSender {
    /// `url` is where the public finds the server. Letters go to `folder` if the config gives no way to send them.
    pub fn new(config: &MailConfig, url: &str, folder: &Path) -> anyhow::Result<Self> {
        let transport = Transport::new(config, folder)?;
        let from = config
            .from
            .as_deref()
            .unwrap_or("corehill@localhost")
            .parse()
            .context("[mail] from is not an address")?;
        Ok(Self {
            transport,
            from,
            url: url.to_owned(),
        })
    }

    pub async fn run(self, service: Arc<Service>) {
        let mut changes = service.signals.changes();
        let mut outcome = service.mail.outbox.make_all_due().await;
        loop {
            if let Err(error) = outcome {
                error!(?error, "the outbox failed");
                // A letter that went but could not be marked so will go again, and that must not happen often.
                tokio::time::sleep(Duration::from_secs(60)).await;
            }
            outcome = self.send_due(&service).await;
            drop(tokio::time::timeout(Duration::from_secs(1), changes.changed()).await);
        }
    }

    /// Tries each letter that is due, once.
    pub async fn send_due(&self, service: &Service) -> Result<()> {
        while let Some(outgoing) = service.mail.outbox.due_letter().await? {
            // A notice is dropped if they were stopped while it waited.
            let is_wanted = outgoing.letter.thread.is_some() || outgoing.is_confirmed;
            let sent = if is_wanted {
                self.send(service, &outgoing).await
            } else {
                Ok(())
            };
            let failure = sent.err().inspect(|error| {
                // A refusal often quotes the address.
                let cause = format!("{error:#}")
                    .to_lowercase()
                    .replace(&outgoing.address.to_lowercase(), "ADDRESS");
                metrics::counter!("corehill_failed_mails_total").increment(1);
                warn!(letter = %outgoing.id, ?cause, "a mail did not go");
            });
            let try_again = failure.is_some_and(|error| !is_recipient_refused(&error));
            if try_again {
                service.mail.outbox.retry_later(&outgoing).await?;
            } else {
                service.mail.outbox.close(&outgoing).await?;
            }
        }
        Ok(())
    }

    async fn send(&self, service: &Service, outgoing: &QueuedLetter) -> anyhow::Result<()> {
        let (subject, text) = report::word(service, outgoing, &self.url).await?;
        let header = |name, value: &str| {
            HeaderValue::new(HeaderName::new_from_ascii_str(name), value.to_owned())
        };
        let mut message = Message::builder()
            .from(self.from.clone())
            .to(Mailbox::new(None, outgoing.address.parse()?))
            .subject(subject)
            // The same on each try, so that a receiver can drop a repeat.
            .message_id(Some(format!(
                "<{}@{}>",
                outgoing.id,
                self.from.email.domain()
            )))
            .header(ContentType::TEXT_PLAIN)
            .raw_header(header("X-Auto-Response-Suppress", "All"));
        if let Some(thread) = &outgoing.letter.thread {
            message = message.raw_header(header("Auto-Submitted", "auto-replied"));
            if let Some(request) = thread.references.last() {
                message = message
                    .in_reply_to(request.clone())
                    .references(thread.references.join(" "));
            }
        } else {
            message = message
                .raw_header(header("Auto-Submitted", "auto-generated"))
                .raw_header(header(
                    "List-Unsubscribe",
                    &format!("<{}/notices/{}>", self.url, outgoing.token),
                ))
                .raw_header(header(
                    "List-Unsubscribe-Post",
                    "List-Unsubscribe=One-Click",
                ));
        }
        self.transport.send(message.body(text)?).await
    }
}
