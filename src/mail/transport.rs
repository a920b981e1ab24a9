//! The ways out: SMTP, a `sendmail` program, or a folder.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use lettre::transport::smtp;
use lettre::{FileTransport, Message, SmtpTransport, Transport as _};
use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tokio::task::spawn_blocking;

use crate::config::MailConfig;
use crate::store::create_private_folder;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
/// RFC 3463's codes for a recipient that does not exist, has moved or is disabled, and RFC 7505's for a domain that
/// takes no mail.
const RECIPIENT_CODES: [&str; 6] = ["5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.2.1"];
/// The same, from a server that gives no such code.
const RECIPIENT_PHRASES: [&str; 5] = [
    "no such user",
    "unknown user",
    "user unknown",
    "no such mailbox",
    "unrouteable",
];

const ENCODING_HELP: &str = "Its user and password need percent-encoding: write / as %2F, ? as %3F, # as %23, @ as %40 and % as %25.";

pub enum Transport {
    Smtp(SmtpTransport),
    Sendmail { program: PathBuf, timeout: Duration },
    Folder(PathBuf),
}

impl Transport {
    /// Letters go to `folder` if the config gives no way to send them.
    pub fn new(config: &MailConfig, folder: &Path) -> anyhow::Result<Self> {
        let timeout = config.timeout_seconds.map_or(DEFAULT_TIMEOUT, |seconds| {
            Duration::from_secs(seconds.get().into())
        });
        match (&config.smtp, &config.sendmail) {
            (None, None) => Ok(Self::Folder(folder.to_owned())),
            (Some(_), Some(_)) => bail!("[mail] may have `smtp` or `sendmail`, not both"),
            _ if config.from.is_none() => {
                bail!("[mail] needs `from`, the address that replies come from")
            }
            (Some(url), None) => {
                ensure!(
                    !has_unencoded_login(url.expose()),
                    "[mail] smtp is wrong. {ENCODING_HELP}"
                );
                // The library's error may quote the password.
                let smtp = SmtpTransport::from_url(url.expose()).ok();
                let smtp = smtp.with_context(|| {
                    format!("[mail] smtp is not an smtp:// or smtps:// URL. {ENCODING_HELP}")
                })?;
                Ok(Self::Smtp(smtp.timeout(Some(timeout)).build()))
            }
            (None, Some(program)) => Ok(Self::Sendmail {
                program: program.clone(),
                timeout,
            }),
        }
    }

    pub async fn send(&self, message: Message) -> anyhow::Result<()> {
        match self {
            Self::Smtp(smtp) => {
                let smtp = smtp.clone();
                spawn_blocking(move || smtp.send(&message)).await??;
            }
            Self::Sendmail { program, timeout } => {
                run_sendmail(program, &message, *timeout)
                    .await
                    .context("[mail] sendmail failed")?;
            }
            Self::Folder(folder) => {
                create_private_folder(folder)?;
                let files = FileTransport::new(folder);
                spawn_blocking(move || files.send(&message)).await??;
            }
        }
        Ok(())
    }
}

/// Such a URL may well parse, with the user for its host.
fn has_unencoded_login(url: &str) -> bool {
    let login = url
        .split_once("://")
        .and_then(|(_, rest)| rest.rsplit_once('@'));
    login.is_some_and(|(login, _)| login.contains(['/', '?', '#']))
}

/// The library's own way has no time limit, and Postfix's `sendmail` waits for ever for a queue that it cannot write.
async fn run_sendmail(program: &Path, message: &Message, timeout: Duration) -> anyhow::Result<()> {
    let from = message
        .envelope()
        .from()
        .context("the message has no sender")?;
    let mut command = Command::new(program);
    command
        .arg("-i")
        .arg("-f")
        .arg(from)
        .arg("--")
        .args(message.envelope().to());
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .kill_on_drop(true);
    #[cfg(unix)]
    command.process_group(0);
    let mut child = command.spawn()?;
    #[cfg(unix)]
    let group = child
        .id()
        .and_then(|id| rustix::process::Pid::from_raw(id as i32));
    let mut input = child.stdin.take().context("it has no standard input")?;
    let run = async {
        let written = input.write_all(&message.formatted()).await;
        drop(input);
        let output = child.wait_with_output().await?;
        ensure!(
            output.status.success(),
            "{}: {}",
            output.status,
            String::from_utf8_lossy(&output.stderr).trim()
        );
        Ok(written?)
    };
    if let Ok(outcome) = tokio::time::timeout(timeout, run).await {
        return outcome;
    }
    // What hangs is usually a program that it has started.
    #[cfg(unix)]
    if let Some(group) = group {
        let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
    }
    bail!(
        "it did not finish in {} s; may it write to the mail server's queue?",
        timeout.as_secs()
    )
}

/// Whether the mail server has refused the recipient for good. Any other refusal is one that the keeper can mend.
/// A server may refuse the sender only once it has heard the recipient, so its words decide, and not the step.
pub fn is_recipient_refused(error: &anyhow::Error) -> bool {
    let Some(refusal) = error
        .downcast_ref::<smtp::Error>()
        .filter(|error| error.is_permanent())
    else {
        return false;
    };
    let text = refusal.to_string().to_lowercase();
    let words: Vec<&str> = text
        .split_whitespace()
        .map(|word| word.trim_matches([':', ',', '(', ')', '#']))
        .collect();
    if words.contains(&"sender") {
        return false;
    }
    match words.iter().find(|word| word.starts_with("5.")) {
        Some(code) => RECIPIENT_CODES.contains(code),
        None => RECIPIENT_PHRASES.iter().any(|phrase| text.contains(phrase)),
    }
}
