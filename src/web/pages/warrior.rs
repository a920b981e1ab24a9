//! One warrior, and what its author can do with it.

use std::sync::Arc;

use askama::Template;
use axum::Form;
use axum::extract::State;
use axum::response::Redirect;
use corehill_core::hill::{Hill, WarriorRef};
use corehill_report::pictures::{self, Picture};
use corehill_report::{TableHtml, member_results_table, standings_table};
use serde::Deserialize;
use uuid::Uuid;

use super::estimate::EstimateParagraph;
use super::render::{Page, render};
use crate::service::{Error, Profile, Result, Service, Viewer, WarriorStatus};
use crate::web::extract::Id;
use crate::web::highlight::Highlighted;

const MAX_TO_COMPARE_WITH: usize = 200;

#[derive(Template)]
#[template(path = "warrior.html")]
struct WarriorPage {
    profile: Profile,
    estimate: Option<EstimateParagraph>,
    source: Option<Highlighted>,
    pictures: Vec<Picture>,
    to_compare_with: Vec<WarriorRef>,
    /// Empty unless the warrior is on the hill.
    tables: Vec<TableHtml>,
}

pub async fn show_warrior(
    State(service): State<Arc<Service>>,
    Id(id): Id,
    viewer: Option<Viewer>,
) -> Page {
    let profile = service.warriors.profile(id, viewer.as_ref()).await?;
    let lookalikes = &service.study.lookalikes;
    let estimate = lookalikes.estimate_of_warrior(id, viewer.as_ref()).await?;
    let mut page = WarriorPage {
        estimate: estimate.map(|estimate| EstimateParagraph {
            estimate,
            shows_score: false,
        }),
        source: profile.source.as_deref().map(Highlighted::of),
        profile,
        pictures: Vec::new(),
        to_compare_with: Vec::new(),
        tables: Vec::new(),
    };
    if let Some(served) = service.hills.by_key(&page.profile.hill) {
        let ranks = service.hills.history.ranks(served, id).await?;
        if let Some(picture) = pictures::rank(&served.key, &ranks) {
            page.pictures.push(picture);
        }
        let snapshot = served.snapshot().await;
        page.to_compare_with = members_to_compare_with(&snapshot.hill, id);
        page.tables = member_tables(&snapshot.hill, id);
    }
    render(&page)
}

/// The hill's best members. The warrior itself comes last, so that it is not the form's first choice.
fn members_to_compare_with(hill: &Hill, warrior: Uuid) -> Vec<WarriorRef> {
    if hill.rules().is_melee() {
        return Vec::new();
    }
    let best = hill.ranking().iter().take(MAX_TO_COMPARE_WITH);
    let mut members: Vec<WarriorRef> = best.map(|&seat| hill.warrior(seat).clone()).collect();
    members.sort_by_key(|member| member.id == warrior);
    members
}

/// A member's line of the standings, and its row of the matrix.
fn member_tables(hill: &Hill, warrior: Uuid) -> Vec<TableHtml> {
    let Some(seat) = hill.find(warrior) else {
        return Vec::new();
    };
    let mut tables = vec![TableHtml::new(standings_table(hill, &[seat]))];
    if let Some(duels) = hill.duels() {
        tables.push(TableHtml::new(member_results_table(duels, seat)));
    }
    tables
}

#[derive(Deserialize)]
pub struct VisibilityForm {
    public: bool,
}

pub async fn set_visibility(
    State(service): State<Arc<Service>>,
    Id(id): Id,
    viewer: Viewer,
    Form(form): Form<VisibilityForm>,
) -> Result<Redirect> {
    service
        .warriors
        .set_public(&viewer, id, form.public)
        .await?;
    Ok(Redirect::to(&format!("/warriors/{id}")))
}

pub async fn retire_warrior(
    State(service): State<Arc<Service>>,
    Id(id): Id,
    viewer: Viewer,
) -> Result<Redirect> {
    match service.warriors.retire(&viewer, id).await {
        // A second click may find the warrior gone already. The account's page shows where it stands.
        Ok(()) | Err(Error::Invalid(_)) => Ok(Redirect::to("/account")),
        Err(error) => Err(error),
    }
}
