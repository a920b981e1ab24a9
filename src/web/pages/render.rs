//! Turns a template into an answer.

use askama::Template;
use axum::response::Html;

use crate::service::{Error, Result};

/// What the handler of a page gives.
pub type Page = Result<Html<String>>;

pub fn render(page: &impl Template) -> Page {
    match page.render() {
        Ok(html) => Ok(Html(html)),
        Err(error) => Err(Error::Unavailable(error.into())),
    }
}
