//! `corehill bench`: one warrior against a folder of them.

use std::path::PathBuf;

use corehill_core::hill::{LocalRunner, Rules, Schedule};
use corehill_core::redcode::Code;
use corehill_lab::{Trial, TrialResult};
use corehill_report::{Column, Row, Table, Value};
use fastrand::Rng;
use itertools::Itertools;
use serde_json::json;

use super::files::{InputWarrior, WarriorFile, load_warriors};
use super::output::Format;
use super::preset::PresetOptions;
use super::terminal::progress_bar;

#[derive(clap::Args)]
#[command(override_usage = "corehill bench <WARRIOR> --against <DIR>... [OPTIONS]")]
pub struct Options {
    /// The warrior to measure. Without --preset, its ;redcode line picks the hill, or else 94
    warrior: PathBuf,
    /// Opponents, or folders or zip files of them
    #[arg(long, value_name = "DIR", required = true, num_args = 1..)]
    against: Vec<PathBuf>,
    #[command(flatten)]
    preset: PresetOptions,
    /// Seeds the placements of a hill that draws them at random
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(options: Options) -> anyhow::Result<()> {
    let input = InputWarrior::load(&options.warrior, &options.preset)?;
    let warrior = &input.assembly.warrior;
    let rules = &input.rules;
    let opponents = load_warriors(&options.against, rules)?;
    let codes: Vec<Code> = opponents
        .iter()
        .map(|opponent| opponent.warrior.code.clone())
        .collect();
    let trial = Trial::new(rules, &codes, &mut Rng::with_seed(options.seed));
    let results = play_with_progress_bar(&trial, &warrior.code)?;

    let mut table = Table {
        title: format!(
            "{} by {}, on {}",
            warrior.name, warrior.author, input.preset
        ),
        columns: columns(rules),
        rows: Vec::new(),
    };
    for (group, &result) in trial.groups().zip(&results) {
        let mut values = opponent_values(rules, &opponents, group);
        values.extend(result_values(rules, &[result]));
        table.rows.push(Row::from(values));
    }
    let rows_key = if rules.is_melee() {
        "melees"
    } else {
        "opponents"
    };
    let json = json!({
        "name": warrior.name,
        "preset": input.preset,
        "score": TrialResult::total(&results).score(),
        "margin": margin_of_error(rules, &results),
        rows_key: table.to_json(),
    });
    // The JSON has the overall figures as fields, so only the other formats need this row.
    table.rows.push(overall_row(rules, &results));
    options.format.print(&[table], json)
}

/// Gives a result for each group of opponents.
fn play_with_progress_bar(trial: &Trial, code: &Code) -> anyhow::Result<Vec<TrialResult>> {
    let bar = progress_bar(trial.groups().len());
    // The trial asks before each group whether to continue, which is the moment to count it.
    let count_and_continue = || {
        bar.inc(1);
        true
    };
    let rows = trial.play(&[code], &LocalRunner, &count_and_continue)?;
    bar.finish_and_clear();
    Ok(rows.concat())
}

fn columns(rules: &Rules) -> Vec<Column> {
    let mut columns = opponent_columns(rules);
    columns.extend([
        Column::number("score", "Score"),
        Column::number("margin", "Margin"),
        Column::number("wins", "Wins"),
        Column::number("losses", "Losses"),
        Column::number("ties", "Ties"),
    ]);
    columns
}

fn opponent_columns(rules: &Rules) -> Vec<Column> {
    if rules.is_melee() {
        return vec![Column::prose("opponents", "Opponents")];
    }
    vec![
        Column::text("opponent", "Opponent"),
        Column::text("author", "Author"),
        Column::text("file", "File"),
    ]
}

/// `group` holds indexes of `opponents`.
fn opponent_values(rules: &Rules, opponents: &[WarriorFile], group: &[usize]) -> Vec<Value> {
    if rules.is_melee() {
        let mut names = group.iter().map(|&index| &opponents[index].warrior.name);
        return vec![Value::Text(names.join(", "))];
    }
    let opponent = &opponents[group[0]];
    vec![
        Value::Text(opponent.warrior.name.clone()),
        Value::Text(opponent.warrior.author.clone()),
        Value::Text(opponent.path.display().to_string()),
    ]
}

fn overall_row(rules: &Rules, results: &[TrialResult]) -> Row {
    let mut values = vec![Value::Text("Overall".to_owned())];
    values.resize(opponent_columns(rules).len(), Value::Empty);
    values.extend(result_values(rules, results));
    Row::from(values)
}

fn result_values(rules: &Rules, results: &[TrialResult]) -> Vec<Value> {
    let total = TrialResult::total(results);
    vec![
        Value::Figure(total.score(), 1),
        Value::Figure(margin_of_error(rules, results), 1),
        Value::Count(total.record.wins.into()),
        Value::Count(total.record.losses.into()),
        Value::Count(total.record.ties.into()),
    ]
}

/// A score over every placement is exact.
fn margin_of_error(rules: &Rules, results: &[TrialResult]) -> f64 {
    if rules.terms.schedule == Schedule::EveryPlacement {
        0.0
    } else {
        TrialResult::margin_of_error(results)
    }
}
