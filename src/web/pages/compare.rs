//! Two warriors: side by side, and in a replay.

use askama::Template;
use axum::extract::{Query, State};
use serde::Deserialize;

use super::{Page, render};
use crate::service::{Error, Profile, Sender, StoredPairing, Viewer};
use crate::web::App;
use crate::web::api::Pair;
use corehill_core::hill::{Distance, Record, WarriorRef};
use corehill_report::pictures::{self, Picture};

#[derive(Template)]
#[template(path = "compare.html")]
struct ComparePage {
    a: Profile,
    b: Profile,
    /// While both are on the hill: their cell and their two distances.
    figures: Option<(Record, [f64; 2])>,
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
    let profiles = (
        service.warriors.profile(a, None).await?,
        service.warriors.profile(b, None).await?,
    );
    let mut page = ComparePage {
        a: profiles.0,
        b: profiles.1,
        figures: None,
        pictures: Vec::new(),
        refusal: None,
    };
    if let Some(served) = service.hills.by_key(&page.a.hill)
        && let hill = &served.snapshot().await.hill
        && let (Some(a), Some(b), Some(duels)) = (hill.find(a), hill.find(b), hill.duels())
    {
        page.figures = Some((
            duels.record(a, b),
            Distance::BOTH.map(|distance| duels.distance(a, b, distance)),
        ));
        page.pictures.push(pictures::side_by_side(duels, [a, b]));
    }
    let placements = async {
        let pairing = service
            .study
            .replays
            .pairing([a, b], viewer.as_ref())
            .await?;
        Ok(pictures::placements(
            pairing.warriors(),
            pairing.rules().settings().core_size,
            &service.study.replays.rounds(&pairing, &sender).await?,
            a,
        ))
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
    pairing: &'a StoredPairing,
    seating: [&'a WarriorRef; 2],
    round: u32,
}

pub async fn show_replay(
    State(service): State<App>,
    Query(Pair { a, b }): Query<Pair>,
    Query(which): Query<Which>,
    viewer: Option<Viewer>,
) -> Page {
    let (pairing, round) = (
        service
            .study
            .replays
            .pairing([a, b], viewer.as_ref())
            .await?,
        which.round.unwrap_or(1),
    );
    render(&ReplayPage {
        seating: pairing.warriors_in_round(round)?,
        pairing: &pairing,
        round,
    })
}
