//! The matrix and the distance tables, as colours.

use super::{Geometry, Picture, compare_link, label, label_room};
use corehill_core::hill::{Distance, Duels, Seat};

/// Of the matrix, or else of a distance, between these members in this order.
pub fn heat_map(duels: Duels, members: &[Seat], distance: Option<Distance>) -> Picture {
    let hill = duels.hill;
    let pairs = || {
        members
            .iter()
            .enumerate()
            .flat_map(|row| members.iter().enumerate().map(move |column| (row, column)))
    };
    let farthest = distance.map(|distance| {
        pairs()
            .map(|((_, &a), (_, &b))| duels.distance(a, b, distance))
            .fold(1.0, f64::max)
    });
    let colour = |shade: f64| match distance {
        Some(_) => format!("#{:x}", colorous::VIRIDIS.eval_continuous(1.0 - shade)),
        None => format!(
            "#{:x}",
            colorous::PURPLE_ORANGE.eval_continuous(0.9 - 0.8 * shade)
        ),
    };
    let (title, caption, ends) = match (distance, farthest) {
        (Some(distance), Some(farthest)) => (
            format!("Distance {distance} as a heat map"),
            "Bright cells are pairs that are alike.",
            ["0".to_owned(), format!("{farthest:.0}")],
        ),
        _ => (
            "The matrix as a heat map".to_owned(),
            "Pale cells are even, or all ties.",
            ["row loses".to_owned(), "row wins".to_owned()],
        ),
    };
    let (left, top) = (
        label_room(members.iter().map(|&member| hill.warrior(member))) + 24.0,
        26.0,
    );
    let side = (480.0 / members.len() as f64).clamp(15.0, 28.0).floor();
    let length = side * members.len() as f64;
    let mut picture = Picture::new(
        title,
        format!("{caption} Each cell leads to its two warriors, side by side."),
        [(left + length).max(330.0) + 12.0, top + length + 40.0],
    );
    for (index, &member) in members.iter().enumerate() {
        let (middle, rank, warrior) = (
            side * (index as f64 + 0.5),
            hill.figures(member).rank,
            hill.warrior(member),
        );
        picture
            .text("end", [left - 28.0, top + middle], label(&warrior.name))
            .about(warrior);
        picture.text(
            "faint small end",
            [left - 5.0, top + middle],
            rank.to_string(),
        );
        picture.text(
            "faint small middle",
            [left + middle, top - 10.0],
            rank.to_string(),
        );
    }
    for ((row, &a), (column, &b)) in pairs() {
        let (cell, [own, other]) = (
            duels.record(a, b),
            [a, b].map(|member| hill.warrior(member)),
        );
        let (shade, figure) = match distance
            .map(|distance| duels.distance(a, b, distance))
            .zip(farthest)
        {
            Some((distance, farthest)) => (distance / farthest, format!("{distance:.2}")),
            None => (
                0.5 + (cell.percent(cell.wins) - cell.percent(cell.losses)) / 200.0,
                format!("{}/{}/{}", cell.wins, cell.losses, cell.ties),
            ),
        };
        let shape = picture.add(
            "",
            Geometry::Rect(
                [left + side * column as f64, top + side * row as f64],
                [side - 1.0; 2],
            ),
        );
        shape
            .tip(format!(
                "{} and {}: {figure}",
                label(&own.name),
                label(&other.name)
            ))
            .link(compare_link(own, other))
            .fill = Some(colour(shade));
    }
    let (key, y) = (picture.size[0] - 240.0, top + length + 14.0);
    for step in 0..16 {
        picture
            .add(
                "",
                Geometry::Rect([key + 10.0 * f64::from(step), y], [10.5, 12.0]),
            )
            .fill = Some(colour(f64::from(step) / 15.0));
    }
    picture.text("faint end", [key - 6.0, y + 6.0], &ends[0]);
    picture.text("faint", [key + 166.0, y + 6.0], &ends[1]);
    picture
}
