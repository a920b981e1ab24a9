//! What a player sends, and what is made of it to be stored.

use itertools::Itertools;
use uuid::Uuid;

use super::accounts::Viewer;
use super::error::{Error, Result};
use crate::hill::{Named, Rules, name_key, seed_from};
use crate::redcode::{Diagnostics, Directives, Password, Source};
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
}

impl Submission {
    pub fn of(source: Source) -> Self {
        Self { source, ..Self::default() }
    }
}

/// A submission that assembles.
pub(super) struct Prepared {
    pub challenge: NewChallenge,
    pub warnings: Diagnostics,
    pub password: Option<Password>,
    /// Set once the password has been looked at, if the name is free.
    pub claim: Option<Claim>,
}

pub(super) struct Claim {
    pub password: Password,
    pub verifier: String,
}

impl Prepared {
    /// Lets two warriors that come together claim one name with one password.
    pub fn share_claim_of(&mut self, earlier: &Self) {
        if let (Some(own), Some(first)) = (&mut self.claim, &earlier.claim)
            && own.password == first.password
            && name_key(&self.challenge.warrior.author) == name_key(&earlier.challenge.warrior.author)
        {
            own.verifier.clone_from(&first.verifier);
        }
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
        is_public: submission.is_public || directives.show_source == Some(true),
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
