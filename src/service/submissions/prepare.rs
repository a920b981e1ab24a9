//! What a player sends, and what is made of it to be stored.

use corehill_core::hill::{Rules, WarriorRef, is_same_author, seed_from};
use corehill_core::redcode::{Entry, Password, SAVE_AS_UTF_8, Source, has_lost_bytes};
use uuid::Uuid;

use crate::service::accounts::Viewer;
use crate::service::error::{Error, Result};
use crate::service::text::{MAX_NAME_CHARS, one_line, shown_name};
use crate::store::NewChallenge;

/// The largest published warrior has 10 KB.
pub const MAX_SUBMISSION_BYTES: usize = 256 << 10;
const MAX_KILLS: usize = 100;
const MAX_URL_BYTES: usize = 2000;

/// A source, and what came beside it. Each of those overrides the source's own directive, or adds to it.
#[derive(Clone, Default)]
pub struct Submission {
    pub source: Source,
    pub hill: Option<String>,
    pub author: Option<String>,
    pub password: Option<Password>,
    pub viewer: Option<Viewer>,
    pub is_public: bool,
    pub is_test: bool,
    /// Prefixes of the names of warriors to kill.
    pub kills: Vec<String>,
    /// Of the form that it was typed in. The same form with the same contents enters once.
    pub form_id: Option<Uuid>,
}

impl Submission {
    pub fn of(source: Source) -> Self {
        Self {
            source,
            ..Self::default()
        }
    }
}

/// A submission that assembles.
pub struct Prepared {
    pub challenge: NewChallenge,
    pub(super) password: Option<Password>,
    /// Why the author's name cannot be claimed. An author who has it already may go on using it.
    pub(super) author_refusal: Option<Error>,
    /// Set once the password has been looked at.
    pub(super) authorship: Authorship,
    /// How many of the challenge's kills are the source's own. Those come first.
    own_kills: usize,
}

/// What a submission has shown of who its author is.
pub(super) enum Authorship {
    Unproved,
    Proved(Viewer),
    /// It has a password for a name that is free.
    Claimed {
        password: Password,
        password_hash: String,
    },
}

impl Prepared {
    /// Leaves only the kills that the source itself asks for.
    pub fn withhold_added_kills(&mut self) {
        self.challenge.kills.truncate(self.own_kills);
    }

    /// Lets two warriors that come together claim one name with one password. Each has hashed it with its own salt.
    pub fn share_claim_of(&mut self, earlier: &Self) {
        if let Authorship::Claimed {
            password,
            password_hash,
        } = &mut self.authorship
            && let Authorship::Claimed {
                password: first_password,
                password_hash: first_hash,
            } = &earlier.authorship
            && password == first_password
            && is_same_author(
                &self.challenge.warrior.author,
                &earlier.challenge.warrior.author,
            )
        {
            password_hash.clone_from(first_hash);
        }
    }
}

/// Assembles a source for a hill.
pub fn read_entry<'a>(rules: &Rules, source: &'a Source) -> Result<Entry<'a>> {
    if source.text().len() > MAX_SUBMISSION_BYTES {
        return Err(Error::TooLarge {
            what: "A source",
            limit: MAX_SUBMISSION_BYTES,
        });
    }
    let assembly = rules.assemble(source).map_err(Error::Assembly)?;
    Ok(Entry::new(source, assembly))
}

