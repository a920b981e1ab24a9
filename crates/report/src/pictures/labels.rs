//! Warriors' names in a picture: how wide they are, and where they fit.

use corehill_core::hill::WarriorRef;

use super::picture::{Picture, Point, Shape};

const MAX_LABEL_WIDTH: f64 = 120.0;
const LABEL_HEIGHT: f64 = 14.0;
/// Bold text is about so much wider than plain text.
const BOLD_FACTOR: f64 = 1.15;

/// An estimate, since only the browser knows the font.
fn text_width(text: &str) -> f64 {
    text.chars().map(letter_width).sum()
}

fn letter_width(letter: char) -> f64 {
    match letter {
        'i' | 'j' | 'l' | 'r' | 't' | 'f' | ' ' | '.' | '-' | '(' | ')' => 4.4,
        // The wide scripts of East Asia start at U+1100.
        'm' | 'w' | 'M' | 'W' | '\u{1100}'.. => 12.0,
        _ => 7.8,
    }
}

/// A warrior's name, cut short with `…` if it is too wide.
pub fn label(warrior: &WarriorRef) -> String {
    let mut width = 0.0;
    for (index, letter) in warrior.name.char_indices() {
        width += letter_width(letter);
        if width > MAX_LABEL_WIDTH {
            return format!("{}…", &warrior.name[..index]);
        }
    }
    warrior.name.clone()
}

/// The width of a column that holds these warriors' labels.
pub fn label_column_width<'a>(warriors: impl Iterator<Item = &'a WarriorRef>) -> f64 {
    const PADDING: f64 = 16.0;
    let widest = warriors
        .map(|warrior| text_width(&label(warrior)))
        .fold(0.0, f64::max);
    PADDING + widest
}

impl Picture {
    /// Names a row with a warrior's label, which ends at this point and links to the warrior.
    pub(super) fn row_label(&mut self, end: Point, warrior: &WarriorRef) {
        self.text("end", end, label(warrior))
            .link_to_warrior(warrior);
    }
}

#[derive(Clone, Copy)]
struct Area {
    left: f64,
    top: f64,
    right: f64,
    bottom: f64,
}

impl Area {
    fn of_dot([x, y]: Point) -> Self {
        const RADIUS: f64 = 4.0;
        Self {
            left: x - RADIUS,
            top: y - RADIUS,
            right: x + RADIUS,
            bottom: y + RADIUS,
        }
    }

    fn of_label([left, middle]: Point, width: f64) -> Self {
        Self {
            left,
            top: middle - LABEL_HEIGHT / 2.0,
            right: left + width,
            bottom: middle + LABEL_HEIGHT / 2.0,
        }
    }

    fn is_inside(self, picture: &Picture) -> bool {
        const MARGIN: f64 = 2.0;
        self.left >= MARGIN
            && self.top >= MARGIN
            && self.right <= picture.width - MARGIN
            && self.bottom <= picture.height - MARGIN
    }

    /// The square pixels that the two have in common.
    fn overlap(self, other: Self) -> f64 {
        let width = self.right.min(other.right) - self.left.max(other.left);
        let height = self.bottom.min(other.bottom) - self.top.max(other.top);
        width.max(0.0) * height.max(0.0)
    }
}

/// Writes labels beside dots, and keeps the labels off the dots and off each other.
pub struct Labeller<'a> {
    picture: &'a mut Picture,
    taken: Vec<Area>,
}

impl<'a> Labeller<'a> {
    pub fn new(picture: &'a mut Picture, dots: &[Point]) -> Self {
        Self {
            picture,
            taken: dots.iter().copied().map(Area::of_dot).collect(),
        }
    }

    /// Writes a plain label, unless it would cover something.
    pub fn write_if_clear(&mut self, dot: Point, text: String) -> Option<&mut Shape> {
        let width = text_width(&text);
        let area = self.clearest_area(dot, width)?;
        if self.covered_by(area) > 0.0 {
            return None;
        }
        Some(self.write("", area, width, text))
    }

    /// Writes a label whose class makes it bold, even if it covers something. `None` if the picture is too small.
    pub fn write_bold(&mut self, class: &str, dot: Point, text: String) -> Option<&mut Shape> {
        let width = text_width(&text) * BOLD_FACTOR;
        let area = self.clearest_area(dot, width)?;
        Some(self.write(class, area, width, text))
    }

    /// Of the four sides of a dot, the one where a label covers least.
    fn clearest_area(&self, [x, y]: Point, width: f64) -> Option<Area> {
        const GAP_BESIDE: f64 = 11.0;
        const GAP_ABOVE: f64 = 16.0;
        let right = [x + GAP_BESIDE, y];
        let left = [x - GAP_BESIDE - width, y];
        let above = [x - width / 2.0, y - GAP_ABOVE];
        let below = [x - width / 2.0, y + GAP_ABOVE];
        [right, left, above, below]
            .into_iter()
            .map(|start| Area::of_label(start, width))
            .filter(|area| area.is_inside(self.picture))
            .min_by(|&a, &b| self.covered_by(a).total_cmp(&self.covered_by(b)))
    }

    fn covered_by(&self, area: Area) -> f64 {
        self.taken.iter().map(|&taken| area.overlap(taken)).sum()
    }

    fn write(&mut self, class: &str, area: Area, width: f64, text: String) -> &mut Shape {
        self.taken.push(area);
        let centre = [area.left + width / 2.0, area.top + LABEL_HEIGHT / 2.0];
        self.picture.text(&format!("{class} middle"), centre, text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_hills::warrior;

    #[test]
    fn a_wide_name_is_cut_short() {
        let wide = WarriorRef {
            name: "m".repeat(11),
            ..warrior(1)
        };
        assert_eq!(label(&wide), "mmmmmmmmmm…");
    }

    #[test]
    fn a_label_at_the_right_edge_goes_to_the_left_of_its_dot() {
        let dot = [95.0, 50.0];
        let mut picture = Picture::new("", "", [100.0, 100.0]);
        let labeller = Labeller::new(&mut picture, &[dot]);
        let area = labeller.clearest_area(dot, 40.0).unwrap();
        assert_eq!(area.right, 84.0);
    }
}
