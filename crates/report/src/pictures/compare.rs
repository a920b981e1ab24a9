//! Two warriors.

use super::plot::WIDTH;
use super::{Geometry, Picture, compare_link, label, label_room};
use corehill_core::hill::{Duels, PairingRound, Seat, Side, WarriorRef};

const MAX_OPPONENTS: usize = 60;
/// More rounds than this would not be told apart.
const MAX_ROUNDS: usize = 2000;

/// Entries in one line at the top, each with the class of its mark.
fn key(picture: &mut Picture, entries: &[(&str, String)]) {
    for (index, (class, text)) in entries.iter().enumerate() {
        let x = 20.0 + 230.0 * index as f64;
        picture.add(class, Geometry::Circle([x, 16.0], 5.5));
        picture.text("", [x + 12.0, 16.0], text);
    }
}

pub fn side_by_side(duels: Duels, members: [Seat; 2]) -> Picture {
    let hill = duels.hill;
    const ROW: f64 = 20.0;
    let opponents = &hill.ranking()[..hill.members().len().min(MAX_OPPONENTS)];
    let caption = format!(
        "The score of each against the hill's warriors, best first, and at most {MAX_OPPONENTS}. Short lines mean that the two are alike."
    );
    let mut picture = Picture::new(
        "Opponent by opponent",
        caption,
        [WIDTH, ROW * opponents.len() as f64 + 84.0],
    );
    let x = picture.x_axis(
        "Score in 100 rounds",
        [0.0, 300.0],
        label_room(opponents.iter().map(|&opponent| hill.warrior(opponent))) + 8.0,
        34.0,
    );
    let classes = ["dot group0", "dot hollow group1"];
    key(
        &mut picture,
        &[0, 1].map(|side| (classes[side], label(&hill.warrior(members[side]).name))),
    );
    for (row, &opponent) in opponents.iter().enumerate() {
        let (y, other) = (46.0 + ROW * row as f64, hill.warrior(opponent));
        picture
            .text("end", [x.places[0] - 12.0, y], label(&other.name))
            .about(other);
        let points =
            members.map(|member| [x.at(duels.record(member, opponent).percent_score()), y]);
        picture.add("edge", Geometry::Line(points.into()));
        for side in 0..2 {
            let (own, cell) = (
                hill.warrior(members[side]),
                duels.record(members[side], opponent),
            );
            let tip = format!(
                "{} against {}: {}/{}/{}",
                own.name, other.name, cell.wins, cell.losses, cell.ties
            );
            picture
                .add(classes[side], Geometry::Circle(points[side], 5.0))
                .tip(tip)
                .link(compare_link(own, other));
        }
    }
    picture
}

/// `first` has the colour that the first warrior has in [`side_by_side`].
pub fn placements(
    [newer, older]: [&WarriorRef; 2],
    core_size: u16,
    rounds: &[PairingRound],
    first: uuid::Uuid,
) -> Picture {
    let size = f64::from(core_size);
    let mut picture = Picture::new(
        "Who wins at each placement",
        "Each mark is a round that the two have played, and leads to its replay.",
        [WIDTH, 216.0],
    );
    let x = picture.x_axis(
        &format!(
            "Cells from {} to {}",
            label(&newer.name),
            label(&older.name)
        ),
        [0.0, size],
        20.0,
        52.0,
    );
    let wins = [newer, older].map(|warrior| format!("{} wins", label(&warrior.name)));
    let classes = if first == newer.id {
        ["group0", "group1"]
    } else {
        ["group1", "group0"]
    };
    key(
        &mut picture,
        &[
            (classes[0], wins[0].clone()),
            (classes[1], wins[1].clone()),
            ("tie", "A tie".to_owned()),
        ],
    );
    for (y, warrior) in [(44.0, newer), (112.0, older)] {
        picture.text(
            "faint",
            [20.0, y],
            format!("{} moves first", label(&warrior.name)),
        );
    }
    let width = (x.at(1.0) - x.at(0.0)).max(if rounds.len() > 600 { 1.0 } else { 2.5 });
    for (
        round,
        &PairingRound {
            position,
            first_mover,
            winner,
        },
    ) in (1..).zip(rounds).take(MAX_ROUNDS)
    {
        let (class, outcome) = match winner {
            Some(Side::Challenger) => (classes[0], &*wins[0]),
            Some(Side::Opponent) => (classes[1], &*wins[1]),
            None => ("tie", "a tie"),
        };
        let mark = Geometry::Rect(
            [
                x.at(position.into()),
                if first_mover == Side::Challenger {
                    56.0
                } else {
                    124.0
                },
            ],
            [width, 42.0],
        );
        let link = format!("/replay?a={}&b={}&round={round}", newer.id, older.id);
        picture
            .add(class, mark)
            .tip(format!("Round {round}, at {position}: {outcome}"))
            .link(link);
    }
    picture
}
