//! Who wins a pairing at each distance between the two warriors.

use corehill_core::hill::{PairingRound, Side, WarriorRef};

use super::labels::label;
use super::picture::{Geometry, Picture};
use super::plot::{Scale, WIDTH};

/// More rounds than this could not be told apart.
const MAX_ROUNDS: usize = 2000;
/// With more rounds than this, wide marks would cover each other.
const MAX_ROUNDS_WITH_WIDE_MARKS: usize = 600;

const HEIGHT: f64 = 216.0;
const LEFT: f64 = 20.0;
const GRID_TOP: f64 = 52.0;
const MARK_HEIGHT: f64 = 42.0;

/// The rounds that two warriors have played against each other.
pub struct PlayedPairing<'a> {
    /// The newer of the two.
    pub challenger: &'a WarriorRef,
    /// The older of the two.
    pub opponent: &'a WarriorRef,
    /// The size of the core in which they fought.
    pub core_size: u16,
    /// The rounds, in order of play.
    pub rounds: &'a [PairingRound],
}

impl PlayedPairing<'_> {
    fn label(&self, side: Side) -> String {
        match side {
            Side::Challenger => label(self.challenger),
            Side::Opponent => label(self.opponent),
        }
    }

    fn wins(&self, side: Side) -> String {
        format!("{} wins", self.label(side))
    }
}

/// Draws a mark for each round, in the winner's colour.
///
/// The warrior on the side `first` gets the colour that the first warrior has in
/// [`side_by_side`](crate::pictures::side_by_side).
pub fn placements(pairing: &PlayedPairing, first: Side) -> Picture {
    let mut picture = Picture::new(
        "Who wins at each placement",
        "Each mark is a round that the two have played, and leads to its replay.",
        [WIDTH, HEIGHT],
    );
    let axis_title = format!(
        "Cells from {} to {}",
        pairing.label(Side::Challenger),
        pairing.label(Side::Opponent)
    );
    let x = picture.x_axis(&axis_title, [0.0, pairing.core_size.into()], LEFT, GRID_TOP);
    let sides = [Side::Challenger, Side::Opponent];
    for (index, side) in sides.into_iter().enumerate() {
        picture.legend_entry(index, class_of(Some(side), first), &pairing.wins(side));
    }
    picture.legend_entry(sides.len(), class_of(None, first), "A tie");
    for side in sides {
        let heading = format!("{} moves first", pairing.label(side));
        picture.text("faint", [LEFT, top_of_row(side) - 12.0], heading);
    }
    draw_rounds(&mut picture, pairing, first, x);
    picture
}

fn draw_rounds(picture: &mut Picture, pairing: &PlayedPairing, first: Side, x: Scale) {
    let size = [mark_width(x, pairing.rounds.len()), MARK_HEIGHT];
    let replays = format!(
        "/replay?a={}&b={}",
        pairing.challenger.id, pairing.opponent.id
    );
    for (number, round) in (1..).zip(pairing.rounds).take(MAX_ROUNDS) {
        let outcome = match round.winner {
            Some(side) => pairing.wins(side),
            None => "a tie".to_owned(),
        };
        let corner = [x.at(round.position.into()), top_of_row(round.first_mover)];
        picture
            .add(class_of(round.winner, first), Geometry::Rect(corner, size))
            .tip(format!("Round {number}, at {}: {outcome}", round.position))
            .link(format!("{replays}&round={number}"));
    }
}

/// Each side has a row, for the rounds in which it moves first.
fn top_of_row(first_mover: Side) -> f64 {
    match first_mover {
        Side::Challenger => 56.0,
        Side::Opponent => 124.0,
    }
}

fn class_of(winner: Option<Side>, first: Side) -> &'static str {
    match winner {
        Some(side) if side == first => "group0",
        Some(_) => "group1",
        None => "tie",
    }
}

/// A mark is as wide as a cell of core, or else just wide enough to be seen.
fn mark_width(x: Scale, rounds: usize) -> f64 {
    let cell_width = x.at(1.0) - x.at(0.0);
    let least_width = if rounds > MAX_ROUNDS_WITH_WIDE_MARKS {
        1.0
    } else {
        2.5
    };
    cell_width.max(least_width)
}
