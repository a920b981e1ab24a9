//! Pictures, drawn on the server as SVG. Their colours are the stylesheet's, but for the heat maps'.

mod compare;
mod heat;
mod lab;
mod likeness;
mod plot;
mod time;

use askama::Template;
pub use compare::{placements, side_by_side};
pub use heat::heat_map;
pub use lab::{fitness, search, surface};
pub use likeness::{Marks, SimilarityPictures};
pub use time::{TurnSummary, diversity, kings, rank};

use corehill_core::hill::WarriorRef;

const LABEL_WIDTH: f64 = 120.0;

type Point = [f64; 2];

enum Geometry {
    /// A corner, and the width and the height.
    Rect(Point, Point),
    Circle(Point, f64),
    Line(Vec<Point>),
    Text(Point, String),
}

struct Shape {
    form: Geometry,
    class: String,
    fill: Option<String>,
    tip: Option<String>,
    link: Option<String>,
}

impl Shape {
    fn tip(&mut self, tip: String) -> &mut Self {
        self.tip = Some(tip);
        self
    }

    fn link(&mut self, path: String) -> &mut Self {
        self.link = Some(path);
        self
    }

    fn about(&mut self, warrior: &WarriorRef) -> &mut Self {
        self.tip(format!("{} by {}", warrior.name, warrior.author))
            .link(format!("/warriors/{}", warrior.id))
    }
}

#[derive(Template)]
#[template(path = "picture.html")]
pub struct Picture {
    title: String,
    /// How to read it.
    caption: String,
    size: Point,
    shapes: Vec<Shape>,
}

#[derive(Template)]
#[template(path = "svg.html")]
struct Svg<'a> {
    size: &'a Point,
    shapes: &'a [Shape],
    /// Of a file that stands alone.
    style: Option<String>,
}

impl Picture {
    fn inline(&self) -> Svg<'_> {
        Svg {
            size: &self.size,
            shapes: &self.shapes,
            style: None,
        }
    }

    pub fn to_file(&self) -> String {
        Svg {
            style: Some(crate::html::STYLESHEET.to_owned()),
            ..self.inline()
        }
        .to_string()
    }

    fn new(title: impl Into<String>, caption: impl Into<String>, size: Point) -> Self {
        Self {
            title: title.into(),
            caption: caption.into(),
            size,
            shapes: Vec::new(),
        }
    }

    fn add(&mut self, class: &str, form: Geometry) -> &mut Shape {
        self.shapes.push_mut(Shape {
            form,
            class: class.to_owned(),
            fill: None,
            tip: None,
            link: None,
        })
    }

    fn text(&mut self, class: &str, at: Point, text: impl Into<String>) -> &mut Shape {
        self.add(class, Geometry::Text(at, text.into()))
    }
}

/// About the width of a label.
fn width(text: &str) -> f64 {
    text.chars().map(letter_width).sum()
}

fn letter_width(letter: char) -> f64 {
    match letter {
        'i' | 'j' | 'l' | 'r' | 't' | 'f' | ' ' | '.' | '-' | '(' | ')' => 4.4,
        'm' | 'w' | 'M' | 'W' | '\u{1100}'.. => 12.0,
        _ => 7.8,
    }
}

fn label(name: &str) -> String {
    let mut widths = name.char_indices().scan(0.0, |so_far, (at, letter)| {
        *so_far += letter_width(letter);
        Some((at, *so_far))
    });
    widths
        .find(|&(_, so_far)| so_far > LABEL_WIDTH)
        .map_or(name.to_owned(), |(at, _)| format!("{}…", &name[..at]))
}

/// Room for the longest of these warriors' labels.
fn label_room<'a>(warriors: impl Iterator<Item = &'a WarriorRef>) -> f64 {
    16.0 + warriors
        .map(|warrior| width(&label(&warrior.name)))
        .fold(0.0, f64::max)
}

fn compare_link(a: &WarriorRef, b: &WarriorRef) -> String {
    format!("/compare?a={}&b={}", a.id, b.id)
}