/// What is stored of a warrior that belongs to nobody, and kills nothing.
pub fn new_challenge(
    hill: &str,
    entry: &Entry,
    author: &str,
    is_public: bool,
) -> Result<NewChallenge> {
    let mut warnings = entry.warnings();
    let mut url = entry.directives.url.clone();
    if url.as_deref().is_some_and(|url| !is_link(url)) {
        url = None;
        let help = format!(
            "A link starts with https:// or http://, and has at most {MAX_URL_BYTES} bytes."
        );
        warnings.warn("The `;url` is left out", help);
    }
    let random = getrandom::u64()
        .map_err(|error| Error::Unavailable(anyhow::anyhow!("no randomness: {error}")))?;
    let asks_to_be_public = is_public || entry.directives.show_source == Some(true);
    Ok(NewChallenge {
        id: Uuid::new_v4(),
        hill: hill.to_owned(),
        warrior: WarriorRef {
            id: Uuid::new_v4(),
            name: shown_name(";name", entry.name())?,
            author: shown_name(";author", author)?,
        },
        owner: None,
        code: entry.code.clone(),
        seed: seed_from(random),
        source: entry.stored_text(),
        strategy: entry.directives.strategy.join("\n"),
        url,
        is_public: asks_to_be_public && !entry.has_second_name(),
        is_test: false,
        kills: Vec::new(),
        warnings,
        import_digest: None,
        sender: None,
    })
}

/// Assembles a player's submission into what is stored. It belongs to nobody yet.
pub(super) fn prepare(
    hill: &str,
    rules: &Rules,
    submission: &Submission,
    is_mail: bool,
) -> Result<Prepared> {
    let entry = read_entry(rules, &submission.source)?;
    let has_proof = submission.password.is_some() || submission.viewer.is_some();
    if let Some(refusal) = entry.refusal(has_proof) {
        return Err(Error::Directive(refusal));
    }
    let author = submission.author.as_deref().unwrap_or(entry.author());
    let password = submission
        .password
        .clone()
        .or(entry.directives.password.clone());
    let may_claim_name = has_proof || password.is_some();
    let author_refusal = (may_claim_name && has_lost_bytes(author))
        .then(|| garbled_author_error(&entry, submission));

    let mut challenge = new_challenge(hill, &entry, author, submission.is_public)?;
    challenge.is_test =
        submission.is_test || entry.directives.is_test || entry.directives.assemble_only;
    challenge.kills = kill_prefixes(entry.directives.kills.iter().chain(&submission.kills))?;
    if entry.has_second_name() && !challenge.kills.is_empty() {
        let message = "These seem to be two warriors run together, so they may not `;kill`. \
                       Send each by itself, or remove a `;name` line.";
        return Err(Error::Invalid(message.into()));
    }
    if !is_mail {
        challenge.warnings.0.extend(entry.mail_only_warnings());
    }
    Ok(Prepared {
        challenge,
        password,
        author_refusal,
        authorship: Authorship::Unproved,
        own_kills: kill_prefixes(entry.directives.kills.iter())?.len(),
    })
}

/// It points to the `;author` line, if that is where the name came from.
fn garbled_author_error(entry: &Entry, submission: &Submission) -> Error {
    match entry.garbled_author() {
        Some(diagnostic) if submission.author.is_none() => Error::Directive(diagnostic),
        _ => Error::Invalid(format!(
            "The author's name has bytes that are not UTF-8. {SAVE_AS_UTF_8}"
        )),
    }
}

fn is_link(url: &str) -> bool {
    url.len() <= MAX_URL_BYTES && (url.starts_with("https://") || url.starts_with("http://"))
}

/// The values of `;kill` lines, each once, and in the form in which names are shown.
pub fn kill_prefixes<'a>(values: impl Iterator<Item = &'a String>) -> Result<Vec<String>> {
    let mut prefixes = Vec::new();
    for value in values {
        // One that is longer than any name is cut, and still matches none.
        let prefix: String = one_line(value).chars().take(MAX_NAME_CHARS + 1).collect();
        if !prefix.is_empty() && !prefixes.contains(&prefix) {
            prefixes.push(prefix);
        }
        if prefixes.len() > MAX_KILLS {
            return Err(Error::Invalid(format!(
                "A warrior may come with at most {MAX_KILLS} ;kill lines."
            )));
        }
    }
    if prefixes.iter().any(|prefix| has_lost_bytes(prefix)) {
        return Err(Error::Invalid(format!(
            "A name to kill has bytes that are not UTF-8. {SAVE_AS_UTF_8}"
        )));
    }
    Ok(prefixes)
}
