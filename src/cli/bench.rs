//! `corehill bench`: one warrior against a folder of them.

use std::path::PathBuf;

use itertools::Itertools;
use serde_json::json;

use super::files::Subject;
use super::output::Format;
use super::preset::PresetOptions;
use super::{files, terminal};
use corehill_core::hill::{LocalFighter, Schedule};
use corehill_core::redcode::Code;
use corehill_lab::{Trial, TrialResult};
use corehill_report::{Column, Row, Table, Value};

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
    let Subject {
        preset,
        rules,
        assembly,
        ..
    } = Subject::load(&options.warrior, &options.preset)?;
    let warrior = assembly.warrior;
    let opponents = files::load(&options.against, &rules)?;

    let codes: Vec<Code> = opponents
        .iter()
        .map(|opponent| opponent.warrior.code.clone())
        .collect();
    let trial = Trial::new(&rules, &codes, &mut fastrand::Rng::with_seed(options.seed));
    let bar = terminal::progress_bar(trial.groups().len());
    let count_fight = || {
        bar.inc(1);
        true
    };
    let outcomes = trial
        .play(&[&warrior.code], &LocalFighter, &count_fight)?
        .concat();
    bar.finish_and_clear();

    let is_melee = rules.melee.is_some();
    let is_exact = rules.terms.schedule == Schedule::EveryPlacement;
    let margin = |outcomes: &[TrialResult]| {
        if is_exact {
            0.0
        } else {
            TrialResult::margin_of_error(outcomes)
        }
    };
    let row = |names: Vec<String>, outcomes: &[TrialResult]| -> Row {
        let total: TrialResult = outcomes.iter().sum();
        let mut values: Vec<Value> = names.into_iter().map(Value::Text).collect();
        values.extend([total.score(), margin(outcomes)].map(|figure| Value::Figure(figure, 1)));
        values.extend(<[u32; 3]>::from(total.record).map(|count| Value::Count(count.into())));
        values.into()
    };
    let names = |group: &[usize]| {
        if is_melee {
            return vec![
                group
                    .iter()
                    .map(|&place| &opponents[place].warrior.name)
                    .join(", "),
            ];
        }
        let opponent = &opponents[group[0]];
        vec![
            opponent.warrior.name.clone(),
            opponent.warrior.author.clone(),
            opponent.file.display().to_string(),
        ]
    };
    let mut columns = if is_melee {
        vec![Column::prose("opponents", "Opponents")]
    } else {
        vec![
            Column::text("opponent", "Opponent"),
            Column::text("author", "Author"),
            Column::text("file", "File"),
        ]
    };
    let mut overall = vec![String::new(); columns.len()];
    overall[0] = "Overall".to_owned();
    columns.extend([
        Column::number("score", "Score"),
        Column::number("margin", "Margin"),
        Column::number("wins", "Wins"),
        Column::number("losses", "Losses"),
        Column::number("ties", "Ties"),
    ]);
    let rows = trial
        .groups()
        .zip(outcomes.chunks(1))
        .map(|(group, outcome)| row(names(group), outcome))
        .collect();
    let mut sheet = Table {
        title: format!("{} by {}, on {preset}", warrior.name, warrior.author),
        columns,
        rows,
    };

    let score = outcomes.iter().sum::<TrialResult>().score();
    let mut json = json!({ "name": warrior.name, "preset": preset, "score": score, "margin": margin(&outcomes) });
    json[if is_melee { "melees" } else { "opponents" }] = json!(sheet.to_json());
    sheet.rows.push(row(overall, &outcomes));
    options.format.print(&[sheet], json)
}
