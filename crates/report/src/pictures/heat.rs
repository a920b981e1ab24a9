//! The matrix and the distance tables, as squares of colour.

use colorous::Color;
use corehill_core::hill::{Distance, Duels, Hill, Record, Seat};

use super::labels::{label, label_column_width};
use super::picture::{Geometry, Picture};

/// The grid is about this wide, unless its squares would then be too small or too large.
const GRID_WIDTH: f64 = 480.0;
const MIN_SQUARE: f64 = 15.0;
const MAX_SQUARE: f64 = 28.0;
/// The room for the ranks, above the grid and to its left.
const RANKS_HEIGHT: f64 = 26.0;
const RANKS_WIDTH: f64 = 24.0;

const LEGEND_HEIGHT: f64 = 40.0;
/// The legend needs this width, however small the grid is.
const MIN_WIDTH: f64 = 330.0;
const LEGEND_STEPS: u8 = 16;
const LEGEND_STEP_WIDTH: f64 = 10.0;

/// Draws who beats whom among these members, in this order.
pub fn matrix_heat_map(duels: Duels, members: &[Seat]) -> Picture {
    let style = Style {
        title: "The matrix as a heat map".to_owned(),
        caption: "Pale cells are even, or all ties.",
        lowest: "row loses",
        highest: "row wins".to_owned(),
        colour: |shade| colorous::PURPLE_ORANGE.eval_continuous(0.9 - 0.8 * shade),
    };
    heat_map(duels.hill, members, &style, |row, column| {
        let record = duels.record(row, column);
        let Record { wins, losses, ties } = record;
        Square {
            shade: 0.5 + (record.percent(wins) - record.percent(losses)) / 200.0,
            text: format!("{wins}/{losses}/{ties}"),
        }
    })
}

/// Draws the distances between these members, in this order.
pub fn distance_heat_map(duels: Duels, members: &[Seat], distance: Distance) -> Picture {
    let mut farthest: f64 = 1.0;
    for &a in members {
        for &b in members {
            farthest = farthest.max(duels.distance(a, b, distance));
        }
    }
    let style = Style {
        title: format!("Distance {distance} as a heat map"),
        caption: "Bright cells are pairs that are alike.",
        lowest: "0",
        highest: format!("{farthest:.0}"),
        colour: |shade| colorous::VIRIDIS.eval_continuous(1.0 - shade),
    };
    heat_map(duels.hill, members, &style, |row, column| {
        let between = duels.distance(row, column, distance);
        Square {
            shade: between / farthest,
            text: format!("{between:.2}"),
        }
    })
}

/// The words and the colours of one kind of heat map.
struct Style {
    title: String,
    caption: &'static str,
    /// What the shade 0 stands for.
    lowest: &'static str,
    /// What the shade 1 stands for.
    highest: String,
    colour: fn(f64) -> Color,
}

impl Style {
    fn fill(&self, shade: f64) -> String {
        format!("#{:x}", (self.colour)(shade))
    }
}

/// What a heat map shows of one pair.
struct Square {
    /// From 0 to 1.
    shade: f64,
    /// The exact value, for the tip.
    text: String,
}

fn heat_map(
    hill: &Hill,
    members: &[Seat],
    style: &Style,
    square_of: impl Fn(Seat, Seat) -> Square,
) -> Picture {
    let grid = Grid::new(hill, members);
    let caption = format!(
        "{} Each cell leads to its two warriors, side by side.",
        style.caption
    );
    let width = grid.right().max(MIN_WIDTH) + 12.0;
    let mut picture = Picture::new(
        &style.title,
        caption,
        [width, grid.bottom() + LEGEND_HEIGHT],
    );
    grid.draw_headings(&mut picture);
    for (row, &row_seat) in members.iter().enumerate() {
        for (column, &column_seat) in members.iter().enumerate() {
            let square = square_of(row_seat, column_seat);
            let a = hill.warrior(row_seat);
            let b = hill.warrior(column_seat);
            let shape = picture.add("", grid.square(row, column));
            shape.tip(format!("{} and {}: {}", label(a), label(b), square.text));
            shape.link_to_comparison(a, b);
            shape.fill = Some(style.fill(square.shade));
        }
    }
    draw_legend(&mut picture, style, grid.bottom() + 14.0);
    picture
}

/// Where the squares of a heat map lie.
struct Grid<'a> {
    hill: &'a Hill,
    members: &'a [Seat],
    left: f64,
    square_side: f64,
}

impl<'a> Grid<'a> {
    fn new(hill: &'a Hill, members: &'a [Seat]) -> Self {
        let warriors = members.iter().map(|&member| hill.warrior(member));
        let square_side = GRID_WIDTH / members.len() as f64;
        Self {
            hill,
            members,
            left: label_column_width(warriors) + RANKS_WIDTH,
            square_side: square_side.clamp(MIN_SQUARE, MAX_SQUARE).floor(),
        }
    }

    fn right(&self) -> f64 {
        self.left + self.square_side * self.members.len() as f64
    }

    fn bottom(&self) -> f64 {
        RANKS_HEIGHT + self.square_side * self.members.len() as f64
    }

    /// A pixel is left free between two squares.
    fn square(&self, row: usize, column: usize) -> Geometry {
        let x = self.left + self.square_side * column as f64;
        let y = RANKS_HEIGHT + self.square_side * row as f64;
        let side = self.square_side - 1.0;
        Geometry::Rect([x, y], [side, side])
    }

    /// A row is headed by a name and a rank, and a column by the rank alone.
    fn draw_headings(&self, picture: &mut Picture) {
        for (index, &member) in self.members.iter().enumerate() {
            let middle = self.square_side * (index as f64 + 0.5);
            let x = self.left + middle;
            let y = RANKS_HEIGHT + middle;
            let rank = self.hill.figures(member).rank.to_string();
            picture.row_label([self.left - 28.0, y], self.hill.warrior(member));
            picture.text("faint small end", [self.left - 5.0, y], &rank);
            picture.text("faint small middle", [x, RANKS_HEIGHT - 10.0], &rank);
        }
    }
}

/// A strip of all the shades, with words at its two ends.
fn draw_legend(picture: &mut Picture, style: &Style, top: f64) {
    const STRIP_HEIGHT: f64 = 12.0;
    let left = picture.width - 240.0;
    for step in 0..LEGEND_STEPS {
        let corner = [left + LEGEND_STEP_WIDTH * f64::from(step), top];
        // The steps overlap a little, so that no seam shows between them.
        let size = [LEGEND_STEP_WIDTH + 0.5, STRIP_HEIGHT];
        let shade = f64::from(step) / f64::from(LEGEND_STEPS - 1);
        let shape = picture.add("", Geometry::Rect(corner, size));
        shape.fill = Some(style.fill(shade));
    }
    let strip_width = LEGEND_STEP_WIDTH * f64::from(LEGEND_STEPS);
    let middle = top + STRIP_HEIGHT / 2.0;
    picture.text("faint end", [left - 6.0, middle], style.lowest);
    picture.text("faint", [left + strip_width + 6.0, middle], &style.highest);
}
