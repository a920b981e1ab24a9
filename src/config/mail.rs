//! The `[mail]` table.

use std::num::NonZeroU32;
use std::path::PathBuf;

use corehill_core::redcode::Password;
use serde::Deserialize;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MailConfig {
    /// Without it, the mail routes are off.
    pub secret: Option<Password>,
    pub mailgun_key: Option<Password>,
    pub sendgrid_key: Option<String>,
    /// The address that replies come from.
    pub from: Option<String>,
    /// A URL, which may hold a password.
    pub smtp: Option<Password>,
    pub sendmail: Option<PathBuf>,
    /// How long `sendmail`, or each step of SMTP, may take.
    pub timeout_seconds: Option<NonZeroU32>,
}

impl MailConfig {
    /// Whether mail can come in, or has a way out.
    pub fn is_on(&self) -> bool {
        self.secret.is_some() || self.smtp.is_some() || self.sendmail.is_some()
    }
}
