//! Axes, and labels that keep out of each other's way.

use super::{Geometry, Picture, Point, Shape, width};

pub const WIDTH: f64 = 680.0;

/// Maps values to places along one side of a picture.
#[derive(Clone, Copy)]
pub struct Scale {
    pub values: [f64; 2],
    pub places: [f64; 2],
}

impl Scale {
    pub fn new([low, high]: [f64; 2], places: [f64; 2]) -> Self {
        Self {
            values: [low, if high > low { high } else { low + 1.0 }],
            places,
        }
    }

    pub fn at(self, value: f64) -> f64 {
        self.places[0]
            + (value - self.values[0]) / (self.values[1] - self.values[0])
                * (self.places[1] - self.places[0])
    }

    /// Round whole numbers, about five of them.
    fn ticks(self) -> impl Iterator<Item = f64> {
        let rough = ((self.values[1] - self.values[0]) / 6.0).max(1.0);
        let power = 10_f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0, 10.0]
            .map(|factor| factor * power)
            .into_iter()
            .find(|&step| step >= rough)
            .unwrap_or(rough);
        ((self.values[0] / step).ceil() as i64..=(self.values[1] / step).floor() as i64)
            .map(move |tick| tick as f64 * step)
    }
}

pub fn extent(values: impl Iterator<Item = f64>) -> [f64; 2] {
    values.fold([f64::MAX, f64::MIN], |[low, high], value| {
        [low.min(value), high.max(value)]
    })
}

impl Picture {
    /// Draws the lower axis, with lines up to `top`.
    pub(super) fn x_axis(&mut self, title: &str, values: [f64; 2], left: f64, top: f64) -> Scale {
        let (scale, bottom) = (
            Scale::new(values, [left, self.size[0] - 24.0]),
            self.size[1] - 42.0,
        );
        for tick in scale.ticks() {
            self.add(
                "grid",
                Geometry::Line(vec![[scale.at(tick), top], [scale.at(tick), bottom]]),
            );
            self.text(
                "faint middle",
                [scale.at(tick), bottom + 12.0],
                tick.to_string(),
            );
        }
        self.text(
            "middle",
            [f64::midpoint(left, self.size[0]), bottom + 31.0],
            title,
        );
        scale
    }

    /// Draws both axes. `is_falling` puts the least value at the top, as for a rank.
    pub(super) fn axes(
        &mut self,
        titles: [&str; 2],
        values: [[f64; 2]; 2],
        is_falling: bool,
    ) -> [Scale; 2] {
        let (top, bottom) = (34.0, self.size[1] - 42.0);
        let x = self.x_axis(titles[0], values[0], 60.0, top);
        let y = Scale::new(
            values[1],
            if is_falling {
                [top, bottom]
            } else {
                [bottom, top]
            },
        );
        for tick in y.ticks() {
            self.add(
                "grid",
                Geometry::Line(x.places.map(|place| [place, y.at(tick)]).into()),
            );
            self.text(
                "faint end",
                [x.places[0] - 6.0, y.at(tick)],
                tick.to_string(),
            );
        }
        self.text("", [10.0, 15.0], titles[1]);
        [x, y]
    }
}

/// The boxes that points and labels have taken.
pub struct Labeller(Vec<[Point; 2]>);

impl Labeller {
    pub fn around(points: &[Point]) -> Self {
        Self(
            points
                .iter()
                .map(|&[x, y]| [[x - 4.0, y - 4.0], [x + 4.0, y + 4.0]])
                .collect(),
        )
    }

    /// Writes a label beside a point, where there is room. One that `must` appear is written even without.
    pub fn write<'a>(
        &mut self,
        picture: &'a mut Picture,
        class: &str,
        [x, y]: Point,
        text: String,
        must: bool,
    ) -> Option<&'a mut Shape> {
        let width = width(&text) * if must { 1.15 } else { 1.0 };
        let corners = [
            [x + 11.0, y],
            [x - 11.0 - width, y],
            [x - width / 2.0, y - 16.0],
            [x - width / 2.0, y + 16.0],
        ];
        let boxes = corners.map(|[x, y]| [[x, y - 7.0], [x + width, y + 7.0]]);
        let is_inside = |[low, high]: &[Point; 2]| {
            (0..2).all(|axis| low[axis] >= 2.0 && high[axis] <= picture.size[axis] - 2.0)
        };
        let covered = |[low, high]: &[Point; 2]| -> f64 {
            let overlap = |[from, to]: &[Point; 2], axis: usize| {
                (high[axis].min(to[axis]) - low[axis].max(from[axis])).max(0.0)
            };
            self.0
                .iter()
                .map(|taken| overlap(taken, 0) * overlap(taken, 1))
                .sum()
        };
        let best = boxes
            .into_iter()
            .filter(is_inside)
            .min_by(|a, b| covered(a).total_cmp(&covered(b)));
        let chosen = best.filter(|best| must || covered(best) == 0.0)?;
        self.0.push(chosen);
        Some(picture.text(
            &format!("{class} middle"),
            [chosen[0][0] + width / 2.0, chosen[0][1] + 7.0],
            text,
        ))
    }
}
