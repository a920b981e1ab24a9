//! What a player sends, and what is made of it to be stored.

use itertools::Itertools;
use uuid::Uuid;

use super::error::{Error, Result};
use super::viewer::Viewer;
use crate::hill::{Named, Rules, is_same_author, seed_from};
use crate::redcode::{Entry, Password, SAVE_AS_UTF_8, Source, has_lost_bytes};
use crate::store::NewChallenge;

/// The largest published warrior has 10 KB.
pub const MAX_SUBMISSION_BYTES: usize = 256 << 10;
const MAX_NAME_CHARS: usize = 200;
const MAX_KILLS: usize = 100;
const MAX_URL_BYTES: usize = 2000;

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
    /// Of the form that it was typed in. The same form with the same contents enters once.
    pub form_id: Option<Uuid>,
}

impl Submission {
    pub fn of(source: Source) -> Self {
        Self { source, ..Self::default() }
    }
}

/// A submission that assembles.
pub(super) struct Prepared {
    pub challenge: NewChallenge,
    pub password: Option<Password>,
    /// Why the author's name cannot be claimed. An author who has it already may go on using it.
    pub author_refusal: Option<Error>,
    /// Set once the password has been looked at.
    pub authorship: Authorship,
}

/// What a submission has shown of who its author is.
pub(super) enum Authorship {
    Unproved,
    Proved(Viewer),
    /// It has a password for a name that is free.
    Claimed {
        password: Password,
        verifier: String,
    },
}

impl Prepared {
    /// Lets two warriors that come together claim one name with one password.
    pub fn share_claim_of(&mut self, earlier: &Self) {
        if let Authorship::Claimed { password, verifier } = &mut self.authorship
            && let Authorship::Claimed { password: first_password, verifier: first_verifier } = &earlier.authorship
            && password == first_password
            && is_same_author(&self.challenge.warrior.author, &earlier.challenge.warrior.author)
        {
            verifier.clone_from(first_verifier);
        }
    }
}

/// Assembles a source for a hill.
pub(super) fn read_entry<'a>(rules: &Rules, source: &'a Source) -> Result<Entry<'a>> {
    if source.text().len() > MAX_SUBMISSION_BYTES {
        return Err(Error::TooLarge { what: "A source", limit: MAX_SUBMISSION_BYTES });
    }
    let assembly = rules.assemble(source).map_err(Error::Assembly)?;
    Ok(Entry::new(source, assembly))
}

/// What is stored of a warrior that belongs to nobody, and kills nothing.
pub(super) fn new_challenge(hill: &str, entry: &Entry, author: &str, is_public: bool) -> Result<NewChallenge> {
    let mut warnings = entry.warnings();
    let url = entry.directives.url.clone().filter(|url| is_link(url));
    if url != entry.directives.url {
        let help = format!("A link starts with https:// or http://, and has at most {MAX_URL_BYTES} bytes.");
        warnings.warn("The `;url` is left out", help);
    }
    let random = getrandom::u64().map_err(|error| Error::Unavailable(anyhow::anyhow!("no randomness: {error}")))?;
    Ok(NewChallenge {
        id: Uuid::new_v4(),
        hill: hill.to_owned(),
        warrior: Named { id: Uuid::new_v4(), name: label(";name", entry.name())?, author: label(";author", author)? },
        owner: None,
        code: entry.code.clone(),
        seed: seed_from(random),
        source: entry.text(),
        strategy: entry.directives.strategy.join("\n"),
        url,
        is_public: (is_public || entry.directives.show_source == Some(true)) && !entry.has_second_name(),
        is_test: false,
        kills: Vec::new(),
        warnings,
        digest: None,
        sender: None,
    })
}

/// Assembles a player's submission into what is stored. It belongs to nobody yet.
pub(super) fn prepare(hill: &str, rules: &Rules, submission: &Submission, is_mail: bool) -> Result<Prepared> {
    let entry = read_entry(rules, &submission.source)?;
    let has_proof = submission.password.is_some() || submission.viewer.is_some();
    if let Some(refusal) = entry.refusal(has_proof) {
        return Err(Error::Directive(refusal));
    }
    let author = submission.author.as_deref().unwrap_or(entry.author());
    let password = submission.password.clone().or(entry.directives.password.clone());
    let author_refusal = (has_lost_bytes(author) && (has_proof || password.is_some())).then(|| {
        let in_source = entry.garbled_author().filter(|_| submission.author.is_none());
        let beside_it = Error::Invalid(format!("The author's name has bytes that are not UTF-8. {SAVE_AS_UTF_8}"));
        in_source.map_or(beside_it, Error::Directive)
    });
    let mut challenge = new_challenge(hill, &entry, author, submission.is_public)?;
    challenge.is_test = submission.is_test || entry.directives.is_test;
    challenge.kills = kills(entry.directives.kills.iter().chain(&submission.kills))?;
    if entry.has_second_name() && !challenge.kills.is_empty() {
        let advice = "Send each by itself, or remove a `;name` line.";
        return Err(Error::Invalid(format!(
            "These seem to be two warriors run together, so they may not `;kill`. {advice}"
        )));
    }
    if !is_mail {
        challenge.warnings.0.extend(entry.mail_commands());
    }
    Ok(Prepared { challenge, password, author_refusal, authorship: Authorship::Unproved })
}

fn is_link(url: &str) -> bool {
    url.len() <= MAX_URL_BYTES && ["https://", "http://"].iter().any(|scheme| url.starts_with(scheme))
}

/// Each as a name would be shown. One that is longer than any name is cut, and still matches none.
pub(super) fn kills<'a>(starts: impl Iterator<Item = &'a String>) -> Result<Vec<String>> {
    let shown = starts.map(|start| one_line(start).chars().take(MAX_NAME_CHARS + 1).collect::<String>());
    let kills: Vec<String> = shown.filter(|start| !start.is_empty()).unique().take(MAX_KILLS + 1).collect();
    if kills.len() > MAX_KILLS {
        return Err(Error::Invalid(format!("A warrior may come with at most {MAX_KILLS} ;kill lines.")));
    }
    if kills.iter().any(|start| has_lost_bytes(start)) {
        return Err(Error::Invalid(format!("A name to kill has bytes that are not UTF-8. {SAVE_AS_UTF_8}")));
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
