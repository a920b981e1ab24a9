//! Why a request was not carried out, in words for whoever made it.

use corehill_core::redcode::{Diagnostic, Diagnostics};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("There is no hill `{key:.40}`. The hills are: {known}.")]
    NoSuchHill { key: String, known: String },
    #[error("No hill is named. Start with a line `;redcode-KEY`, where KEY is one of: {known}.")]
    NoHillNamed { known: String },
    #[error("There is no such {0}.")]
    NotFound(&'static str),
    #[error("The warrior does not assemble.")]
    Assembly(Diagnostics),
    /// The warrior assembles, but a line that says whose it is cannot be obeyed.
    #[error("The source is refused, at {0}")]
    Directive(Diagnostic),
    #[error("{0}")]
    Invalid(String),
    /// The asker has not shown who they are.
    #[error("{0}")]
    Unauthorized(String),
    #[error("{0}")]
    Forbidden(String),
    #[error("{what} may have at most {limit} bytes.")]
    TooLarge { what: &'static str, limit: usize },
    #[error("{reason} Try again in {seconds} s.")]
    TooOften { reason: String, seconds: u64 },
    /// The cause is for the log alone.
    #[error("The server cannot do that just now, and has changed nothing. Try again shortly.")]
    Unavailable(#[source] anyhow::Error),
}

impl Error {
    /// Those that point into a source.
    pub fn diagnostics(&self) -> Diagnostics {
        match self {
            Self::Assembly(diagnostics) => diagnostics.clone(),
            Self::Directive(diagnostic) => Diagnostics(vec![diagnostic.clone()]),
            _ => Diagnostics::default(),
        }
    }

    pub fn signed_out() -> Self {
        Self::Unauthorized("You were signed out, so nothing was done. Sign in again.".into())
    }

    pub(super) fn unknown_token() -> Self {
        Self::Unauthorized("That token is unknown, or has been revoked.".into())
    }

    pub(super) fn wrong_password(name: &str) -> Self {
        Self::Unauthorized(format!("That is not the password of {name}."))
    }

    pub(super) fn banned(name: &str) -> Self {
        Self::Forbidden(format!("The keeper has banned {name}."))
    }
}

impl From<crate::store::Error> for Error {
    fn from(error: crate::store::Error) -> Self {
        Self::Unavailable(error.into())
    }
}

impl From<tokio::task::JoinError> for Error {
    fn from(error: tokio::task::JoinError) -> Self {
        Self::Unavailable(error.into())
    }
}
