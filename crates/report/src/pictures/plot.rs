//! Axes, and the scales that turn values into pixels.

use super::picture::{Geometry, Picture};

/// The width of most pictures.
pub const WIDTH: f64 = 680.0;

const LEFT_MARGIN: f64 = 60.0;
const RIGHT_MARGIN: f64 = 24.0;
const TOP_MARGIN: f64 = 34.0;
const BOTTOM_MARGIN: f64 = 42.0;
/// The ticks cut an axis into at most so many steps.
const MAX_STEPS: f64 = 6.0;

/// `[lowest, highest]`.
pub type Extent = [f64; 2];

pub fn extent(values: impl Iterator<Item = f64>) -> Extent {
    let mut lowest = f64::MAX;
    let mut highest = f64::MIN;
    for value in values {
        lowest = lowest.min(value);
        highest = highest.max(value);
    }
    [lowest, highest]
}

/// Maps values to pixels along one side of a picture.
#[derive(Clone, Copy)]
pub struct Scale {
    pub lowest: f64,
    pub highest: f64,
    /// The pixel of the lowest value.
    pub start: f64,
    /// The pixel of the highest value.
    pub end: f64,
}

impl Scale {
    /// If all the values are equal, the scale still spans 1, so that nothing is divided by zero.
    fn new([lowest, highest]: Extent, start: f64, end: f64) -> Self {
        Self {
            lowest,
            highest: if highest > lowest {
                highest
            } else {
                lowest + 1.0
            },
            start,
            end,
        }
    }

    /// The pixel of a value.
    pub fn at(self, value: f64) -> f64 {
        let fraction = (value - self.lowest) / (self.highest - self.lowest);
        self.start + fraction * (self.end - self.start)
    }

    /// Round whole numbers. From 3 to 47, they are 10, 20, 30 and 40.
    fn ticks(self) -> Vec<f64> {
        let least_step = (self.highest - self.lowest) / MAX_STEPS;
        let step = round_step(least_step.max(1.0));
        let first = (self.lowest / step).ceil() as i64;
        let last = (self.highest / step).floor() as i64;
        (first..=last).map(|tick| tick as f64 * step).collect()
    }
}

/// Rounds up to 1, 2 or 5 times a power of ten.
fn round_step(least: f64) -> f64 {
    let power_of_ten = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0, 10.0]
        .into_iter()
        .map(|factor| factor * power_of_ten)
        .find(|&step| step >= least)
        .unwrap_or(least)
}

impl Picture {
    /// Draws the lower axis from `left`, with grid lines up to `top`.
    pub(super) fn x_axis(&mut self, title: &str, values: Extent, left: f64, top: f64) -> Scale {
        let scale = Scale::new(values, left, self.width - RIGHT_MARGIN);
        let bottom = self.height - BOTTOM_MARGIN;
        for tick in scale.ticks() {
            let x = scale.at(tick);
            self.add("grid", Geometry::Line(vec![[x, top], [x, bottom]]));
            self.text("faint middle", [x, bottom + 12.0], tick.to_string());
        }
        let middle = left.midpoint(self.width);
        self.text("middle", [middle, bottom + 31.0], title);
        scale
    }

    fn y_axis(&mut self, title: &str, scale: Scale, x: Scale) {
        for tick in scale.ticks() {
            let y = scale.at(tick);
            self.add("grid", Geometry::Line(vec![[x.start, y], [x.end, y]]));
            self.text("faint end", [x.start - 6.0, y], tick.to_string());
        }
        self.text("", [10.0, 15.0], title);
    }

    /// Draws both axes, and gives their scales as `[x, y]`.
    pub(super) fn axes(&mut self, titles: [&str; 2], values: [Extent; 2]) -> [Scale; 2] {
        let y = Scale::new(values[1], self.height - BOTTOM_MARGIN, TOP_MARGIN);
        self.axes_with_y(titles, values[0], y)
    }

    /// Like [`Picture::axes`], but with the lowest value at the top, as for a rank.
    pub(super) fn falling_axes(&mut self, titles: [&str; 2], values: [Extent; 2]) -> [Scale; 2] {
        let y = Scale::new(values[1], TOP_MARGIN, self.height - BOTTOM_MARGIN);
        self.axes_with_y(titles, values[0], y)
    }

    fn axes_with_y(
        &mut self,
        [x_title, y_title]: [&str; 2],
        x_values: Extent,
        y: Scale,
    ) -> [Scale; 2] {
        let x = self.x_axis(x_title, x_values, LEFT_MARGIN, TOP_MARGIN);
        self.y_axis(y_title, y, x);
        [x, y]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_numbers_within_the_values() {
        let scale = Scale::new([3.0, 47.0], 0.0, 100.0);
        assert_eq!(scale.ticks(), [10.0, 20.0, 30.0, 40.0]);
    }

    #[test]
    fn a_scale_of_one_value_puts_it_at_the_start() {
        let scale = Scale::new([5.0, 5.0], 60.0, 600.0);
        assert_eq!(scale.at(5.0), 60.0);
    }
}
