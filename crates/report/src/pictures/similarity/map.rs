//! The map of a hill.

use super::members::SimilarityPictures;
use crate::map::map_points;
use crate::pictures::picture::{Geometry, Picture, Point};
use crate::pictures::plot::{WIDTH, extent};

const HEIGHT: f64 = 460.0;
/// The dots keep within this size, which leaves room for their names.
const INNER_WIDTH: f64 = WIDTH - 120.0;
const INNER_HEIGHT: f64 = HEIGHT - 60.0;

impl SimilarityPictures<'_> {
    /// Draws the members so that those with similar results lie close together.
    pub fn map(&self) -> Picture {
        let caption = self.caption(
            "Warriors that get much the same results lie close together, and a line joins each to its nearest. \
             Colours are the groups.",
        );
        let mut picture = Picture::new("Map of the hill", caption, [WIDTH, HEIGHT]);
        let points = fit_to_picture(&map_points(self.duels, self.members, self.distance));
        for (&member, &point) in self.members.iter().zip(&points) {
            let nearest = self.nearest(member).seat;
            if let Some(index) = self.members.iter().position(|&seat| seat == nearest) {
                picture.add("edge", Geometry::Line(vec![point, points[index]]));
            }
        }
        self.draw_members(&mut picture, &points);
        picture
    }
}

/// Centres the points and zooms them. Both axes get the same zoom, or the distances would be false.
fn fit_to_picture(points: &[Point]) -> Vec<Point> {
    let [left, right] = extent(points.iter().map(|&[x, _]| x));
    let [bottom, top] = extent(points.iter().map(|&[_, y]| y));
    let zoom_to_width = INNER_WIDTH / (right - left).max(1.0);
    let zoom_to_height = INNER_HEIGHT / (top - bottom).max(1.0);
    let zoom = zoom_to_width.min(zoom_to_height);
    let centre_x = left.midpoint(right);
    let centre_y = bottom.midpoint(top);
    points
        .iter()
        .map(|[x, y]| {
            [
                WIDTH / 2.0 + zoom * (x - centre_x),
                HEIGHT / 2.0 - zoom * (y - centre_y),
            ]
        })
        .collect()
}
