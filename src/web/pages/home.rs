//! The list of hills.

use std::sync::Arc;

use askama::Template;
use axum::extract::State;
use corehill_core::hill::PushOffRule;
use corehill_report::pictures::{Marks, Picture, SimilarityPictures};

use super::render::{Page, render};
use crate::service::{HillSnapshot, ServedHill, Service};

#[derive(Template)]
#[template(path = "home.html")]
struct HomePage<'a> {
    cards: &'a [HillCard<'a>],
    /// The hill that the pictures show.
    example: Option<&'a ServedHill>,
    pictures: Vec<Picture>,
}

struct HillCard<'a> {
    served: &'a ServedHill,
    snapshot: Arc<HillSnapshot>,
}

impl HomePage<'_> {
    /// Draws the first hill with the diversity rule, if it has enough members.
    fn add_example(&mut self) {
        let mut cards = self.cards.iter();
        let Some(card) = cards.find(|card| card.served.rules.rule == PushOffRule::Discriminant)
        else {
            return;
        };
        let hill = &card.snapshot.hill;
        let distance = card.served.rules.distance;
        if let Some(similarity) = SimilarityPictures::of(hill, distance, Marks::of(hill)) {
            self.example = Some(card.served);
            self.pictures = vec![similarity.score_against_distance(), similarity.map()];
        }
    }
}

pub async fn list_hills(State(service): State<Arc<Service>>) -> Page {
    let mut cards = Vec::new();
    for served in service.hills.all() {
        let snapshot = served.snapshot().await;
        cards.push(HillCard { served, snapshot });
    }
    let mut page = HomePage {
        cards: &cards,
        example: None,
        pictures: Vec::new(),
    };
    page.add_example();
    render(&page)
}
