//! The ways in: each checks its provider's credentials, and finds the raw message and the envelope sender.
//!
//! 200 means stored. Wrong credentials or a wrong set-up get a status on which the provider tries again, so that a
//! keeper's slip loses no mail.

mod form;
mod inbound;
mod mailgun;
mod postmark;
mod raw;
mod sendgrid;

use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::routing::post;
use inbound::Inbound;
pub use inbound::MAX_MAIL_BYTES;
use mailgun::Mailgun;
pub use raw::ENVELOPE_HEADER;
use sendgrid::SendGrid;

use crate::config::MailConfig;
use crate::service::Service;

/// It has no routes unless the config has a secret.
pub fn router(service: Arc<Service>, config: &MailConfig) -> anyhow::Result<Router> {
    let Some(secret) = config.secret.clone() else {
        return Ok(Router::new());
    };
    let inbound = Arc::new(Inbound::new(service, secret));
    let mailgun = Mailgun::new(&inbound, config);
    let sendgrid = SendGrid::new(&inbound, config)?;
    Ok(Router::new()
        .route("/mail/raw", post(raw::take))
        .route("/mail/postmark", post(postmark::take))
        .route(
            "/mail/mailgun/mime",
            post(mailgun::take).with_state(mailgun),
        )
        .route("/mail/sendgrid", post(sendgrid::take).with_state(sendgrid))
        .layer(DefaultBodyLimit::disable())
        .with_state(inbound))
}
