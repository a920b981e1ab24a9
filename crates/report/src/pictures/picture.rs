//! A picture is a list of shapes, which a template writes as SVG.

use askama::Template;
use corehill_core::hill::WarriorRef;

use crate::html::STYLESHEET;

/// `[x, y]` in pixels from the top left corner, or `[width, height]`.
pub type Point = [f64; 2];

pub enum Geometry {
    /// The top left corner, and the size.
    Rect(Point, Point),
    /// The centre, and the radius.
    Circle(Point, f64),
    Line(Vec<Point>),
    /// The shape's class says whether the point is the start, the `middle` or the `end` of the text.
    Text(Point, String),
}

pub struct Shape {
    geometry: Geometry,
    /// The classes of the stylesheet that give the shape its colour.
    class: String,
    /// A colour for a rectangle, in place of a class.
    pub fill: Option<String>,
    tip: Option<String>,
    link: Option<String>,
}

impl Shape {
    /// Sets the text that is shown when the pointer rests on the shape.
    pub fn tip(&mut self, tip: String) -> &mut Self {
        self.tip = Some(tip);
        self
    }

    pub fn link(&mut self, path: String) -> &mut Self {
        self.link = Some(path);
        self
    }

    /// Links to a warrior's page, with its name and author as the tip.
    pub fn link_to_warrior(&mut self, warrior: &WarriorRef) -> &mut Self {
        self.tip(format!("{} by {}", warrior.name, warrior.author))
            .link(format!("/warriors/{}", warrior.id))
    }

    pub fn link_to_comparison(&mut self, a: &WarriorRef, b: &WarriorRef) -> &mut Self {
        self.link(format!("/compare?a={}&b={}", a.id, b.id))
    }
}

/// A drawing with a title and a caption. `Display` writes it as an HTML `<figure>`.
#[derive(Template)]
#[template(path = "picture.html")]
pub struct Picture {
    title: String,
    /// Says how to read the picture.
    caption: String,
    pub(super) width: f64,
    pub(super) height: f64,
    /// Later shapes cover earlier ones.
    shapes: Vec<Shape>,
}

#[derive(Template)]
#[template(path = "svg.html")]
struct Svg<'a> {
    picture: &'a Picture,
    /// A file needs its own copy of the stylesheet, and a picture in a page does not.
    style: Option<&'static str>,
}

impl Picture {
    pub(super) fn new(title: impl Into<String>, caption: impl Into<String>, size: Point) -> Self {
        let [width, height] = size;
        Self {
            title: title.into(),
            caption: caption.into(),
            width,
            height,
            shapes: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, class: &str, geometry: Geometry) -> &mut Shape {
        self.shapes.push_mut(Shape {
            geometry,
            class: class.to_owned(),
            fill: None,
            tip: None,
            link: None,
        })
    }

    pub(super) fn text(&mut self, class: &str, at: Point, text: impl Into<String>) -> &mut Shape {
        self.add(class, Geometry::Text(at, text.into()))
    }

    /// Adds an entry to the legend at the top. Entries are counted from the left, from 0.
    pub(super) fn legend_entry(&mut self, index: usize, class: &str, text: &str) {
        const ENTRY_WIDTH: f64 = 230.0;
        const Y: f64 = 16.0;
        let x = 20.0 + ENTRY_WIDTH * index as f64;
        self.add(class, Geometry::Circle([x, Y], 5.5));
        self.text("", [x + 12.0, Y], text);
    }

    /// The drawing alone, as the text of an SVG file.
    pub fn to_file(&self) -> String {
        let svg = Svg {
            picture: self,
            style: Some(STYLESHEET),
        };
        svg.to_string()
    }

    fn inline_svg(&self) -> Svg<'_> {
        Svg {
            picture: self,
            style: None,
        }
    }
}
