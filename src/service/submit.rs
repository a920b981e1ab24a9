//! From a source to a row in the queue.

use itertools::Itertools;
use uuid::Uuid;

use super::accounts::Viewer;
use super::error::{Error, Result};
use super::limits::Sender;
use super::lookalikes::Estimate;
use super::{Service, passwords};
use crate::hill::{Named, Rules, name_key, seed_from};
use crate::redcode::{Code, Diagnostics, Directives, Listing, Password, Source};
use crate::store::{NewChallenge, Writing};

/// The largest published warrior has 10 KB.
pub const MAX_SUBMISSION_BYTES: usize = 256 << 10;
const MAX_NAME_CHARS: usize = 200;
const MAX_KILLS: usize = 100;
const MAX_URL_BYTES: usize = 2000;
/// The author of a source that names none.
const ANONYMOUS: &str = "Anonymous";

/// A source, and what came beside it. Each of those overrides or adds to the source's own directive.
#[derive(Clone, Default)]
pub struct Submission {
    pub source: Source,
    pub hill: Option<String>,
    pub author: Option<String>,
    pub password: Option<Password>,
    pub viewer: Option<Viewer>,
    pub is_public: bool,
    pub is_test: bool,
    pub kills: Vec<String>,
}

impl Submission {
    pub fn of(source: Source) -> Self {
        Self { source, ..Self::default() }
    }
}

pub struct Accepted {
    pub challenge: Uuid,
    pub warnings: Diagnostics,
}

/// A submission that assembles.
pub(super) struct Prepared {
    pub challenge: NewChallenge,
    pub warnings: Diagnostics,
    password: Option<Password>,
    /// The verifier with which it claims its author's name, once the password has been looked at.
    claim: Option<String>,
}

impl Prepared {
    /// Lets two warriors that come together claim one name with one password.
    pub fn share_claim_of(&mut self, earlier: &Self) {
        let key = |prepared: &Self| name_key(&prepared.challenge.warrior.author);
        if self.claim.is_some()
            && earlier.claim.is_some()
            && self.password == earlier.password
            && key(self) == key(earlier)
        {
            self.claim.clone_from(&earlier.claim);
        }
    }
}

/// A source that assembles for a hill.
pub struct Checked {
    pub hill: String,
    pub name: String,
    pub code: Code,
    pub listing: String,
    pub warnings: Diagnostics,
    pub estimate: Estimate,
}

impl Service {
    /// Only assembles: nothing is stored, and no password is looked at.
    pub async fn check(&self, submission: Submission, sender: &Sender) -> Result<Checked> {
        self.limits.checks.spend(sender)?;
        let viewer = submission.viewer.clone();
        let Prepared { challenge, warnings, .. } = self.assemble(submission).await?;
        let listing = Listing(self.ring(&challenge.hill)?.rules.settings()).code(&challenge.code, &[]);
        let estimate =
            self.estimate(self.ring(&challenge.hill)?, challenge.code.clone(), None, viewer.as_ref()).await?;
        Ok(Checked {
            estimate,
            hill: challenge.hill,
            name: challenge.warrior.name,
            code: challenge.code,
            listing,
            warnings,
        })
    }

    /// Queues a warrior. It is on disk when this returns.
    pub async fn submit(&self, submission: Submission, sender: &Sender) -> Result<Accepted> {
        let mut prepared = self.vet(submission, sender).await?;
        let mut writing = self.store.write().await?;
        self.admit(&mut writing, &mut prepared, sender).await?;
        writing.commit().await?;
        self.wake(&prepared.challenge.hill);
        Ok(Accepted { challenge: prepared.challenge.id, warnings: prepared.warnings })
    }

    /// The slow checks, which need no transaction: does it assemble, and whose is it?
    pub(super) async fn vet(&self, submission: Submission, sender: &Sender) -> Result<Prepared> {
        self.limits.submissions.spend(sender)?;
        let viewer = submission.viewer.clone();
        let mut prepared = self.assemble(submission).await?;
        let Prepared { challenge, password, claim, .. } = &mut prepared;
        let name = &challenge.warrior.author;
        let is_anonymous = name_key(name) == name_key(ANONYMOUS);
        let viewer = match (password.clone(), viewer) {
            (_, Some(viewer)) if is_anonymous || name_key(name) == name_key(&viewer.name) => viewer,
            (None, Some(viewer)) => {
                let advice = "Change the ;author line, or give that name's password.";
                return Err(Error::Forbidden(format!(
                    "You are {}, and the warrior is by {name}. {advice}",
                    viewer.name
                )));
            }
            (None, None) => return Ok(prepared),
            (Some(_), None) if is_anonymous => {
                return Err(Error::Invalid("A password needs a name: add an ;author line.".into()));
            }
            (Some(password), _) => match self.store.author(name).await? {
                Some(author) => self.check_password(author, &password, sender).await?,
                // A test changes nothing, so it claims nothing.
                None if challenge.is_test => return Ok(prepared),
                None => {
                    *claim = Some(passwords::verifier(&password).await?);
                    return Ok(prepared);
                }
            },
        };
        (challenge.owner, challenge.warrior.author) = (Some(viewer.owner), viewer.name);
        Ok(prepared)
    }

