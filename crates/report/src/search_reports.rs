//! The pages and pictures that `evolve` and `tune` write to files.

use askama::Template;
use corehill_lab::evolve::Population;
use corehill_lab::tune::{Constant, Findings, FinishedPosition, Position};

use crate::html::TableHtml;
use crate::pictures::{self, Picture};
use crate::table::{Column, Row, Table, Value};

/// The caps that a report tries, as percentages of what the run used.
const CAP_PERCENTAGES: [usize; 6] = [5, 10, 25, 50, 75, 100];

/// An SVG file that plots the best fitness at each step of an evolution.
pub fn progress_plot(population: &Population) -> String {
    pictures::fitness_plot(population).to_file()
}

#[derive(Template)]
#[template(path = "tuning.html")]
struct TuningReport<'a> {
    name: &'a str,
    summary: String,
    runs: TableHtml,
    pictures: Vec<Picture>,
    smaller_caps: TableHtml,
    finished_positions: TableHtml,
}

/// An HTML page about the last of `runs`, which searched these `constants` and scored these `positions`. It also
/// lists the earlier runs of the same warrior. It is empty if there is no run.
pub fn tuning_report(
    name: &str,
    runs: &[Findings],
    constants: &[Constant],
    positions: &[Position],
) -> String {
    let Some(last) = runs.last() else {
        return String::new();
    };
    let mut pictures = vec![pictures::finished_positions_plot(last)];
    if let [across, up] = constants {
        pictures.push(pictures::score_surface(across, up, positions));
    }
    let report = TuningReport {
        name,
        summary: last.summary(),
        runs: TableHtml::new(runs_table(runs, last)),
        pictures,
        smaller_caps: TableHtml::new(smaller_caps_table(last)),
        finished_positions: TableHtml::new(finished_positions_table(last)),
    };
    report.to_string()
}

/// The runs of the same warrior as `last`. Each keeps its number among all the runs, which is that of its file.
fn runs_table(runs: &[Findings], last: &Findings) -> Table {
    let columns = vec![
        Column::number("run", "Run"),
        Column::number("positions", "Positions"),
        Column::number("rounds", "Rounds"),
        Column::number("accepted", "Accepted"),
        Column::number("original_score", "Original"),
        Column::number("best_score", "Best score"),
        Column::number("best_found_at", "Found at"),
        Column::number("best_accepted_score", "Best accepted"),
        Column::number("best_accepted_found_at", "Accepted at"),
        Column::prose("result", "Result"),
        Column::prose("stop_reason", "It stopped because"),
    ];
    let mut rows = Vec::new();
    for (run, number) in runs.iter().zip(1..) {
        if run.is_of_same_warrior(last) {
            rows.push(run_row(number, run));
        }
    }
    Table {
        title: "Runs".to_owned(),
        columns,
        rows,
    }
}

fn run_row(number: usize, run: &Findings) -> Row {
    let best = FinishedPosition::best(&run.finished);
    let best_accepted = run.best_accepted();
    Row::from(vec![
        count(number),
        count(run.position_count),
        Value::Count(run.rounds),
        count(run.accepted().count()),
        score(run.original()),
        best.map_or(Value::Empty, score),
        best.map_or(Value::Empty, found_at),
        best_accepted.map_or(Value::Empty, score),
        best_accepted.map_or(Value::Empty, found_at),
        Value::Text(run.summary()),
        Value::Text(run.stop_reason.to_string()),
    ])
}

/// How much of the best score a run would have found with a lower `--max-positions`, or a lower `--effort`.
fn smaller_caps_table(run: &Findings) -> Table {
    let columns = vec![
        Column::number("cap_percent", "Cap, % of the run"),
        Column::number("max_positions", "Positions"),
        Column::number("kept_by_positions", "% of the best score kept"),
        Column::number("max_accepted", "Accepted"),
        Column::number("kept_by_accepted", "% kept"),
    ];
    let rows = CAP_PERCENTAGES.map(|percent| smaller_caps_row(run, percent));
    Table {
        title: "What smaller caps would have kept".to_owned(),
        columns,
        rows: rows.into(),
    }
}

fn smaller_caps_row(run: &Findings, percent: usize) -> Row {
    let max_positions = (run.position_count * percent).div_ceil(100);
    let max_accepted = (run.accepted().count() * percent).div_ceil(100);
    // A search stops as soon as it reaches its cap, but the last row stands for the run as it was.
    let within_max_positions = run
        .accepted()
        .filter(|position| position.found_at < max_positions || percent == 100);
    let within_max_accepted = run.accepted().take(max_accepted);
    Row::from(vec![
        count(percent),
        count(max_positions),
        percent_of_best_score(run, within_max_positions),
        count(max_accepted),
        percent_of_best_score(run, within_max_accepted),
    ])
}

/// The best score of the `kept` positions, as a percentage of the best that the run accepted.
fn percent_of_best_score<'a>(
    run: &Findings,
    kept: impl Iterator<Item = &'a FinishedPosition>,
) -> Value {
    match FinishedPosition::best(kept).zip(run.best_accepted()) {
        Some((kept, best)) => {
            Value::Figure(100.0 * kept.score / best.score.max(f64::MIN_POSITIVE), 1)
        }
        None => Value::Empty,
    }
}

fn finished_positions_table(run: &Findings) -> Table {
    let mut columns = Vec::new();
    for name in &run.constant_names {
        columns.push(Column::number(format!("constant_{name}"), name));
    }
    columns.extend([
        Column::number("score", "Score"),
        Column::number("found_at", "Found at"),
        Column::text("acceptance", "Acceptance"),
    ]);
    Table {
        title: "Finished positions of the last run".to_owned(),
        columns,
        rows: run.finished.iter().map(finished_position_row).collect(),
    }
}

fn finished_position_row(position: &FinishedPosition) -> Row {
    let mut values = Vec::new();
    for &value in &position.values {
        values.push(Value::Figure(value.into(), 0));
    }
    values.push(score(position));
    values.push(found_at(position));
    values.push(Value::Text(position.acceptance.to_string()));
    Row::from(values)
}

fn score(position: &FinishedPosition) -> Value {
    Value::Figure(position.score, 1)
}

fn found_at(position: &FinishedPosition) -> Value {
    count(position.found_at)
}

fn count(count: usize) -> Value {
    Value::Count(count as u64)
}
