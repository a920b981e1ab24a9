//! The page on which a script plays the recording of a round.

use std::sync::Arc;

use askama::Template;
use axum::extract::{Query, State};
use corehill_core::hill::{Rules, WarriorRef};
use serde::Deserialize;

use super::render::{Page, render};
use crate::service::{Service, Viewer};
use crate::web::queries::Pair;

#[derive(Template)]
#[template(path = "replay.html")]
struct ReplayPage<'a> {
    rules: &'a Rules,
    newer: &'a WarriorRef,
    older: &'a WarriorRef,
    /// The two in the order in which the recording numbers them.
    warriors: [&'a WarriorRef; 2],
    round: u32,
}

#[derive(Deserialize)]
pub struct RoundQuery {
    /// Rounds count from 1.
    round: Option<u32>,
}

pub async fn show_replay(
    State(service): State<Arc<Service>>,
    Query(Pair { a, b }): Query<Pair>,
    Query(query): Query<RoundQuery>,
    viewer: Option<Viewer>,
) -> Page {
    let replays = &service.study.replays;
    let pairing = replays.pairing([a, b], viewer.as_ref()).await?;
    let [newer, older] = pairing.warriors();
    let round = query.round.unwrap_or(1);
    render(&ReplayPage {
        rules: pairing.rules(),
        newer,
        older,
        warriors: pairing.warriors_in_round(round)?,
        round,
    })
}
