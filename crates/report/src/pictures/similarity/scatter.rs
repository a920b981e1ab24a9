//! Score against distance. Their product is the discriminant, so this picture shows who goes and why.

use corehill_core::hill::Seat;

use super::members::SimilarityPictures;
use crate::pictures::picture::{Geometry, Picture, Point};
use crate::pictures::plot::{Extent, Scale, WIDTH, extent};

const HEIGHT: f64 = 460.0;
const CURVES: u8 = 4;
const SEGMENTS_PER_CURVE: u8 = 60;
/// The curve of a discriminant of zero cannot be computed, so this one is drawn in its place.
const MIN_DISCRIMINANT: f64 = 1e-3;

/// The two factors of a member's discriminant.
struct Factors {
    distance: f64,
    score: f64,
}

impl SimilarityPictures<'_> {
    /// Draws each member's score against the distance to its nearest, over curves of equal discriminant.
    pub fn score_against_distance(&self) -> Picture {
        let title = format!("Score against distance {}", self.distance);
        let mut picture = Picture::new(title, self.scatter_caption(), [WIDTH, HEIGHT]);
        let members: Vec<Factors> = self
            .members
            .iter()
            .map(|&seat| self.factors(seat))
            .collect();
        let distances = extent(members.iter().map(|member| member.distance));
        let scores = extent(members.iter().map(|member| member.score));
        let discriminants = extent(members.iter().map(|member| member.distance * member.score));
        let [x, y] = picture.axes(
            ["Distance to the nearest", "Score"],
            [with_margins(distances), with_margins(scores)],
        );
        draw_curves(&mut picture, discriminants, x, y);
        let points: Vec<Point> = members
            .iter()
            .map(|member| [x.at(member.distance), y.at(member.score)])
            .collect();
        self.draw_members(&mut picture, &points);
        picture
    }

    fn factors(&self, member: Seat) -> Factors {
        Factors {
            distance: self.nearest(member).distance,
            score: self.hill.figures(member).score as f64,
        }
    }

    fn scatter_caption(&self) -> String {
        let lowest_curve = if self.hill.rules().goes_by_discriminant(self.distance) {
            "When the hill is full, whoever is on the lowest curve goes."
        } else {
            "The bold one is the lowest."
        };
        self.caption(&format!(
            "Up is strong, and right is unlike any other. Along each curve the discriminant is the same. {lowest_curve}"
        ))
    }
}

fn with_margins([lowest, highest]: Extent) -> Extent {
    [0.7 * lowest, 1.1 * highest]
}

/// The lowest curve is drawn last, so that it lies on top.
fn draw_curves(picture: &mut Picture, [lowest, highest]: Extent, x: Scale, y: Scale) {
    for step in (0..CURVES).rev() {
        let discriminant = lowest + (highest - lowest) * f64::from(step) / f64::from(CURVES - 1);
        let class = if step == 0 { "curve lowest" } else { "curve" };
        picture
            .add(class, curve(discriminant, x, y))
            .tip(format!("Discriminant {discriminant:.0}"));
    }
}

/// The line along which distance times score is `discriminant`, as far as it lies within the axes.
fn curve(discriminant: f64, x: Scale, y: Scale) -> Geometry {
    let discriminant = discriminant.max(MIN_DISCRIMINANT);
    let first_distance = x.lowest.max(discriminant / y.highest);
    let last_distance = x.highest.min(discriminant / y.lowest);
    let mut points = Vec::new();
    for step in 0..=SEGMENTS_PER_CURVE {
        let fraction = f64::from(step) / f64::from(SEGMENTS_PER_CURVE);
        let distance = first_distance * (last_distance / first_distance).powf(fraction);
        points.push([x.at(distance), y.at(discriminant / distance)]);
    }
    Geometry::Line(points)
}
