//! The ways out: SMTP, a `sendmail` program, or a folder.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use lettre::transport::smtp;
use lettre::{FileTransport, Message, SmtpTransport, Transport as _};
use tokio::io::AsyncWriteExt;
use tokio::process::{Child, Command};
use tokio::task::spawn_blocking;

use crate::config::MailConfig;
use crate::store::create_private_folder;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
/// RFC 3463's codes for a recipient that does not exist, has moved or is disabled, and RFC 7505's for a domain that
/// takes no mail.
const RECIPIENT_CODES: [&str; 6] = ["5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.2.1"];
/// What a server that gives no such code says in those cases.
const RECIPIENT_PHRASES: [&str; 5] = [
    "no such user",
    "unknown user",
    "user unknown",
    "no such mailbox",
    "unrouteable",
];

const ENCODING_HELP: &str = "Its user and password need percent-encoding: \
                             write / as %2F, ? as %3F, # as %23, @ as %40 and % as %25.";

pub enum Transport {
    Smtp(SmtpTransport),
    Sendmail { program: PathBuf, timeout: Duration },
    Folder(PathBuf),
}

impl Transport {
    /// Letters go to `folder` if the config gives no way to send them.
    pub fn new(config: &MailConfig, folder: &Path) -> anyhow::Result<Self> {
        let timeout = match config.timeout_seconds {
            Some(seconds) => Duration::from_secs(seconds.get().into()),
            None => DEFAULT_TIMEOUT,
        };
        match (&config.smtp, &config.sendmail) {
            (None, None) => Ok(Self::Folder(folder.to_owned())),
            (Some(_), Some(_)) => bail!("[mail] may have `smtp` or `sendmail`, not both"),
            _ if config.from.is_none() => {
                bail!("[mail] needs `from`, the address that replies come from")
            }
            (Some(url), None) => Ok(Self::Smtp(smtp_transport(url.expose(), timeout)?)),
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

fn smtp_transport(url: &str, timeout: Duration) -> anyhow::Result<SmtpTransport> {
    ensure!(
        !has_unencoded_login(url),
        "[mail] smtp is wrong. {ENCODING_HELP}"
    );
    // The library's error is not passed on, since it may quote the password.
    let Ok(builder) = SmtpTransport::from_url(url) else {
        bail!("[mail] smtp is not an smtp:// or smtps:// URL. {ENCODING_HELP}");
    };
    Ok(builder.timeout(Some(timeout)).build())
}

/// As `smtps://user:25/word@host` has. Such a URL parses, with `user` for its host.
fn has_unencoded_login(url: &str) -> bool {
    let Some((_, after_scheme)) = url.split_once("://") else {
        return false;
    };
    after_scheme
        .rsplit_once('@')
        .is_some_and(|(login, _)| login.contains(['/', '?', '#']))
}

/// The library's own way has no time limit, and Postfix's `sendmail` waits for ever for a queue that it cannot write.
async fn run_sendmail(program: &Path, message: &Message, timeout: Duration) -> anyhow::Result<()> {
    let child = sendmail_command(program, message)?.spawn()?;
    #[cfg(unix)]
    let group = child
        .id()
        .and_then(|id| rustix::process::Pid::from_raw(id as i32));
    if let Ok(outcome) = tokio::time::timeout(timeout, hand_over(message, child)).await {
        return outcome;
    }
    // What hangs is usually a program that `sendmail` has started.
    #[cfg(unix)]
    if let Some(group) = group {
        // It fails only if they have all ended meanwhile, or may not be killed by us.
        let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
    }
    bail!(
        "it did not finish in {} s; may it write to the mail server's queue?",
        timeout.as_secs()
    )
}

fn sendmail_command(program: &Path, message: &Message) -> anyhow::Result<Command> {
    let envelope = message.envelope();
    let from = envelope.from().context("the message has no sender")?;
    let mut command = Command::new(program);
    command
        .arg("-i")
        .arg("-f")
        .arg(from)
        .arg("--")
        .args(envelope.to());
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .kill_on_drop(true);
    #[cfg(unix)]
    command.process_group(0);
    Ok(command)
}

async fn hand_over(message: &Message, mut sendmail: Child) -> anyhow::Result<()> {
    let mut input = sendmail.stdin.take().context("it has no standard input")?;
    let written = input.write_all(&message.formatted()).await;
    drop(input);
    // If the program has failed, its own words say more than the broken pipe does.
    let output = sendmail.wait_with_output().await?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "{}: {}",
        output.status,
        errors.trim()
    );
    Ok(written?)
}

/// Whether the mail server has refused the recipient for good. Any other refusal is one that the keeper can mend.
pub fn is_recipient_refused(error: &anyhow::Error) -> bool {
    error
        .downcast_ref::<smtp::Error>()
        .is_some_and(|refusal| refusal.is_permanent() && blames_recipient(&refusal.to_string()))
}

/// A server may refuse the sender only once it has heard the recipient, as with `5.1.1 Sender address rejected`. So
/// the words of a refusal decide, and not the step at which it comes.
fn blames_recipient(refusal: &str) -> bool {
    let refusal = refusal.to_lowercase();
    let words: Vec<&str> = refusal
        .split_whitespace()
        .map(|word| word.trim_matches([':', ',', '(', ')', '#']))
        .collect();
    if words.contains(&"sender") {
        return false;
    }
    match words.iter().find(|word| word.starts_with("5.")) {
        Some(code) => RECIPIENT_CODES.contains(code),
        None => RECIPIENT_PHRASES
            .iter()
            .any(|phrase| refusal.contains(phrase)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_login_needs_its_slash_encoded() {
        assert!(has_unencoded_login("smtps://user:25/word@host"));
        assert!(!has_unencoded_login("smtps://user:25%2Fword@host/name"));
    }

    #[test]
    fn a_code_or_else_a_phrase_blames_the_recipient() {
        assert!(blames_recipient("5.1.1 Rejected"));
        assert!(blames_recipient("No such user here"));
        assert!(!blames_recipient("5.7.1 No such user may relay"));
    }

    #[test]
    fn a_refusal_of_the_sender_does_not_blame_the_recipient() {
        assert!(!blames_recipient("5.1.1 Sender address rejected"));
    }
}
