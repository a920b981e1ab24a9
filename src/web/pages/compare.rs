//! Two warriors side by side.

use std::sync::Arc;

use askama::Template;
use axum::extract::{Query, State};
use corehill_core::hill::{Distance, Hill, Record, Side};
use corehill_report::pictures::{self, Picture, PlayedPairing};

use super::render::{Page, render};
use crate::service::{Error, Profile, Result, Sender, Service, Viewer};
use crate::web::queries::Pair;

#[derive(Template)]
#[template(path = "compare.html")]
struct ComparePage {
    a: Profile,
    b: Profile,
    /// `None` unless both are on the hill.
    figures: Option<PairFigures>,
    pictures: Vec<Picture>,
    /// Why there are no replays.
    refusal: Option<String>,
}

struct PairFigures {
    /// The first warrior's record against the second.
    record: Record,
    distance1: f64,
    distance2: f64,
}

impl ComparePage {
    /// Adds what the hill knows of the two, if both are its members.
    fn add_hill_results(&mut self, hill: &Hill) {
        if let Some(duels) = hill.duels()
            && let Some(a) = hill.find(self.a.warrior.id)
            && let Some(b) = hill.find(self.b.warrior.id)
        {
            self.figures = Some(PairFigures {
                record: duels.record(a, b),
                distance1: duels.distance(a, b, Distance::One),
                distance2: duels.distance(a, b, Distance::Two),
            });
            self.pictures.push(pictures::side_by_side(duels, a, b));
        }
    }
}

pub async fn show_comparison(
    State(service): State<Arc<Service>>,
    Query(pair): Query<Pair>,
    viewer: Option<Viewer>,
    sender: Sender,
) -> Page {
    let mut page = ComparePage {
        a: service.warriors.profile(pair.a, None).await?,
        b: service.warriors.profile(pair.b, None).await?,
        figures: None,
        pictures: Vec::new(),
        refusal: None,
    };
    if let Some(served) = service.hills.by_key(&page.a.hill) {
        let snapshot = served.snapshot().await;
        page.add_hill_results(&snapshot.hill);
    }
    match draw_placements(&service, pair, viewer.as_ref(), &sender).await {
        Ok(picture) => page.pictures.push(picture),
        Err(error @ Error::Unavailable(_)) => return Err(error),
        Err(error) => page.refusal = Some(error.to_string()),
    }
    render(&page)
}

async fn draw_placements(
    service: &Service,
    Pair { a, b }: Pair,
    viewer: Option<&Viewer>,
    sender: &Sender,
) -> Result<Picture> {
    let replays = &service.study.replays;
    let pairing = replays.pairing([a, b], viewer).await?;
    let rounds = replays.rounds(&pairing, sender).await?;
    let played = PlayedPairing {
        challenger: pairing.warrior(Side::Challenger),
        opponent: pairing.warrior(Side::Opponent),
        core_size: pairing.rules().settings().core_size,
        rounds: &rounds,
    };
    let side_of_a = if played.challenger.id == a {
        Side::Challenger
    } else {
        Side::Opponent
    };
    Ok(pictures::placements(&played, side_of_a))
}
