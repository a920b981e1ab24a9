//! Pages and pictures that are written to files, for the commands that search.

use askama::Template;

use super::pictures::{self, Picture};
use crate::html::TableHtml;
use crate::table::{Column, Row, Table, Value};
use corehill_lab::evolve::Population;
use corehill_lab::tune::{Constant, Findings, Finish, Position};

pub fn progress_plot(population: &Population) -> String {
    pictures::fitness(&population.records, population.steps).to_file()
}

#[derive(Template)]
#[template(path = "tuning.html")]
struct TuningReport<'a> {
    name: &'a str,
    result: String,
    style: String,
    tables: Vec<TableHtml>,
    pictures: Vec<Picture>,
}

fn table(title: &str, columns: Vec<Column>, rows: impl Iterator<Item = Vec<Value>>) -> TableHtml {
    TableHtml::new(Table {
        title: title.to_owned(),
        columns,
        rows: rows.map(Row::from).collect(),
    })
}

fn count(count: usize) -> Value {
    Value::Count(count as u64)
}

fn score_and_time(finish: Option<&Finish>) -> [Value; 2] {
    finish.map_or([Value::Empty, Value::Empty], |finish| {
        [Value::Figure(finish.score, 1), count(finish.positions)]
    })
}

/// `runs` are all that have been made in a folder, of any warrior. The report is of the last, as `positions` are.
pub fn tuning_report(
    name: &str,
    runs: &[Findings],
    constants: &[Constant],
    positions: &[Position],
) -> String {
    let titles = [
        "Run",
        "Positions",
        "Rounds",
        "Accepted",
        "Original",
        "Best score",
        "Found at",
        "Best accepted",
        "Accepted at",
    ];
    let run = |(number, run): (u64, &Findings)| {
        let mut values = vec![
            Value::Count(number),
            count(run.positions),
            Value::Count(run.rounds),
            count(run.accepted().count()),
        ];
        values.push(Value::Figure(run.finishes[0].score, 1));
        values.extend(
            [
                Findings::best(run.finishes.iter()),
                Findings::best(run.accepted()),
            ]
            .into_iter()
            .flat_map(score_and_time),
        );
        values.push(Value::Text(run.result()));
        values.push(Value::Text(run.stop.to_string()));
        values
    };
    let Some(last) = runs.last() else {
        return String::new();
    };
    let columns = titles
        .map(|title| Column::number(title, title))
        .into_iter()
        .chain(["Result", "It stopped because"].map(|title| Column::prose(title, title)));
    let own_runs = (1..)
        .zip(runs)
        .filter(|(_, run)| run.warrior == last.warrior);
    let tables = vec![
        table("Runs", columns.collect(), own_runs.map(run)),
        smaller_caps(last),
        finishes(last),
    ];
    let mut pictures = vec![pictures::search(last)];
    pictures.extend(
        constants
            .try_into()
            .ok()
            .map(|two| pictures::surface(two, positions)),
    );
    TuningReport {
        name,
        result: last.result(),
        style: crate::html::STYLESHEET.to_owned(),
        tables,
        pictures,
    }
    .to_string()
}

fn smaller_caps(run: &Findings) -> TableHtml {
    let kept = |finish: Option<&Finish>| match finish.zip(Findings::best(run.accepted())) {
        Some((finish, best)) => {
            Value::Figure(100.0 * finish.score / best.score.max(f64::MIN_POSITIVE), 1)
        }
        None => Value::Empty,
    };
    let row = |percent: usize| {
        let [positions, accepted] =
            [run.positions, run.accepted().count()].map(|all| (all * percent).div_ceil(100));
        let by_positions = Findings::best(
            run.accepted()
                .filter(|finish| finish.positions < positions || percent == 100),
        );
        vec![
            count(percent),
            count(positions),
            kept(by_positions),
            count(accepted),
            kept(Findings::best(run.accepted().take(accepted))),
        ]
    };
    let columns = [
        "Cap, % of the run",
        "Positions",
        "% of the best score kept",
        "Accepted",
        "% kept",
    ]
    .map(|title| Column::number(title, title));
    table(
        "What smaller caps would have kept",
        columns.into(),
        [5, 10, 25, 50, 75, 100].into_iter().map(row),
    )
}

fn finishes(run: &Findings) -> TableHtml {
    let columns = run
        .names
        .iter()
        .map(|title| Column::number(title, title))
        .chain(["Score", "Found at"].map(|title| Column::number(title, title)))
        .chain([Column::text("acceptance", "Acceptance")]);
    let row = |finish: &Finish| {
        let values = finish
            .values
            .iter()
            .map(|&value| Value::Figure(value.into(), 0));
        values
            .chain(score_and_time(Some(finish)))
            .chain([Value::Text(finish.acceptance.to_string())])
            .collect()
    };
    table(
        "Finished positions of the last run",
        columns.collect(),
        run.finishes.iter().map(row),
    )
}
