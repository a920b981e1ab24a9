//! Over time. A long history is drawn from a sample of its turns.

use itertools::Itertools;

use super::plot::{WIDTH, extent};
use super::{Geometry, Picture, label, label_room};
use corehill_core::hill::{Rank, WarriorRef};

/// A hill after one turn.
pub struct TurnSummary {
    pub turn: u32,
    /// The mean distance from a member to its nearest.
    pub diversity: f64,
    /// The member with the best score.
    pub king: WarriorRef,
}

const MAX_KINGS: usize = 20;

fn line(
    mut picture: Picture,
    hill: &str,
    title: &str,
    values: &[(u32, f64)],
    is_rank: bool,
) -> Picture {
    let ranges = [
        extent(values.iter().map(|&(turn, _)| turn.into())),
        [
            f64::from(u8::from(is_rank)),
            extent(values.iter().map(|value| value.1))[1],
        ],
    ];
    let [x, y] = picture.axes(["Turn", title], ranges, is_rank);
    let point = |&(turn, value): &(u32, f64)| [x.at(turn.into()), y.at(value)];
    picture.add(
        "branch group0",
        Geometry::Line(values.iter().map(point).collect()),
    );
    for value @ (turn, figure) in values {
        let shape = picture.add("group0", Geometry::Circle(point(value), 3.0));
        shape
            .tip(format!("Turn {turn}: {figure:.0}"))
            .link(format!("/hills/{hill}?turn={turn}"));
    }
    picture
}

/// From a warrior's rank after each of some turns.
pub fn rank(hill: &str, ranks: &[(u32, Rank)]) -> Option<Picture> {
    let values: Vec<_> = ranks
        .iter()
        .map(|&(turn, rank)| (turn, rank.0 as f64))
        .collect();
    let picture = Picture::new(
        "Rank over time",
        "Each point leads to the hill as it then stood.",
        [WIDTH, 240.0],
    );
    (values.len() > 1).then(|| line(picture, hill, "Rank", &values, true))
}

pub fn diversity(hill: &str, moments: &[TurnSummary]) -> Option<Picture> {
    let values: Vec<_> = moments
        .iter()
        .map(|moment| (moment.turn, moment.diversity))
        .collect();
    let picture = Picture::new(
        "Diversity over time",
        "The mean distance from a warrior to its nearest.",
        [WIDTH, 280.0],
    );
    values
        .iter()
        .any(|&(_, diversity)| diversity > 0.0)
        .then(|| line(picture, hill, "Distance", &values, false))
}

pub fn kings(moments: &[TurnSummary]) -> Option<Picture> {
    const ROW: f64 = 22.0;
    let mut kings: Vec<_> = moments
        .iter()
        .rev()
        .map(|moment| &moment.king)
        .unique_by(|king| king.id)
        .take(MAX_KINGS)
        .collect();
    kings.reverse();
    let end = moments.last()?.turn + 1;
    let mut picture = Picture::new(
        "Kings",
        format!("Who had the best score, and when: the last {MAX_KINGS} at most."),
        [WIDTH, ROW * kings.len() as f64 + 60.0],
    );
    let x = picture.x_axis(
        "Turn",
        [moments[0].turn.into(), end.into()],
        label_room(kings.iter().copied()),
        8.0,
    );
    for (row, king) in kings.iter().enumerate() {
        let y = ROW * (row as f64 + 1.0);
        picture
            .text("end", [x.places[0] - 8.0, y], label(&king.name))
            .about(king);
        let mut reigns = moments
            .chunk_by(|a, b| a.king.id == b.king.id)
            .map(|reign| &reign[0])
            .peekable();
        while let Some(start) = reigns.next() {
            let (from, to) = (start.turn, reigns.peek().map_or(end, |next| next.turn));
            if start.king.id == king.id {
                let bar = Geometry::Rect(
                    [x.at(from.into()), y - 7.0],
                    [(x.at(to.into()) - x.at(from.into())).max(2.0), 14.0],
                );
                picture.add("group1", bar).about(king).tip(format!(
                    "{}: turns {from} to {}",
                    king.name,
                    to - 1
                ));
            }
        }
    }
    Some(picture)
}