    async fn assemble(&self, submission: Submission) -> Result<Prepared> {
        let key = submission.hill.clone().or_else(|| Directives::read(&submission.source).key);
        let ring = self.ring_for(key.as_deref())?.clone();
        tokio::task::spawn_blocking(move || prepare(&ring.key, &ring.rules, &submission)).await?
    }

    /// The checks that must hold at the moment of queueing, and the queueing. Gives the warrior's number.
    pub(super) async fn admit(&self, writing: &mut Writing, prepared: &mut Prepared, sender: &Sender) -> Result<i64> {
        let (challenge, limit) = (&mut prepared.challenge, self.limits.queued_per_sender);
        if writing.queued_by(&sender.0).await? >= limit {
            return Err(Error::TooOften {
                reason: format!("You have {limit} challenges waiting already."),
                seconds: 5,
            });
        }
        if writing.queued().await? >= self.limits.queued {
            return Err(Error::TooOften { reason: "The queue is full.".into(), seconds: 60 });
        }
        if challenge.owner.is_none() {
            challenge.owner = match (writing.author(&challenge.warrior.author).await?, &prepared.claim) {
                (None, None) => None,
                (None, Some(verifier)) => {
                    Some(writing.add_author(&challenge.warrior.author, Some(verifier)).await?.owner)
                }
                (Some(author), Some(_)) if author.verifier == prepared.claim => Some(author.owner),
                (Some(author), _) if author.is_banned => return Err(Error::banned(&author.name)),
                (Some(author), _) => {
                    let advice = "Give its password, or use another name in the ;author line.";
                    return Err(Error::Forbidden(format!("The name {} has been claimed. {advice}", author.name)));
                }
            };
        }
        challenge.sender = Some(sender.0.clone());
        Ok(writing.enqueue(challenge).await?)
    }

    /// Tells a hill's referee, and whoever watches, that there is something new.
    pub(super) fn wake(&self, hill: &str) {
        if let Some(ring) = self.home(hill) {
            ring.arrivals.notify_one();
        }
        self.changes.send_replace(());
    }
}

/// Assembles a submission into what is stored. It belongs to nobody yet.
pub(super) fn prepare(hill: &str, rules: &Rules, submission: &Submission) -> Result<Prepared> {
    if submission.source.text().len() > MAX_SUBMISSION_BYTES {
        return Err(Error::TooLarge { what: "A source", limit: MAX_SUBMISSION_BYTES });
    }
    let directives = Directives::read(&submission.source);
    let source = submission.source.without_passwords();
    let assembly = rules.assemble(&source).map_err(Error::Assembly)?;
    let warrior = assembly.warrior;
    let author = label(";author", submission.author.as_ref().unwrap_or(&warrior.author))?;
    let is_link = |url: &String| {
        url.len() <= MAX_URL_BYTES && ["https://", "http://"].iter().any(|scheme| url.starts_with(scheme))
    };
    let challenge = NewChallenge {
        id: Uuid::new_v4(),
        hill: hill.to_owned(),
        warrior: Named { id: Uuid::new_v4(), name: label(";name", &warrior.name)?, author },
        owner: None,
        code: warrior.code,
        seed: seed_from(
            getrandom::u64().map_err(|error| Error::Unavailable(anyhow::anyhow!("no randomness: {error}")))?,
        ),
        // A second warrior after this one was not submitted, and must not be published with it.
        source: source.up_to_second_warrior(),
        strategy: directives.strategy.join("\n"),
        url: directives.url.filter(is_link),
        is_public: submission.is_public || directives.show_source,
        is_test: submission.is_test || directives.is_test,
        kills: kills(directives.kills.iter().chain(&submission.kills))?,
        digest: None,
        sender: None,
    };
    Ok(Prepared {
        challenge,
        warnings: assembly.warnings,
        password: submission.password.clone().or(directives.password),
        claim: None,
    })
}

/// Without those that could match no name.
fn kills<'a>(starts: impl Iterator<Item = &'a String>) -> Result<Vec<String>> {
    let kills: Vec<String> =
        starts.filter_map(|start| label(";kill", start).ok()).unique().take(MAX_KILLS + 1).collect();
    if kills.len() > MAX_KILLS {
        return Err(Error::Invalid(format!("A warrior may come with at most {MAX_KILLS} ;kill lines.")));
    }
    Ok(kills)
}

/// With single spaces, and nothing that moves a cursor or turns the text around.
fn one_line(text: &str) -> String {
    let is_gap = |c: char| {
        c.is_whitespace()
            || c.is_control()
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    text.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// A name as tables show it.
pub(super) fn label(what: &str, text: &str) -> Result<String> {
    let label = one_line(text);
    match label.chars().count() {
        1..=MAX_NAME_CHARS => Ok(label),
        _ => Err(Error::Invalid(format!("The {what} must have 1 to {MAX_NAME_CHARS} characters."))),
    }
}
