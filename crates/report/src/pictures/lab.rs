//! The progress of searches.

use super::plot::{WIDTH, extent};
use super::{Geometry, Picture, Point};
use corehill_lab::tune::{Acceptance, Constant, Findings, Finish, Position};

/// A line that keeps each record until the next, and the last until `end`.
fn staircase(records: &[Point], end: f64, place: impl Fn(Point) -> Point) -> Geometry {
    let ends = records.iter().skip(1).map(|record| record[0]).chain([end]);
    Geometry::Line(
        records
            .iter()
            .zip(ends)
            .flat_map(|(&[from, value], to)| [[from, value], [to, value]])
            .map(place)
            .collect(),
    )
}

pub fn fitness(records: &[(u64, f64)], steps: u64) -> Picture {
    let records: Vec<Point> = records
        .iter()
        .map(|&(step, fitness)| [step as f64, fitness])
        .collect();
    let mut picture = Picture::new("Progress", "", [WIDTH, 360.0]);
    let [x, y] = picture.axes(
        ["Step", "Best fitness"],
        [
            [0.0, steps as f64],
            extent(records.iter().map(|record| record[1])),
        ],
        false,
    );
    picture.add(
        "branch group0",
        staircase(&records, steps as f64, |[step, fitness]| {
            [x.at(step), y.at(fitness)]
        }),
    );
    picture
}

pub fn search(findings: &Findings) -> Picture {
    let caption = "Each dot is a finished position; a hollow one was refused. The line is the best that had been accepted.";
    let mut picture = Picture::new("When each was found", caption, [WIDTH, 360.0]);
    let scores = extent(findings.finishes.iter().map(|finish| finish.score));
    let [x, y] = picture.axes(
        ["Positions", "Score"],
        [[0.0, findings.positions as f64], scores],
        false,
    );
    let best_so_far = |best: &mut f64, finish: &Finish| {
        *best = best.max(finish.score);
        Some([finish.positions as f64, *best])
    };
    let records: Vec<Point> = findings.accepted().scan(f64::MIN, best_so_far).collect();
    picture.add(
        "branch group0",
        staircase(&records, findings.positions as f64, |[positions, score]| {
            [x.at(positions), y.at(score)]
        }),
    );
    for finish in &findings.finishes {
        let class = if finish.acceptance == Acceptance::Accepted {
            "dot group0"
        } else {
            "dot hollow group1"
        };
        let dot = picture.add(
            class,
            Geometry::Circle([x.at(finish.positions as f64), y.at(finish.score)], 4.0),
        );
        dot.tip(format!(
            "{:?}: {:.1}, {}",
            finish.values, finish.score, finish.acceptance
        ));
    }
    picture
}

pub fn surface(constants: &[Constant; 2], positions: &[Position]) -> Picture {
    let [low, high] = extent(positions.iter().map(|position| position.score));
    let caption =
        format!("Each position that was scored, from {low:.0} (dark) to {high:.0} (bright).");
    let mut picture = Picture::new("Score surface", caption, [WIDTH, WIDTH]);
    let ranges = [0, 1].map(|axis| {
        let (range, original) = (&constants[axis].range, constants[axis].original);
        [
            original.min(*range.start()).into(),
            original.max(*range.end()).into(),
        ]
    });
    let [x, y] = picture.axes([&constants[0].name, &constants[1].name], ranges, false);
    // The best are drawn last, on top.
    let mut positions: Vec<&Position> = positions.iter().collect();
    positions.sort_by(|a, b| a.score.total_cmp(&b.score));
    for Position { values, score, .. } in positions {
        let mark = picture.add(
            "",
            Geometry::Rect(
                [x.at(values[0].into()) - 3.0, y.at(values[1].into()) - 3.0],
                [6.0; 2],
            ),
        );
        let colour = colorous::VIRIDIS.eval_continuous((score - low) / (high - low).max(1.0));
        mark.tip(format!("{values:?}: {score:.1}")).fill = Some(format!("#{colour:x}"));
    }
    picture
}
