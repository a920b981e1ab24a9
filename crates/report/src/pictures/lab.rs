//! The progress of `evolve` and `tune`.

use corehill_lab::evolve::Population;
use corehill_lab::tune::{Constant, Findings, Position};

use super::picture::{Geometry, Picture, Point};
use super::plot::{Scale, WIDTH, extent};

const HEIGHT: f64 = 360.0;
const DOT_RADIUS: f64 = 4.0;
const SQUARE_SIDE: f64 = 6.0;

/// The best fitness at each step of an evolution.
pub fn fitness_plot(population: &Population) -> Picture {
    let improvements = population.improvements();
    let steps = population.steps() as f64;
    let fitnesses = extent(improvements.iter().map(|improvement| improvement.fitness));
    let mut picture = Picture::new("Progress", "", [WIDTH, HEIGHT]);
    let [x, y] = picture.axes(["Step", "Best fitness"], [[0.0, steps], fitnesses]);
    let corners: Vec<Point> = improvements
        .iter()
        .map(|improvement| [x.at(improvement.step as f64), y.at(improvement.fitness)])
        .collect();
    picture.add("branch group0", staircase(&corners, x.at(steps)));
    picture
}

/// The score of each finished position of a tuning run, against the time at which it was found.
pub fn finished_positions_plot(findings: &Findings) -> Picture {
    let caption = "Each dot is a finished position; a hollow one was refused. The line is the best that had been accepted.";
    let times = [0.0, findings.position_count as f64];
    let scores = extent(findings.finished.iter().map(|position| position.score));
    let mut picture = Picture::new("When each was found", caption, [WIDTH, HEIGHT]);
    let [x, y] = picture.axes(["Positions", "Score"], [times, scores]);
    picture.add("branch group0", best_accepted_so_far(findings, x, y));
    for position in &findings.finished {
        let class = if position.is_accepted() {
            "dot group0"
        } else {
            "dot hollow group1"
        };
        let centre = [x.at(position.found_at as f64), y.at(position.score)];
        let tip = format!(
            "{:?}: {:.1}, {}",
            position.values, position.score, position.acceptance
        );
        picture
            .add(class, Geometry::Circle(centre, DOT_RADIUS))
            .tip(tip);
    }
    picture
}

fn best_accepted_so_far(findings: &Findings, x: Scale, y: Scale) -> Geometry {
    let mut best = f64::MIN;
    let mut corners = Vec::new();
    for position in findings.accepted() {
        best = best.max(position.score);
        corners.push([x.at(position.found_at as f64), y.at(best)]);
    }
    staircase(&corners, x.at(findings.position_count as f64))
}

/// A line that runs level from each corner to the next, and from the last corner to `right_edge`.
fn staircase(corners: &[Point], right_edge: f64) -> Geometry {
    let mut points = Vec::new();
    for (index, &[x, y]) in corners.iter().enumerate() {
        let next_x = corners.get(index + 1).map_or(right_edge, |&[x, _]| x);
        points.push([x, y]);
        points.push([next_x, y]);
    }
    Geometry::Line(points)
}

/// The score of each position of a search for two constants, as a colour.
pub fn score_surface(across: &Constant, up: &Constant, positions: &[Position]) -> Picture {
    let [low, high] = extent(positions.iter().map(|position| position.score));
    let caption =
        format!("Each position that was scored, from {low:.0} (dark) to {high:.0} (bright).");
    let mut picture = Picture::new("Score surface", caption, [WIDTH, WIDTH]);
    let ranges = [axis_range(across), axis_range(up)];
    let [x, y] = picture.axes([&across.name, &up.name], ranges);
    // The best are drawn last, on top.
    let mut positions: Vec<&Position> = positions.iter().collect();
    positions.sort_by(|a, b| a.score.total_cmp(&b.score));
    for Position { values, score, .. } in positions {
        let left = x.at(values[0].into()) - SQUARE_SIDE / 2.0;
        let top = y.at(values[1].into()) - SQUARE_SIDE / 2.0;
        let colour = colorous::VIRIDIS.eval_continuous((score - low) / (high - low).max(1.0));
        let square = picture.add("", Geometry::Rect([left, top], [SQUARE_SIDE, SQUARE_SIDE]));
        square.tip(format!("{values:?}: {score:.1}"));
        square.fill = Some(format!("#{colour:x}"));
    }
    picture
}

/// The original value is a position too, and may lie outside the range that was searched.
fn axis_range(constant: &Constant) -> [f64; 2] {
    let low = constant.original.min(*constant.range.start());
    let high = constant.original.max(*constant.range.end());
    [low.into(), high.into()]
}
