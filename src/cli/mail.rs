//! `corehill mail`: the bridge from a mail server to ours. What it prints may end up in a bounce.

use std::io::Read;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, bail};
use ureq::http::StatusCode;

use super::client::{ServerOption, client};
use super::data::ConfigOption;
use super::terminal::print_error;
use crate::mail::{ENVELOPE_HEADER, MAX_MAIL_BYTES, has_return_path};
use corehill_core::redcode::Password;

/// From `sysexits.h`.
const BAD_DATA: u8 = 65;
pub const TRY_AGAIN: u8 = 75;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    server: ServerOption,
    /// A file that holds the mail secret, in place of COREHILL_MAIL_SECRET or --config
    #[arg(long, value_name = "FILE")]
    secret_file: Option<PathBuf>,
    /// The envelope sender [default: the Return-Path header, or else $SENDER, or else From]
    #[arg(long, value_name = "ADDRESS", allow_hyphen_values = true)]
    sender: Option<String>,
    #[command(flatten)]
    config: ConfigOption,
}

pub fn run(options: &Options) -> ExitCode {
    // Even a fault in the set-up is worth a retry: the keeper can mend it before the mail is given up.
    let status = post(options).unwrap_or_else(|error| {
        print_error(&format!(
            "corehill cannot take the message yet: {error:#}\n"
        ));
        TRY_AGAIN
    });
    ExitCode::from(status)
}

fn post(options: &Options) -> anyhow::Result<u8> {
    let secret = match &options.secret_file {
        Some(file) => Password::new(
            super::terminal::read_source(file)
                .context("cannot read the secret's file")?
                .text(),
        ),
        None => {
            options
                .config
                .load()
                .ok()
                .context("cannot use the config file")?
                .mail
                .secret
        }
    };
    let secret = secret.context("no mail secret is set")?;
    let mut message = Vec::new();
    if std::io::stdin()
        .take(MAX_MAIL_BYTES as u64 + 1)
        .read_to_end(&mut message)?
        > MAX_MAIL_BYTES
    {
        print_error(&format!(
            "A message to the hill may have at most {MAX_MAIL_BYTES} bytes.\n"
        ));
        return Ok(BAD_DATA);
    }
    let mut request = client().post(format!("{}/mail/raw", options.server.url));
    request = request
        .header("Authorization", format!("Bearer {}", secret.expose()))
        .content_type("message/rfc822");
    // Postfix spoils some letters of an address in the environment. An empty one marks a bounce.
    let from_environment = std::env::var("SENDER")
        .ok()
        .filter(|sender| sender.is_empty() || !has_return_path(&message));
    let sender = options.sender.clone().or(from_environment);
    if let Some(sender) =
        sender.filter(|sender| sender.is_ascii() && !sender.contains(char::is_control))
    {
        request = request.header(ENVELOPE_HEADER, format!("<{sender}>"));
    }
    match request
        .send(&message)
        .context("the server cannot be reached; check --server")?
        .status()
    {
        StatusCode::OK => Ok(0),
        StatusCode::UNAUTHORIZED => bail!("the mail secret is not the server's"),
        StatusCode::NOT_FOUND => {
            bail!("the server has no mail route; set `secret` in its [mail] table")
        }
        status => bail!("the server answered {status}"),
    }
}
