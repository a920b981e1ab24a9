//! An author's warriors.

use std::sync::Arc;

use askama::Template;
use axum::extract::{Path, State};
use corehill_report::TableHtml;

use super::render::{Page, render};
use crate::service::{Result, Service, Viewer};
use crate::web::tables;

#[derive(Template)]
#[template(path = "author.html")]
pub struct AuthorPage {
    pub name: String,
    pub warriors: TableHtml,
}

impl AuthorPage {
    pub async fn load(service: &Service, name: &str, viewer: Option<&Viewer>) -> Result<Self> {
        let profile = service.warriors.author_profile(name, viewer).await?;
        let Ok(name_in_path) = askama::filters::urlencode_strict(&profile.name);
        let download = format!("/api/authors/{name_in_path}/warriors?");
        let table = tables::warriors(&profile.warriors);
        Ok(Self {
            name: profile.name,
            warriors: TableHtml::with_download(table, download),
        })
    }
}

pub async fn show_author(State(service): State<Arc<Service>>, Path(name): Path<String>) -> Page {
    let page = AuthorPage::load(&service, &name, None).await?;
    render(&page)
}
