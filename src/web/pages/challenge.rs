//! A challenge on its way, and the queue.

use std::time::Duration;

use askama::Template;
use axum::extract::{Query, State};
use axum_extra::extract::CookieJar;
use serde::Deserialize;

use super::cookies::RECEIPT_COOKIE;
use super::feedback::Remarks;
use super::{Page, render};
use crate::service::{self, Challenge, Viewer};
use crate::web::extract::Id;
use crate::web::{App, tables};
use corehill_report::TableHtml;
use corehill_report::pictures::{Marks, Picture, SimilarityPictures};

/// Most verdicts come within this, so the first page that a player sees is the result.
const PATIENCE: Duration = Duration::from_millis(300);

#[derive(Template)]
#[template(path = "challenge.html")]
struct ChallengePage {
    challenge: Challenge,
    ahead: u32,
    is_paused: bool,
    warnings: Remarks,
    results: TableHtml,
    commands: Vec<String>,
    pictures: Vec<Picture>,
}

#[derive(Deserialize)]
pub struct Asker {
    /// The page is fetching itself again, and wants it as it is now.
    #[serde(default)]
    live: bool,
}

pub async fn show_challenge(
    State(service): State<App>,
    Id(id): Id,
    Query(asker): Query<Asker>,
    viewer: Option<Viewer>,
    cookies: CookieJar,
) -> Page {
    let progress = service
        .challenges
        .progress(id, if asker.live { Duration::ZERO } else { PATIENCE })
        .await?;
    let fate = if progress.challenge.is_test {
        "would go"
    } else {
        "goes"
    };
    let loser = progress
        .challenge
        .verdict
        .as_ref()
        .and_then(|verdict| Some((verdict.pushed_off()?.warrior.id, fate)));
    let hill = match service.hills.by_key(&progress.challenge.hill) {
        Some(served) => {
            service
                .hills
                .history
                .hill_at_verdict(served, &progress.challenge)
                .await?
        }
        None => None,
    };
    let marks = Marks {
        newcomer: Some((progress.challenge.warrior.id, "challenger")),
        loser,
    };
    let likeness = hill
        .as_ref()
        .and_then(|hill| SimilarityPictures::of(hill, hill.rules().distance, marks));
    let pictures = likeness
        .iter()
        .flat_map(|likeness| [likeness.score_against_distance(), likeness.map()])
        .collect();
    let results = TableHtml::with_download(
        tables::challenge_results(&progress.results, progress.is_melee),
        format!("/api/challenges/{id}/results?"),
    );
    let receipt = cookies.get(RECEIPT_COOKIE).map(|cookie| cookie.value());
    let warnings = service
        .challenges
        .warnings(&progress.challenge, viewer.as_ref(), receipt)
        .await?;
    render(&ChallengePage {
        warnings: Remarks::without_source(warnings),
        pictures,
        challenge: progress.challenge,
        ahead: progress.ahead,
        is_paused: progress.is_paused,
        results,
        commands: progress.pmars_options,
    })
}

#[derive(Template)]
#[template(path = "queue.html")]
struct QueuePage {
    waiting: TableHtml,
    judged: TableHtml,
}

pub async fn show_queue(State(service): State<App>, viewer: Option<Viewer>) -> Page {
    let queue = service.challenges.queue(viewer.as_ref()).await?;
    let waiting =
        TableHtml::with_download(tables::challenges("Waiting", &queue), "/api/queue?".into());
    render(&QueuePage {
        waiting,
        judged: TableHtml::new(tables::challenges(
            "Latest verdicts",
            &service.challenges.recently_judged().await?,
        )),
    })
}
