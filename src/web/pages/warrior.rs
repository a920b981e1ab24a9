//! One warrior.

use askama::Template;
use axum::Form;
use axum::extract::State;
use axum::response::Redirect;
use serde::Deserialize;

use super::{EstimatePart, Page, render};
use crate::service::{Error, Profile, Result, Viewer, WarriorStatus};
use crate::web::App;
use crate::web::extract::Id;
use crate::web::highlight::Highlighted;
use corehill_core::hill::{Hill, Seat, WarriorRef};
use corehill_report::TableHtml;
use corehill_report::pictures::{self, Picture};
use corehill_report::{Table, member_results_table, standings_table};

const MAX_OTHERS: usize = 200;

#[derive(Template)]
#[template(path = "warrior.html")]
struct WarriorPage {
    profile: Profile,
    estimate: Option<EstimatePart>,
    source: Option<Highlighted>,
    pictures: Vec<Picture>,
    /// Those that it can be compared with.
    others: Vec<WarriorRef>,
    /// Its line of the standings and its row of the matrix, while it is on the hill.
    tables: Vec<TableHtml>,
}

pub async fn show_warrior(State(service): State<App>, Id(id): Id, viewer: Option<Viewer>) -> Page {
    let profile = service.warriors.profile(id, viewer.as_ref()).await?;
    let (mut tables, mut pictures, mut others) = (Vec::new(), Vec::new(), Vec::new());
    if let Some(served) = service.hills.by_key(&profile.hill) {
        pictures.extend(pictures::rank(
            &served.key,
            &service.hills.history.ranks(served, id).await?,
        ));
        let hill = &served.snapshot().await.hill;
        let best = hill
            .ranking()
            .iter()
            .filter(|_| !hill.rules().is_melee())
            .take(MAX_OTHERS);
        others.extend(best.map(|&member| hill.warrior(member).clone()));
        others.sort_by_key(|other| other.id == id);
        tables.extend(
            hill.find(id)
                .into_iter()
                .flat_map(|member| figures(hill, member)),
        );
    }
    let estimate = service
        .study
        .lookalikes
        .estimate_of_warrior(id, viewer.as_ref())
        .await?;
    let estimate = estimate.map(|estimate| EstimatePart {
        estimate,
        is_score_known: true,
    });
    render(&WarriorPage {
        estimate,
        source: profile.source.as_deref().map(Highlighted::of),
        profile,
        pictures,
        others,
        tables: tables.into_iter().map(TableHtml::new).collect(),
    })
}

fn figures(hill: &Hill, seat: Seat) -> Vec<Table> {
    let mut tables = vec![standings_table(hill, &[seat])];
    if let Some(duels) = hill.duels() {
        tables.push(member_results_table(duels, seat));
    }
    tables
}

#[derive(Deserialize)]
pub struct Visibility {
    public: bool,
}

pub async fn set_visibility(
    State(service): State<App>,
    Id(id): Id,
    viewer: Viewer,
    Form(form): Form<Visibility>,
) -> Result<Redirect> {
    service
        .warriors
        .set_public(&viewer, id, form.public)
        .await
        .map(|()| Redirect::to(&format!("/warriors/{id}")))
}

pub async fn retire_warrior(
    State(service): State<App>,
    Id(id): Id,
    viewer: Viewer,
) -> Result<Redirect> {
    match service.warriors.retire(&viewer, id).await {
        // A second click may find it gone. The account's page shows where it stands.
        Ok(()) | Err(Error::Invalid(_)) => Ok(Redirect::to("/account")),
        Err(error) => Err(error),
    }
}
