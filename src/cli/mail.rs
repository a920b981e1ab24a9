//! `corehill mail`: the bridge from a mail server to ours. What it prints may end up in a bounce.

use std::io::Read;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, bail};
use corehill_core::redcode::Password;
use ureq::http::StatusCode;

use super::client::{ServerOption, client};
use super::data::ConfigOption;
use super::terminal::{print_error, read_source};
use crate::mail::{ENVELOPE_HEADER, MAX_MAIL_BYTES, has_return_path};

// The exit statuses that mail servers know, from `sysexits.h`.
const DELIVERED: u8 = 0;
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

/// Gives the exit status.
fn post(options: &Options) -> anyhow::Result<u8> {
    let secret = read_secret(options)?.context("no mail secret is set")?;
    let message = read_message()?;
    if message.len() > MAX_MAIL_BYTES {
        print_error(&format!(
            "A message to the hill may have at most {MAX_MAIL_BYTES} bytes.\n"
        ));
        return Ok(BAD_DATA);
    }
    let mut request = client()
        .post(format!("{}/mail/raw", options.server.url))
        .header("Authorization", format!("Bearer {}", secret.expose()))
        .content_type("message/rfc822");
    let sender = options
        .sender
        .clone()
        .or_else(|| sender_from_environment(&message));
    if let Some(sender) = sender
        && fits_in_header(&sender)
    {
        request = request.header(ENVELOPE_HEADER, format!("<{sender}>"));
    }
    let response = request
        .send(&message)
        .context("the server cannot be reached; check --server")?;
    match response.status() {
        StatusCode::OK => Ok(DELIVERED),
        StatusCode::UNAUTHORIZED => bail!("the mail secret is not the server's"),
        StatusCode::NOT_FOUND => {
            bail!("the server has no mail route; set `secret` in its [mail] table")
        }
        status => bail!("the server answered {status}"),
    }
}

fn read_secret(options: &Options) -> anyhow::Result<Option<Password>> {
    if let Some(file) = &options.secret_file {
        let contents = read_source(file).context("cannot read the secret's file")?;
        return Ok(Password::new(contents.text()));
    }
    // The cause is not passed on, since it may quote the config file into a bounce.
    let Ok(config) = options.config.load() else {
        bail!("cannot use the config file");
    };
    Ok(config.mail.secret)
}

/// It stops one byte past the limit, which is enough to tell that a message is too large.
fn read_message() -> std::io::Result<Vec<u8>> {
    let mut message = Vec::new();
    std::io::stdin()
        .take(MAX_MAIL_BYTES as u64 + 1)
        .read_to_end(&mut message)?;
    Ok(message)
}

/// Postfix spoils some letters of an address in `$SENDER`, so a `Return-Path` header is better. But an empty
/// `$SENDER` marks a bounce, and always counts.
fn sender_from_environment(message: &[u8]) -> Option<String> {
    let sender = std::env::var("SENDER").ok();
    sender.filter(|sender| sender.is_empty() || !has_return_path(message))
}

fn fits_in_header(text: &str) -> bool {
    text.is_ascii() && !text.contains(char::is_control)
}
