//! Two members' scores against each opponent.

use corehill_core::hill::{Duels, Record, Seat};

use super::labels::{label, label_column_width};
use super::picture::{Geometry, Picture};
use super::plot::{Scale, WIDTH};

const MAX_OPPONENTS: usize = 60;
/// The score for winning all of 100 rounds.
const BEST_SCORE: f64 = 300.0;

const ROW_HEIGHT: f64 = 20.0;
const GRID_TOP: f64 = 34.0;
const FIRST_ROW_Y: f64 = 46.0;
const LEGEND_AND_AXIS_HEIGHT: f64 = 84.0;

const FIRST_CLASS: &str = "dot group0";
const SECOND_CLASS: &str = "dot hollow group1";

/// Draws a row for each of the hill's best members, with a dot for the score of `first` and of `second` against it.
pub fn side_by_side(duels: Duels, first: Seat, second: Seat) -> Picture {
    let hill = duels.hill;
    let opponents = &hill.ranking()[..hill.members().len().min(MAX_OPPONENTS)];
    let caption = format!(
        "The score of each against the hill's warriors, best first, and at most {MAX_OPPONENTS}. \
         Short lines mean that the two are alike."
    );
    let height = ROW_HEIGHT * opponents.len() as f64 + LEGEND_AND_AXIS_HEIGHT;
    let mut picture = Picture::new("Opponent by opponent", caption, [WIDTH, height]);
    let left = label_column_width(opponents.iter().map(|&seat| hill.warrior(seat))) + 8.0;
    let x = picture.x_axis("Score in 100 rounds", [0.0, BEST_SCORE], left, GRID_TOP);
    picture.legend_entry(0, FIRST_CLASS, &label(hill.warrior(first)));
    picture.legend_entry(1, SECOND_CLASS, &label(hill.warrior(second)));
    for (index, &opponent) in opponents.iter().enumerate() {
        let y = FIRST_ROW_Y + ROW_HEIGHT * index as f64;
        let row = OpponentRow {
            duels,
            opponent,
            x,
            y,
        };
        picture.row_label([left - 12.0, y], hill.warrior(opponent));
        let line = vec![[row.x_of(first), y], [row.x_of(second), y]];
        picture.add("edge", Geometry::Line(line));
        row.draw_dot(&mut picture, FIRST_CLASS, first);
        row.draw_dot(&mut picture, SECOND_CLASS, second);
    }
    picture
}

struct OpponentRow<'a> {
    duels: Duels<'a>,
    opponent: Seat,
    x: Scale,
    y: f64,
}

impl OpponentRow<'_> {
    fn x_of(&self, member: Seat) -> f64 {
        let record = self.duels.record(member, self.opponent);
        self.x.at(record.percent_score())
    }

    fn draw_dot(&self, picture: &mut Picture, class: &str, member: Seat) {
        let warrior = self.duels.hill.warrior(member);
        let opponent = self.duels.hill.warrior(self.opponent);
        let Record { wins, losses, ties } = self.duels.record(member, self.opponent);
        let tip = format!(
            "{} against {}: {wins}/{losses}/{ties}",
            warrior.name, opponent.name
        );
        picture
            .add(class, Geometry::Circle([self.x_of(member), self.y], 5.0))
            .tip(tip)
            .link_to_comparison(warrior, opponent);
    }
}
