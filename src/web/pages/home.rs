//! The list of hills.

use std::sync::Arc;

use askama::Template;
use axum::extract::State;

use super::{Page, render};
use crate::service::{HillSnapshot, ServedHill};
use crate::web::App;
use corehill_core::hill::Rule;
use corehill_report::pictures::{Marks, Picture, SimilarityPictures};

#[derive(Template)]
#[template(path = "home.html")]
struct HomePage<'a> {
    hills: Vec<(&'a ServedHill, Arc<HillSnapshot>)>,
    /// The first hill with the diversity rule, which the pictures show.
    example: Option<&'a ServedHill>,
    pictures: Vec<Picture>,
}

pub async fn list_hills(State(service): State<App>) -> Page {
    let mut hills = Vec::new();
    for served in service.hills.all() {
        hills.push((&**served, served.snapshot().await));
    }
    let diverse = hills
        .iter()
        .find(|(served, _)| served.rules.rule == Rule::Discriminant);
    let likeness = diverse.and_then(|(served, snapshot)| {
        SimilarityPictures::of(
            &snapshot.hill,
            served.rules.distance,
            Marks::of(&snapshot.hill),
        )
    });
    let example = diverse
        .filter(|_| likeness.is_some())
        .map(|&(served, _)| served);
    let pictures = likeness
        .iter()
        .flat_map(|likeness| [likeness.score_against_distance(), likeness.map()])
        .collect();
    render(&HomePage {
        hills,
        example,
        pictures,
    })
}
