//! One warrior.

use askama::Template;
use axum::Form;
use axum::extract::State;
use axum::response::Redirect;
use serde::Deserialize;

use super::{EstimatePart, Page, SheetPart, render};
use crate::hill::{Hill, Named, Sheet};
use crate::service::{Error, Profile, Result, Standing, Viewer};
use crate::web::App;
use crate::web::extract::Id;
use crate::web::highlight::Highlighted;
use crate::web::pictures::{self, Picture};

const MAX_OTHERS: usize = 200;

#[derive(Template)]
#[template(path = "warrior.html")]
struct WarriorPage {
    profile: Profile,
    estimate: Option<EstimatePart>,
    source: Option<Highlighted>,
    pictures: Vec<Picture>,
    /// Those that it can be compared with.
    others: Vec<Named>,
    /// Its line of the standings and its row of the matrix, while it is on the hill.
    sheets: Vec<SheetPart>,
}

pub async fn show_warrior(State(service): State<App>, Id(id): Id, viewer: Option<Viewer>) -> Page {
    let profile = service.profile(id, viewer.as_ref()).await?;
    let (mut sheets, mut pictures, mut others) = (Vec::new(), Vec::new(), Vec::new());
    if let Some(ring) = service.home(&profile.hill) {
        pictures.extend(pictures::rank(&ring.key, &service.ranks(ring, id).await?));
        let hill = &ring.board().await.hill;
        let best = hill.table().ranking.iter().filter(|_| hill.has_matrix()).take(MAX_OTHERS);
        others.extend(best.map(|&member| hill.named(member).clone()));
        others.sort_by_key(|other| other.id == id);
        sheets.extend(hill.find(id).into_iter().flat_map(|member| figures(hill, member)));
    }
    let estimate = service.estimate_of(id, viewer.as_ref()).await?;
    let estimate = estimate.map(|estimate| EstimatePart { estimate, is_score_known: true });
    render(&WarriorPage {
        estimate,
        source: profile.source.as_deref().map(Highlighted::of),
        profile,
        pictures,
        others,
        sheets: sheets.into_iter().map(SheetPart::new).collect(),
    })
}

fn figures(hill: &Hill, member: usize) -> Vec<Sheet> {
    let result =
        |&opponent: &usize| (hill.named(opponent), hill.cell(member, opponent), hill.cell(member, opponent).score());
    let row = || Sheet::of_results("Its results against the hill", "Opponent", hill.table().ranking.iter().map(result));
    let standing = hill.standings(&[(hill.table().figures[member].rank as u64, member)]);
    [standing].into_iter().chain(hill.has_matrix().then(row)).collect()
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
    service.set_public(&viewer, id, form.public).await.map(|()| Redirect::to(&format!("/warriors/{id}")))
}

pub async fn retire_warrior(State(service): State<App>, Id(id): Id, viewer: Viewer) -> Result<Redirect> {
    match service.retire(&viewer, id).await {
        // A second click may find it gone. The account's page shows where it stands.
        Ok(()) | Err(Error::Invalid(_)) => Ok(Redirect::to("/account")),
        Err(error) => Err(error),
    }
}
