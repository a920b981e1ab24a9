//! A challenge: its place in the queue, its fights, and then its verdict.

use std::sync::Arc;
use std::time::Duration;

use askama::Template;
use axum::extract::{Query, State};
use axum_extra::extract::CookieJar;
use corehill_report::TableHtml;
use corehill_report::pictures::{Mark, Marks, Picture, SimilarityPictures};
use serde::Deserialize;

use super::cookies::RECEIPT_COOKIE;
use super::remarks::Remarks;
use super::render::{Page, render};
use crate::service::{Challenge, ChallengeState, Result, Service, Viewer};
use crate::web::extract::Id;
use crate::web::tables;

/// Most verdicts come within this time, so the first page that a player sees has the result.
const VERDICT_WAIT: Duration = Duration::from_millis(300);

#[derive(Template)]
#[template(path = "challenge.html")]
struct ChallengePage {
    challenge: Challenge,
    /// How many challenges will be judged before this one.
    ahead: u32,
    is_paused: bool,
    warnings: Remarks,
    results: TableHtml,
    pmars_options: Vec<String>,
    pictures: Vec<Picture>,
}

#[derive(Deserialize)]
pub struct ChallengeQuery {
    /// The page's script is fetching it again, and does not want to wait for the verdict.
    #[serde(default)]
    live: bool,
}

pub async fn show_challenge(
    State(service): State<Arc<Service>>,
    Id(id): Id,
    Query(query): Query<ChallengeQuery>,
    viewer: Option<Viewer>,
    cookies: CookieJar,
) -> Page {
    let wait = if query.live {
        Duration::ZERO
    } else {
        VERDICT_WAIT
    };
    let progress = service.challenges.progress(id, wait).await?;
    let challenge = progress.challenge;
    let pictures = pictures_at_verdict(&service, &challenge).await?;
    let results = tables::challenge_results(&progress.results, progress.is_melee);
    let receipt = cookies.get(RECEIPT_COOKIE).map(|cookie| cookie.value());
    let warnings = service
        .challenges
        .warnings(&challenge, viewer.as_ref(), receipt)
        .await?;
    render(&ChallengePage {
        challenge,
        ahead: progress.ahead,
        is_paused: progress.is_paused,
        warnings: Remarks::without_source(warnings),
        results: TableHtml::with_download(results, format!("/api/challenges/{id}/results?")),
        pmars_options: progress.pmars_options,
        pictures,
    })
}

/// Draws the hill with both the challenger and the loser on it, which shows why the loser had to go.
async fn pictures_at_verdict(service: &Service, challenge: &Challenge) -> Result<Vec<Picture>> {
    let history = &service.hills.history;
    if let Some(served) = service.hills.by_key(&challenge.hill)
        && let Some(hill) = history.hill_at_verdict(served, challenge).await?
        && let Some(similarity) =
            SimilarityPictures::of(&hill, hill.rules().distance, marks(challenge))
    {
        return Ok(vec![similarity.score_against_distance(), similarity.map()]);
    }
    Ok(Vec::new())
}

fn marks(challenge: &Challenge) -> Marks {
    let challenger = Mark {
        warrior: challenge.warrior.id,
        words: "challenger",
    };
    let verdict = challenge.verdict.as_ref();
    let pushed_off = verdict.and_then(|verdict| verdict.pushed_off());
    let loser = pushed_off.map(|departure| Mark {
        warrior: departure.warrior.id,
        words: if challenge.is_test {
            "would go"
        } else {
            "goes"
        },
    });
    Marks {
        newcomer: Some(challenger),
        loser,
    }
}
