//! Members as dots with names.

use super::marks::Highlight;
use super::members::SimilarityPictures;
use crate::pictures::labels::{Labeller, label};
use crate::pictures::picture::{Geometry, Picture, Point};

const DOT_RADIUS: f64 = 5.5;
const RING_RADIUS: f64 = 9.0;

impl SimilarityPictures<'_> {
    /// Draws each member at its point, with as many names as there is room for.
    pub(super) fn draw_members(&self, picture: &mut Picture, points: &[Point]) {
        for (index, &point) in points.iter().enumerate() {
            self.draw_dot(picture, index, point);
        }
        // The marked members get their room first, and then the best.
        let mut order: Vec<usize> = (0..points.len()).collect();
        order.sort_by_key(|&index| self.highlight(index).is_none());
        let mut labeller = Labeller::new(picture, points);
        for index in order {
            self.write_name(&mut labeller, index, points[index]);
        }
    }

    fn highlight(&self, index: usize) -> Option<Highlight> {
        self.marks.highlight(self.warrior(index).id)
    }

    fn draw_dot(&self, picture: &mut Picture, index: usize, point: Point) {
        if let Some(Highlight { class, .. }) = self.highlight(index) {
            picture.add(
                &format!("ring {class}"),
                Geometry::Circle(point, RING_RADIUS),
            );
        }
        let class = format!("dot group{}", self.clusters.groups[index]);
        picture
            .add(&class, Geometry::Circle(point, DOT_RADIUS))
            .link_to_warrior(self.warrior(index))
            .tip(self.tip(index));
    }

    fn tip(&self, index: usize) -> String {
        let member = self.members[index];
        let nearest = self.nearest(member);
        format!(
            "{name}: group {group}, score {score}, {distance:.2} from {nearest}",
            name = self.warrior(index).name,
            group = self.clusters.groups[index] + 1,
            score = self.hill.figures(member).score,
            distance = nearest.distance,
            nearest = self.hill.warrior(nearest.seat).name,
        )
    }

    fn write_name(&self, labeller: &mut Labeller, index: usize, point: Point) {
        let warrior = self.warrior(index);
        let name = label(warrior);
        let written = match self.highlight(index) {
            Some(Highlight { class, words }) => {
                labeller.write_bold(class, point, format!("{name} ({words})"))
            }
            None => labeller.write_if_clear(point, name),
        };
        if let Some(shape) = written {
            shape.link_to_warrior(warrior);
        }
    }
}
