//! Two warriors: side by side, and in a replay.

use askama::Template;
use axum::extract::{Query, State};
use serde::Deserialize;

use super::{Page, render};
use crate::hill::{Cell, Distance, Named};
use crate::service::{Bout, Error, Profile, Sender, Viewer};
use crate::web::App;
use crate::web::api::Pair;
use crate::web::pictures::{self, Picture};

#[derive(Template)]
#[template(path = "compare.html")]
struct ComparePage {
    a: Profile,
    b: Profile,
    /// While both are on the hill: their cell and their two distances.
    figures: Option<(Cell, [f64; 2])>,
    pictures: Vec<Picture>,
    /// Why there are no replays.
    refusal: Option<String>,
}

pub async fn show_comparison(
    State(service): State<App>,
    Query(Pair { a, b }): Query<Pair>,
    viewer: Option<Viewer>,
    sender: Sender,
) -> Page {
    let profiles = (service.profile(a, None).await?, service.profile(b, None).await?);
    let mut page = ComparePage { a: profiles.0, b: profiles.1, figures: None, pictures: Vec::new(), refusal: None };
    if let Some(ring) = service.home(&page.a.hill)
        && let hill = &ring.board().await.hill
        && let (Some(a), Some(b), true) = (hill.find(a), hill.find(b), hill.has_matrix())
    {
        page.figures = Some((hill.cell(a, b), Distance::BOTH.map(|distance| hill.distance(a, b, distance))));
        page.pictures.push(pictures::side_by_side(hill, [a, b]));
    }
    let placements = async {
        let bout = service.bout([a, b], viewer.as_ref()).await?;
        Ok(pictures::placements(&bout, &service.rounds(&bout, &sender).await?, a))
    };
    match placements.await {
        Ok(picture) => page.pictures.push(picture),
        Err(error @ Error::Unavailable(_)) => return Err(error),
        Err(error) => page.refusal = Some(error.to_string()),
    }
    render(&page)
}

#[derive(Deserialize)]
pub struct Which {
    round: Option<u32>,
}

#[derive(Template)]
#[template(path = "replay.html")]
struct ReplayPage<'a> {
    bout: &'a Bout,
    seating: [&'a Named; 2],
    round: u32,
}

pub async fn show_replay(
    State(service): State<App>,
    Query(Pair { a, b }): Query<Pair>,
    Query(which): Query<Which>,
    viewer: Option<Viewer>,
) -> Page {
    let (bout, round) = (service.bout([a, b], viewer.as_ref()).await?, which.round.unwrap_or(1));
    render(&ReplayPage { seating: bout.seating(round)?, bout: &bout, round })
}
