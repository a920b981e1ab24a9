//! `corehill lookalikes`: what a warrior does, and what it resembles.

use std::path::{Path, PathBuf};
use std::time::Instant;

use rayon::prelude::*;
use serde_json::json;

use super::files::{self, Loaded, Subject};
use super::output::Format;
use super::preset::PresetOptions;
use crate::archive::strategy_label;
use corehill_lab::lookalikes::{Behaviour, Index, Match, vote};
use corehill_report::{Column, Table, Value};

#[derive(clap::Args)]
pub struct Options {
    /// The warrior. Without --preset, its ;redcode line picks the hill, or else 94
    file: PathBuf,
    /// A folder of warriors, whose subfolders are named for their strategies
    #[arg(long, value_name = "DIR")]
    among: PathBuf,
    #[command(flatten)]
    preset: PresetOptions,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(options: &Options) -> anyhow::Result<()> {
    let Subject {
        rules, assembly, ..
    } = Subject::load(&options.file, &options.preset)?;
    let warrior = assembly.warrior;
    let mut others = files::load(std::slice::from_ref(&options.among), &rules)?;
    if let Ok(itself) = options.file.canonicalize() {
        others.retain(|other| !other.file.canonicalize().is_ok_and(|other| other == itself));
    }
    let behaviours: Vec<_> = others
        .par_iter()
        .map(|other| Behaviour::of(&other.warrior.code, rules.settings()))
        .collect::<Result<_, _>>()?;
    let mut index = Index::default();
    let label = |file: &Path| strategy_label(file, &options.among);
    others
        .into_iter()
        .zip(&behaviours)
        .for_each(|(other, behaviour)| index.insert((label(&other.file), other), behaviour));

    let start = Instant::now();
    let behaviour = Behaviour::of(&warrior.code, rules.settings())?;
    let (matches, labelled) = (
        index.search(&behaviour, |_| true),
        index.search(&behaviour, |(label, _)| label.is_some()),
    );
    let (strategy, search_ms) = (
        vote(&labelled, |(label, _)| label.as_deref()),
        1000.0 * start.elapsed().as_secs_f64(),
    );
    let row = |Match {
                   warrior: (label, Loaded { file, warrior }),
                   likeness,
               }: &Match<(Option<String>, Loaded)>| {
        let [name, file] = [warrior.name.clone(), file.display().to_string()].map(Value::Text);
        vec![
            name,
            label.clone().map_or(Value::Empty, Value::Text),
            Value::Figure(*likeness, 2),
            file,
        ]
        .into()
    };
    let verdict = match strategy {
        _ if behaviour.dies_at_once => "dies at once".to_owned(),
        Some((label, share)) => format!(
            "probably behaves as {label} ({:.0}% of the vote)",
            100.0 * share
        ),
        None if labelled.is_empty() => {
            "has no lookalike in a subfolder, whose name would be its strategy".to_owned()
        }
        None => "is not enough like any one strategy to name it".to_owned(),
    };
    let columns = vec![
        Column::text("name", "Name"),
        Column::text("strategy", "Strategy"),
        Column::number("likeness", "Likeness"),
        Column::text("file", "File"),
    ];
    let sheet = Table {
        title: format!("{} {verdict}", warrior.name),
        columns,
        rows: matches.iter().map(row).collect(),
    };
    let (strategy, share) = strategy.unzip();
    let json = json!({"dies_at_once": behaviour.dies_at_once, "strategy": strategy, "share": share, "matches": sheet.to_json(), "search_ms": search_ms});
    options.format.print(&[sheet], json)
}
