//! A hill's history. A long history is drawn from a sample of its turns.

use corehill_core::hill::{Rank, WarriorRef};
use itertools::Itertools;

use super::labels::label_column_width;
use super::picture::{Geometry, Picture};
use super::plot::{Scale, WIDTH, extent};

const MAX_KINGS: usize = 20;
const KING_ROW_HEIGHT: f64 = 22.0;
const BAR_HEIGHT: f64 = 14.0;
/// A reign of one turn in thousands must still be seen.
const MIN_BAR_WIDTH: f64 = 2.0;

/// A hill after one turn.
pub struct TurnSummary {
    /// The number of the turn, from 1.
    pub turn: u32,
    /// The mean distance from a member to its nearest.
    pub diversity: f64,
    /// The member with the best score.
    pub king: WarriorRef,
}

/// A value after one turn.
struct Sample {
    turn: u32,
    value: f64,
}

/// Draws a warrior's rank after each of some turns. `None` if there are too few turns for a line.
pub fn rank(hill_key: &str, ranks: &[(u32, Rank)]) -> Option<Picture> {
    if ranks.len() < 2 {
        return None;
    }
    let samples: Vec<Sample> = ranks
        .iter()
        .map(|&(turn, rank)| Sample {
            turn,
            value: rank.0 as f64,
        })
        .collect();
    let caption = "Each point leads to the hill as it then stood.";
    let mut picture = Picture::new("Rank over time", caption, [WIDTH, 240.0]);
    let turns = extent(samples.iter().map(|sample| sample.turn.into()));
    let [_, worst] = extent(samples.iter().map(|sample| sample.value));
    let [x, y] = picture.falling_axes(["Turn", "Rank"], [turns, [1.0, worst]]);
    draw_samples(&mut picture, hill_key, &samples, x, y);
    Some(picture)
}

/// Draws a hill's diversity after each of some turns. `None` if it was always zero, as on a melee hill.
pub fn diversity(hill_key: &str, summaries: &[TurnSummary]) -> Option<Picture> {
    let samples: Vec<Sample> = summaries
        .iter()
        .map(|summary| Sample {
            turn: summary.turn,
            value: summary.diversity,
        })
        .collect();
    let [_, highest] = extent(samples.iter().map(|sample| sample.value));
    if highest <= 0.0 {
        return None;
    }
    let caption = "The mean distance from a warrior to its nearest.";
    let mut picture = Picture::new("Diversity over time", caption, [WIDTH, 280.0]);
    let turns = extent(samples.iter().map(|sample| sample.turn.into()));
    let [x, y] = picture.axes(["Turn", "Distance"], [turns, [0.0, highest]]);
    draw_samples(&mut picture, hill_key, &samples, x, y);
    Some(picture)
}

/// A line through the samples, each of which links to the hill after its turn.
fn draw_samples(picture: &mut Picture, hill_key: &str, samples: &[Sample], x: Scale, y: Scale) {
    let points: Vec<_> = samples
        .iter()
        .map(|sample| [x.at(sample.turn.into()), y.at(sample.value)])
        .collect();
    picture.add("branch group0", Geometry::Line(points.clone()));
    for (Sample { turn, value }, point) in samples.iter().zip(points) {
        picture
            .add("group0", Geometry::Circle(point, 3.0))
            .tip(format!("Turn {turn}: {value:.0}"))
            .link(format!("/hills/{hill_key}?turn={turn}"));
    }
}

/// Draws a row for each of the latest kings, with a bar for each of its reigns. `None` if there are no turns.
pub fn kings(summaries: &[TurnSummary]) -> Option<Picture> {
    let start = summaries.first()?.turn;
    let end = summaries.last()?.turn + 1;
    let kings = latest_kings(summaries);
    let reigns = reigns(summaries, end);
    let caption = format!("Who had the best score, and when: the last {MAX_KINGS} at most.");
    let height = KING_ROW_HEIGHT * kings.len() as f64 + 60.0;
    let mut picture = Picture::new("Kings", caption, [WIDTH, height]);
    let left = label_column_width(kings.iter().copied());
    let x = picture.x_axis("Turn", [start.into(), end.into()], left, 8.0);
    for (row, king) in kings.iter().enumerate() {
        let y = KING_ROW_HEIGHT * (row as f64 + 1.0);
        picture.row_label([left - 8.0, y], king);
        for reign in reigns.iter().filter(|reign| reign.king.id == king.id) {
            reign.draw(&mut picture, x, y);
        }
    }
    Some(picture)
}

/// The kings in the order in which they last reigned, so the present one is last.
fn latest_kings(summaries: &[TurnSummary]) -> Vec<&WarriorRef> {
    let mut kings: Vec<&WarriorRef> = summaries
        .iter()
        .rev()
        .map(|summary| &summary.king)
        .unique_by(|king| king.id)
        .take(MAX_KINGS)
        .collect();
    kings.reverse();
    kings
}

/// Turns in a row after which one warrior was king.
struct Reign<'a> {
    king: &'a WarriorRef,
    start: u32,
    /// The first turn after the reign.
    end: u32,
}

/// Each reign lasts until the next one starts, and the last until `end`.
fn reigns(summaries: &[TurnSummary], end: u32) -> Vec<Reign<'_>> {
    let mut reigns: Vec<Reign> = Vec::new();
    for summary in summaries.iter().dedup_by(|a, b| a.king.id == b.king.id) {
        if let Some(previous) = reigns.last_mut() {
            previous.end = summary.turn;
        }
        reigns.push(Reign {
            king: &summary.king,
            start: summary.turn,
            end,
        });
    }
    reigns
}

impl Reign<'_> {
    fn draw(&self, picture: &mut Picture, x: Scale, y: f64) {
        let left = x.at(self.start.into());
        let width = (x.at(self.end.into()) - left).max(MIN_BAR_WIDTH);
        let bar = Geometry::Rect([left, y - BAR_HEIGHT / 2.0], [width, BAR_HEIGHT]);
        let tip = format!(
            "{}: turns {} to {}",
            self.king.name,
            self.start,
            self.end - 1
        );
        picture
            .add("group1", bar)
            .link_to_warrior(self.king)
            .tip(tip);
    }
}
