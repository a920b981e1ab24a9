//! The list of hills.

use std::sync::Arc;

use askama::Template;
use axum::extract::State;

use super::{Page, render};
use crate::hill::Rule;
use crate::service::{Board, Ring};
use crate::web::App;
use crate::web::pictures::{Likeness, Marks, Picture};

#[derive(Template)]
#[template(path = "home.html")]
struct HomePage<'a> {
    hills: Vec<(&'a Ring, Arc<Board>)>,
    /// The first hill with the diversity rule, which the pictures show.
    example: Option<&'a Ring>,
    pictures: Vec<Picture>,
}

pub async fn list_hills(State(service): State<App>) -> Page {
    let mut hills = Vec::new();
    for ring in service.rings() {
        hills.push((&**ring, ring.board().await));
    }
    let diverse = hills.iter().find(|(ring, _)| ring.rules.rule == Rule::Discriminant);
    let likeness =
        diverse.and_then(|(ring, board)| Likeness::of(&board.hill, ring.rules.distance, Marks::of(&board.hill)));
    let example = diverse.filter(|_| likeness.is_some()).map(|&(ring, _)| ring);
    let pictures = likeness.iter().flat_map(|likeness| [likeness.score_against_distance(), likeness.map()]).collect();
    render(&HomePage { hills, example, pictures })
}
